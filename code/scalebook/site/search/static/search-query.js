// Reads a query: the number that it cites, and the book's terms for the words in it.
"use strict";

const SearchQuery = (() => {
  const { isChinese, stem, partsOf, wordsOf, termsOfWord, pairsOf, asCodeName } = SearchWords;
  const MOST_WORDS = 24;
  const NUMBER = /([a-z]*?)\.?\s*((?:\bi\.\d+|\d+(?:\.\d+)?)[a-z]?)\b/g;
  const KINDS = [
    [/^(results?|res|theorem|thm|lemma|r|proof|prove)$/, "Result"],
    [/^(exercises?|ex|problem)$/, "Exercise"],
    [/^(solutions?|answer)$/, "Solution"],
    [/^(figure|fig)$/, "Figure"],
    [/^(chapter|chap|ch)$/, "Chapter"],
    [/^(mistakes?|m)$/, "Mistake"],
    [/^(glossary)$/, "Glossary"],
  ];
  // Words that frame a question, and say nothing of its subject.
  const FRAMING = /^(explain|defin(e|ition)|meaning|formula|effect|affect|happen|possible)s?$/i;
  const kindOf = (word) => KINDS.find(([pattern]) => pattern.test(word))?.[1];

  // "6.3", "Result 6.3", "ex9.2", "M7".
  function citation(text) {
    const numbers = text.toLowerCase().matchAll(NUMBER);
    const asksForSolution = /\b(solution|answer)/i.test(text);
    for (const [whole, word, number] of numbers) {
      const kind = asksForSolution ? "Solution" : kindOf(word);
      const isAlone = whole.trim().length >= text.trim().length - 1 && !word;
      // In a longer query, 1.5 is more likely a quantity.
      const isShort = wordsOf(text).length <= 2;
      const isNamed = kind && (kind !== "Chapter" || isShort);
      if (isNamed || isAlone || (isShort && number.includes("."))) return { kind, number };
    }
    return null;
  }

  // "minmaxscaler" is the words that stand side by side somewhere in the book.
  function split(word, book, before) {
    const follows = (term) => !before || book.count(pairsOf([before, term])[0]) > 0;
    if (before && follows(stem(word))) return [stem(word)];
    for (let end = word.length - 2; end > 0; end--) {
      const head = stem(word.slice(0, end));
      const rest = book.count(head) && follows(head) && split(word.slice(end), book, head);
      if (rest) return [head, ...rest];
    }
    return null;
  }

  const shorter = (term) => [1, 2, 3].map((n) => term.slice(0, -n)).filter((t) => t.length > 3);

  // A word that the book lacks may be unfinished, mistyped, or longer than the book's own.
  function nearest(word, book) {
    const term = stem(word);
    if (/^\d/.test(word) || word.length < 3) return term;
    const swaps = [...word].slice(1).map((next, n) => {
      return stem(word.slice(0, n) + next + word[n] + word.slice(n + 2));
    });
    const nearStems = () => book.near(term, 1).filter((other) => other[0] === term[0]);
    const attempts = [
      () => book.startingWith(word),
      () => (word.length > 3 ? [...swaps, ...nearStems(), ...book.near(word, 1)] : []),
      () => shorter(term),
      () => (word.length > 6 ? book.near(word, 2) : []),
    ];
    for (const attempt of attempts) {
      const found = attempt().filter(book.count);
      if (found.length) return found.reduce((a, b) => (book.count(b) > book.count(a) ? b : a));
    }
    return term;
  }

  function termsFor(word, book) {
    const term = stem(word);
    const parts = word.length > 2 && word.length < 30 && !/^\d/.test(word) && split(word, book);
    if (parts && book.count(pairsOf(parts)[0]) > book.count(term)) return parts;
    if (book.count(term)) return [term];
    // A word that only a list of references has: "leakage" is better answered by "leak".
    if (book.isListed(term)) return [shorter(term).find(book.count) ?? term];
    return [nearest(word, book)];
  }

  // `book` is the vocabulary, from search-vocabulary.js.
  function read(text, book) {
    const plain = text.normalize("NFKC").replace(/n['’]t\b/g, " not");
    const words = wordsOf(plain).slice(0, MOST_WORDS);
    const kindIn = (word) => word.length > 4 && kindOf(word.toLowerCase());
    const subject = words.filter((word) => !FRAMING.test(word) && !kindIn(word));
    const asked = subject.some((word) => termsOfWord(word).length) ? subject : words;
    const short = [];
    const terms = asked.flatMap((word) => {
      if (isChinese(word)) return termsOfWord(word.slice(0, MOST_WORDS));
      const parts = partsOf(word.slice(0, 60));
      const inFull = parts.length === 1 && book.inFull(parts[0]);
      if (inFull) short.push(stem(parts[0]));
      return inFull || parts.flatMap((part) => termsFor(part, book));
    });
    const kind = words.map(kindIn).find(Boolean);
    const codeNames = (plain.match(/\w+/g) ?? []).map(asCodeName).filter(book.count);
    return { words, terms, short, codeNames, kind, cited: citation(plain.slice(0, 200)) };
  }

  return { read };
})();
