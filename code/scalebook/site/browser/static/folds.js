// The page's folds: <details>, and the solutions that sphinx-togglebutton folds.
"use strict";

const ScalebookFolds = (() => {
  const FOLD = "details, .admonition:is(.dropdown, .toggle)";
  const CLOSED = "details:not([open]), .admonition.toggle-hidden";
  const all = [...document.querySelectorAll(`article :is(${FOLD})`)];

  function open(fold) {
    if (!fold?.matches(CLOSED)) return;
    if (fold.matches("details")) fold.open = true;
    else fold.querySelector(".toggle-button").click();
  }

  // The closed fold that hides an element. A fold's own title is not hidden by it.
  function hiding(element) {
    const title = element.closest("summary, .admonition-title");
    return (title?.parentElement ?? element).parentElement?.closest(CLOSED);
  }

  function reveal(element) {
    open(element);
    for (let fold = hiding(element); fold; fold = hiding(fold)) open(fold);
  }

  return {
    hiding,
    reveal,
    opened: () => all.flatMap((fold, number) => (fold.matches(CLOSED) ? [] : [number])),
    reopen: (numbers) => numbers.forEach((number) => open(all[number])),
  };
})();
