"""What became of one claim."""

from __future__ import annotations

from dataclasses import dataclass

from scalebook.checker.proofreading.facts import Fact
from scalebook.checker.proofreading.problems import Problem
from scalebook.checker.report.judging import Judgement
from scalebook.checker.report.verdicts import Verdict


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    message: str = ""
    judgement: Judgement | None = None
    problem: Problem | None = None
    unstated: tuple[str, ...] = ()
    used: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()
    has_counterexample: bool = False

    @property
    def is_accepted(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)

    @property
    def is_sound(self) -> bool:
        """Whether later steps may build on it."""
        return self.is_accepted or self.verdict is Verdict.ASSUMED


def not_shown(message: str = "") -> Outcome:
    return Outcome(Verdict.NOT_SHOWN, message)


def assumed(message: str = "the text introduces this, and does not derive it") -> Outcome:
    return Outcome(Verdict.ASSUMED, message)
