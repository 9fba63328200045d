// The search page. The query lives in the address, so Back and a shared link both restore it.
"use strict";

(() => {
  const AT_ONCE = 15;
  const HELP = "Type a term, a question, or a number such as 6.3 or M7.";
  const WITHOUT_LIBRARY =
    " This copy was built without npm, so the order is rough and typos are not mended.";
  const SCRIPTS = { "\ue000": "sub", "\ue001": "sup" }; // as formulas.py writes them
  const SCRIPT_END = "\ue002";
  const form = document.querySelector("#search-page form");
  const input = form.elements.q;
  const [status, list, more] = ["status", "hits", "more"].map((name) =>
    document.getElementById(`search-${name}`),
  );
  input.value = new URLSearchParams(location.search).get("q") ?? "";

  let engine, found;
  try {
    engine = SearchRanking.prepare(SEARCH_PAGES);
  } catch (error) {
    status.textContent = "A part of search did not load. Check the connection and reload the page.";
    throw error;
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function marked(text, terms) {
    const whole = document.createElement("span");
    let parent = whole;
    function write(plain) {
      for (const piece of plain.split(/([\ue000-\ue002])/)) {
        if (piece === SCRIPT_END) parent = parent.parentElement ?? whole;
        else if (Object.hasOwn(SCRIPTS, piece))
          parent = parent.appendChild(element(SCRIPTS[piece], ""));
        else parent.append(piece);
      }
    }
    let done = 0;
    for (const [start, end] of SearchExcerpts.matches(text, terms)) {
      write(text.slice(done, start));
      parent.append(element("mark", "search-mark", text.slice(start, end)));
      done = end;
    }
    write(text.slice(done));
    return whole;
  }

  function hit(passage) {
    const isShown = (term) =>
      [passage.title, ...passage.text, ...passage.code].some((line) =>
        SearchWords.termsOf(line).includes(term),
      );
    const terms = found.terms.some(isShown) ? found.terms : found.others;
    const excerpt = SearchExcerpts.choose(passage, terms);
    const words = SearchExcerpts.wordsToMark(passage, terms).join(" ");
    const link = element("a", "", marked(passage.title, terms));
    link.href = `${passage.page.path}?${new URLSearchParams({ highlight: words })}#${passage.anchor}`;
    const kind = element("span", "search-kind", passage.kind);
    const place = passage.title === passage.page.title ? "" : marked(passage.page.title, []);
    const text = marked(excerpt.text, terms);
    return element(
      "li",
      "",
      element("p", "search-place", kind, " ", place),
      element("p", "search-title", link),
      element("p", "search-excerpt", excerpt.isCode ? element("code", "", text) : text),
    );
  }

  function showUpTo(count) {
    list.append(...found.hits.slice(list.children.length, count).map(hit));
    more.hidden = count >= found.hits.length;
  }

  function summary(query, count) {
    if (!query) return HELP;
    if (!count) return `Nothing was found for “${query}”. ${HELP}`;
    return `${count} ${count === 1 ? "passage" : "passages"} for “${query}”.`;
  }

  function search(count = AT_ONCE) {
    const query = input.value.trim();
    found = engine.search(query);
    list.replaceChildren();
    showUpTo(count);
    status.textContent =
      summary(query, found.hits.length) + (engine.hasLibrary ? "" : WITHOUT_LIBRARY);
  }

  function remember(opened) {
    const address = `?${new URLSearchParams({ q: input.value })}`;
    history.replaceState({ ...history.state, shown: list.children.length, opened }, "", address);
  }

  let typing;
  function update() {
    clearTimeout(typing);
    search();
    remember();
  }
  const links = () => [...list.querySelectorAll("a")];

  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(update, 200);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
    // A phone's keyboard would cover the hits.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
  });
  more.addEventListener("click", () => {
    const before = list.children.length;
    showUpTo(before + AT_ONCE);
    links()[before].focus();
    remember();
  });
  list.addEventListener("click", (event) => remember(links().indexOf(event.target.closest("a"))));
  document.getElementById("search-page").addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...links()];
    const next = stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
    if (!next || event.isComposing) return;
    event.preventDefault();
    next.focus();
  });

  search(history.state?.shown || AT_ONCE);
  if (input.value) links()[history.state?.opened]?.focus({ preventScroll: true });
  else input.focus();
})();
