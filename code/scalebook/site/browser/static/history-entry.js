// What a page remembers for one entry of the tab's history, through Back, Forward and reload.
// The entry holds only a name: a page can still write to sessionStorage while it is being left.
"use strict";

const ScalebookEntry = (() => {
  const newName = () => `scalebook-entry-${Math.random().toString(36).slice(2)}`;

  function read(name) {
    try {
      return JSON.parse(sessionStorage.getItem(name)) ?? {};
    } catch {
      return {};
    }
  }

  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let name = (isReturn && history.state?.scalebookEntry) || newName();
  const parts = read(name);

  // Says whether the part could be stored. It leaves the history alone, which may have moved on.
  function store(part, value) {
    parts[part] = value;
    try {
      sessionStorage.setItem(name, JSON.stringify(parts));
      return true;
    } catch {
      return false;
    }
  }

  // Also names the entry, each time, since Sphinx's own script empties the history's state.
  function keep(part, value) {
    if (history.state?.scalebookEntry !== name) {
      history.replaceState({ ...history.state, scalebookEntry: name }, "");
    }
    return store(part, value);
  }

  // After a move within the page: whether it led to an entry that was there before.
  const hasReturned = () => (history.state?.scalebookEntry ?? name) !== name;

  // Follows such a move, and returns what was stored for the entry that it led to.
  function turn() {
    name = hasReturned() ? history.state.scalebookEntry : newName();
    return read(name);
  }

  return { recall: (part) => parts[part], store, keep, hasReturned, turn };
})();
