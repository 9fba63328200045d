// One life of the Python worker. Static hosts cannot send the headers that interrupting Python
// needs, so the only way to stop a check is to end this worker and start another.

class CheckerTimeUp extends Error {}

class CheckerPython {
  static SECONDS_OF_SILENCE = 30;
  static SECONDS_ALLOWED = 60;

  #worker;
  #waiting;
  #deadline;
  #onPartial;
  #onLine;

  constructor({ worker, runtime }, onStage) {
    this.#worker = new Worker(worker, { type: "module" });
    this.#worker.onerror = () => this.end(CheckerPython.#notLoaded());
    this.#worker.onmessage = ({ data }) => {
      if (this.ended) return;
      // Neither renews the time: a text in the strict format has one limit for all of it.
      if ("line" in data) return this.#onLine(data.line);
      if (data.partial?.isStrict) return this.#onPartial(data.partial);
      clearTimeout(this.#deadline);
      if (data.stage === 1) this.#expectDownload();
      if (data.stage === 3 || data.partial) this.#expectVerdict();
      if (data.stage) onStage(data.stage);
      else if (data.partial) this.#onPartial(data.partial);
      else if (data.notLoaded) this.end(CheckerPython.#notLoaded(data.status));
      else if (data.failure) this.end(`The checker failed: ${data.failure}`);
      else this.#waiting.resolve(data.result);
    };
    this.ended = false;
    this.checking = false;
    this.ready = this.#ask({ runtime: new URL(runtime, location.href).href });
    this.#expectDownload();
  }

  // Call only when `ready` has resolved and no other check is under way.
  async check(request, { onPartial, onLine }) {
    [this.#onPartial, this.#onLine] = [onPartial, onLine];
    this.#expectVerdict();
    this.checking = true;
    return this.#ask(request).finally(() => (this.checking = false));
  }

  // Whatever is being waited for fails with this reason.
  end(reason, Failure = Error) {
    this.ended = true;
    clearTimeout(this.#deadline);
    this.#worker.terminate();
    this.#waiting.reject(new Failure(reason));
  }

  static #notLoaded(status) {
    const cause = status ? ` (the site answered with status ${status})` : "";
    return `Python could not be loaded${cause}. When you are online, press Check to try again.`;
  }

  // A connection that has dropped may give neither data nor an error.
  #expectDownload() {
    this.#endAfter(CheckerPython.SECONDS_OF_SILENCE, CheckerPython.#notLoaded());
  }

  // Each verdict on a document renews the time, so a long one may take as long as it needs.
  #expectVerdict() {
    const seconds = CheckerPython.SECONDS_ALLOWED;
    this.#endAfter(seconds, `Stopped after ${seconds} seconds.`, CheckerTimeUp);
  }

  #endAfter(seconds, reason, Failure) {
    this.#deadline = setTimeout(() => this.end(reason, Failure), 1000 * seconds);
  }

  #ask(message) {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#worker.postMessage(message);
    });
  }
}
