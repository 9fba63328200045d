// The box under the editor. It typesets what it is given, and copes with MathJax not arriving.

class CheckerOutput {
  static SECONDS_TO_ARRIVE = 30;
  static NOT_TYPESET =
    "The formulas cannot be typeset, because a download failed. " +
    "When you are online, press Check to try again.";

  #box;
  #notice;
  #script = document.querySelector("script[src*='mathjax']");
  #arrival;
  #queue = Promise.resolve();
  #failed = false;
  #brokenFonts = new Set();

  constructor(box, notice) {
    [this.#box, this.#notice] = [box, notice];
    this.#watchScript();
    document.fonts.addEventListener("loadingerror", ({ fontfaces }) => {
      for (const face of fontfaces) if (face.family.includes("MJX")) this.#brokenFonts.add(face);
      this.#report();
    });
  }

  // The words show at once. Resolves when the formulas are typeset, or cannot be.
  async show(kind, nodes) {
    window.MathJax?.typesetClear?.([this.#box]);
    this.#box.dataset.shows = kind;
    this.#box.replaceChildren(...nodes);
    this.#box.ariaBusy = "true";
    await this.#arrival;
    await this.#typeset([this.#box]);
    this.#box.ariaBusy = "false";
  }

  // Takes pairs of an old element and its successor, which goes last if it succeeds none.
  // All else stays as the reader has it.
  async renew(changes) {
    window.MathJax?.typesetClear?.(changes.flatMap(([old]) => old ?? []));
    for (const [old, element] of changes) {
      if (old) old.replaceWith(element);
      else this.#box.querySelector(".check-report").append(element);
    }
    await this.#arrival;
    await this.#typeset(changes.map(([, element]) => element));
  }

  // For formulas elsewhere on the page, which must wait their turn with MathJax too.
  async fill(element, html) {
    window.MathJax?.typesetClear?.([element]);
    element.innerHTML = html;
    if (html) await this.typesetIn(element);
  }

  async typesetIn(element) {
    await this.#arrival;
    await this.#typeset([element]);
  }

  // MathJax fetches what a few commands need, such as \cancel, and must not be called meanwhile.
  #typeset(elements) {
    const typeset = () => {
      const shown = elements.filter((element) => element.isConnected);
      if (!this.#failed && shown.length) return MathJax.typesetPromise(shown);
    };
    this.#queue = this.#queue.then(typeset).catch(console.warn);
    return this.#queue;
  }

  // Asks again for whatever failed to download. A browser never does so by itself.
  retry() {
    if (this.#failed) this.#reloadScript();
    this.#reloadFonts();
    this.#report();
  }

  #report() {
    const broken = this.#failed || this.#brokenFonts.size;
    this.#notice.textContent = broken ? CheckerOutput.NOT_TYPESET : "";
  }

  #watchScript() {
    const settle = async () => {
      await window.MathJax?.startup?.promise?.catch(() => {});
      this.#failed = !window.MathJax?.typeset;
      this.#report();
    };
    this.#failed = false;
    this.#arrival = new Promise((resolve) => {
      if (!this.#script || window.MathJax?.typeset) return resolve();
      setTimeout(resolve, 1000 * CheckerOutput.SECONDS_TO_ARRIVE);
      this.#script.addEventListener("error", resolve);
      // It may still come after the time is up.
      this.#script.addEventListener("load", () => resolve(settle()));
    }).then(settle);
  }

  #reloadScript() {
    if (!this.#script) return;
    // A script that has moved to another document never runs, so MathJax cannot start twice.
    new Document().adoptNode(this.#script);
    this.#script = Object.assign(document.createElement("script"), { src: this.#script.src });
    this.#watchScript();
    document.head.append(this.#script);
  }

  #reloadFonts() {
    const families = [...this.#brokenFonts].map((face) => face.family);
    this.#brokenFonts.clear();
    if (!families.length) return;
    for (const rule of document.getElementById("MJX-CHTML-styles").sheet.cssRules) {
      if (rule instanceof CSSFontFaceRule && families.includes(rule.style.fontFamily)) {
        document.fonts.add(new FontFace(rule.style.fontFamily, rule.style.getPropertyValue("src")));
      }
    }
  }
}
