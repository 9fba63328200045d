"""What the checker says. Fields called `tex` hold the author's own LaTeX.

Prose fields (`message`, `reason`, `conditions`, `assumptions`) are plain text in which maths
stands between dollar signs. They can quote the input, so escape them before they enter a page.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from scalebook.checker.document.pieces import Piece


class Verdict(StrEnum):
    """From best to worst."""

    PROVED = "proved"
    CONDITIONAL = "conditional"
    ASSUMED = "assumed"
    NOT_SHOWN = "not shown"
    REFUTED = "refuted"
    UNREADABLE = "unreadable"

    @property
    def exit_status(self) -> int:
        return {Verdict.PROVED: 0, Verdict.CONDITIONAL: 0, Verdict.UNREADABLE: 2}.get(self, 1)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """`assumed` counts only if nothing else is there. Having no verdict at all is unreadable."""
    found = set(verdicts)
    checked = found - {Verdict.ASSUMED} or found
    return max(checked, key=list(Verdict).index, default=Verdict.UNREADABLE)


@dataclass(frozen=True)
class StepReport:
    """One relation between two expressions, or one place that could not be read."""

    line: int  # counted from 1: where the step ends, or where the unreadable text is
    column: int  # counted from 1: the relation sign, or the unreadable character
    verdict: Verdict
    message: str = ""
    rule: str | None = None  # as given after `% by:`, or the rules that the search found
    reason: str = ""  # the rule in plain words, to print beside the line
    conditions: tuple[str, ...] = ()  # side conditions that were shown to hold
    cites: tuple[str, ...] = ()  # names of the results that it names or uses
    trusts: tuple[str, ...] = ()  # keys of `theorems.THEOREMS`
    left_tex: str = ""  # the three are empty for an unreadable step
    relation_tex: str = ""
    right_tex: str = ""
    opens_chain: bool = False  # False when the left side is the previous step's right side
    read_as_tex: str = ""  # the step as it was read, with a bracket around every operation
    sorts: tuple[tuple[str, str], ...] = ()  # each letter, and what it was taken to be
    # The rest is for a document.
    unstated: tuple[str, ...] = ()  # the conditions of a conditional step
    readings: tuple[str, ...] = ()  # choices that were made, such as "$x(x + 4)$ is a product"
    uses: tuple[int, ...] = ()  # the lines of the text that it rests on
    piece: int = -1  # the position of its formula among the report's pieces

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "column": self.column,
            "verdict": self.verdict.value,
            "rule": self.rule,
            "conditions": list(self.conditions),
            "message": self.message,
            "read_as": self.read_as_tex,
            "sorts": dict(self.sorts),
            "unstated": list(self.unstated),
            "readings": list(self.readings),
            "uses": list(self.uses),
        }


@dataclass(frozen=True)
class DerivationReport:
    name: str | None
    title: str | None
    file: str
    line: int
    source: str  # the derivation's whole text, annotations included; valid input by itself
    givens_tex: tuple[str, ...]
    lets_tex: tuple[str, ...]
    assumptions: tuple[str, ...]  # what was taken as read, such as "$x$ is any real number"
    steps: tuple[StepReport, ...]
    example: str | None = None  # values that meet the hypotheses; None if none were found

    @property
    def verdict(self) -> Verdict:
        return worst(step.verdict for step in self.steps)

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for step in self.steps for name in step.cites))

    @property
    def trusts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for step in self.steps for key in step.trusts))


@dataclass(frozen=True)
class Taken:
    """Something that a document says, and that later steps may use."""

    line: int
    words: str


@dataclass(frozen=True)
class Report:
    """One file's derivations."""

    file: str
    text: str  # as read: no byte-order mark, and `\n` ends each line
    derivations: tuple[DerivationReport, ...]  # a document has one, with all its steps
    pieces: tuple[Piece, ...] = ()  # only a document has any
    taken: tuple[Taken, ...] = ()

    @property
    def steps(self) -> tuple[StepReport, ...]:
        return tuple(step for derivation in self.derivations for step in derivation.steps)

    @property
    def verdict(self) -> Verdict:
        return worst(step.verdict for step in self.steps)

    def as_json(self) -> dict[str, Any]:
        steps = [step.as_json() for step in self.steps]
        taken = [{"line": each.line, "words": each.words} for each in self.taken]
        return {"file": self.file, "verdict": self.verdict.value, "steps": steps, "taken": taken}
