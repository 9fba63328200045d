// The text being worked on: whose it is, how it is read, and its copies in storage and the address.

class CheckerSheet {
  static LONGEST_LINK = 200000;

  own = false; // the reader wrote or changed the text in the editor
  checked = false; // its report is on show
  displaced = null; // the reader's text, until they edit the one that took its place
  exercise = null; // the one that the address names, once it has loaded

  #editor;
  #reading;
  #draft;
  #earlier;

  constructor({ editor, reading, draft, earlier }) {
    [this.#editor, this.#reading, this.#draft, this.#earlier] = [editor, reading, draft, earlier];
  }

  get text() {
    return this.#editor.text;
  }

  get reading() {
    return this.#reading.value;
  }

  // For the text with which a visit begins.
  open({ text, reading = {}, own = false }) {
    [this.#editor.text, this.#reading.value, this.own] = [text, reading, own];
  }

  noteTyping() {
    [this.own, this.checked, this.displaced] = [true, false, null];
    this.exercise?.saveDraft(this.text);
    this.keep();
    this.dropStaleLink();
  }

  // A text that the reader wrote stays within reach.
  replace(text, own, reading) {
    if (this.own && text !== this.text) {
      this.keep();
      this.displaced = this.text;
      part("earlier").open = true;
    }
    this.#earlier.turnPage();
    this.open({ text, reading, own });
    this.checked = false;
    if (own) this.exercise?.saveDraft(text);
    this.exercise?.showRecord();
    this.keep();
  }

  keep() {
    const { text, reading, own, checked } = this;
    this.#earlier.note(text, own);
    this.#draft.write({ text, reading, own, checked, earlier: this.#earlier.unstored });
  }

  get isInAddress() {
    const link = CheckerLink.read(location.hash);
    return link?.text === this.text && this.#reading.is(link.reading);
  }

  // The address never holds any text but the editor's, or a reload would bring an old one back.
  dropStaleLink() {
    if (CheckerLink.read(location.hash) && !this.isInAddress) this.#draft.setFragment("");
  }

  putLinkInAddress() {
    const fragment = CheckerLink.write(this.text, this.reading);
    const fits = fragment.length <= CheckerSheet.LONGEST_LINK;
    this.#draft.setFragment(fits ? fragment : "");
    return fits;
  }

  // Gives words for the reader.
  async share() {
    if (!this.putLinkInAddress()) return "This text is too long for a link.";
    try {
      await navigator.clipboard.writeText(location.href);
      return "Link copied. It holds your whole text.";
    } catch {
      return "The link is in the address bar. It holds your whole text.";
    }
  }
}
