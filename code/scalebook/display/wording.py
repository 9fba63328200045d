"""What the terminal and the page both say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from scalebook.checker.report import DerivationReport, Report, StepReport, Verdict

EXCERPT_WIDTH = 90
LONGEST_MESSAGE = 1000
CODE_OR_MATHS = re.compile(r"`(?P<code>[^`]+)`|\$(?P<maths>[^$`]+)\$")
_CUT = "..."
_SETTLED = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.REFUTED)
_BRACKET_OR_COMMA = re.compile(r"(?P<opens>[([{])|(?P<closes>[)\]}])|\\?,")
_RELATION = re.compile(
    r"[<>=≤≥≠∈:]|\\(?:in|sim|[lgn]eq?|[lg]t|(?:succ|prec)(?:eq)?|perp|text)(?![a-zA-Z])"
)


def printable(text: str, longest: int = LONGEST_MESSAGE) -> str:
    """The text, clipped, with one harmless character in place of each control character."""
    if len(text) > longest:
        text = text[:longest] + _CUT
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def excerpt(line: str, column: int) -> tuple[str, str]:
    """The part of a source line around a column, and a row with a caret under that column."""
    position = min(max(column - 1, 0), len(line))
    start = max(min(position - EXCERPT_WIDTH // 2, len(line) - EXCERPT_WIDTH), 0)
    end = start + EXCERPT_WIDTH
    before = (_CUT if start else "") + printable(line[start:position])
    after = printable(line[position:end]) + (_CUT if end < len(line) else "")
    return before + after, " " * sum(map(_cells, before)) + "^"


def source_lines(report: Report) -> dict[int, str]:
    # Not `splitlines`, which also breaks at form feeds and would renumber the lines.
    return dict(enumerate(report.text.split("\n"), start=1))


def summary(report: Report) -> str:
    """How many steps got each verdict, such as "3 steps proved, 1 refuted"."""
    counts = Counter(step.verdict for step in report.steps)
    parts: list[str] = []
    for verdict in Verdict:
        if count := counts[verdict]:
            plural = "s" * (count != 1)
            if verdict is Verdict.UNREADABLE:
                parts.append(f"{count} place{plural} unreadable")
            else:
                parts.append(f"{count} {verdict}" if parts else f"{count} step{plural} {verdict}")
    return ", ".join(parts) or "no step found"


def coverage(report: Report) -> str:
    """How much of a document was checked, and how much was not."""
    counts = Counter(step.verdict for step in report.steps)
    total = counts.total()
    checked = sum(counts[verdict] for verdict in _SETTLED)
    if not checked:
        return "Nothing was checked, so this does not pass."
    if checked == total:
        return "The one step was checked." if total == 1 else f"All {total} steps were checked."
    left = ", ".join(f"{counts[v]} {v}" for v in Verdict if counts[v] and v not in _SETTLED)
    were = "was" if checked == 1 else "were"
    return f"{checked} of {total} steps {were} checked. Not checked: {left}."


def first_with(report: Report, *verdicts: Verdict) -> StepReport | None:
    return next((step for step in report.steps if step.verdict in verdicts), None)


def as_read(step: StepReport) -> str:
    """The step fully bracketed, and the sort of each letter."""
    sorts = ", ".join(f"${letter}$ a {sort}" for letter, sort in step.sorts)
    return f"${step.read_as_tex}$" + (f", with {sorts}" if sorts else "")


def met_by(derivation: DerivationReport) -> str:
    return f"the hypotheses are met by {derivation.example}"


def hypotheses(givens_tex: Iterable[str]) -> list[str]:
    """One formula for each hypothesis, so that a narrow page can break the line between them."""
    found = []
    for given in givens_tex:
        start, depth = 0, 0
        for mark in _BRACKET_OR_COMMA.finditer(given):
            depth += bool(mark["opens"]) - bool(mark["closes"])
            if mark[0] == "," and depth == 0 and _RELATION.search(given[start : mark.start()]):
                found.append(given[start : mark.start()].strip())
                start = mark.end()
        found.append(given[start:].strip())
    return [tex for tex in found if tex]


def _cells(character: str) -> int:
    """How many cells of a terminal the character fills."""
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
