// Puts a report into the output and the editor's margin, whole or as it comes.

class CheckerVerdicts {
  static LONGEST_REST = 2000; // milliseconds
  static PATIENCE = 500; // milliseconds; most checks end sooner, and are then typeset only once

  #editor;
  #output;
  #outdated;
  #text = ""; // that the latest check is of
  #steps = [];
  #waiting = []; // HTML that has come and is not yet on show
  #pacing = false;
  #parts = new Map(); // of a document on show: each part's element, and the HTML that it came from

  constructor(editor, output, outdated, form) {
    [this.#editor, this.#output, this.#outdated] = [editor, output, outdated];
    // The address holds the reader's text, so a link within a report must not replace it.
    form.addEventListener("click", (event) => {
      const link = event.target.closest(".check-report a[href^='#']");
      const target = link && document.getElementById(link.hash.slice(1));
      if (!target) return;
      event.preventDefault();
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
      target.scrollIntoView({ block: "center" });
    });
  }

  // How many steps the latest check has judged.
  get count() {
    return this.#steps.length;
  }

  begin() {
    [this.#steps, this.#waiting] = [[], []];
    this.#text = this.#editor.text;
    this.#parts.clear();
  }

  // What was found so far stays to be read, and no longer counts.
  outdate() {
    this.catchUp();
    this.begin();
    if (this.#outdated.takeOver()) this.#editor.mark([]);
  }

  add({ html, steps, isStrict }) {
    this.#steps.push(...steps);
    this.#waiting.push(html);
    if (!this.#pacing) this.#pace(isStrict);
  }

  async catchUp() {
    // The first to come is the whole document, and the others are changes to it.
    const isNew = this.#waiting.length && !this.#parts.size;
    const whole = isNew && this.#show(this.#waiting.shift());
    const changes = this.#waiting.length && this.#show(this.#waiting.splice(0).join(""));
    await Promise.all([whole, changes]);
  }

  finish({ html, steps, headline }) {
    [this.#steps, this.#waiting] = [steps, []];
    if (!headline) this.#parts.clear(); // only a document's last form has parts
    return this.#show(html);
  }

  // Verdicts can come faster than a long page is laid out. It rests as long as it has worked.
  async #pace(isStrict) {
    this.#pacing = true;
    if (isStrict) await new Promise((resolve) => setTimeout(resolve, CheckerVerdicts.PATIENCE));
    while (this.#waiting.length) {
      const start = performance.now();
      await this.catchUp();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const rest = Math.min(performance.now() - start, CheckerVerdicts.LONGEST_REST);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    this.#pacing = false;
  }

  #show(html) {
    this.#outdated.clear();
    this.#editor.mark(this.#steps);
    // display.html has escaped everything that came from the reader.
    const report = document.createRange().createContextualFragment(html);
    const isOnShow = this.#parts.get("overview")?.element.isConnected;
    const changes = [];
    const parts = [...report.querySelectorAll("[data-part]")];
    for (const element of new Map(parts.map((part) => [part.dataset.part, part])).values()) {
      const old = this.#parts.get(element.dataset.part);
      if (isOnShow && old?.html === element.outerHTML) continue;
      this.#parts.set(element.dataset.part, { element, html: element.outerHTML });
      changes.push([old?.element, element]);
    }
    report.querySelectorAll(".check-place").forEach((place, i) => this.#linkToEditor(place, i));
    return isOnShow ? this.#output.renew(changes) : this.#output.show("report", [report]);
  }

  #linkToEditor(place, position) {
    const { line, column } = place.closest("[data-column]")?.dataset ?? {};
    const step = column ? { line: Number(line), column: Number(column) } : this.#steps[position];
    const button = Object.assign(document.createElement("button"), { type: "button" });
    const text = this.#text;
    button.addEventListener("click", () => this.#editor.goTo(step, text));
    button.append(...place.childNodes);
    place.append(button);
  }
}
