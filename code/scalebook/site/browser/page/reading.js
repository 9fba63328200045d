// How the editor's text is to be read: the switch, and the kind of file that the text came from.

class CheckerReading {
  static KINDS = ["md", "tex", "ipynb"];

  #switch;
  #label;
  #kind = "";
  #chosen = "auto"; // by the reader. A link sets the switch only for its own text.

  constructor(choice, label, onChoice) {
    [this.#switch, this.#label] = [choice, label];
    choice.addEventListener("change", () => {
      this.#chosen = choice.value;
      onChoice();
    });
  }

  get value() {
    return { assume: this.#switch.value, kind: this.#kind };
  }

  set value({ assume = this.#chosen, kind = "" }) {
    this.#switch.value = assume;
    this.#kind = kind;
    this.#label.textContent = kind && `Read as a .${kind} file.`;
  }

  is({ assume, kind }) {
    return assume === this.#switch.value && kind === this.#kind;
  }
}
