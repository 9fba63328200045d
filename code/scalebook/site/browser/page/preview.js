// Typesets the reader's text while they type, without waiting for Python.

const CheckerPreview = (() => {
  const LONGEST = 8000;
  const COMMENT = /(?<!\\)%.*/g;
  const LABEL = /\\(?:nonumber|notag)\b|\\(?:label|tag)\{[^{}]*\}/g;
  const BOUNDARY = /\$+|(?<!\\)\\[[\]()]|\\begin\{array\}\{\w*\}|\\(?:begin|end)\{[a-z]+\*?\}/;
  const WORDS = /(?<![\\\p{L}])\p{L}{2,} \p{L}{2,} \p{L}{2,}|\p{Script=Han}|^#+ |^\s*"cells"/mu;

  // Prose would come out as a heap of italic letters. Only Python can tell it from the formulas.
  const hasProse = (text) => WORDS.test(text.replace(COMMENT, "").replace(/\\text\w*\{[^{}]*\}/g, ""));

  // The formulas, without comments and without the wrappers that people put around them.
  const formulas = (text) =>
    text
      .split(/^\s*%\s*derivation:.*/m)
      .flatMap((part) => part.replace(COMMENT, "").replace(LABEL, "").split(BOUNDARY))
      .filter((formula) => formula.trim());

  const element = (tag, className, textContent) =>
    Object.assign(document.createElement(tag), { className, textContent });

  // `commands` is the list in display/safe_tex.py, which says why the others stay text.
  function block(formula, commands) {
    const names = [...formula.matchAll(/\\([a-zA-Z]+|[^\\\n])|\\\\/g)].map((match) => match[1]);
    const unknown = names.find((name) => name && !commands.includes(name));
    if (unknown) return element("p", "", `No preview of a formula with \\${unknown} in it.`);
    if (formula.split("{").length !== formula.split("}").length) {
      return element("p", "", "No preview while a brace is unmatched.");
    }
    return element("div", "math", `\\[\\begin{aligned}${formula}\n\\end{aligned}\\]`);
  }

  function blocks(text, commands) {
    if (hasProse(text.slice(0, LONGEST))) {
      return [element("p", "", "Press Check to see this document typeset, with its lines marked.")];
    }
    if (text.length > LONGEST) return [element("p", "", "This text is too long to preview.")];
    return formulas(text).map((formula) => block(formula, commands));
  }

  // Half-typed LaTeX is normal, so it gets a quiet line in place of MathJax's red box.
  function softenErrors(output) {
    for (const error of output.querySelectorAll("mjx-merror")) {
      const note = element("p", "", `No preview yet: ${error.dataset.mjxError}.`);
      error.closest(".math").replaceWith(note);
    }
  }

  return { blocks, softenErrors };
})();
