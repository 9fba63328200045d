"""A report in the manner of a compiler, so that an editor can jump to each place."""

from collections.abc import Iterator
from enum import IntEnum

from scalebook.checker.report import Report, StepReport, Verdict
from scalebook.display.places import Places
from scalebook.display.wording import (
    CODE_OR_MATHS,
    as_read,
    coverage,
    excerpt,
    first_with,
    met_by,
    printable,
    source_lines,
    summary,
)

_ANSI_COLOURS = {
    Verdict.PROVED: 32,
    Verdict.CONDITIONAL: 36,
    Verdict.ASSUMED: 34,
    Verdict.NOT_SHOWN: 33,
    Verdict.REFUTED: 31,
    Verdict.UNREADABLE: 35,
}


class Detail(IntEnum):
    """How much a report lists. Each level adds to the one before."""

    FAULTS = 0
    STEPS = 1
    CONDITIONS = 2
    READING = 3


def terminal(report: Report, colour: bool = False, detail: Detail = Detail.CONDITIONS) -> str:
    """An entry for each step listed, with the source under any that failed, then a summary."""
    if report.pieces:
        listing = Listing(report, colour, detail)
        entries = [line for step in report.steps for line in listing.entry(step)]
        return "\n".join([*entries, *listing.closing(report)])
    file, source = printable(report.file), source_lines(report)
    lines = []
    for derivation in report.derivations:
        if detail is Detail.FAULTS and derivation.verdict is Verdict.PROVED:
            continue
        for assumption in derivation.assumptions:
            lines.append(f"{file}:{derivation.line}: note: {_plain(assumption)}")
        if detail is Detail.READING and derivation.example:
            lines.append(f"{file}:{derivation.line}: note: {_plain(met_by(derivation))}")
        for step in derivation.steps:
            proved = step.verdict is Verdict.PROVED
            if proved and detail is Detail.FAULTS:
                continue
            heading = f"{file}:{step.line}:{step.column}: {_label(step.verdict, colour)}"
            words = _plain(_explanation(step))
            lines.append(f"{heading}: {words}" if words else heading)
            if not proved or detail >= Detail.CONDITIONS:
                lines.extend(_details(step, source.get(step.line, "")))
            if detail is Detail.READING and step.read_as_tex:
                lines.append(f"{_gutter(step)} read as: {_plain(as_read(step))}")
    lines.append(f"{file}: {_label(report.verdict, colour)} ({summary(report)})")
    return "\n".join(lines)


def assume_hint(report: Report) -> list[str]:
    """For a text in the strict format that fails for want of a hypothesis."""
    faults = (step for step in report.steps if step.verdict is not Verdict.PROVED)
    if report.pieces or not any("It is proved with the" in step.message for step in faults):
        return []
    advice = "--assume takes the usual conditions as read, and lists them"
    return [f"{printable(report.file)}: note: {advice}"]


class Listing:
    """A document's report in parts, so that each step can be printed as soon as it is judged."""

    def __init__(self, report: Report, colour: bool, detail: Detail) -> None:
        self._file, self._source = printable(report.file), source_lines(report)
        self._places = Places(report)
        self._colour, self._detail = colour, detail

    def entry(self, step: StepReport) -> Iterator[str]:
        if step.verdict is Verdict.PROVED and self._detail is Detail.FAULTS:
            return
        heading = f"{self._at(step.line, step.column)} {_label(step.verdict, self._colour)}"
        words = _plain(_explanation(step))
        yield f"{heading}: {words}" if words else heading
        gutter = _gutter(step)
        if step.verdict in (Verdict.NOT_SHOWN, Verdict.REFUTED, Verdict.UNREADABLE):
            yield from _details(step, self._source.get(step.line, ""))
        for condition in step.unstated:
            if condition not in step.message:
                yield f"{gutter} provided that: {_plain(condition)}"
        for reading in step.readings:
            yield f"{gutter} taken to mean: {_plain(reading)}"
        if step.uses:
            yield f"{gutter} rests on: " + ", ".join(f"line {line}" for line in step.uses)
        if self._detail >= Detail.CONDITIONS:
            for condition in step.conditions:
                yield f"{gutter} checked: {_plain(condition)}"
        if self._detail is Detail.READING and step.read_as_tex:
            yield f"{gutter} read as: {_plain(as_read(step))}"

    def closing(self, report: Report) -> Iterator[str]:
        if wrong := first_with(report, Verdict.REFUTED):
            yield ""
            yield f"{self._at(wrong.line, wrong.column)} first wrong line: {_plain(wrong.message)}"
            yield from _details(wrong, self._source.get(wrong.line, ""))
        if report.taken:
            yield ""
        for taken in report.taken:
            yield f"{self._at(taken.line)} taken from the text: {_plain(taken.words)}"
        yield ""
        yield f"{self._file}: {coverage(report)}"
        yield f"{self._file}: {_label(report.verdict, self._colour)} ({summary(report)})"

    def _at(self, line: int, column: int | None = None) -> str:
        cell = self._places.cell(line, column)
        place = f"{self._file}:{line}:" + (f"{column}:" if column else "")
        return f"{place} cell {cell}:" if cell else place


def _explanation(step: StepReport) -> str:
    if step.verdict is Verdict.PROVED:
        return f"by {step.rule}" if step.rule else step.message
    return step.message


def _gutter(step: StepReport) -> str:
    return " " * (len(str(step.line)) + 2)


def _details(step: StepReport, source_line: str) -> Iterator[str]:
    gutter = _gutter(step)
    if step.verdict is Verdict.PROVED:
        for condition in step.conditions:
            yield f"{gutter} checked: {_plain(condition)}"
    else:
        text, caret = excerpt(source_line, step.column)
        yield f"  {step.line} | {text}".rstrip()
        yield f"{gutter} | {caret}"


def _label(verdict: Verdict, colour: bool) -> str:
    return f"\x1b[1;{_ANSI_COLOURS[verdict]}m{verdict}\x1b[0m" if colour else str(verdict)


def _plain(prose: str) -> str:
    """Prose without the dollar signs around its maths, which a terminal cannot typeset."""
    return CODE_OR_MATHS.sub(lambda part: part["maths"] or part[0], printable(prose))
