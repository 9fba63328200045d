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
