// The checker page: joins the editor to the address, the kept texts and the reports.

const LONGEST_LINK = 200000;
const DAMAGED_LINK =
  "This link is damaged, perhaps cut short, so its text was not opened. Ask for it again.";
const UNSEALED_LINK =
  "This is an older kind of link, which cannot tell if it lost its end. See that the last line is whole.";

const part = (name) => document.getElementById(`checker-${name}`);
const settings = JSON.parse(part("settings").textContent);
const examples = [...document.querySelectorAll(".checker-example")];
const textOf = (example) => example.querySelector("pre").textContent.trim();
const editor = new CheckerEditor(part("text"), part("gutter"));
const output = new CheckerOutput(part("output"), part("output-notice"));
const verdicts = new CheckerVerdicts(editor, output, part("output"));
const reading = new CheckerReading(part("assume"), part("kind"), onSwitch);
const draft = new CheckerDraft();
const unstored = (draft.read() ?? draft.latestInTab())?.earlier;
const earlier = new CheckerEarlier(part("earlier"), unstored, bringBack);
// Asked now, because Sphinx may empty the history's entry before an exercise has loaded.
const onArrival = { isReturn: draft.isReturn, kept: draft.read() };
const record = new ExerciseRecord();

let exercise = null; // the one that the address names, once it has loaded
let own = false; // the reader wrote or changed the text in the editor
let checked = false; // its report is on show
let displaced = null; // the reader's text, until they edit the one that took its place
let running = null; // aborts the check under way
let edited = false; // since that check began, so a preview has the place of its verdicts
let previewTimer;
let message = null; // hides what Python is doing in the background
let pythonStatus = { words: obstacle() ?? "", stage: 0 };
const reports = obstacle() ? null : new CheckerReports(settings, showPythonStatus);

function obstacle() {
  if (location.protocol === "file:") {
    return "A page opened as a file cannot run Python. Run “scalebook serve” or “make serve”, and open the address it prints.";
  }
  if (!settings.runtime) {
    return "This copy was built without npm, so it has no Python. Install Node.js and build the book again.";
  }
  return null;
}

function say(words) {
  message = words;
  const status = words === null ? pythonStatus : { words, stage: 0 };
  // A screen reader would repeat the same words for every piece of a download.
  if (part("status").textContent !== status.words) part("status").textContent = status.words;
  part("progress").hidden = !status.stage;
  part("progress").value = status.stage;
}

function showPythonStatus(words, stage = 0) {
  pythonStatus = { words, stage };
  say(message);
}

function setRunning(controller) {
  running?.abort();
  running = controller;
  const [on, off] = running ? [part("stop"), part("run")] : [part("run"), part("stop")];
  const hadFocus = document.activeElement === off;
  [on.disabled, off.disabled] = [!reports, true];
  part("hint").ariaDisabled = String(!reports || Boolean(running)); // so that it keeps the focus
  if (hadFocus) on.focus();
}

function keep() {
  earlier.note(editor.text, own);
  const [text, unstored] = [editor.text, earlier.unstored];
  draft.write({ text, reading: reading.value, own, checked, earlier: unstored });
}

const isCurrent = (link) => link?.text === editor.text && reading.is(link.reading);

// The address never holds any text but the editor's, or a reload would bring an old one back.
function dropStaleLink() {
  const link = CheckerLink.read(location.hash);
  if (link && !isCurrent(link)) draft.setFragment("");
}

function putLinkInAddress() {
  const fragment = CheckerLink.write(editor.text, reading.value);
  const fits = fragment.length <= LONGEST_LINK;
  draft.setFragment(fits ? fragment : "");
  return fits;
}

async function showPreview() {
  clearTimeout(previewTimer);
  await output.show("preview", CheckerPreview.blocks(editor.text, settings.commands));
  if (!checked) CheckerPreview.softenErrors(part("output"));
}

function showReport(report) {
  const { steps, verdict, headline, mark } = report;
  clearTimeout(previewTimer);
  checked = true;
  keep();
  if (mark) {
    say(CheckerExercise.VERDICTS[mark.status]);
    return Promise.all([verdicts.finish(report), exercise.showMark(editor.text, own, mark)]);
  }
  const bad = steps.find((step) => step.verdict === verdict);
  const fault = `Line ${bad?.line ?? 1} is ${verdict}.`;
  say(headline ?? (verdict === "proved" ? "Every step is proved." : fault));
  return verdicts.finish(report);
}

async function check({ withHints = false } = {}) {
  if (!reports) return;
  const text = editor.text;
  const controller = new AbortController();
  setRunning(controller);
  say(null);
  output.retry();
  verdicts.begin();
  if (!isCurrent(CheckerLink.read(location.hash))) {
    part("notice").textContent = "";
    putLinkInAddress();
  }
  edited = false;
  const showPartial = (partial) => {
    if (edited || controller.signal.aborted) return;
    clearTimeout(previewTimer);
    verdicts.add(partial);
  };
  try {
    const request = { ...reading.value, exercise: exercise?.request(withHints) };
    const report = await reports.on(text, request, controller.signal, showPartial);
    controller.signal.throwIfAborted();
    if (text === editor.text) await showReport(report);
    else say("The text changed during the check. Check it again.");
  } catch (error) {
    if (running === controller) sayCutShort(error.message);
  }
  if (running === controller) setRunning(null);
}

function hint() {
  if (running) return;
  if (exercise.hasHintsFor(editor.text)) exercise.showNextHint();
  else check({ withHints: true });
}

function sayCutShort(words) {
  verdicts.catchUp();
  say(verdicts.count ? `${words} The verdicts so far are below.` : words);
}

