// Turns text into terms, in the same way for a passage and for a query.
"use strict";

const SearchWords = (() => {
  const STOP_WORDS = new Set(
    `a about after an and any are as at be been but by can could did do does doing for from get
    had has have how i if in into is it its just me must my of on or our s should so than that the
    their them then there these they this those to us use used using versus vs was we were what
    when where whether which who why will with would you your`.split(/\s+/),
  );
  const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi
    rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
  // Each pair of spellings becomes one, which need not be a word.
  const SPELLINGS = [
    [/(?<=...)([iy])[sz](?:e[sdr]?|ers|ing|ations?)$/, "$1z"],
    [/(?<=...)our(?=s?$|hood|ing|ed)/, "or"],
    [/(?<=..[tb])er(s|ed|ing)?$/, "re$1"],
    [/re(?=ed$|ing$)/, "r"],
    [/ices$/, "ix"],
  ];
  const SYMBOLS = new Map(
    Object.entries({ zero: "0", one: "1", two: "2", "√": "sqrt", ln: "log", logarithm: "log" }),
  );
  const WORD = /\p{sc=Han}+|\d+(?:\.\d+)+[a-z]?|[\p{sc=Greek}√]|[\p{sc=Latin}\d]+/gu;
  const INNER_CAPITAL = /(?<=[a-z]{2}|[A-Z])(?=[A-Z][a-z]{2})/;
  const stemmer = new PorterStemmer();
  const known = new Map();

  const isChinese = (word) => /^\p{sc=Han}/u.test(word);
  const fold = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function stem(folded) {
    const named = GREEK[folded.codePointAt(0) - "α".codePointAt(0)] ?? folded;
    const spelt = SPELLINGS.reduce((word, [from, to]) => word.replace(from, to), named);
    if (SYMBOLS.has(spelt)) return SYMBOLS.get(spelt);
    // The stemmer would make "normalize" the same as "normal".
    const stemmed = spelt.length < 4 || /\d|[iy]z$/.test(spelt) ? spelt : stemmer.stemWord(spelt);
    return SYMBOLS.get(stemmed) ?? stemmed;
  }

  // Chinese has no spaces, so any character and any two in a row may be a word.
  function chineseTerms(run) {
    const characters = [...run];
    return [...characters, ...characters.slice(1).map((next, n) => characters[n] + next)];
  }

  // A name from code has several parts: MinMaxScaler. Stop words are left out.
  const partsOf = (word) =>
    word
      .split(INNER_CAPITAL)
      .map(fold)
      .filter((w) => !STOP_WORDS.has(w));

  function termsOfWord(word) {
    if (!known.has(word)) {
      known.set(word, isChinese(word) ? chineseTerms(word) : partsOf(word).map(stem));
    }
    return known.get(word);
  }

  const wordsOf = (text) => text.match(WORD) ?? [];

  function termsOf(text) {
    const terms = [];
    for (const word of wordsOf(text)) terms.push(...termsOfWord(word));
    return terms;
  }

  // In a phrase, the tool is its work: a robust scaler is robust scaling.
  const root = (term) => (term.endsWith("er") ? term.slice(0, -1) : term);
  // Neighbours are indexed too, so that a phrase outranks its words when they stand apart.
  const pairsOf = (terms) => terms.slice(1).map((next, n) => `${terms[n]}_${root(next)}`);
  // A name from code is also one term, in any case: partial_fit, RobustScaler.
  const asCodeName = (word) => `=${word.toLowerCase().replaceAll("_", "")}`;
  const codeNamesOf = (text) =>
    (text.match(/\w+/g) ?? []).filter((word) => /[a-z](_[a-z]|[A-Z])/.test(word)).map(asCodeName);

  return {
    WORD,
    isChinese,
    fold,
    stem,
    root,
    partsOf,
    wordsOf,
    termsOfWord,
    termsOf,
    pairsOf,
    asCodeName,
    codeNamesOf,
  };
})();
