// The reader's drafts and finished exercises, in this browser and as a file.
// Each exercise has {draft, answer, others}: the latest text, the text that finished it, and
// texts that an import brought and that differ from those two.

class ExerciseRecord {
  static FORMAT = "scalebook-exercises";
  static VERSION = 1;

  // One host may serve several books.
  #name = `${new URL(".", location.href).pathname} exercises`;
  #unstored = null; // the entries, while storage refuses them

  get isStored() {
    return !this.#unstored;
  }

  of(key) {
    return this.#entries().get(key) ?? ExerciseRecord.#blank();
  }

  update(key, changes) {
    this.#store(this.#entries().set(key, { ...this.of(key), ...changes }));
  }

  exported() {
    return ExerciseRecord.#written(this.#entries());
  }

  // Adds a file's work to what is here, and counts it. A bad file throws and changes nothing.
  merge(json) {
    const [entries, incoming] = [this.#entries(), ExerciseRecord.#parsed(json)];
    for (const [key, theirs] of incoming) {
      const ours = entries.get(key) ?? ExerciseRecord.#blank();
      const [draft, answer] = [ours.draft ?? theirs.draft, ours.answer ?? theirs.answer];
      const texts = new Set([...ours.others, theirs.draft, theirs.answer, ...theirs.others]);
      const others = [...texts].filter((text) => ![null, draft, answer].includes(text));
      entries.set(key, { draft, answer, others });
    }
    this.#store(entries);
    const finished = [...incoming.values()].filter(({ answer }) => answer !== null);
    return { exercises: incoming.size, finished: finished.length };
  }

  static #blank() {
    return { draft: null, answer: null, others: [] };
  }

  // Read afresh each time, since another tab may have written.
  #entries() {
    try {
      return this.#unstored ?? this.#stored();
    } catch {
      return new Map();
    }
  }

  #stored() {
    const json = localStorage.getItem(this.#name);
    return json === null ? new Map() : ExerciseRecord.#parsed(json);
  }

  #store(entries) {
    try {
      this.#stored(); // throws at a record from a later edition, which must not be overwritten
      localStorage.setItem(this.#name, ExerciseRecord.#written(entries));
      this.#unstored = null;
    } catch {
      this.#unstored = entries;
    }
  }

  static #written(entries) {
    const { FORMAT: format, VERSION: version } = ExerciseRecord;
    return JSON.stringify({ format, version, exercises: Object.fromEntries(entries) }, null, 1);
  }

  static #parsed(json) {
    let record;
    try {
      record = JSON.parse(json);
    } catch {
      throw new Error("It is not JSON, or it is cut short.");
    }
    const { format, version, exercises } = record ?? {};
    if (format !== ExerciseRecord.FORMAT) throw new Error("It was not made by “Export my work”.");
    if (version !== ExerciseRecord.VERSION) {
      const known = ExerciseRecord.VERSION;
      throw new Error(`It has version ${version}, and this edition of the book reads version ${known}.`);
    }
    if (exercises?.constructor !== Object) throw new Error("It has no list of exercises.");
    const checked = ([key, entry]) => [key, ExerciseRecord.#checked(key, entry)];
    return new Map(Object.entries(exercises).map(checked));
  }

  static #checked(key, entry) {
    const { draft, answer, others } = entry ?? {};
    const isText = (text) => typeof text === "string";
    const isWhole = [draft, answer].every((text) => text === null || isText(text));
    if (isWhole && Array.isArray(others) && others.every(isText)) return { draft, answer, others };
    throw new Error(`Its entry for ${key} is damaged.`);
  }
}
