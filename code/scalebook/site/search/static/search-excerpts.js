// Chooses what a hit shows of its passage, and the words to mark there.
"use strict";

const SearchExcerpts = (() => {
  const { WORD, isChinese, termsOfWord, termsOf, pairsOf } = SearchWords;
  const LENGTH = 260;
  const LEAD = 90;

  // The stretches of a text that match, as [start, end].
  function matches(text, terms) {
    return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
      const found = termsOfWord(word).filter((term) => terms.includes(term));
      if (!found.length) return [];
      if (!isChinese(word)) return [[index, index + word.length]];
      const longest = Math.max(...found.map((term) => term.length));
      const best = found.filter((term) => term.length === longest);
      const starts = best.map((term) => index + word.indexOf(term));
      return [[Math.min(...starts), Math.max(...starts) + longest]];
    });
  }

  function worth(line, terms) {
    const own = termsOf(line);
    const held = new Set([...own, ...pairsOf(own)]);
    return [...terms, ...pairsOf(terms)].filter((term) => held.has(term)).length;
  }

  function shorten(line, terms) {
    if (line.length <= LENGTH) return line;
    const sentences = [...line.matchAll(/(?<=^|[.?!] )\S/g)].map((match) => match.index);
    const starts = matches(line, terms).map(([at]) => {
      const sentence = sentences.findLast((start) => start <= at);
      return at - sentence < 2 * LEAD ? sentence : line.lastIndexOf(" ", at - LEAD) + 1;
    });
    const worthFrom = (start) => worth(line.slice(start, start + LENGTH), terms);
    const start = starts.reduce((a, b) => (worthFrom(b) > worthFrom(a) ? b : a), 0);
    const end = line.indexOf(" ", start + LENGTH);
    return `${start ? "… " : ""}${end < 0 ? line.slice(start) : `${line.slice(start, end)} …`}`;
  }

  // Prose, unless the code holds more of the query. `isFar` if the title does not hold as much.
  function choose(passage, terms) {
    const best = (lines) =>
      lines.reduce((a, b) => (worth(b, terms) > worth(a, terms) ? b : a), lines[0] ?? "");
    const [prose, code] = [best(passage.text), best(passage.code)];
    const inTitle = worth(passage.title, terms);
    const isCode = worth(code, terms) > Math.max(worth(prose, terms), inTitle);
    const line = isCode ? code : prose;
    const isFar = worth(line, terms) > inTitle;
    const showsStatement = passage.kind === "Result" && !isFar;
    const statement = passage.text.filter((each) => !each.startsWith("Reasons:")).join(" ");
    return { text: showsStatement ? shorten(statement, []) : shorten(line, terms), isCode, isFar };
  }

  // As the passage spells them, for the page that the hit opens.
  function wordsToMark(passage, terms) {
    const text = [passage.title, ...passage.text, ...passage.code].join(" ");
    return [...new Set(matches(text, terms).map((range) => text.slice(...range).toLowerCase()))];
  }

  return { matches, choose, wordsToMark };
})();
