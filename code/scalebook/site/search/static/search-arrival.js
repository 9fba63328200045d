// Opens a page at a search hit: `PAGE?highlight=WORDS#ANCHOR` unfolds, marks and shows the passage.
"use strict";

(() => {
  const address = new URL(location.href);
  const asked = address.searchParams.get("highlight");
  if (asked === null) return;
  // So that a copied link is plain, and Back returns to where the reader was.
  address.searchParams.delete("highlight");
  history.replaceState(history.state, "", address);

  const PASSAGE = ":is(section, figure, .derivation, .exercise, .solution, .glossary-entry)[id]";
  const UNSEARCHED = `.math, script, style, textarea, svg, summary, .run-note, .cell_output,
    .derivation-tools, .derivation-conditions, .derivation-usual`;
  const BLOCK = "h1, h2, h3, h4, p, tr, li, pre, .derivation-reason";
  const passage =
    document.getElementById(address.hash.slice(1)) ?? document.querySelector("article");
  if (!passage) return;

  function pattern(word) {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const letter = "[\\p{sc=Latin}\\d]";
    return /\p{sc=Han}/u.test(word) ? literal : `(?<!${letter})${literal}(?!${letter})`;
  }

  function ownTexts() {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    const isOwn = (parent) => !passage.matches(PASSAGE) || parent.closest(PASSAGE) === passage;
    return texts.filter(
      ({ parentElement }) => isOwn(parentElement) && !parentElement.closest(UNSEARCHED),
    );
  }

  // Returns each block that has a match, with the words that it holds.
  function markWords(words) {
    const blocks = new Map();
    if (!words.length) return blocks;
    const anyWord = new RegExp(words.map(pattern).join("|"), "giu");
    for (const text of ownTexts()) {
      const block = text.parentElement.closest(BLOCK) ?? passage;
      for (const { 0: word, index } of [...text.data.matchAll(anyWord)].reverse()) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        range.surroundContents(
          Object.assign(document.createElement("mark"), { className: "search-mark" }),
        );
        // "Scale" and "scaling" count as one.
        blocks.set(block, (blocks.get(block) ?? new Set()).add(word.toLowerCase().slice(0, 4)));
      }
    }
    return blocks;
  }

  function unfold(element) {
    for (let fold = element; fold; fold = fold.parentElement) {
      if (fold.matches("details")) fold.open = true;
      if (fold.matches(".toggle-hidden")) fold.querySelector(".admonition-title").click();
    }
  }

  const blocks = markWords(asked.split(/\s+/).filter(Boolean).slice(0, 60));
  const worth = ([block, words]) => words.size - (block.matches("pre") ? 0.5 : 0);
  const [best] = [...blocks].sort((a, b) => worth(b) - worth(a))[0] ?? [
    passage.firstElementChild ?? passage,
  ];
  const shown = passage.matches("section, article") ? best : passage;
  shown.classList.add("search-found");

  function show() {
    unfold(best);
    passage.scrollIntoView({ behavior: "instant" });
    const word = best.querySelector(".search-mark") ?? best;
    if (word.getBoundingClientRect().bottom > 0.85 * innerHeight) {
      word.scrollIntoView({ behavior: "instant", block: "center" });
    }
  }

  // Typesetting and unfolding move the passage, so it is held in view until the reader acts.
  const settling = new ResizeObserver(() => requestAnimationFrame(() => isHeld && show()));
  let isHeld = true;
  for (const act of ["wheel", "touchstart", "pointerdown", "keydown", "hashchange", "pagehide"]) {
    addEventListener(act, () => (isHeld = false), { once: true, passive: true });
  }
  addEventListener("load", async () => {
    unfold(best);
    settling.observe(document.querySelector("article") ?? passage);
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    setTimeout(() => settling.disconnect(), 1500);
  });
})();
