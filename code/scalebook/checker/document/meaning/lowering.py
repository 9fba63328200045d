"""From a form to the kernel's tree, with the conditions that it needs."""

from __future__ import annotations

from collections.abc import Sequence

from scalebook.checker.document.meaning import forms, needs
from scalebook.checker.document.meaning.atoms import (
    Atoms,
    Frames,
    Inexpressible,
    letter,
    node,
)
from scalebook.checker.document.meaning.conditions import Conditions
from scalebook.checker.document.meaning.finite_sums import FiniteSums
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.frames import Dependence, Frame, Ties, has_one_measure
from scalebook.checker.document.meaning.needs import POSITIVE
from scalebook.checker.document.meaning.sizes import ZEROS, Sizes
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tokens import ONES
from scalebook.checker.syntax.tree import Node

_ALIKE = (
    "plus", "negative", "times", "quotient", "power", "root", "factorial", "binomial", "function",
    "gamma", "extreme", "infinity",
)  # fmt: skip
_OF_MATRICES = ("transpose", "trace", "det", "diag")
_NORMS = ("", "1", "2", "F", r"\infty")


class Lowering:
    """Of one step. `parts` are its two sides, and then its hypotheses."""

    def __init__(self, parts: Sequence[Form], sizes: Sizes, ties: Ties, is_finite: bool) -> None:
        self.sizes, self.notation, self.is_finite = sizes, sizes.notation, is_finite
        self.dependence = Dependence(self.notation, ties, parts[:2])
        self.atoms = Atoms(parts, sizes, self.dependence, self.tree)
        self._sums = FiniteSums(self.atoms, self.tree)
        self.implicit, self.stand_ins = self._sums.implicit, self._sums.stand_ins
        self.statistics: list[tuple[Form, Node]] = []  # the kernel's own
        self._is_plain_chance = not is_finite and has_one_measure(parts)
        self._is_random = False
        every = [part for each in parts for part in each.walk()]
        self._has_logarithm = any(
            part.kind == "function" and part.name in ("ln", "log") for part in every
        )
        whole = _whole_letters(every)
        own_needs = needs.Needs(
            sizes.is_number, lambda x: forms.blurred(x) in whole, self.notation.is_constant
        )
        self.conditions = Conditions(own_needs, self.atoms, self.tree)

    def tree(self, form: Form, frames: Frames = ()) -> Node:
        """Raises `Inexpressible` if not even an unknown can stand for it."""
        if form.kind in (*forms.BINDERS, *forms.STATISTICS, "derivative", "call"):
            conditions, random = dict(self.conditions.found), dict(self.atoms.random)
            count, was_random = len(self.statistics), self._is_random
            try:
                return self._operator(form, frames)
            except Inexpressible:
                self.conditions.found, self.atoms.random = conditions, random
                self._is_random = was_random
                del self.statistics[count:]
                is_averaged = forms.is_average(form)
                return self.atoms.of(form, frames, self._is_random and not is_averaged)
        found = self._operation(form, frames)
        self.conditions.require_for(form, frames)
        return found

    def _operation(self, form: Form, frames: Frames) -> Node:
        kind, args = form.kind, form.args
        if kind == "name":
            return self._name(form, frames)
        if kind == "number":
            return node(kind, name=form.name)
        if kind == "dots":
            raise Inexpressible
        is_of_number = (
            bool(args) and kind not in ("text", "matrix", "cases") and self.sizes.is_number(args[0])
        )
        if kind in _OF_MATRICES and is_of_number:
            return self.tree(args[0], frames)
        if kind == "inner" and is_of_number:
            return self.tree(forms.times(*args), frames)
        if kind == "absolute" or (kind == "norm" and is_of_number):
            kind = "absolute" if is_of_number else "det"
        elif kind == "power" and not is_of_number and not needs.is_whole_number(args[1]):
            return self.atoms.of(form, frames, self._is_random)
        elif (
            kind == "entry"
            and not is_of_number
            and all(a.is_plain or a.kind == "number" for a in args[1:])
        ):
            indices = [self.tree(index, frames) for index in args[1:]]
            self.atoms.names.indices |= {index.name for index in indices if index.kind == "letter"}
            index = node("pair", *indices) if indices[1:] else indices[0]
            return node(kind, self.tree(args[0], frames), index, written=tex(form))
        elif kind not in (*_ALIKE, *_OF_MATRICES, "inner") and not (
            kind == "norm" and form.name in _NORMS
        ):
            return self.atoms.of(form, frames, self._is_random)
        parts = [self.tree(arg, frames) for arg in args]
        return node(kind, *parts, name=form.name if kind != "det" else "", written=tex(form))

    def _name(self, form: Form, frames: Frames) -> Node:
        frame = next((frame for frame in reversed(frames) if form in frame.variables), None)
        if frame and frame.kind != "point":
            return letter(frame.indices[0] if frame.indices else tex(form))
        if not frame and self.notation.is_constant(form):
            self.atoms.names.numbers.add(form.name)
            return letter(form.name)
        if self.sizes.is_special(form):
            rows, columns = (
                letter(self.atoms.size(s)) for s in self.sizes.resolved(self.sizes.of(form))
            )
            if rows.name == columns.name == "1":
                return letter("0" if form.name == ZEROS else "1")
            if form.name == ZEROS:
                return node("times", letter("0"), self._ones(rows, columns), written="0")
            return node("ones" if form.name == ONES else "identity", rows, written=form.name)
        return self.atoms.of(form, frames, self._is_random)

    def _ones(self, rows: Node, columns: Node) -> Node:
        column = [] if rows.name == "1" else [node("ones", rows)]
        row = [] if columns.name == "1" else [node("transpose", node("ones", columns))]
        return node("times", *column, *row)

    # Operators.

    def _operator(self, form: Form, frames: Frames) -> Node:
        kind = form.kind
        if kind == "call":
            return self._probability(form, frames)
        if kind in forms.STATISTICS:
            is_plain = self._is_plain_chance and all(frame.kind != "point" for frame in frames)
            return self._statistic(form, frames) if is_plain else self._sums.mean(form, frames)
        if kind == "derivative":
            return self._derivative(form, frames)
        variable, body, *ends = form.args
        if kind.endswith("over") or (kind == "integral" and self.is_finite):
            return self._sums.over_points(form, frames)
        if not self.sizes.is_number(variable) and kind not in forms.SUMS:
            raise Inexpressible
        if not self.sizes.is_number(body) and kind != "sum":
            raise Inexpressible
        bounds = [self.tree(end, frames) for end in ends]
        self.conditions.require_for(form, frames)
        if kind == "sum" and self.is_finite and ends[1] == forms.INFINITY:
            self.stand_ins[form] = None
            bounds[1] = node("plus", bounds[0], self._sums.count("series"))
        elif kind not in forms.SUMS or ends[1] == forms.INFINITY:
            self.conditions.require(needs.for_convergence(form), frames, is_optional=True)
        if kind == "integral" and not any(map(forms.is_infinite, ends)):
            self.conditions.require(
                [(forms.minus(ends[1], ends[0]), POSITIVE)], frames, is_optional=True
            )
        name = tex(variable)
        self.atoms.names.numbers.add(name)
        frame = Frame(
            "index" if kind in forms.SUMS else "real",
            frozenset([variable]),
            (name,),
            "at" if kind == "at" else "",
            tuple(ends),
        )
        inside = self.tree(body, (*frames, frame))
        if kind == "product":
            self.conditions.require(
                [(body, POSITIVE)],
                (*frames, frame),
                is_optional=not (frames or self._has_logarithm),
            )
        sides = [node("number", name=form.name)] if kind == "limit" else []
        return node(kind, inside, *bounds, *sides, name=name, written=tex(form))

    def _derivative(self, form: Form, frames: Frames) -> Node:
        variable, body = form.args
        by = self.tree(variable, frames)
        is_fixed = by.kind not in ("letter", "element") or by.name in self.atoms.random
        if is_fixed or body.has("integral over", "sum over", *forms.STATISTICS):
            raise Inexpressible  # whether it may go inside is not the kernel's to say
        if self.is_finite and (
            body.has("integral") or any(p.args[3:] == (forms.INFINITY,) for p in body.walk())
        ):
            raise Inexpressible
        if not (self.sizes.is_number(body) or body.kind == "derivative"):
            raise Inexpressible
        name = self.atoms.names.array_of(by.name)
        return node("derivative", self.tree(body, frames), *by.args, name=name, written=tex(form))

    # Chance.

    def at_random(self, parts: Sequence[Form], frames: Frames) -> list[Node]:
        outside, self._is_random = self._is_random, True
        found = [self.tree(part, frames) for part in parts]
        self._is_random = outside
        return found

    def _statistic(self, form: Form, frames: Frames) -> Node:
        found = node(form.kind, *self.at_random(form.args[:-1], frames), written=tex(form))
        self.statistics.append((form, found))
        return found

    def _probability(self, call: Form, frames: Frames) -> Node:
        event = call.args[1]
        signs = event.name.split()
        is_plain = forms.is_probability(call) and not call.args[2:] and not call.args[0].args
        is_plain &= (
            event.kind == "relation" and self._is_plain_chance and not event.has("call", "text")
        )
        is_a_range = len(signs) <= 2 and {*signs} <= {*forms.INEQUALITIES}
        if not (is_plain and (signs == ["="] or is_a_range)):
            raise Inexpressible
        if not all(map(self.sizes.is_number, event.args)) or any(f.kind == "point" for f in frames):
            raise Inexpressible
        if not any(map(self.dependence.is_random, event.letters)):
            raise Inexpressible
        sides = self.at_random(event.args, frames)
        if signs == ["="]:
            sides, signs = [*sides, sides[0]], [r"\le", r"\le"]
        return node("probability", *sides, name=" ".join(signs), written=tex(call))

    # Hypotheses.

    def generally(self, form: Form) -> Node:
        """For a hypothesis that holds whatever its indices are."""
        indices = sorted(form.letters & self.notation.indices, key=tex)
        frames = tuple(Frame("index", frozenset([index]), (tex(index),)) for index in indices)
        return self.tree(form, self.atoms.universal(frames))

    def suggest(self, name: Form) -> None:
        self.conditions.require([(name, POSITIVE)], (), is_optional=True)


def _whole_letters(every: Sequence[Form]) -> set[Form]:
    """Those that count something, or are the exponent of a negative base."""
    whole: set[Form] = set()
    for part in every:
        if part.kind in forms.SUMS[:4]:
            index, _, *ends = part.args
            whole |= {forms.blurred(x) for count in (index, *ends) for x in count.letters}
        elif part.kind in ("factorial", "binomial"):
            whole |= {forms.blurred(x) for count in part.args for x in count.letters}
        elif part.kind == "power" and part.args[0].kind == "negative":
            whole |= part.args[1].letters
    return whole
