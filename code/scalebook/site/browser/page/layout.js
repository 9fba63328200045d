// Cuts a text into rows, and joins rows into chains, by the rules of checker/syntax/rows.py and
// layout.py. The preview cannot wait for Python, so a test holds the two together.

class CheckerLayout {
  static #GROUP = String.raw`\s*\{(?:[^{}]|\{[^{}]*\})*\}`;
  static #TOKEN = new RegExp(
    [
      String.raw`(?<unseen>[\s\u200b-\u200d\u2060-\u2062\ufeff]+|%.*|\x60{3}(?:latex|tex|math)?`,
      String.raw`\\(?:label|tag\*?|vspace\*?)${this.#GROUP}|\\(?:nonumber|notag|noindent|qedhere)\b`,
      String.raw`\\(?:documentclass|usepackage)(?:\[[^\]]*\])?\{[^{}]*\}`,
      String.raw`\\(?:begin|end)\{(?:document|subequations)\})`,
      String.raw`\\begin\s*\{(?<begin>[a-zA-Z]*\*?)\}(?:(?<=(?:array|at\*?)\})\s*\{[lcr|\s\d]*\})?(?:(?<=ed\}) *\[[tbc]\])?`,
      String.raw`\\end\s*\{(?<end>[a-zA-Z]*\*?)\}`,
      String.raw`(?<row>\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?)`,
      String.raw`(?<words>\\(?:text(?:rm|normal|up)?|mbox|(?:short)?intertext))${this.#GROUP}`,
      String.raw`(?<unequal>\\not\s*=)|\\(?:left|right)\s*[<>.]`,
      String.raw`\d+(?:\.\d+)?|\.\d+|\\[a-zA-Z]+|\\[^]|\$\$|[<>]=|(?<=\s)!=|[^]`,
    ].join("|"),
    "gu",
  );
  static #DISPLAY = /^(?:align|alignat|displaymath|eqnarray|equation|flalign|gather|math|multline)\*?$/;
  static #INNER = /^(?:aligned|alignedat|array|gathered|split)$/; // these can be part of a formula
  static #DELIMITERS = { $: "$", $$: "$$", "\\[": "\\]", "\\(": "\\)" };
  static #WORD = /(?<![\\a-zA-Z]|[_{] ?)(?:[a-zA-Z]{5}|(?:and|for|if|let|so|then|thus|we|with)\b)|\p{Script=Han}/iu;

  #spellings;
  #kinds = new Map();

  // The tables come from the checker, through notation.py.
  constructor({ spellings, relations, joiners, blanks, openers, closers }) {
    this.#spellings = new Map([...Object.entries(spellings), ["\\div", "/"], ["÷", "/"]]);
    const kinds = { relation: relations, joiner: joiners, blank: blanks, opener: openers, closer: closers };
    for (const [kind, texts] of Object.entries(kinds)) texts.forEach((text) => this.#kinds.set(text, kind));
  }

  // Gives [{rows, isProse}]. A row has its `tokens`, and `follows` says what stands before it:
  // a bare "line" end, a "row" end, or something that sets it "apart".
  chains(text) {
    const chains = [];
    for (const row of this.#rows(this.#tokens(text), text)) {
      if (!chains.length || !this.#continues(chains.at(-1), row)) {
        chains.push({ rows: [], isProse: row.isProse && !row.hasRelation, depth: 0 });
      }
      const chain = chains.at(-1);
      chain.rows.push(row);
      for (const token of row.tokens) {
        if (token.isSign) Object.assign(chain, { hasRelation: true, isProse: false, depth: 0, last: null });
        else if (CheckerLayout.#shows(token)) chain.last = token;
        chain.depth += CheckerLayout.#opens(token);
      }
    }
    return chains;
  }

  static #opens = ({ kind }) => (kind === "opener") - (kind === "closer");
  static #shows = ({ kind, text }) => kind !== "blank" && text !== "{" && text !== "}";

  // `space` is what the source has between a token and the one before.
  #tokens(source) {
    const tokens = [];
    let space = "";
    for (const { 0: tex, index: start, groups } of source.matchAll(CheckerLayout.#TOKEN)) {
      if (groups.unseen) {
        space += tex.trim() ? "%" : tex;
        continue;
      }
      const spelled = groups.row ? "\\\\" : groups.unequal ? "\\ne" : (groups.words ?? tex);
      const text = this.#spellings.get(spelled) ?? spelled;
      const { begin, end } = groups;
      tokens.push({ tex, text, kind: this.#kinds.get(text), start, space, begin, end });
      space = "";
    }
    return tokens;
  }

  #rows(tokens, source) {
    const [rows, closers] = [[{ tokens: [], follows: "apart" }], []];
    const startRow = (follows) => rows.push({ tokens: [], follows });
    const column = ({ start }) => start - source.lastIndexOf("\n", start);
    for (let position = 0; position < tokens.length; position++) {
      let token = tokens[position];
      const row = rows.at(-1).tokens;
      if (token.begin !== undefined && !this.#holdsRows(tokens, position, row, closers.length)) {
        const after = tokens.slice(position);
        const length = after.findIndex(({ end }) => end === token.begin) + 1 || after.length;
        const tex = after.slice(0, length).map((each) => (each.space && " ") + each.tex).join("");
        token = { tex, text: "?", start: token.start, space: token.space };
        position += length - 1;
      }
      if (token.text === closers.at(-1) || token.end !== undefined) {
        closers.pop();
        startRow("apart");
      } else if (token.begin || Object.hasOwn(CheckerLayout.#DELIMITERS, token.text)) {
        const isBullet = !closers.length && row.length === 1 && /^[-+*>]$/.test(row[0].tex);
        if (isBullet && !token.space.includes("\n") && /^$|\n/.test(row[0].space)) row.pop();
        closers.push(token.begin ?? CheckerLayout.#DELIMITERS[token.text]);
        startRow("apart");
      } else if (["\\]", "\\)", "\\intertext"].includes(token.text)) {
        startRow("apart");
      } else if (token.text === "\\\\") {
        startRow("row");
        rows.at(-1).isIndented = closers.at(-1)?.includes("multline") && tokens[position + 1]?.text === "-";
      } else {
        // Outside any environment, people put one equation on each line.
        if (row.length && !closers.length && token.space.includes("\n")) {
          startRow(/\n[^\S\n]*\n/.test(token.space) ? "apart" : "line");
          rows.at(-1).isIndented = token.text === "-" && column(token) > column(row[0]);
        }
        rows.at(-1).tokens.push(token);
      }
    }
    return this.#filled(rows);
  }

  // Whether an environment lays out steps, and is not a vector or a list of cases.
  #holdsRows(tokens, position, row, isEnclosed) {
    const { begin, space } = tokens[position];
    if (!CheckerLayout.#INNER.test(begin)) return CheckerLayout.#DISPLAY.test(begin);
    const last = row.findLast(({ kind }) => kind !== "blank");
    if (last && !(last.kind === "relation" && begin !== "array")) {
      const awaitsMore = ["opener", "joiner", "relation"].includes(last.kind) || last.text === "|";
      if (isEnclosed || !space.includes("\n") || awaitsMore) return false;
    }
    const next = tokens.slice(position + 1).find((each) => each.kind === "relation" || each.begin || each.end);
    return begin !== "array" || next?.kind === "relation";
  }

  // The rows that hold something. Closing punctuation sets the next one apart.
  #filled(rows) {
    let isApart = false;
    return rows.flatMap((row) => {
      isApart ||= row.follows === "apart";
      row.tokens = CheckerLayout.#unbraced(row.tokens);
      const first = row.tokens.find(CheckerLayout.#shows) ?? row.tokens.find(({ kind }) => kind !== "blank");
      if (!first || row.tokens.every(({ text }) => ".,;".includes(text))) return [];
      let depth = 0;
      for (const token of row.tokens) {
        token.isOutermost = !depth;
        token.isSign = !depth && token.kind === "relation";
        depth = Math.max(depth + CheckerLayout.#opens(token), 0);
      }
      const written = row.tokens.map(({ text, space }) => (space && " ") + text).join("");
      const filled = {
        tokens: row.tokens,
        first,
        follows: isApart ? "apart" : row.follows,
        isIndented: row.isIndented || row.tokens[0].text === "&",
        isProse: first.text === "\\text" || (first.kind !== "joiner" && CheckerLayout.#WORD.test(written)),
        hasRelation: row.tokens.some(({ isSign, kind }) => isSign || (depth && kind === "relation")),
      };
      isApart = ".,;".includes(row.tokens.at(-1).text);
      return [filled];
    });
  }

  // Braces round a whole row do not hide its relation.
  static #unbraced(tokens) {
    let depth = 0;
    const end = tokens.findIndex((token) => !(depth += CheckerLayout.#opens(token)));
    const isWhole = tokens[0]?.text === "{" && end === tokens.length - 1;
    return isWhole && tokens.some(({ kind }) => kind === "relation") ? tokens.slice(1, -1) : tokens;
  }

  #continues(chain, { first, follows, isIndented, isProse, hasRelation }) {
    if (first.kind === "relation") return true;
    if (chain.isProse) return false;
    if (!chain.last || chain.last.kind === "joiner" || chain.depth > 0) return true;
    if (isProse) return first.text === "\\text" && !hasRelation && follows !== "apart"; // a remark
    if (first.kind === "joiner" && (first.text !== "-" || isIndented || !chain.hasRelation)) return true;
    if (hasRelation && (!isIndented || chain.hasRelation)) return false;
    return first.text === "-" || follows !== "apart";
  }
}
