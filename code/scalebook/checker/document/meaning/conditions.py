"""Collect the conditions that a step needs, as the kernel's trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import (
    Atoms,
    Frames,
    Inexpressible,
    for_every_term,
)
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.frames import Frame
from scalebook.checker.document.meaning.needs import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    WHOLE,
    Need,
    Needs,
)
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tree import Node


@dataclass(frozen=True)
class Condition:
    form: Form
    sign: str
    tree: Node
    is_optional: bool = False  # the formula has a meaning without it

    @property
    def subject(self) -> str:
        """The same form can be two things to the kernel, under two integrals."""
        return " ".join(
            [tex(self.form), *(part.name for part, _ in self.tree.walk() if part.kind == "element")]
        )


class Conditions:
    def __init__(self, needs: Needs, atoms: Atoms, lower: Callable[[Form, Frames], Node]) -> None:
        self._needs, self._atoms, self._lower = needs, atoms, lower
        self.found: dict[tuple[str, str], Condition] = {}  # by subject and sign
        self._is_quiet = False  # a condition brings no conditions of its own

    def require_for(self, form: Form, frames: Frames) -> None:
        self.require(self._needs.of(form), frames)

    def require(self, wanted: Iterable[Need], frames: Frames, is_optional: bool = False) -> None:
        if self._is_quiet:
            return
        for form, sign in wanted:
            for part, own in self._needs.split(form, sign):
                self._add(part, own, frames, is_optional)

    def _add(self, form: Form, sign: str, frames: Frames, is_optional: bool) -> None:
        """No condition may narrow a range that the text gives."""
        bare = set(_bare(form))
        frame = next(
            (f for f in reversed(frames) if not f.variables.isdisjoint(bare) and _has_a_range(f)),
            None,
        )
        if frame is None:
            with suppress(Inexpressible):
                self._is_quiet = True
                tree = for_every_term(self._lower(form, self._atoms.universal(frames)))
                condition = Condition(form, sign, tree, is_optional)
                known = self.found.setdefault((condition.subject, sign), condition)
                self.found[condition.subject, sign] = condition if known.is_optional else known
            self._is_quiet = False
        elif frame.region == "at" or (frame.kind == "index" and sign not in (WHOLE, NONZERO)):
            ends = (end for end in frame.ends if not forms.is_infinite(end))
            at_ends = (forms.substituted(form, dict.fromkeys(frame.variables, end)) for end in ends)
            self.require(
                ((end, sign) for end in at_ends), frames[: frames.index(frame)], is_optional
            )
        elif sign in (POSITIVE, NONNEGATIVE) and form.kind in ("times", "quotient", "plus"):
            self.require(((a, sign) for a in form.args if a.kind != "negative"), frames, True)


def _has_a_range(frame: Frame) -> bool:
    return frame.kind != "point" or any(end.kind != "text" for end in frame.ends)


def _bare(form: Form) -> Iterable[Form]:
    """The letters that it takes the values of."""
    if form.kind == "name":
        return [form]
    if form.kind in ("call", "text"):
        return []
    bound = form.args[:1] if form.kind in forms.BINDERS else ()
    return (x for arg in form.args for x in _bare(arg) if x not in bound)
