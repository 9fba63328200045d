// Runs Python off the page's thread. It gets {runtime} once, and then a {text, file, assume}
// for each check, with an {exercise} if the text is an answer to one.

let python;
let checker;
let folder;
let hasDocumentLibraries = false;
let warmUpTimer;

// Pyodide only logs a failure to fetch or compile its WebAssembly, and then waits for ever.
// So both are watched here, and the page hears of each piece that arrives.
const [plainFetch, plainInstantiate] = [fetch, WebAssembly.instantiateStreaming];
const watches = [];

function giveUp(error) {
  console.warn(error);
  postMessage({ notLoaded: true, status: error?.httpStatus });
}

async function watch(request) {
  const response = await request;
  if (!response.ok) throw Object.assign(new Error(response.url), { httpStatus: response.status });
  const pieces = response.clone().body.getReader();
  while (!(await pieces.read()).done) postMessage({ stage: 1 });
}

self.fetch = (...details) => {
  const request = plainFetch(...details);
  watches.push(watch(request).catch(giveUp));
  return request;
};

WebAssembly.instantiateStreaming = (...details) => {
  const instance = plainInstantiate(...details);
  instance.catch(giveUp);
  return instance;
};

// Revalidate, or a cached checker could outlive the edition of the book that it came with.
const download = (name) =>
  fetch(folder + name, { cache: "no-cache" }).then((file) => file.arrayBuffer());

async function start(runtime) {
  folder = runtime;
  const [loaded, archive] = await Promise.all([
    import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide()),
    download("checker.zip"),
  ]);
  python = loaded;
  await Promise.all(watches);
  postMessage({ stage: 2 });
  python.unpackArchive(archive, "zip");
  checker = python.pyimport("answer");
  postMessage({ result: null });
  warmUp([...checker.WARM_UP]);
}

// Uses the time in which the reader types. The pauses let their text go first.
function warmUp([text, ...rest]) {
  if (text === undefined) return;
  warmUpTimer = setTimeout(() => {
    checker.answer(text);
    warmUp(rest);
  }, 50);
}

async function loadDocumentLibraries() {
  const archive = await download("documents.zip");
  await Promise.all(watches);
  python.unpackArchive(archive, "zip");
  python.pyimport("importlib").invalidate_caches();
  hasDocumentLibraries = true;
  postMessage({ stage: 3 });
}

// The page may end this worker at any moment, so it hears of each line and verdict at once.
function post(json) {
  const news = JSON.parse(json);
  postMessage("line" in news ? news : { partial: news });
}

// An answer may stand in prose, so marking needs the readers of documents.
async function mark({ text, file, exercise }) {
  if (!hasDocumentLibraries) await loadDocumentLibraries().catch(giveUp);
  if (!hasDocumentLibraries) return;
  const marking = python.pyimport("marking");
  const reply = marking.marked(text, file, exercise.text, exercise.solution, post);
  postMessage({ result: JSON.parse(reply) });
}

async function check({ text, file, assume }) {
  if (!checker.is_document(text, file, assume)) {
    return postMessage({ result: JSON.parse(checker.answer(text, post)) });
  }
  if (!hasDocumentLibraries) await loadDocumentLibraries().catch(giveUp);
  if (!hasDocumentLibraries) return;
  postMessage({ result: JSON.parse(checker.answer_to_document(text, file, post)) });
}

onmessage = async ({ data }) => {
  if (data.runtime) return start(data.runtime).catch(giveUp);
  clearTimeout(warmUpTimer);
  try {
    await (data.exercise ? mark(data) : check(data));
  } catch (error) {
    postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
  }
};
