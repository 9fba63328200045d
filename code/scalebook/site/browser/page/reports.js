// Gets the report on a text: the one made with the book if there is one, or else Python's.

class CheckerReports {
  static STAGES = { 1: "Loading Python…", 2: "Loading sympy and the checker…", 3: "Checking…" };

  #settings;
  #onStatus;
  #python;
  #stored = new Map();
  #download = null;

  constructor(settings, onStatus) {
    [this.#settings, this.#onStatus] = [settings, onStatus];
    this.#downloadStored();
    this.#startPython();
  }

  // A new call may be made once `signal` is aborted. What the old one gives then means nothing.
  async on(text, { assume, kind, exercise }, signal, { onPartial, onLine }) {
    const downloaded = this.#downloadStored();
    const started = this.#pythonStarted(signal);
    await Promise.race([downloaded, started.catch(() => downloaded)]);
    const stored = this.#stored.get(text);
    if (!kind && !exercise && stored?.assume.includes(assume)) return stored;
    await started;
    signal.throwIfAborted();
    const python = this.#python;
    signal.addEventListener("abort", () => python.checking && python.end(""));
    this.#showStage(3);
    try {
      const file = kind ? `text.${kind}` : "<text>";
      return await python.check({ text, file, assume, exercise }, {
        onLine,
        onPartial: (partial) => {
          this.#onStatus(CheckerReports.STAGES[3], 1 + 3 * partial.progress);
          onPartial(partial);
        },
      });
    } finally {
      if (python === this.#python) this.#onStatus("");
    }
  }

  stop() {
    this.#python.end("");
  }

  // Never fails: without the stored reports, Python gives the same answers.
  #downloadStored() {
    const signal = AbortSignal.timeout(1000 * CheckerPython.SECONDS_OF_SILENCE);
    // Revalidate, or cached reports could outlive the edition of the book that they came with.
    this.#download ??= fetch(this.#settings.reports, { cache: "no-cache", signal })
      .then((response) => response.json())
      .then((pairs) => (this.#stored = new Map(pairs)))
      .catch(() => (this.#download = null));
    return this.#download;
  }

  // A start that was under way may have lost its connection long ago, so it gets a second try.
  async #pythonStarted(signal) {
    if (!this.#python.ended) await this.#python.ready.catch(() => {});
    signal.throwIfAborted();
    if (this.#python.ended) this.#startPython();
    await this.#python.ready;
  }

  #startPython() {
    const python = new CheckerPython(this.#settings, (stage) => this.#showStage(stage));
    this.#python = python;
    this.#showStage(1);
    python.ready.then(
      () => this.#onStatus("Ready."),
      (error) => python === this.#python && this.#onStatus(error.message),
    );
  }

  #showStage(stage) {
    this.#onStatus(CheckerReports.STAGES[stage], stage);
  }
}
