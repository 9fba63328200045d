// Holds the last report while the reader mends their text by it. It stands apart from the
// output, so that nothing there is ever a verdict on another text.

class CheckerOutdated {
  #output;

  constructor(output) {
    this.#output = output;
  }

  get isShown() {
    return !part("outdated").hidden;
  }

  // Takes the report that is on show, with an exercise's mark. False if there is none.
  takeOver() {
    const report = part("output").querySelector(".check-report");
    if (!report) return false;
    // Each verdict says so itself, for whoever meets it far below the heading or by ear.
    for (const place of report.querySelectorAll(".check-place")) place.after(" (out of date)");
    const mark = Object.assign(document.createElement("div"), { className: "checker-outdated-mark" });
    mark.append(...part("mark").childNodes);
    part("outdated-report").replaceChildren(...(mark.hasChildNodes() ? [mark] : []), report);
    part("outdated").hidden = false;
    this.#output.typesetIn(part("outdated-report")); // it may not have had its turn yet
    return true;
  }

  clear() {
    if (!this.isShown) return;
    this.#output.fill(part("outdated-report"), "");
    part("outdated").hidden = true;
  }
}
