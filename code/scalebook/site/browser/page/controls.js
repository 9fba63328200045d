// The buttons under the editor, and the line beside them that says what is going on.

class CheckerControls {
  #canCheck;
  #message = null; // hides what Python is doing in the background
  #background;
  #owesFocus = false; // to Check, which had it when the check began

  // `obstacle` says why this page cannot check, or is null.
  constructor(obstacle) {
    this.#canCheck = !obstacle;
    this.#background = { words: obstacle ?? "", stage: 0 };
  }

  say(words) {
    this.#message = words;
    const status = words === null ? this.#background : { words, stage: 0 };
    // A screen reader would repeat the same words for every piece of a download.
    if (part("status").textContent !== status.words) part("status").textContent = status.words;
    part("progress").hidden = !status.stage;
    part("progress").value = status.stage;
  }

  showPython(words, stage = 0) {
    this.#background = { words, stage };
    this.say(this.#message);
  }

  // The focus never passes between Check and Stop, or a second Enter would undo the first.
  // It waits on the bar, from which Tab leads to the one that works.
  showRunning(isRunning) {
    const [bar, run, stop] = ["controls", "run", "stop"].map(part);
    const focused = document.activeElement;
    if (focused === (isRunning ? run : stop)) {
      this.#owesFocus = isRunning;
      bar.focus({ preventScroll: true });
    }
    [run.disabled, stop.disabled] = [isRunning || !this.#canCheck, !isRunning];
    part("hint").ariaDisabled = String(run.disabled); // so that it keeps the focus
    if (isRunning) return;
    if (this.#owesFocus && focused === bar) run.focus({ preventScroll: true });
    this.#owesFocus = false;
  }
}
