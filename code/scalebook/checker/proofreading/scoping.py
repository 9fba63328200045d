"""How long what the text says stays in force: in a margin, a sentence, a case or a whole part."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from scalebook.checker.document.passages import Role
from scalebook.checker.proofreading.facts import EVERYWHERE, Context, Scope

PASSING = ("sentence", "point", "margin")


class Scopes:
    """Of one part. A point, as in "at x = 0", ends with the first display that it bears on."""

    def __init__(self, context: Context, number: int) -> None:
        self._open, self._serial = context.open, count()
        self._number = number
        self.part: Scope = ("part", number) if number else EVERYWHERE
        self.lasting = self.part
        self.sentence: Scope = ("sentence", -1)
        self.point = self._new("point")
        self.conditioned: set[Scope] = set()
        self._open.clear()
        self._open |= {EVERYWHERE, self.part, self.point}

    def _new(self, kind: str) -> Scope:
        return kind, self._number, next(self._serial)

    def enter_sentence(self, number: int) -> None:
        if ("sentence", number) != self.sentence:
            self._open.discard(self.sentence)
            self.sentence = "sentence", number
            self._open.add(self.sentence)
            self.leave_point()

    def leave_point(self) -> None:
        self._open.discard(self.point)
        self.point = self._new("point")
        self._open.add(self.point)

    def enter_case(self) -> None:
        self.leave_case()
        self.lasting = self._new("case")
        self._open.add(self.lasting)

    def leave_case(self) -> None:
        self._open -= {self.lasting} - {self.part}
        self.lasting = self.part

    @contextmanager
    def temporary(self, kind: str) -> Iterator[Scope]:
        self._open.add(scope := self._new(kind))
        try:
            yield scope
        finally:
            self._open.discard(scope)

    def for_role(self, role: Role, is_equation: bool) -> Scope:
        """What is said under a condition lasts no longer than the condition."""
        if role is Role.CONDITION:
            return self.point if is_equation else self.sentence
        if role in (Role.INTRODUCED, Role.SUBSTITUTION):
            return self.lasting
        passing = (scope for scope in (self.point, self.sentence) if scope in self.conditioned)
        return next(passing, self.lasting)