function stop() {
  setRunning(null);
  reports.stop();
  sayCutShort("Stopped.");
}

async function share() {
  if (!putLinkInAddress()) return say("This text is too long for a link.");
  try {
    await navigator.clipboard.writeText(location.href);
    say("Link copied. It holds your whole text.");
  } catch {
    say("The link is in the address bar. It holds your whole text.");
  }
}

function onTyping() {
  [own, edited, checked, displaced] = [true, true, false, null];
  exercise?.saveDraft(editor.text);
  exercise?.clearMark();
  verdicts.begin();
  part("notice").textContent = "";
  keep();
  dropStaleLink();
  say(null);
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => {
    keep(); // again, in case the browser refused a burst of changes to its history
    showPreview();
  }, 250);
}

function onSwitch() {
  keep();
  dropStaleLink();
  if (checked || running || verdicts.count) check();
}

function openFile({ text, kind }) {
  replaceText(text, true, { kind });
  dropStaleLink();
  check();
}

// Puts another text in the editor, unchecked. One that the reader wrote stays within reach.
function replaceText(text, isOwn, readAs = {}) {
  if (own && text !== editor.text) {
    keep();
    displaced = editor.text;
    part("earlier").open = true;
  }
  earlier.turnPage();
  setRunning(null);
  editor.text = text;
  reading.value = readAs;
  verdicts.begin();
  [own, checked] = [isOwn, false];
  if (isOwn) exercise?.saveDraft(text);
  exercise?.clearMark();
  exercise?.showRecord();
  part("notice").textContent = "";
  keep();
  say(null);
  showPreview();
}

function bringBack(text) {
  replaceText(text, true);
  displaced = null;
  dropStaleLink();
  part("text").focus();
}

// `isReturn`: the reader has been at this entry of the history, so its link is no news.
function followLink(isReturn) {
  const link = CheckerLink.read(location.hash);
  if (link?.damaged) {
    replaceText(editor.text, own, reading.value);
    part("notice").textContent = DAMAGED_LINK;
  } else if (link && !isReturn) {
    replaceText(link.text, own && link.text === editor.text, link.reading);
    check();
    if (!link.sealed) part("notice").textContent = UNSEALED_LINK;
  } else {
    keep();
    dropStaleLink();
  }
}

function onImport() {
  const isUntouched = exercise && !own && editor.text === exercise.start;
  if (isUntouched && exercise.draft !== null) bringBack(exercise.draft);
  exercise?.showRecord();
}

// The text for a visit that has none of its own yet.
function firstText(inTab) {
  if (exercise) return { text: exercise.draft ?? exercise.start, own: exercise.draft !== null };
  const [newest] = earlier.texts;
  return inTab?.own ? inTab : newest && { text: newest, own: true };
}

function start() {
  const { isReturn } = onArrival;
  const inTab = draft.latestInTab();
  const kept = onArrival.kept ?? firstText(inTab);
  const link = CheckerLink.read(location.hash);
  editor.text = kept?.text ?? textOf(examples[0]);
  reading.value = kept?.reading ?? {};
  own = Boolean(kept?.own);
  part("form").hidden = false;
  addEventListener("popstate", () => followLink(draft.isReturn));
  // Sphinx empties the history's entry as the page loads, and another tab may have taken the text.
  for (const moment of ["DOMContentLoaded", "pageshow", "pagehide"]) addEventListener(moment, keep);
  setRunning(null);
  say(null);
  followLink(isReturn);
  exercise?.showRecord();
  if (!inTab?.own) part("earlier").open = false; // nothing that this tab showed was replaced
  if (running || link?.damaged) return;
  showPreview();
  if (isReturn && (kept?.checked || isCurrent(link))) check();
}

async function startExercise(key) {
  try {
    const question = await CheckerExercise.question(key, settings.exercises);
    exercise = new CheckerExercise(question, record, output, bringBack);
  } catch (error) {
    part("no-exercise").textContent = obstacle() ?? error.message;
    return;
  }
  start();
}

function offer(example) {
  const button = document.createElement("button");
  Object.assign(button, { className: "checker-button", textContent: "Check this one" });
  button.addEventListener("click", () => {
    replaceText(textOf(example), false);
    part("form").scrollIntoView();
    part("output").focus({ preventScroll: true });
    check();
  });
  example.after(button);
}

part("text").addEventListener("input", onTyping);
// What takes the place of the whole text owes nothing to the file or link that was there before.
part("text").addEventListener("beforeinput", ({ target }) => {
  if (target.selectionEnd - target.selectionStart === target.value.length) reading.value = {};
});
part("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !running) check();
});
// The browser's own Undo knows nothing of a text that a script replaced.
part("form").addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && displaced !== null) {
    event.preventDefault();
    bringBack(displaced);
  }
});
part("run").addEventListener("click", () => check());
part("hint").addEventListener("click", hint);
part("restart").addEventListener("click", () => {
  replaceText(exercise.start, false);
  exercise.saveDraft(exercise.start);
  dropStaleLink();
});
CheckerTransfer.offer(record, onImport);
part("stop").addEventListener("click", stop);
part("share").addEventListener("click", share);
part("choose").addEventListener("click", () => part("file").click());
CheckerFiles.accept(part("file"), part("form"), openFile, (refusal) => {
  part("notice").textContent = refusal.message;
});
part("forget").addEventListener("click", () => {
  earlier.forget();
  displaced = null;
  keep();
  part("text").focus();
});

const exerciseKey = new URLSearchParams(location.search).get("exercise");
if (exerciseKey === null) {
  examples.forEach(offer);
  start();
} else {
  startExercise(exerciseKey);
}
