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
    const count = Math.min(this.text.split("\n").length, CheckerEditor.MOST_NUMBERED);
    const rows = Array.from({ length: count }, (_, i) =>
      Object.assign(document.createElement("div"), { textContent: i + 1 }),
    );
    for (const [verdict, mark] of Object.entries(CheckerEditor.MARKS)) {
      for (const step of steps.filter((step) => step.verdict === verdict && step.line <= count)) {
        Object.assign(rows[step.line - 1].dataset, { verdict, mark });
      }
    }
    this.#area.rows = Math.min(Math.max(count + 1, 6), 18);
    this.#gutter.replaceChildren(...rows);
    this.#gutter.scrollTop = this.#area.scrollTop;
  }

  // Puts the cursor at a line and column, both counted from 1 and in characters as Python does.
  goTo({ line, column }) {
    const lines = this.text.split("\n");
    const before = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
    const position = [...lines.slice(0, line - 1), before].join("\n").length;
    this.#area.setSelectionRange(position, position + 1);
    this.#area.focus();
  }
}
