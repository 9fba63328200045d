// The question above the editor and the mark below it, when the address names an exercise.

class CheckerExercise {
  static VERDICTS = {
    done: "Finished.",
    unfinished: "Not finished yet.",
    wrong: "Something is wrong.",
    unreadable: "This cannot be read.",
  };

  #question;
  #record;
  #output;
  #onChoice;
  #hints = { text: null, all: [], shown: 0 };

  // Rejects with words for the reader.
  static async question(key, address) {
    let questions;
    try {
      const signal = AbortSignal.timeout(1000 * CheckerPython.SECONDS_OF_SILENCE);
      questions = await (await fetch(address, { cache: "no-cache", signal })).json();
    } catch {
      throw new Error("The exercise could not be loaded. When you are online, reload this page.");
    }
    if (Object.hasOwn(questions, key)) return { key, ...questions[key] };
    throw new Error(`This book has no exercise “${key}”. Open it from its chapter.`);
  }

  constructor(question, record, output, onChoice) {
    [this.#question, this.#record, this.#output, this.#onChoice] = [question, record, output, onChoice];
    document.body.classList.add("checker-in-exercise");
    document.title = `${question.title} — ${document.title}`;
    part("back").href = question.back;
    output.fill(part("question"), question.html);
    document.querySelector("label[for=checker-text]").textContent = "Your answer";
    for (const name of ["exercise", "hint", "restart"]) part(name).hidden = false;
    addEventListener("storage", () => this.showRecord());
  }

  get start() {
    return this.#question.start;
  }

  get draft() {
    return this.#entry.draft;
  }

  // What Python needs to mark an answer. It gives hints only if it gets the solution.
  request(withHints) {
    const { text, solution } = this.#question;
    return { text, solution: withHints ? solution : "" };
  }

  saveDraft(text) {
    this.#record.update(this.#question.key, { draft: text });
    this.showRecord();
  }

  // One of the other answers becomes the draft, and the draft takes its place among them.
  #choose(text) {
    const { draft, others } = this.#entry;
    const kept = [...new Set([...others, draft])].filter((other) => ![null, text].includes(other));
    this.#record.update(this.#question.key, { others: kept });
    this.#onChoice(text);
  }

  // `own`: the reader wrote the text. An answer that came in a link finishes nothing for them.
  async showMark(text, own, { status, html, hints }) {
    if (status === "done" && own) this.#record.update(this.#question.key, { answer: text });
    this.showRecord();
    part("mark").dataset.status = status;
    await this.#output.fill(part("mark"), html);
    if (!hints) return;
    this.#hints = { text, all: hints, shown: 0 };
    await this.showNextHint();
  }

  clearMark() {
    delete part("mark").dataset.status;
    this.#output.fill(part("mark"), "");
  }

  hasHintsFor(text) {
    return this.#hints.text === text;
  }

  // They stay on show while the reader types, until hints for another text take their place.
  showNextHint() {
    const { all } = this.#hints;
    const shown = ++this.#hints.shown;
    const lines = all.slice(0, shown).map((hint, i) => `<b>Hint ${i + 1}.</b> ${hint}`);
    if (shown > all.length) {
      lines.push(all.length ? "Use these, and then ask again." : "There is no further step to hint at.");
    }
    return this.#output.fill(part("hints"), lines.map((line) => `<p>${line}</p>`).join(""));
  }

  showRecord() {
    const { answer, others } = this.#entry;
    part("finished").hidden = answer === null;
    part("unstored").hidden = this.#record.isStored;
    const rows = [...new Set([answer, ...others])]
      .filter((text) => text !== null && text !== part("text").value)
      .map((text) => CheckerEarlier.row(text, () => this.#choose(text)));
    part("versions").querySelector("ul").replaceChildren(...rows);
    part("versions").hidden = !rows.length;
  }

  get #entry() {
    return this.#record.of(this.#question.key);
  }
}
