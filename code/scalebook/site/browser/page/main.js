// The checker page: makes its parts, and ties them to what the reader does.

const part = (name) => document.getElementById(`checker-${name}`);
const settings = JSON.parse(part("settings").textContent);
const examples = [...document.querySelectorAll(".checker-example")];
const textOf = (example) => example.querySelector("pre").textContent.trim();

const editor = new CheckerEditor(part("text"), part("gutter"));
const output = new CheckerOutput(part("output"), part("output-notice"));
const preview = new CheckerPreview(settings.notation, output, part("output"));
const outdated = new CheckerOutdated(output);
const verdicts = new CheckerVerdicts(editor, output, outdated, part("form"));
const reading = new CheckerReading(part("assume"), part("kind"), () => checking.onSwitch());
const draft = new CheckerDraft();
const unstored = (draft.read() ?? draft.latestInTab())?.earlier;
const earlier = new CheckerEarlier(part("earlier"), unstored, bringBack);
const record = new ExerciseRecord();
const sheet = new CheckerSheet({ editor, reading, draft, earlier });
const controls = new CheckerControls(obstacle());
const reports = obstacle() ? null : new CheckerReports(settings, (...status) => controls.showPython(...status));
const checking = new CheckerChecking({ sheet, reports, controls, output, preview, verdicts, outdated });
const arrival = new CheckerArrival({ sheet, checking, preview, draft, earlier });
let keepTimer;

function obstacle() {
  if (location.protocol === "file:") {
    return "A page opened as a file cannot run Python. Run “scalebook serve” or “make serve”, and open the address it prints.";
  }
  if (!settings.runtime) {
    return "This copy was built without npm, so it has no Python. Install Node.js and build the book again.";
  }
  return null;
}

function openFile({ text, kind }) {
  checking.replaceText(text, true, { kind });
  sheet.dropStaleLink();
  checking.check();
}

function bringBack(text) {
  checking.replaceText(text, true);
  sheet.displaced = null;
  sheet.dropStaleLink();
  part("text").focus();
}

function onImport() {
  const { exercise, own, text } = sheet;
  const isUntouched = exercise && !own && text === exercise.start;
  if (isUntouched && exercise.draft !== null) bringBack(exercise.draft);
  exercise?.showRecord();
}

async function startExercise(key) {
  try {
    const question = await CheckerExercise.question(key, settings.exercises);
    sheet.exercise = new CheckerExercise(question, record, output, bringBack);
  } catch (error) {
    part("no-exercise").textContent = obstacle() ?? error.message;
    return;
  }
  arrival.start();
}

function offer(example) {
  const button = document.createElement("button");
  Object.assign(button, { className: "checker-button", textContent: "Check this one" });
  button.addEventListener("click", () => {
    checking.replaceText(textOf(example), false);
    part("form").scrollIntoView();
    part("output").focus({ preventScroll: true });
    checking.check();
  });
  example.after(button);
}

part("text").addEventListener("input", () => {
  checking.onTyping();
  // Again, in case the browser refused a burst of changes to its history.
  clearTimeout(keepTimer);
  keepTimer = setTimeout(() => sheet.keep(), 250);
});
// What takes the place of the whole text owes nothing to the file or link that was there before.
part("text").addEventListener("beforeinput", ({ target }) => {
  if (target.selectionEnd - target.selectionStart === target.value.length) reading.value = {};
});
part("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !checking.isRunning) checking.check();
});
// The browser's own Undo knows nothing of a text that a script replaced.
part("form").addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && sheet.displaced !== null) {
    event.preventDefault();
    bringBack(sheet.displaced);
  }
});
part("run").addEventListener("click", () => checking.check());
part("stop").addEventListener("click", () => checking.stop());
part("hint").addEventListener("click", () => checking.hint());
part("restart").addEventListener("click", () => {
  checking.replaceText(sheet.exercise.start, false);
  sheet.exercise.saveDraft(sheet.exercise.start);
  sheet.dropStaleLink();
});
CheckerTransfer.offer(record, onImport);
part("share").addEventListener("click", async () => controls.say(await sheet.share()));
part("choose").addEventListener("click", () => part("file").click());
CheckerFiles.accept(part("file"), part("form"), openFile, (refusal) => {
  part("notice").textContent = refusal.message;
});
part("forget").addEventListener("click", () => {
  earlier.forget();
  sheet.displaced = null;
  sheet.keep();
  part("text").focus();
});

controls.say(null);
const exerciseKey = new URLSearchParams(location.search).get("exercise");
if (exerciseKey === null) {
  examples.forEach(offer);
  arrival.start(textOf(examples[0]));
} else {
  startExercise(exerciseKey);
}
