// Takes the reader to a link's target, or back to where they were with their folds open.
// A browser remembers a count of pixels, which folds and late typesetting make wrong. Here a
// place is a block of the text and its distance from the top of the window.
"use strict";

(() => {
  const article = document.querySelector("article");
  // The checker and search write their own contents, and look after their own history.
  if (!article || /(^|\/)(checker|search)$/.test(DOCUMENTATION_OPTIONS.pagename)) return;

  const BLOCKS = "h1, h2, h3, h4, p, li, dt, pre, tr, img, div.math, .derivation-step";
  const blocks = [...article.querySelectorAll(BLOCKS)];
  const top = (element) => element.getBoundingClientRect().top;

  // The page's height goes on changing, so a place is held until something else moves the page.
  let held = null;
  const release = () => (held = null);

  function hold(go, place) {
    go();
    held = { go, place, scrolled: scrollY, height: article.offsetHeight };
  }

  function here() {
    if (held?.place) return held.place;
    const shown = blocks.filter((block) => !ScalebookFolds.hiding(block) && block.offsetHeight);
    const block = shown.find((one) => top(one) >= 0) ?? shown.at(-1) ?? article;
    return { block: blocks.indexOf(block), top: top(block), folds: ScalebookFolds.opened() };
  }

  function returnTo(place) {
    ScalebookFolds.reopen(place.folds);
    const block = blocks[place.block] ?? article;
    hold(() => scrollBy({ top: top(block) - place.top, behavior: "instant" }), place);
  }

  function targetOf(hash) {
    try {
      return document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return null; // a damaged address names no target
    }
  }

  function goToTarget() {
    const target = targetOf(location.hash);
    if (!target) return;
    ScalebookFolds.reveal(target);
    hold(() => target.scrollIntoView({ behavior: "instant" }));
  }

  let saving;
  function save() {
    clearTimeout(saving);
    // Without storage, the browser's count of pixels is better than nothing.
    const mode = ScalebookEntry.keep("place", here()) ? "manual" : "auto";
    if (history.scrollRestoration !== mode) history.scrollRestoration = mode;
  }

  function arrive(place) {
    release();
    if (place) returnTo(place);
    else goToTarget();
    save();
  }

  function onScroll() {
    const sameHeight = held?.height === article.offsetHeight;
    if (sameHeight && Math.abs(scrollY - held.scrolled) > 1) release();
    clearTimeout(saving);
    saving = setTimeout(save, 200);
  }

  function onClick(event) {
    release();
    const link = event.target.closest("a[href]");
    if (!link) return;
    save();
    // A link to the address already shown need not raise any event.
    const target = link.href === location.href && targetOf(link.hash);
    if (target) ScalebookFolds.reveal(target);
  }

  function onMoveWithinPage() {
    // A link may have scrolled the page already, but its click saved the place before that.
    if (ScalebookEntry.hasReturned()) ScalebookEntry.store("place", here());
    arrive(ScalebookEntry.turn().place);
  }

  // On the window, so that it runs after the listeners that fold solutions and add live figures.
  addEventListener("DOMContentLoaded", () => {
    arrive(ScalebookEntry.recall("place"));
    new ResizeObserver(() => held && hold(held.go, held.place)).observe(article);
    for (const action of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(action, release, { capture: true, passive: true });
    }
    addEventListener("scroll", onScroll);
    addEventListener("click", onClick, { capture: true });
    addEventListener("popstate", onMoveWithinPage);
    addEventListener("pagehide", () => ScalebookEntry.store("place", here()));
    addEventListener("pageshow", (event) => {
      if (event.persisted && !ScalebookEntry.hasReturned()) arrive(ScalebookEntry.recall("place"));
    });
  });
})();
