// Typesets the reader's text while they type, without waiting for Python. Each chain is a block.

class CheckerPreview {
  static LONGEST = 8000;
  static #COMMENT = /(?<!\\)%.*/g;
  static #WORDS = /(?<![\\\p{L}])\p{L}{2,} \p{L}{2,} \p{L}{2,}|\p{Script=Han}|^#+ |^\s*"cells"/mu;
  static #GRID = /\\(?:begin|end)\{(?:cases|array|aligned|gathered|(?:[pbBvV]|small)?matrix)\}/g;
  static #WIDE = /\s{3}|[\t\n]/;

  #commands;
  #layout;
  #output;
  #box;
  #timer;

  constructor(notation, output, box) {
    [this.#commands, this.#layout] = [notation.commands, new CheckerLayout(notation)];
    [this.#output, this.#box] = [output, box];
  }

  async show(text) {
    this.cancel();
    await this.#output.show("preview", this.#blocks(text));
    if (this.#box.dataset.shows === "preview") this.#softenErrors();
  }

  // Once the reader pauses.
  showSoon(text) {
    this.cancel();
    this.#timer = setTimeout(() => this.show(text), 250);
  }

  cancel() {
    clearTimeout(this.#timer);
  }

  static #element = (tag, className, textContent) =>
    Object.assign(document.createElement(tag), { className, textContent });
  static #note = (words) => CheckerPreview.#element("p", "", words);

  #blocks(text) {
    const start = text.slice(0, CheckerPreview.LONGEST);
    const plain = start.replace(CheckerPreview.#COMMENT, "").replace(/\\text\w*\{[^{}]*\}/g, "");
    const chains = start.split(/^\s*%\s*derivation:.*/m).flatMap((part) => this.#layout.chains(part));
    const hasWordsAround = /\$|\\[[(]/.test(plain) && chains.some(({ isProse }) => isProse);
    // Prose would come out as a heap of italic letters. Only Python can tell it from the formulas.
    if (hasWordsAround || CheckerPreview.#WORDS.test(plain)) {
      return [CheckerPreview.#note("Press Check to see this document typeset, with its lines marked.")];
    }
    if (text !== start) return [CheckerPreview.#note("This text is too long to preview.")];
    return chains.map(({ rows }) => this.#block(CheckerPreview.#aligned(CheckerPreview.#lines(rows))));
  }

  // A row shares the line of the one before only where it plainly goes on with it.
  static #lines(rows) {
    const lines = [];
    let groups = 0; // braces and \left that are open, which TeX cannot break
    for (const { tokens, first, follows, hasRelation } of rows) {
      const line = lines.at(-1);
      const last = line?.findLast(({ kind }) => kind !== "blank");
      const isAwaited = ["joiner", "relation", "opener"].includes(last?.kind) || /^[_^]$/.test(last?.text);
      const hasTwoClaims = hasRelation && line?.some(({ isSign }) => isSign);
      const leansBack = ["joiner", "relation", "closer"].includes(first.kind) && !hasTwoClaims;
      const goesOn = isAwaited ? first.kind !== last.kind : leansBack || /^[{^_]$/.test(tokens[0].text);
      if (groups > 0) line.push(...tokens.map((token) => ({ ...token, isSign: false })));
      else if (line && follows === "line" && goesOn) line.push(...tokens);
      else lines.push([...tokens]);
      for (const { text } of tokens) groups += /^{|^\\left\b/.test(text) - /^}|^\\right\b/.test(text);
    }
    return lines;
  }

  // Each line's first relation stands in one column, and a side that goes on is set in from it.
  static #aligned(lines) {
    const rows = lines.map((line, number) => {
      const sign = line.findIndex(({ isSign }) => isSign);
      const parts = line.map((_, position) => CheckerPreview.#spaced(line, position));
      const goesOn = lines.slice(0, number).flat().some(({ isSign }) => isSign);
      if (goesOn && line.find(({ kind }) => kind !== "blank").kind !== "relation") parts.unshift("&\\quad{}");
      else if (sign >= 0) parts.splice(sign, 0, "&");
      return `{}${parts.join("")}`.replace(/^\{\}(?![[*])/, ""); // after \\, these two are options
    });
    return rows.join(" \\\\ ");
  }

  // TeX drops spaces, so two things that a space kept apart would be read as one.
  static #spaced(line, position) {
    const [before, token, after] = [position - 1, position, position + 1].map((at) => line[at]);
    const binds = (other) => !other || ["joiner", "relation"].includes(other.kind);
    if (token.tex === "&") return binds(before) || binds(after) ? " " : "\\quad ";
    if (!before || !token.space) return token.tex;
    const isWide = CheckerPreview.#WIDE.test(token.space);
    if (/^[\d.]+$/.test(before.text) && /^\.?\d/.test(token.text) && !/^\\.*(?:frac|binom)$/.test(line[position - 2]?.text)) {
      return `${isWide ? "\\qquad" : "\\;"} ${token.tex}`;
    }
    const isBetweenClaims = [line.slice(0, position), line.slice(position)].every((side) => side.some(({ isSign }) => isSign));
    const isNegation = token.text === "-" && after && !after.space;
    const isFree = !binds(before) && (isNegation || !binds(token)) && !/^[{^_]$/.test(token.text) && !/^[_^]$/.test(before.text);
    return `${isWide && isBetweenClaims && token.isOutermost && isFree ? "\\qquad" : ""} ${token.tex}`;
  }

  // `commands` is the list in display/safe_tex.py, which says why the others stay text.
  #block(formula) {
    const commands = formula.replace(CheckerPreview.#GRID, " ").matchAll(/\\([a-zA-Z]+|[^\\\n])|\\\\/g);
    const unknown = [...commands].map((match) => match[1]).find((name) => name && !this.#commands.includes(name));
    if (unknown) return CheckerPreview.#note(`No preview of a formula with \\${unknown} in it.`);
    if (formula.split("{").length !== formula.split("}").length) {
      return CheckerPreview.#note("No preview while a brace is unmatched.");
    }
    return CheckerPreview.#element("div", "math", `\\[\\begin{aligned} ${formula}\n\\end{aligned}\\]`);
  }

  // Half-typed LaTeX is normal, so it gets a quiet line in place of MathJax's red box.
  #softenErrors() {
    for (const error of this.#box.querySelectorAll("mjx-merror")) {
      error.closest(".math").replaceWith(CheckerPreview.#note(`No preview yet: ${error.dataset.mjxError}.`));
    }
  }
}
