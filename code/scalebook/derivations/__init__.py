"""The book's derivations: one `.tex` file for each chapter, named like its notebook."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING

from scalebook import caching
from scalebook.checker import DerivationReport, Library, Report
from scalebook.checker import check as check_text
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.limits import MAX_CHARACTERS
from scalebook.derivations.outputs import without_outputs

if TYPE_CHECKING:
    from scalebook.checker.proofreading import Proofreading

FOLDER = Path(__file__).parent
# People cite results by number, so one that is put in later takes a letter, and moves no other.
_INSERTED = re.compile(r"^% derivation: *(\S+) *% inserted$", re.MULTILINE)


@dataclass(frozen=True)
class Result:
    """A derivation's place in the book."""

    name: str
    number: str  # "4.2": the second derivation in the file of chapter 4. "4.2a" comes after it
    page: str  # the notebook that shows it, without folder or suffix

    @property
    def anchor(self) -> str:
        return f"result-{self.name}"

    @property
    def report(self) -> DerivationReport:
        reports = page_report(self.page).derivations
        return next(report for report in reports if report.name == self.name)


def sources() -> list[Path]:
    return sorted(FOLDER.glob("*.tex"))


@cache
def library() -> Library:
    """The book's results. Each is checked when it is first cited or asked for."""
    book = Library()
    for path in sources():
        book.add(path.read_text(encoding="utf-8"), str(path))
    return book


@cache
def results() -> dict[str, Result]:
    """Every result by name, in the order of the book."""
    found = {}
    for path in sources():
        prefix = path.stem.split("-")[0]
        chapter = str(int(prefix)) if prefix.isdigit() else prefix[0].upper()
        inserted = set(_INSERTED.findall(path.read_text(encoding="utf-8")))
        position = extra = 0
        for name in library().names(str(path)):
            position, extra = (position, extra + 1) if name in inserted else (position + 1, 0)
            suffix = ascii_lowercase[extra - 1] if extra else ""
            found[name] = Result(name, f"{chapter}.{position}{suffix}", path.stem)
    return found


def check_book() -> list[Report]:
    return [library().file_report(str(path)) for path in sources()]


def check(text: str, file: str = "<text>", *, assume: bool | None = False) -> Report:
    """Check a reader's text, with the book's results available to cite.

    `assume=True` reads it as a document, whose prose gives conditions and definitions. `False`
    reads the strict format, and `None` goes by what the text looks like.
    """
    if not reads_as_document(text, file, assume):
        return check_text(text, file, library())
    run = proofreading(text, file)
    for _ in run:
        pass
    return run.report()


# Both import late, because the browser fetches the readers of documents only when it needs them.
def reads_as_document(text: str, file: str, assume: bool | None) -> bool:
    if assume is not None:
        return assume
    from scalebook.checker.document.formats import is_document

    return is_document(text, file)


def proofreading(text: str, file: str = "<text>", watcher: Watcher | None = None) -> Proofreading:
    """The check of a document, which gives each step as it is judged."""
    from scalebook.checker.proofreading import Proofreading

    text = _shortened(text, file)
    is_strict = not reads_as_document(text, file, None)
    strictly = check_text(text, file, library(), watcher=watcher) if is_strict else None
    return Proofreading(text, file, library(), strictly, watcher)


def source_of(text: str, file: str) -> Source:
    return Source(_shortened(text, file), file)


def _shortened(text: str, file: str) -> str:
    """A notebook may pass the limit on text by its outputs."""
    if len(text) <= MAX_CHARACTERS:
        return text
    from scalebook.checker.document.formats.recognition import Format, format_of

    is_notebook = format_of(text[:MAX_CHARACTERS], file) is Format.NOTEBOOK
    return without_outputs(text) if is_notebook else text


def certify(text: str, file: str = "<text>") -> tuple[Report, str]:
    """`check`, and the JSON of a certificate for each step that is proved."""
    own = Library(library())
    own.add(text, file)
    return _certified(own, file)


def _certified(holder: Library, file: str) -> tuple[Report, str]:
    return holder.file_report(file), json.dumps(holder.certificate(file), separators=(",", ":"))


def page_report(page: str) -> Report:
    """The report on one chapter's file."""
    return _checked_page(page)[0]


def page_certificate(page: str) -> str:
    return _checked_page(page)[1]


@cache
def _checked_page(page: str) -> tuple[Report, str]:
    """A build keeps this while nothing that it rests on changes."""
    path = FOLDER / f"{page}.tex"
    so_far = [source for source in sources() if source <= path]
    return caching.kept(
        lambda: caching.key(_checker_key(), str(path), *so_far),
        lambda: _certified(library(), str(path)),
    )


def remembered(text: str, *, assume: bool = False) -> Report:
    """`check`, for a text that a page shows. A build keeps the report."""
    return caching.kept(
        lambda: caching.key(_checker_key(), str(assume), text, *sources()),
        lambda: check(text, assume=assume),
    )


@cache
def _checker_key() -> str:
    return caching.key(Path(__file__), *caching.files_in(caching.PACKAGE / "checker"))
