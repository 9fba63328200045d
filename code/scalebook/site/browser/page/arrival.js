// Decides which text a visit begins with, and follows links that hold one.

class CheckerArrival {
  static DAMAGED_LINK =
    "This link is damaged, perhaps cut short, so its text was not opened. Ask for it again.";
  static UNSEALED_LINK =
    "This is an older kind of link, which cannot tell if it lost its end. See that the last line is whole.";

  #sheet;
  #checking;
  #preview;
  #draft;
  #earlier;
  #isReturn;
  #kept;

  constructor({ sheet, checking, preview, draft, earlier }) {
    [this.#sheet, this.#checking, this.#preview] = [sheet, checking, preview];
    [this.#draft, this.#earlier] = [draft, earlier];
    // Asked now, because Sphinx may empty the history's entry before an exercise has loaded.
    [this.#isReturn, this.#kept] = [draft.isReturn, draft.read()];
  }

  // `example` is the text for a reader who has none.
  start(example) {
    const sheet = this.#sheet;
    const inTab = this.#draft.latestInTab();
    const kept = this.#kept ?? this.#firstText(inTab);
    const link = CheckerLink.read(location.hash);
    sheet.open(kept ?? { text: example });
    part("form").hidden = false;
    addEventListener("popstate", () => this.#followLink(this.#draft.isReturn));
    // Sphinx empties the history's entry as the page loads, and another tab may have taken the text.
    for (const moment of ["DOMContentLoaded", "pageshow", "pagehide"]) {
      addEventListener(moment, () => sheet.keep());
    }
    this.#followLink(this.#isReturn);
    sheet.exercise?.showRecord();
    if (!inTab?.own) part("earlier").open = false; // nothing that this tab showed was replaced
    if (this.#checking.isRunning || link?.damaged) return;
    this.#preview.show(sheet.text);
    if (this.#isReturn && (kept?.checked || sheet.isInAddress)) this.#checking.check();
  }

  // The text for a visit that has none of its own yet.
  #firstText(inTab) {
    const { exercise } = this.#sheet;
    if (exercise) return { text: exercise.draft ?? exercise.start, own: exercise.draft !== null };
    const [newest] = this.#earlier.texts;
    return inTab?.own ? inTab : newest && { text: newest, own: true };
  }

  // `isReturn`: the reader has been at this entry of the history, so its link is no news.
  #followLink(isReturn) {
    const [sheet, link] = [this.#sheet, CheckerLink.read(location.hash)];
    if (link?.damaged) {
      this.#checking.replaceText(sheet.text, sheet.own, sheet.reading);
      part("notice").textContent = CheckerArrival.DAMAGED_LINK;
    } else if (link && !isReturn) {
      this.#checking.replaceText(link.text, sheet.own && link.text === sheet.text, link.reading);
      this.#checking.check();
      if (!link.sealed) part("notice").textContent = CheckerArrival.UNSEALED_LINK;
    } else {
      sheet.keep();
      sheet.dropStaleLink();
    }
  }
}
