"""Lets a caller follow a check that may be ended from outside. It has no say in any verdict."""

from collections.abc import Callable
from dataclasses import dataclass

from scalebook.checker.report.verdicts import StepReport


@dataclass(frozen=True)
class Watcher:
    on_line: Callable[[int], None]  # as work on a step begins
    on_verdict: Callable[[StepReport], None] = lambda _: None

    def of_lines(self) -> "Watcher":
        """For a further pass over steps that have had their verdicts."""
        return Watcher(self.on_line)
