// The texts that the reader wrote, newest first, and the list that brings one back.
// They are shared by all tabs and outlast them.

class CheckerEarlier {
  static MOST = 10;

  #fold;
  #onChoice;
  #current;
  #name = CheckerStorage.newName(); // of the text being edited, so that edits replace each other
  #unstored = null; // the list, while storage refuses it

  constructor(fold, unstored, onChoice) {
    [this.#fold, this.#unstored, this.#onChoice] = [fold, unstored, onChoice];
    addEventListener("storage", () => this.#draw());
  }

  get unstored() {
    return this.#unstored;
  }

  get texts() {
    return this.#entries.map(({ text }) => text);
  }

  // Records what the editor holds. `own` says that the reader wrote or changed it.
  note(text, own) {
    this.#current = text;
    if (own) {
      const others = this.#entries.filter((old) => old.name !== this.#name && old.text !== text);
      this.#store(text.trim() ? [{ name: this.#name, text }, ...others] : others);
    }
    this.#draw();
  }

  // What is noted from now on is another text, and leaves the last one as it is.
  turnPage() {
    this.#name = CheckerStorage.newName();
  }

  forget() {
    this.#store(this.#entries.filter(({ text }) => text === this.#current));
    this.#draw();
  }

  get #entries() {
    const entries = this.#unstored ?? CheckerStorage.read("localStorage", "earlier");
    return Array.isArray(entries) ? entries.filter((old) => typeof old?.text === "string") : [];
  }

  #store(entries) {
    const kept = entries.slice(0, CheckerEarlier.MOST + 1); // one may be in the editor
    this.#unstored = CheckerStorage.write("localStorage", "earlier", kept) ? null : kept;
  }

  #draw() {
    const others = this.texts.filter((text) => text !== this.#current);
    const rows = others.slice(0, CheckerEarlier.MOST).map((text) => CheckerEarlier.row(text, this.#onChoice));
    this.#fold.querySelector("ul").replaceChildren(...rows);
    this.#fold.hidden = !rows.length;
  }

  static row(text, onChoice) {
    const [row, button, start] = ["li", "button", "samp"].map((tag) => document.createElement(tag));
    start.textContent = text.trim().slice(0, 120);
    Object.assign(button, { type: "button", className: "checker-button", textContent: "Bring back" });
    button.setAttribute("aria-label", `Bring back ${start.textContent}`);
    button.addEventListener("click", () => onChoice(text));
    row.append(button, start);
    return row;
  }
}
