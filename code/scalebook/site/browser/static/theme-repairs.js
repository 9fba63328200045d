// Mends what the browser tests find in the theme.
"use strict";

// A control that shows words must be named by them, or voice control cannot find it.
for (const control of document.querySelectorAll("summary[aria-label], .search-button-field")) {
  control.removeAttribute("aria-label");
}

// The theme gives no name to the arrow that unfolds a page's own pages in the contents.
for (const arrow of document.querySelectorAll(".bd-sidenav .has-children > details > summary")) {
  const page = arrow.closest("li").querySelector("a").textContent.trim();
  arrow.setAttribute("aria-label", `Pages under ${page}`);
}

// The keyboard must reach whatever scrolls sideways: wide formulas, tables and code.
(() => {
  const WIDE = "div, pre, table, .math, mjx-container";

  function scrolls(element) {
    const overflows = element.scrollWidth > element.clientWidth;
    return overflows && ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
  }

  function addTabStops(article) {
    const scrollers = [...article.querySelectorAll(WIDE)].filter(scrolls);
    for (const element of scrollers) element.tabIndex = 0;
  }

  // The article changes size when maths is typeset, a fold opens or the phone is turned.
  let settling;
  const observer = new ResizeObserver(([{ target }]) => {
    clearTimeout(settling);
    settling = setTimeout(addTabStops, 100, target);
  });
  document.querySelectorAll("article").forEach((article) => observer.observe(article));
})();
