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

// A drawer has done its job once a link in it is followed.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", (event) => event.target.closest("a[href]") && drawer.close());
}

// "Back to top" would float over the text. The bar at the top has room for it.
(() => {
  const button = document.getElementById("pst-back-to-top");
  if (button) document.querySelector(".header-article-items__start")?.append(button);
})();

// A browser would break --strict at its hyphens. Only a word too long for a phone may break.
for (const word of document.querySelectorAll("code.literal span.pre")) {
  word.classList.toggle("whole-word", word.textContent.length <= 24);
}

// An output of one line has no columns to keep straight, so it can wrap.
for (const output of document.querySelectorAll(".cell_output .output.stream pre")) {
  output.classList.toggle("one-line", !output.textContent.trim().includes("\n"));
}

// Paper is white, so a dark page is printed in the light colours.
(() => {
  const { dataset } = document.documentElement;
  function dress(forPaper) {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = dataset.mode === "auto" ? system : dataset.mode;
    dataset.theme = forPaper ? "light" : chosen;
  }
  addEventListener("beforeprint", () => dress(true));
  addEventListener("afterprint", () => dress(false));
  matchMedia("print").addEventListener("change", ({ matches }) => dress(matches));
})();
