// Takes a file that is chosen or dropped. It is read here, and sent nowhere.

const CheckerFiles = (() => {
  const MOST_MEGABYTES = { md: 4, tex: 4, ipynb: 200 };
  const PICTURE = /("image\/(?:png|jpeg|gif)":\s*")[^"]*/g;

  async function read(files) {
    if (files.length > 1) throw new Error("Drop one file at a time.");
    const [file] = files;
    const kind = file.name.match(/\.(\w+)$/)?.[1].toLowerCase();
    if (!CheckerReading.KINDS.includes(kind)) {
      throw new Error(`${file.name} was not opened. Give a .md, .tex or .ipynb file.`);
    }
    if (file.size > 1e6 * MOST_MEGABYTES[kind]) {
      throw new Error(`${file.name} passes the limit of ${MOST_MEGABYTES[kind]} MB. Split it up.`);
    }
    const bytes = await file.arrayBuffer();
    let text;
    try {
      text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`${file.name} is not UTF-8 text. Save it with the UTF-8 encoding.`);
    }
    // A notebook's pictures would clog the editor. Every line keeps its number without them.
    return { kind, text: kind === "ipynb" ? text.replace(PICTURE, "$1") : text };
  }

  function accept(picker, zone, onText, onRefusal) {
    const take = (files) => files.length && read(files).then(onText, onRefusal);
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    picker.addEventListener("change", () => {
      take([...picker.files]);
      picker.value = ""; // so that the same file can be chosen again, once it is mended
    });
    // The whole page takes a drop, or a near miss would make the browser leave for the file.
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      zone.classList.add("checker-dropping");
    });
    addEventListener("dragleave", () => zone.classList.remove("checker-dropping"));
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      zone.classList.remove("checker-dropping");
      zone.scrollIntoView();
      take([...event.dataTransfer.files]);
    });
  }

  return { accept };
})();
