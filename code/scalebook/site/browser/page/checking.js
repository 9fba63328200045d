// Runs one check at a time, and sees that what is on show belongs to the sheet as it is now.

class CheckerChecking {
  static OUT_OF_DATE = "The report is out of date.";

  #sheet;
  #reports; // null on a page that cannot check
  #controls;
  #output;
  #preview;
  #verdicts;
  #outdated;
  #running = null; // aborts the check under way
  #stopwatch;
  #edited = false; // since that check began, so a preview has the place of its verdicts

  constructor({ sheet, reports, controls, output, preview, verdicts, outdated }) {
    [this.#sheet, this.#reports, this.#controls, this.#output] = [sheet, reports, controls, output];
    [this.#preview, this.#verdicts, this.#outdated] = [preview, verdicts, outdated];
    this.#setRunning(null);
  }

  get isRunning() {
    return Boolean(this.#running);
  }

  async check({ withHints = false } = {}) {
    if (!this.#reports) return;
    const [sheet, controller, stopwatch] = [this.#sheet, new AbortController(), new CheckerStopwatch()];
    const text = sheet.text;
    this.#setRunning(controller);
    [this.#stopwatch, this.#edited] = [stopwatch, false];
    this.#controls.say(null);
    this.#output.retry();
    this.#verdicts.begin();
    if (!sheet.isInAddress) {
      part("notice").textContent = "";
      sheet.putLinkInAddress();
    }
    const onLine = (line) => stopwatch.begin(line);
    const onPartial = (partial) => {
      if (this.#edited || controller.signal.aborted) return;
      this.#preview.cancel();
      this.#verdicts.add(partial);
    };
    try {
      const request = { ...sheet.reading, exercise: sheet.exercise?.request(withHints) };
      const report = await this.#reports.on(text, request, controller.signal, { onPartial, onLine });
      controller.signal.throwIfAborted();
      if (text === sheet.text) await this.#showReport(report);
      else this.#controls.say("The text changed during the check. Check it again.");
    } catch (error) {
      const advice = error instanceof CheckerTimeUp ? ["Try fewer or smaller steps."] : [];
      if (this.#running === controller) this.#sayCutShort(error.message, advice);
    }
    if (this.#running === controller) this.#setRunning(null);
  }

  hint() {
    if (this.#running) return;
    const { exercise, text } = this.#sheet;
    if (exercise.hasHintsFor(text)) exercise.showNextHint();
    else this.check({ withHints: true });
  }

  stop() {
    this.#setRunning(null);
    this.#reports.stop();
    this.#sayCutShort("Stopped.", []);
  }

  onTyping() {
    this.#edited = true;
    this.#sheet.noteTyping();
    part("notice").textContent = "";
    this.#outdate();
    this.#controls.say(this.#outdated.isShown && !this.#running ? CheckerChecking.OUT_OF_DATE : null);
  }

  onSwitch() {
    const wasAsked = this.#sheet.checked || this.#running || this.#verdicts.count;
    this.#sheet.checked = false;
    this.#sheet.keep();
    this.#sheet.dropStaleLink();
    this.#outdate();
    if (wasAsked) this.check();
  }

  // Puts another text in the editor, unchecked. No earlier report has any bearing on it.
  replaceText(text, isOwn, reading = {}) {
    this.#setRunning(null);
    this.#sheet.replace(text, isOwn, reading);
    this.#verdicts.begin();
    this.#outdated.clear();
    this.#sheet.exercise?.clearMark();
    part("notice").textContent = "";
    this.#controls.say(null);
    this.#preview.show(this.#sheet.text);
  }

  #outdate() {
    this.#verdicts.outdate();
    this.#sheet.exercise?.clearMark();
    this.#preview.showSoon(this.#sheet.text);
  }

  #setRunning(controller) {
    this.#running?.abort();
    this.#running = controller;
    this.#controls.showRunning(this.isRunning);
  }

  #showReport(report) {
    const { steps, verdict, headline, mark } = report;
    const sheet = this.#sheet;
    this.#preview.cancel();
    sheet.checked = true;
    sheet.keep();
    if (mark) {
      this.#controls.say(CheckerExercise.VERDICTS[mark.status]);
      return Promise.all([this.#verdicts.finish(report), sheet.exercise.showMark(sheet.text, sheet.own, mark)]);
    }
    const bad = steps.find((step) => step.verdict === verdict);
    const fault = `Line ${bad?.line ?? 1} is ${verdict}.`;
    this.#controls.say(headline ?? (verdict === "proved" ? "Every step is proved." : fault));
    return this.#verdicts.finish(report);
  }

  #sayCutShort(cause, advice) {
    this.#verdicts.catchUp();
    const place = this.#edited ? [] : this.#stopwatch.stop(); // an edit may have moved the lines
    const kept = this.#verdicts.count ? ["The verdicts so far are below."] : [];
    this.#controls.say([cause, ...place, ...advice, ...kept].join(" "));
  }
}
