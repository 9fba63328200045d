// Finds the passages for a query, best first. MiniSearch scores them by BM25.
"use strict";

const SearchRanking = (() => {
  const { isChinese, fold, root, wordsOf, termsOf, pairsOf, codeNamesOf } = SearchWords;
  const FIELDS = { title: 2.5, terms: 0.4, bold: 0.7, text: 1, code: 0.3, chapter: 0.6 };
  const KINDS = {
    Chapter: 1.1,
    Section: 1,
    Mistake: 0.95,
    Result: 0.85,
    Glossary: 0.7,
    Exercise: 0.7,
    Figure: 0.4,
    Solution: 0.4,
  };
  const OUTSIDE_CHAPTERS = 0.7;
  const LISTING = 0.25;
  const PAIR = 0.6;
  const SYNONYM = 0.4;
  // A bare "6.3" is first a result.
  const CITED = ["Result", "Chapter", "Exercise", "Mistake", "Figure"];

  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const withPairs = (terms) => terms.concat(pairsOf(terms));
  // Question words are stop words, but "which scaler" should meet a heading that asks the same.
  const turnsOf = (words) =>
    words.flatMap((word, n) =>
      /^(why|which|when|how)$/i.test(word) ? fold(`${word} ${words[n + 1]}`) : [],
    );

  function describe(passage, page) {
    const { kind, title = "", text = [], code = [], bold = [], terms = [] } = passage;
    // A solution is found by its own words, so that looking for an exercise does not give it away.
    const ownTitle = kind === "Solution" ? "" : title;
    const heading = passage.number ? ownTitle.replace(/^.*?\d\S*\s/, "") : ownTitle;
    const inChapter = page.passages[0].kind === "Chapter";
    const lines = {
      title: [heading],
      terms,
      bold,
      text,
      code,
      chapter: inChapter ? [page.title, page.part] : [],
    };
    const fields = {};
    const indexed = (line) => withPairs(termsOf(line)).concat(codeNamesOf(line));
    for (const name in lines) fields[name] = [].concat(...lines[name].map(indexed));
    // "The mean", in the part "The normal distribution", is also about that distribution's mean.
    const inPart = (subject) => [subject, `${subject} ${page.part}`];
    const subjects = kind === "Chapter" ? heading.split(/[:,] | and /).flatMap(inPart) : [];
    const names = kind === "Glossary" ? terms : [heading, heading.split(": ")[0], ...subjects];
    const isAside = kind === "Section" && !inChapter;
    return {
      ...passage,
      title,
      text,
      code,
      terms,
      page,
      fields,
      names: names.map(termsOf).filter((name) => name.length),
      defines: kind === "Glossary" ? [] : terms.map(termsOf),
      turns: turnsOf(wordsOf(heading)),
      own: new Set([].concat(...Object.values({ ...fields, chapter: [] }))),
      weight: KINDS[kind] * (page.isListing ? LISTING : isAside ? OUTSIDE_CHAPTERS : 1),
    };
  }

  function indexOf(passages) {
    const index = new MiniSearch({
      fields: Object.keys(FIELDS),
      extractField: (id, name) => (name === "id" ? id : passages[id].fields[name].join(" ")),
      tokenize: (text) => text.split(" "),
      processTerm: (term) => term,
    });
    index.addAll([...passages.keys()]);
    return index;
  }

  function prepare(pages) {
    const hasLibrary = typeof MiniSearch !== "undefined";
    const passages = pages.flatMap((page) => page.passages.map((each) => describe(each, page)));
    const entries = passages.filter((passage) => passage.kind === "Glossary");
    const book = SearchVocabulary.of(passages, entries, hasLibrary);
    const index = hasLibrary ? indexOf(passages) : null;
    const rarity = (term) => Math.log(1 + passages.length / (1 + book.count(term)));
    // A name from code is explained where a chapter's prose first has it.
    const inChapters = passages.filter(({ fields }) => fields.chapter.length);
    const introductions = new Map();
    for (const passage of inChapters.toReversed()) {
      for (const term of passage.fields.text) if (term[0] === "=") introductions.set(term, passage);
    }
    const introducing = (name) => introductions.get(name);

    // The glossary's other names for a term in the query: "learning rate" is "step size".
    function synonyms(terms) {
      const isAsked = (name) => name.every((term) => terms.includes(term));
      const isPartOf = (name) => terms.some(isChinese) && terms.every((t) => name.includes(t));
      const namesWith = (test) => entries.flatMap(({ names }) => (names.some(test) ? names : []));
      const names = [isAsked, isPartOf].map(namesWith).find((found) => found.length) ?? [];
      const english = names.filter((name) => !name.some(isChinese));
      return english.flatMap(withPairs).filter((term) => !terms.includes(term));
    }

    function scores(terms, others) {
      const weights = new Map([
        ...others.map((term) => [term, SYNONYM]),
        ...pairsOf(terms).map((pair) => [pair, PAIR]),
        ...terms.map((term) => [term, 1]),
      ]);
      if (!index) {
        const inField = (passage, name) => terms.filter((t) => passage.fields[name].includes(t));
        const score = (p) => sum(Object.keys(FIELDS).map((f) => FIELDS[f] * inField(p, f).length));
        return passages.map((passage) => [passage, score(passage)]);
      }
      const options = { boost: FIELDS, boostTerm: (term) => weights.get(term) };
      // MiniSearch multiplies by the number of terms matched. `fit` weighs them by rarity instead.
      return index
        .search([...weights.keys()].join(" "), options)
        .map((hit) => [passages[hit.id], hit.score / hit.queryTerms.length]);
    }

    const weigh = (terms) => sum(terms.map(rarity));
    const share = (terms, has) => (terms.length ? weigh(terms.filter(has)) / weigh(terms) : 0);

    // 1 if the name and the query are the same words, and near 0 if they share a common one.
    function likeness(name, terms) {
      const within = (all) => (term) => all.some((other) => root(other) === root(term));
      return share(terms, within(name)) * share(name, within(terms));
    }

    // The factor on a passage's score, for what BM25 does not see.
    function fit(passage, { terms, words, codeNames, kind }) {
      const has = (term) => passage.own.has(term);
      const held = share(terms, (term) => has(term) || passage.fields.chapter.includes(term));
      const closest = (names) => Math.max(0, ...names.map((name) => likeness(name, terms)));
      const named = Math.max(1.5 * closest(passage.names) ** 2, 3 * closest(passage.defines) ** 6);
      const phrase = share(pairsOf(terms), has);
      const echoes = turnsOf(words).some((turn) => passage.turns.includes(turn));
      const inCode = sum(codeNames.map((name) => (introducing(name) === passage ? 4 : has(name))));
      // Only the glossary shows the Chinese terms.
      const wanted = passage.kind === (terms.some(isChinese) ? "Glossary" : kind);
      const bonus = (1 + named) * (1 + 0.3 * phrase) * (1 + inCode) * (echoes ? 2 : 1);
      return (0.1 + held) ** 2 * bonus * (wanted ? 3 : passage.weight);
    }

    function citedBy({ cited }) {
      if (!cited) return [];
      const mayBeAnother = !cited.kind || cited.number.includes(".");
      const order = (passage) => (passage.kind === cited.kind ? -1 : CITED.indexOf(passage.kind));
      return passages
        .filter((passage) => passage.number?.toLowerCase() === cited.number)
        .filter(({ kind }) => kind === cited.kind || (mayBeAnother && CITED.includes(kind)))
        .sort((a, b) => order(a) - order(b));
    }

    const numberOf = ({ kind, number }) => (kind === "Mistake" ? `M${number}` : number);

    function search(text) {
      const query = SearchQuery.read(text, book);
      const cited = citedBy(query);
      const terms = cited.length ? termsOf(numberOf(cited[0])) : query.terms;
      const isWhole = cited[0]?.kind === "Chapter"; // any other 8 has nothing to do with chapter 8
      const others = cited.length ? [] : [...query.short, ...synonyms(terms)];
      const marked = new Set([...terms, ...others]);
      const ranked = (terms.length && !isWhole ? scores(terms, others) : [])
        .filter(([passage]) => [...marked].some((term) => passage.own.has(term)))
        .map(([passage, score]) => [passage, score * fit(passage, { ...query, terms })])
        .sort((a, b) => b[1] - a[1]);
      // What scores far below the best shares only a common word with the query.
      const good = ranked.filter(([, score]) => score > ranked[0][1] / 100);
      return { hits: [...new Set([...cited, ...good.map(([passage]) => passage)])], terms, others };
    }

    return { search, hasLibrary };
  }

  return { prepare };
})();
