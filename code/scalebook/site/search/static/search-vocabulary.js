// What the book's words are, so that a query can be put into them.
"use strict";

const SearchVocabulary = (() => {
  const { isChinese, fold, stem, partsOf, wordsOf, termsOf, pairsOf } = SearchWords;
  const LONGEST_ABBREVIATION = 5;

  function countsIn(passages) {
    const counts = new Map();
    for (const { own } of passages) {
      for (const term of own) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return counts;
  }

  // The first letter of each word, with any of its others: "iqr", "std", "mse".
  function abbreviations(name) {
    const words = wordsOf(fold(name)).filter((word) => !isChinese(word));
    const letters = words.map(([first, ...rest]) => first + rest.map((l) => `${l}?`).join(""));
    return words.length > 1
      ? [{ pattern: new RegExp(`^${letters.join("")}$`), terms: termsOf(name) }]
      : [];
  }

  function of(passages, entries, hasLibrary) {
    const explaining = passages.filter(({ page }) => !page.isListing);
    const counts = countsIn(explaining);
    const listed = countsIn(passages.filter(({ page }) => page.isListing));
    const count = (term) => counts.get(term) ?? 0;
    const names = entries.flatMap((entry) => entry.terms);
    const inNames = new Set(names.flatMap(termsOf));
    const shortened = names.flatMap(abbreviations);
    const prose = explaining.flatMap((passage) => [passage.title, ...passage.text]).join(" ");
    const written = new Set(wordsOf(prose));

    // The glossary's term that a word abbreviates, unless it is a word in its own right.
    function inFull(word) {
      const isWord = inNames.has(stem(word)) || (written.has(word) && /[aeiouy]/.test(word));
      if (isWord || word.length > LONGEST_ABBREVIATION) return undefined;
      const use = (terms) => count(pairsOf(terms)[0]);
      const meant = shortened.filter(({ pattern }) => pattern.test(word));
      return meant
        .map(({ terms }) => terms)
        .sort((a, b) => b.length - a.length || use(b) - use(a))[0];
    }

    let spellings;
    function suggest(word, options) {
      if (!hasLibrary) return [];
      if (!spellings) {
        const words = [...written].flatMap(partsOf);
        spellings = new MiniSearch({ fields: ["words"] });
        spellings.add({ id: 0, words: [...words, ...words.map(stem)].join(" ") });
      }
      return (spellings.search(word, options)[0]?.terms ?? []).map(stem);
    }

    return {
      count,
      inFull,
      isListed: (term) => listed.has(term),
      startingWith: (word) => suggest(word, { prefix: true }),
      near: (word, edits) => suggest(word, { fuzzy: edits }),
    };
  }

  return { of };
})();
