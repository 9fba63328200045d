// Finds the faults that show only in a rendered page.
window.audit = {
  stopTransitions() {
    const style = document.createElement("style");
    style.textContent = "*, ::before, ::after { transition: none !important }";
    document.head.append(style);
  },

  // Folded solutions, code and conditions are part of the page too.
  unfold() {
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    for (const button of document.querySelectorAll(".toggle-button-hidden")) button.click();
    // The theme shows this only after a scroll upwards.
    document.getElementById("pst-back-to-top")?.style.setProperty("display", "block");
  },

  // The page's scripts fit formulas a frame after each change of size, which may be another one.
  async settle() {
    const frame = () => new Promise(requestAnimationFrame);
    const height = () => document.documentElement.scrollHeight;
    let before;
    do {
      before = height();
      await document.fonts.ready.then(frame).then(frame).then(frame);
    } while (height() !== before);
  },

  formulas() {
    const quote = (node) => node.textContent.trim().slice(0, 80);
    const faults = [];
    // MathJax marks an error, and prints an unknown command in red.
    for (const node of document.querySelectorAll("[data-mjx-error], mtext[mathcolor=red]")) {
      faults.push(`broken formula: ${quote(node)}`);
    }
    for (const node of document.querySelectorAll(".math:not(:has(mjx-container))")) {
      faults.push(`raw formula: ${quote(node)}`);
    }
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const verbatim = node.parentElement.closest("pre, code, script, style, textarea, .math");
      if (!verbatim && /\\[a-zA-Z([]|\$\$|\$[^\s\d$][^$]*\$/.test(node.data)) {
        faults.push(`raw formula: ${quote(node)}`);
      }
    }
    return faults;
  },

  sidewaysScroll() {
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [`sideways scroll: ${scrollWidth} px wide`] : [];
  },

  // A box that is too narrow for what it holds must scroll, and show that it does.
  narrowBoxes() {
    // The gutter holds an invisible copy of each line, which only gives its number a height.
    const UNSEEN =
      "mjx-container *, svg *, textarea, select, input, .visually-hidden, #checker-gutter";
    const boxes = [...document.querySelectorAll(`:is(article *, .math):not(${UNSEEN})`)];
    const narrow = boxes.filter((box) => box.clientWidth && box.scrollWidth > box.clientWidth + 1);
    return narrow.flatMap((box) => {
      const { overflowX, boxShadow } = getComputedStyle(box);
      const what = `${box.localName}.${box.className}: ${box.textContent.trim().slice(0, 60)}`;
      if (["hidden", "clip"].includes(overflowX)) return [`cut off: ${what}`];
      const hasCue = overflowX === "visible" || boxShadow.includes("inset");
      return hasCue ? [] : [`scrolls unannounced: ${what}`];
    });
  },

  // axe takes three times as long among thousands of glyphs, so each formula becomes a blank
  // of its own size. One in a link stays, since it may be the link's only name.
  blankFormulas() {
    const formulas = [...document.querySelectorAll("mjx-math:not(a *)")];
    const sizes = formulas.map((formula) => {
      const { width, height } = formula.getBoundingClientRect();
      const em = parseFloat(getComputedStyle(formula).fontSize);
      return { width: width / em, height: height / em };
    });
    formulas.forEach((formula, i) => {
      const { width, height } = sizes[i];
      formula.style.cssText = `box-sizing: border-box; width: ${width}em; height: ${height}em`;
      formula.replaceChildren();
      formula.parentElement.replaceChildren(formula);
    });
  },
};
