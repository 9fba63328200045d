// Whatever is too wide for the page. A formula first shrinks, while it stays legible, since
// MathJax cannot break a line. What still scrolls says so, and the keyboard can reach it.
"use strict";

(() => {
  const SMALLEST_SCALE = 0.66;
  const ROWS = ".derivation-right, .derivation-opening";
  const MAY_SCROLL = "div, p, ul, ol, pre, table, .math, mjx-container";

  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  // In a displayed formula it is MathJax's own box that scrolls.
  const boxOf = (line) => (line.matches("div.math") && line.querySelector("mjx-container")) || line;

  // A reader's document grows with each verdict, so its formulas are fitted once for each width.
  const fittedAt = new WeakMap();
  function fitFormulas(article) {
    const width = article.clientWidth;
    const all = [...article.querySelectorAll(`${ROWS}, .math:not(:is(${ROWS}) *)`)];
    const lines = all.filter((line) => fittedAt.get(line) !== width);
    for (const line of lines) {
      const isOnShow = line.firstElementChild && !line.closest("details:not([open])");
      if (isOnShow && line.closest("[data-part]")) fittedAt.set(line, width);
    }
    for (const line of lines) line.style.fontSize = "";
    const wide = lines.filter((line) => overflows(boxOf(line)));
    const scales = wide.map(boxOf).map((box) => (box.clientWidth - 4) / box.scrollWidth);
    wide.forEach((line, n) => (line.style.fontSize = `${Math.max(scales[n], SMALLEST_SCALE)}em`));
    const stillWide = new Set(wide.filter((line) => overflows(boxOf(line))));
    for (const line of lines) line.classList.toggle("scrolls", stillWide.has(line));
  }

  const scrolls = (box) =>
    box.scrollWidth > box.clientWidth && ["auto", "scroll"].includes(getComputedStyle(box).overflowX);

  function hiddenSides(box) {
    const beyond = { left: box.scrollLeft, right: box.scrollWidth - box.clientWidth - box.scrollLeft };
    return Object.keys(beyond).filter((side) => beyond[side] > 1).join(" ");
  }

  function markScrollers(article) {
    const scrollers = [...article.querySelectorAll(MAY_SCROLL)].filter(scrolls);
    const sides = new Map(scrollers.filter(overflows).map((box) => [box, hiddenSides(box)]));
    // The mark is emptied, never removed: it alters a box's measured width, so could flicker.
    for (const box of article.querySelectorAll("[data-more]")) {
      if (!sides.has(box)) box.dataset.more = "";
    }
    for (const [box, hidden] of sides) box.dataset.more = hidden;
    for (const box of scrollers) box.tabIndex = 0;
  }

  function onScroll({ target }) {
    if (target.matches("[data-more]")) target.dataset.more = hiddenSides(target);
  }

  // The article changes size when maths is typeset, a fold opens or the phone is turned.
  const resizes = new ResizeObserver((entries) =>
    requestAnimationFrame(() => {
      for (const { target } of entries) {
        fitFormulas(target);
        markScrollers(target);
      }
    }),
  );
  addEventListener("load", async () => {
    try {
      await window.MathJax?.startup?.promise;
    } finally {
      for (const article of document.querySelectorAll("article")) {
        resizes.observe(article);
        article.addEventListener("scroll", onScroll, { capture: true });
      }
    }
  });
})();
