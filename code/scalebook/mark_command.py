"""`scalebook mark`: one row for each answer to an exercise."""

from __future__ import annotations

import argparse
import csv
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

from scalebook import checker_files
from scalebook.checker_commands import MANY_FILES, allow_any_sign
from scalebook.checker_files import FileError, read, read_to_check
from scalebook.display.progress import Progress
from scalebook.display.wording import printable
from scalebook.exercises import BadExercise, Exercise, Status

Row = dict[str, str]
_FIELDS = ("file", "status", "reason")
_OPENS_A_FORMULA = tuple("=+-@")


def mark(options: argparse.Namespace) -> int:
    allow_any_sign()
    try:
        _exercise(text := read(options.exercise))
    except FileError as error:
        return _refuse(options.exercise, error.args[0], error.args[2])
    except BadExercise as error:
        return _refuse(options.exercise, error.line, str(error))
    files, task = _files(options), partial(_row, text)
    is_many = len(files) >= MANY_FILES and checker_files.processes() > 1
    rows = checker_files.together(task, files) if is_many else map(task, files)
    show = _as_json if options.json else _as_csv() if options.csv else _as_table(files)
    progress, counts = Progress(), Counter[str]()
    try:
        for row in rows:
            progress.clear()
            show(row)
            sys.stdout.flush()
            counts[row["status"]] += 1
            progress.show(counts.total() / len(files), row["file"])
    finally:
        progress.clear()
    if not (options.json or options.csv):
        print(", ".join(f"{counts[status]} {status}" for status in Status if counts[status]))
    return int(counts[Status.DONE] < len(files))


def _refuse(file: str, line: int, message: str) -> int:
    print(printable(f"{file}:{line}: the exercise cannot be read: {message}"), file=sys.stderr)
    return 2


def _files(options: argparse.Namespace) -> list[str]:
    """A folder may hold the exercise too, which is no answer."""
    files: list[str] = []
    for path in options.paths:
        if not os.path.isdir(path):
            files.append(path)
            continue
        own = os.path.realpath(options.exercise)
        files += (file for file in checker_files.files_in(path) if os.path.realpath(file) != own)
    if not files:
        options.refuse("there is no .md, .tex or .ipynb file to mark")
    return files


@cache
def _exercise(text: str) -> Exercise:
    return Exercise(text)


def _row(exercise: str, file: str) -> Row:
    try:
        return _exercise(exercise).mark(read_to_check(file), file).as_json()
    except FileError as error:
        return {"file": file, "status": Status.UNREADABLE.value, "reason": error.args[2]}


def _as_json(row: Row) -> None:
    print(json.dumps(row))


def _as_csv() -> Callable[[Row], None]:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(_FIELDS)
    return lambda row: writer.writerow(_as_text(printable(row[field])) for field in _FIELDS)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_OPENS_A_FORMULA) else cell


def _as_table(files: Sequence[str]) -> Callable[[Row], None]:
    width = max(len(printable(file)) for file in (_FIELDS[0], *files))

    def show(row: Row) -> None:
        reason = printable(row["reason"].replace("$", ""))
        print(f"{printable(row['file']):{width}}  {row['status']:10}  {reason}")

    show({field: field for field in _FIELDS})
    return show
