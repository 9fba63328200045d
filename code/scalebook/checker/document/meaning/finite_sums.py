"""Finite sums that stand for integrals, series and expectations.

An integral over a set, and on request any integral, series or expectation, becomes a finite sum
over any points with any weights. What holds for all of those holds for the integrals that are
written, if they exist: finitely many integrals always agree with one such sum (Richter's theorem).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import (
    Atoms,
    Frames,
    Inexpressible,
    letter,
    node,
)
from scalebook.checker.document.meaning.forms import NOTHING, ONE, ZERO, Form
from scalebook.checker.document.meaning.frames import Frame
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tree import Hypothesis, Node


class FiniteSums:
    def __init__(self, atoms: Atoms, lower: Callable[[Form, Frames], Node]) -> None:
        self.atoms, self.sizes, self.dependence = atoms, atoms.sizes, atoms.dependence
        self._lower = lower
        self.implicit: list[Hypothesis] = []  # on the points that stand for a region
        self.stand_ins: dict[Form, None] = {}  # what was read as a finite sum

    def count(self, region: str) -> Node:
        count = letter(rf"N\vphantom{{{region}}}")
        if count.name not in self.atoms.whole_letters:
            self.atoms.whole_letters.add(count.name)
            self.atoms.names.numbers.add(count.name)
            self.implicit.append(Hypothesis(r"\ge", (count, letter("1")), ""))
        return count

    def _frame(
        self, variables: Iterable[Form], region: str, about: Sequence[Form], frames: Frames
    ) -> Frame:
        """Its points change with whatever its region does."""
        letters = frozenset().union(*map(self.dependence.letters, about))
        outer = [
            frame
            for frame in frames
            if any(x.stem == y.stem for x in frame.variables for y in letters - set(variables))
        ]
        is_varied = not letters.isdisjoint(self.atoms.varied - set(variables))
        if is_varied or any(frame.kind == "real" for frame in outer):
            raise Inexpressible
        own = "j" + "'" * (len(frames) + 1)
        self.atoms.names.numbers.add(own)
        indices = (*(index for frame in outer for index in frame.indices), own)
        return Frame(
            "point", frozenset(variables), tuple(dict.fromkeys(indices)), region, tuple(about)
        )

    def over_points(self, form: Form, frames: Frames) -> Node:
        variable, body, *ends = form.args
        region = form.kind.split()[0] + " " + (" to ".join(map(tex, ends)) or tex(variable))
        region = region.replace("product", "sum")
        frame = self._frame([variable], region, ends, frames)
        inner, is_integral = (*frames, frame), form.kind in forms.INTEGRALS
        inside = self._lower(body, inner)
        if is_integral or frame.indices[1:]:
            if form.kind == "product over":
                raise Inexpressible
            weight = Form("text", (variable,), r"\mathrm{weight}")
            inside = node("times", self.atoms.of(weight, inner, False), inside)
            numbers = [end for end in ends if not end.letters or end.kind == "text"]
            if len(numbers) == len(ends) and _are_in_order(ends):
                self._assume(weight, inner)
                gaps = (forms.minus(variable, ends[0]), forms.minus(ends[-1], variable))
                for gap in (gap for gap in gaps if not gap.has("infinity", "text")):
                    self._assume(gap, inner)
        self.stand_ins[form] = None
        kind = "product" if form.kind == "product over" else "sum"
        return node(
            kind,
            inside,
            letter("1"),
            self.count(region),
            name=frame.indices[-1],
            written=tex(form),
        )

    def _assume(self, positive: Form, frames: Frames) -> None:
        tree = self._lower(positive, self.atoms.universal(frames))
        self.implicit.append(Hypothesis(">", (tree, letter("0")), ""))

    def mean(self, form: Form, frames: Frames) -> Node:
        """As the average over any number of equally likely outcomes."""
        *args, measure = form.args
        if form.kind != "expectation":
            first, second = (
                forms.minus(a, Form("expectation", (a, measure))) for a in (args[0], args[-1])
            )
            second = second if self.sizes.is_number(second) else Form("transpose", (second,))
            return self.mean(Form("expectation", (forms.times(first, second), measure)), frames)
        variables = self.dependence.averaged_over(form)
        about = [] if measure == NOTHING else [measure]
        frame = self._frame(variables, f"E {measure.name}", about, frames)
        count = self.count(frame.region)
        total = node(
            "sum",
            self._lower(args[0], (*frames, frame)),
            letter("1"),
            count,
            name=frame.indices[-1],
        )
        self.stand_ins[form] = None
        return node("quotient", total, count, written=tex(form))


def _are_in_order(ends: Sequence[Form]) -> bool:
    low, high = ends[0], ends[-1]
    starts_low = low in (ZERO, forms.negative(forms.INFINITY))
    is_from_below = starts_low and high.kind in ("number", "infinity")
    return not ends[1:] or is_from_below or (low, high) == (ONE, forms.INFINITY)
