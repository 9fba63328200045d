"""`scalebook check` and `scalebook replay`. The second loads the kernel, and not the search."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path

from scalebook import checker_files
from scalebook.checker.report import Report, Verdict
from scalebook.checker_files import SUFFIXES, FileError, read, read_to_check
from scalebook.display import Detail, terminal
from scalebook.display.as_text import Listing, assume_hint
from scalebook.display.progress import Progress

MAX_CERTIFICATE_BYTES = 50_000_000
MANY_FILES = 4  # fewer are not worth starting processes for


def allow_any_sign() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has every sign


def check(options: argparse.Namespace) -> int:
    files = _files(options)
    _guard_outputs(files, options)
    allow_any_sign()
    status, kept = 0, []
    run = _Run(options)
    try:
        for report in run.reports(files):
            fails = options.strict and report.verdict is Verdict.CONDITIONAL
            status = max(status, 1 if fails else report.verdict.exit_status)
            if options.html:
                kept.append(_named_briefly(report))
    finally:
        run.progress.clear()
    if options.html:
        from scalebook.display.as_page import page

        _write(options.html, page(kept), options)
    return status


def _files(options: argparse.Namespace) -> list[str]:
    if not options.files and not options.book:
        options.refuse("give a FILE or a folder, - for standard input, or --book")
    files: list[str] = []
    for name in options.files:
        found = checker_files.files_in(name) if name != "-" and os.path.isdir(name) else [name]
        if not found:
            options.refuse(f"the folder {name} holds no .md, .tex or .ipynb file")
        files += found
    return files


def _guard_outputs(files: Sequence[str], options: argparse.Namespace) -> None:
    """Before any work is done, so that a slip in the command costs neither a file nor a wait."""
    if options.certificate and (len(files) != 1 or options.book):
        options.refuse("--certificate takes exactly one FILE")
    for name in ("certificate", "html"):
        if not (out := getattr(options, name)):
            continue
        if out.suffix.lower() in SUFFIXES:
            options.refuse(f"{out} would be overwritten; write --{name} OUT FILE")
        if os.path.exists(out) and any(os.path.exists(f) and out.samefile(f) for f in files):
            what = "report" if name == "html" else name
            options.refuse(f"{out} is the file to check; give the {what} another name")
        if os.path.isdir(out) or not os.path.isdir(out.parent):
            cause = "it is a folder" if os.path.isdir(out) else f"there is no folder {out.parent}"
            options.refuse(f"{out} cannot be written: {cause}")
    if options.html and options.html == options.certificate:
        options.refuse("--html and --certificate name the same file")


def _write(out: Path, content: str, options: argparse.Namespace) -> None:
    try:
        out.write_text(content, encoding="utf-8")
    except OSError as error:
        options.refuse(f"{out} cannot be written: {error.strerror}")


def _named_briefly(report: Report) -> Report:
    return replace(report, file=report.file.removeprefix(os.path.join(os.getcwd(), "")))


class _Run:
    """Checks what the command names, and prints each result as soon as it is known."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.progress = Progress()
        self._options = options
        self._colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self._detail = Detail.READING if options.verbose else Detail.STEPS

    def reports(self, files: Sequence[str]) -> Iterator[Report]:
        from scalebook.derivations import check_book

        for report in check_book() if self._options.book else ():
            yield self._printed(report, Detail.READING if self._options.verbose else Detail.FAULTS)
        if len(files) < MANY_FILES or checker_files.processes() == 1:
            yield from map(self._check, files)
            return
        together = checker_files.check_together(files, self._options.assume)
        for done, report in enumerate(together, start=1):
            yield self._printed(report, self._detail)
            if done < len(files):
                self.progress.show(done / len(files), files[done])

    def _check(self, file: str) -> Report:
        from scalebook import derivations

        try:
            text = read_to_check(file)
        except FileError as error:
            return self._printed(error.report(file), self._detail)
        out = self._options.certificate
        if derivations.reads_as_document(text, file, self._options.assume):
            if out:
                self._options.refuse(
                    f"{file} is read as a document, and --certificate is for the strict format; "
                    "leave it out, or add --no-assume"
                )
            return self._proofread(text, file)
        if not out:
            return self._printed(derivations.check(text, file), self._detail)
        report, certificate = derivations.certify(text, file)
        _write(out, certificate + "\n", self._options)
        return self._printed(report, self._detail)

    def _proofread(self, text: str, file: str) -> Report:
        from scalebook.derivations import proofreading

        run = proofreading(text, file)
        is_listed = bool(run.pieces) and not self._options.json
        listing = Listing(_named_briefly(run.report()), self._colour, self._detail)
        for step in run:
            if is_listed:
                self._print(listing.entry(step))
            self.progress.show(run.progress, file)
        report = run.report()
        if not is_listed:
            return self._printed(report, self._detail)
        self._print(listing.closing(report))
        return report

    def _printed(self, report: Report, detail: Detail) -> Report:
        if self._options.json:
            self._print([json.dumps(report.as_json())])
            return report
        shown = _named_briefly(report)
        hint = assume_hint(shown) if self._options.assume is None else []
        self._print([terminal(shown, self._colour, detail), *hint])
        return report

    def _print(self, lines: Iterable[str]) -> None:
        self.progress.clear()
        for line in lines:
            print(line, flush=True)


def replay(options: argparse.Namespace) -> int:
    from scalebook.checker.kernel.replay import Refused, replay
    from scalebook.checker.report.refusals import in_words
    from scalebook.checker.syntax.document import Source
    from scalebook.display.wording import printable

    allow_any_sign()
    file = options.file
    try:
        source, file = Source(read(file), file), options.certificate
        too_long = f"the certificate passes the limit of {MAX_CERTIFICATE_BYTES:,} bytes"
        certificate = json.loads(read(file, MAX_CERTIFICATE_BYTES, too_long))
    except FileError as error:
        print(printable("{}:{}:{}: unreadable: {}".format(file, *error.args)))
        return 2
    except (ValueError, RecursionError):
        print(printable(f"{file}: unreadable: this is not the JSON of a certificate"))
        return 2
    try:
        count = replay(source, certificate)
    except Refused as refusal:
        print(printable(in_words(refusal, source).replace("$", "")))
        return 1
    print(printable(f"{options.file}: proved ({count} step{'s' * (count != 1)} replayed)"))
    return 0
