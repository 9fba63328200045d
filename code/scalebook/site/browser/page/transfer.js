// Carries the record of exercises to a file and back.

const CheckerTransfer = (() => {
  const MOST_MEGABYTES = 10;

  function save(record) {
    const href = URL.createObjectURL(new Blob([record.exported()], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "scalebook-exercises.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  // Gives words for the reader.
  async function load(record, file) {
    try {
      if (file.size > 1e6 * MOST_MEGABYTES) throw new Error(`It passes the limit of ${MOST_MEGABYTES} MB.`);
      const { exercises, finished } = record.merge(await file.text());
      const count = `Imported ${exercises} exercise${exercises === 1 ? "" : "s"}, ${finished} finished.`;
      return record.isStored ? count : `${count} This browser will not store them, so keep the file.`;
    } catch (error) {
      return `${file.name} was not imported. ${error.message} Your work here is unchanged.`;
    }
  }

  function offer(record, onImport) {
    const picker = part("import-file");
    part("export").addEventListener("click", () => save(record));
    part("import").addEventListener("click", () => picker.click());
    picker.addEventListener("change", async () => {
      const [file] = picker.files;
      picker.value = ""; // so that the same file can be chosen again
      if (!file) return;
      part("transfer-status").textContent = await load(record, file);
      onImport();
    });
  }

  return { offer };
})();
