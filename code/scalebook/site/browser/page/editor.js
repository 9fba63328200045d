// A text area with numbered lines, each of which can carry a verdict's mark.

class CheckerEditor {
  // A line shows the last of these that it has.
  static MARKS = {
    assumed: "•",
    proved: "✓",
    conditional: "(✓)",
    "not shown": "?",
    refuted: "✗",
    unreadable: "!",
  };
  static MOST_NUMBERED = 5000;

  #area;
  #gutter;

  constructor(area, gutter) {
    [this.#area, this.#gutter] = [area, gutter];
    area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
    area.addEventListener("input", () => this.mark([]));
    new ResizeObserver(([{ contentRect }]) => {
      gutter.style.setProperty("--text-width", `${contentRect.width}px`);
      gutter.scrollTop = area.scrollTop;
    }).observe(area);
  }

  get text() {
    return this.#area.value.toWellFormed();
  }

  set text(text) {
    this.#area.value = text;
    this.mark([]);
  }

  // Numbers the lines, and marks each with the worst verdict among its steps.
  mark(steps) {
    const lines = this.text.split("\n", CheckerEditor.MOST_NUMBERED);
    const count = lines.length;
    const rows = this.#rowsFor(lines);
    for (const [verdict, mark] of Object.entries(CheckerEditor.MARKS)) {
      for (const step of steps.filter((step) => step.verdict === verdict && step.line <= count)) {
        Object.assign(rows[step.line - 1].dataset, { verdict, mark });
      }
    }
    this.#area.rows = Math.min(Math.max(count + 1, 6), 18);
    this.#gutter.scrollTop = this.#area.scrollTop;
  }

  // The margin's rows, unmarked. Those of unchanged lines stay, and need no new layout.
  #rowsFor(lines) {
    const rows = [...this.#gutter.children];
    for (const row of rows.splice(lines.length)) row.remove();
    for (const row of this.#gutter.querySelectorAll("[data-verdict]")) delete row.dataset.verdict;
    return lines.map((text, index) => {
      const row = rows[index] ?? this.#gutter.appendChild(document.createElement("div"));
      row.textContent ||= index + 1;
      if (row.dataset.text !== text) row.dataset.text = text;
      return row;
    });
  }

  // Shows a line and column of `earlierText`, both counted from 1 and in characters as Python does.
  goTo({ line, column }, earlierText) {
    const [area, lines] = [this.#area, this.text.split("\n")];
    const index = CheckerEditor.#moved(line - 1, earlierText.split("\n"), lines);
    const before = [...lines[index]].slice(0, column - 1).join("");
    const position = [...lines.slice(0, index), before].join("\n").length;
    area.setSelectionRange(position, position + 1);
    area.focus({ preventScroll: true });
    area.scrollTop = this.#heightUpTo(position + 1) - area.clientHeight / 2;
    area.scrollIntoView({ block: "center" });
  }

  // Where a line stands after edits: where the text has it nearest to the place that is expected.
  static #moved(index, earlier, lines) {
    const firstChange = earlier.findIndex((text, at) => text !== lines[at]);
    const shift = firstChange >= 0 && index > firstChange ? lines.length - earlier.length : 0;
    const expected = Math.min(Math.max(index + shift, 0), lines.length - 1);
    const same = lines.flatMap((text, at) => (text === earlier[index] ? [at] : []));
    return same.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))[0] ?? expected;
  }

  // Lines wrap, so only a twin of the text area can tell.
  #heightUpTo(position) {
    const twin = this.#area.cloneNode();
    twin.value = this.#area.value.slice(0, position);
    twin.style.cssText = `height: 0; border: 0; overflow: hidden; width: ${this.#area.clientWidth}px`;
    this.#area.after(twin);
    const height = twin.scrollHeight;
    twin.remove();
    return height;
  }
}
