// "Copy link" on a result. Without a clipboard it is still an ordinary link to the result.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a.copy-link");
  if (!link || !navigator.clipboard) return;
  event.preventDefault();
  const page = document.querySelector('link[rel="canonical"][href^="http"]')?.href ?? location.href;
  try {
    await navigator.clipboard.writeText(new URL(link.hash, page).href);
  } catch {
    location.hash = link.hash;
    return;
  }
  link.setAttribute("aria-live", "polite");
  link.textContent = "Link copied";
  setTimeout(() => (link.textContent = "Copy link"), 2000);
});

// A link may point at a result inside a folded solution.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest(".solution.toggle-hidden");
  if (!folded) return;
  folded.querySelector(".admonition-title").click();
  target.scrollIntoView();
}
window.addEventListener("hashchange", unfoldTarget);
window.addEventListener("load", unfoldTarget);

// MathJax cannot break a line. One that is too wide shrinks while it stays legible, then scrolls.
const SMALLEST_SCALE = 0.66;
const ROWS = ".derivation-right, .derivation-opening";
// A reader's document grows with each verdict, so its formulas are fitted once for each width.
const fittedAt = new WeakMap();
function fitFormulas(box) {
  const width = box.clientWidth;
  const all = [...box.querySelectorAll(`${ROWS}, .math:not(:is(${ROWS}) *)`)];
  const lines = all.filter((line) => fittedAt.get(line) !== width);
  for (const line of lines) {
    const isOnShow = line.firstElementChild && !line.closest("details:not([open])");
    if (isOnShow && line.closest("[data-part]")) fittedAt.set(line, width);
  }
  for (const line of lines) line.style.fontSize = "";
  const scales = lines.map((line) => (line.clientWidth - 4) / line.scrollWidth);
  const tooWide = lines.map((line) => line.scrollWidth > line.clientWidth + 1);
  lines.forEach((line, n) => {
    if (tooWide[n]) line.style.fontSize = `${Math.max(scales[n], SMALLEST_SCALE)}em`;
    line.classList.toggle("scrolls", tooWide[n] && scales[n] < SMALLEST_SCALE);
  });
}
const resizes = new ResizeObserver((entries) =>
  requestAnimationFrame(() => entries.forEach((entry) => fitFormulas(entry.target))),
);
window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  document.querySelectorAll("article").forEach((article) => resizes.observe(article));
});
