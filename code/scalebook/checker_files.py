"""Finds and reads the files that a reader names, and checks them one by one or several at once."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

from scalebook.checker.report import DerivationReport, Report, StepReport, Verdict
from scalebook.checker.syntax.limits import MAX_BYTES, TOO_LONG

SUFFIXES = (".md", ".tex", ".ipynb")
MAX_NOTEBOOK_BYTES = 200_000_000  # its outputs are never read, so they may pass the limit for text
MOST_PROCESSES = 8
T = TypeVar("T")


class FileError(Exception):
    """Its arguments are a line, a column and a message."""

    def report(self, file: str) -> Report:
        line, column, message = self.args
        step = StepReport(line, column, Verdict.UNREADABLE, message)
        return Report(file, "", (DerivationReport(None, None, file, 1, "", (), (), (), (step,)),))


def read(file: str, most: int = MAX_BYTES, too_long: str = TOO_LONG) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream:
            content = stream.read(most + 1)
        if len(content) > most:
            raise FileError(1, 1, too_long)
        return content.decode("utf-8-sig")
    except OSError as error:
        raise FileError(1, 1, f"The file cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode().split("\n")
        message = "The file is not UTF-8 text. Save it with the UTF-8 encoding."
        raise FileError(len(before), len(before[-1]) + 1, message) from None


def read_to_check(file: str) -> str:
    if not file.lower().endswith(".ipynb"):
        return read(file)
    too_long = f"the notebook passes the limit of {MAX_NOTEBOOK_BYTES:,} bytes; clear its outputs"
    return read(file, MAX_NOTEBOOK_BYTES, too_long)


def files_in(folder: str) -> list[str]:
    """Sorted, at any depth, without what is hidden. That leaves out `.ipynb_checkpoints` too."""
    found = []
    unopened: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unopened.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            path = os.path.join(parent, name)
            is_wanted = name.lower().endswith(SUFFIXES) and not name.startswith(".")
            if is_wanted and os.path.isfile(path):
                found.append(path)
    # A folder that cannot be opened gets a report that says so, and does not pass unseen.
    found += [error.filename for error in unopened]
    return sorted(found, key=lambda path: Path(path).parts)


def check_file(file: str, assume: bool | None) -> Report:
    from scalebook import derivations

    try:
        return derivations.check(read_to_check(file), file, assume=assume)
    except FileError as error:
        return error.report(file)


def processes() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_PROCESSES)


def check_together(files: Sequence[str], assume: bool | None) -> Iterator[Report]:
    return together(partial(check_file, assume=assume), files)


def together(task: Callable[[str], T], files: Sequence[str]) -> Iterator[T]:
    """The results in the order of the files, each as soon as it and those before it are done."""
    from concurrent.futures import ProcessPoolExecutor

    from scalebook import derivations

    derivations.library()  # loaded once, where processes start as copies of this one
    pool = ProcessPoolExecutor(min(processes(), len(files)), initializer=_end_on_interrupt)
    try:
        jobs = [None if file == "-" else pool.submit(task, file) for file in files]
        for job in jobs:
            yield job.result() if job else task("-")
    finally:
        pool.shutdown(cancel_futures=True)


def _end_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
