"""From a form to the kernel's tree, with the conditions that it needs.

An integral over a set, and on request any integral, series or expectation, becomes a finite sum
over any points with any weights. What holds for all of those holds for the integrals that are
written, if they exist: finitely many integrals always agree with one such sum (Richter's theorem).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from scalebook.checker.document.meaning import forms, needs
from scalebook.checker.document.meaning.atoms import (
    Atoms,
    Frames,
    Inexpressible,
    for_every_term,
    letter,
    node,
)
from scalebook.checker.document.meaning.forms import NOTHING, ONE, ZERO, Form
from scalebook.checker.document.meaning.frames import Dependence, Frame, Ties, has_one_measure
from scalebook.checker.document.meaning.needs import NONNEGATIVE, NONZERO, POSITIVE, WHOLE, Need
from scalebook.checker.document.meaning.sizes import ZEROS, Sizes
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tokens import ONES
from scalebook.checker.syntax.tree import Hypothesis, Node

_ALIKE = (
    "plus", "negative", "times", "quotient", "power", "root", "factorial", "binomial", "function",
    "gamma", "extreme", "infinity",
)  # fmt: skip
_OF_MATRICES = ("transpose", "trace", "det", "diag")
_NORMS = ("", "1", "2", "F", r"\infty")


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


class Lowering:
    """Of one step. `parts` are its two sides, and then its hypotheses."""

    def __init__(self, parts: Sequence[Form], sizes: Sizes, ties: Ties, is_finite: bool) -> None:
        self.sizes, self.notation, self.is_finite = sizes, sizes.notation, is_finite
        self.dependence = Dependence(self.notation, ties, parts[:2])
        self.atoms = Atoms(parts, sizes, self.dependence, self.tree)
        self.conditions: dict[tuple[str, str], Condition] = {}
        self.implicit: list[Hypothesis] = []  # on the points that stand for a region
        self.stand_ins: dict[Form, None] = {}  # what was read as a finite sum
        self.statistics: list[tuple[Form, Node]] = []  # the kernel's own
        self._is_plain_chance = not is_finite and has_one_measure(parts)
        self._is_random = self._is_quiet = False
        every = [part for each in parts for part in each.walk()]
        self._has_logarithm = any(
            part.kind == "function" and part.name in ("ln", "log") for part in every
        )
        counts = (
            p.args[:1] + p.args[2:]
            if p.kind in forms.SUMS[:4]
            else p.args * (p.kind in ("factorial", "binomial"))
            for p in every
        )
        whole = {forms.blurred(x) for group in counts for part in group for x in part.letters}
        signed = (p.args[1] for p in every if p.kind == "power" and p.args[0].kind == "negative")
        whole |= {x for exponent in signed for x in exponent.letters}
        self._needs = needs.Needs(
            sizes.is_number, lambda x: forms.blurred(x) in whole, self.notation.is_constant
        )

    def tree(self, form: Form, frames: Frames = ()) -> Node:
        """Raises `Inexpressible` if not even an unknown can stand for it."""
        if form.kind in (*forms.BINDERS, *forms.STATISTICS, "derivative", "call"):
            before = (
                dict(self.conditions),
                len(self.statistics),
                dict(self.atoms.random),
                self._is_random,
            )
            try:
                return self._operator(form, frames)
            except Inexpressible:
                self.conditions, count, self.atoms.random, self._is_random = before
                del self.statistics[count:]
                is_averaged = form.kind in forms.STATISTICS or forms.is_probability(form)
                return self.atoms.of(form, frames, self._is_random and not is_averaged)
        found = self._operation(form, frames)
        self._require(self._needs.of(form), frames)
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
        if kind in ("absolute", "norm") and (kind == "absolute" or is_of_number):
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
        parts = [node("ones", rows)] * (rows.name != "1")
        return node(
            "times", *parts, *[node("transpose", node("ones", columns))] * (columns.name != "1")
        )

    # Operators.

    def _operator(self, form: Form, frames: Frames) -> Node:
        kind = form.kind
        if kind == "call":
            return self._probability(form, frames)
        if kind in forms.STATISTICS:
            is_plain = self._is_plain_chance and all(frame.kind != "point" for frame in frames)
            return self._statistic(form, frames) if is_plain else self._mean(form, frames)
        if kind == "derivative":
            return self._derivative(form, frames)
        variable, body, *ends = form.args
        if kind.endswith("over") or (kind == "integral" and self.is_finite):
            return self._over_points(form, frames)
        if not self.sizes.is_number(variable) and kind not in forms.SUMS:
            raise Inexpressible
        if not self.sizes.is_number(body) and kind != "sum":
            raise Inexpressible
        bounds = [self.tree(end, frames) for end in ends]
        self._require(self._needs.of(form), frames)
        if kind == "sum" and self.is_finite and ends[1] == forms.INFINITY:
            self.stand_ins[form] = None
            bounds[1] = node("plus", bounds[0], self._count("series"))
        elif kind not in forms.SUMS or ends[1] == forms.INFINITY:
            self._require(needs.for_convergence(form), frames, is_optional=True)
        if kind == "integral" and not any(map(forms.is_infinite, ends)):
            self._require([(forms.minus(ends[1], ends[0]), POSITIVE)], frames, is_optional=True)
        name = tex(variable)
        self.atoms.names.numbers.add(name)
        frame = Frame(
            "index" if kind in forms.SUMS else "real",
            frozenset([variable]),
            (name,),
            "at" * (kind == "at"),
            tuple(ends),
        )
        inside = self.tree(body, (*frames, frame))
        if kind == "product":
            self._require(
                [(body, POSITIVE)],
                (*frames, frame),
                is_optional=not (frames or self._has_logarithm),
            )
        sides = [node("number", name=form.name)] * (kind == "limit")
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

    def _count(self, region: str) -> Node:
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
        if any(frame.kind == "real" for frame in outer) or not letters.isdisjoint(
            self.atoms.varied - set(variables)
        ):
            raise Inexpressible
        own = "j" + "'" * (len(frames) + 1)
        self.atoms.names.numbers.add(own)
        indices = (*(index for frame in outer for index in frame.indices), own)
        return Frame(
            "point", frozenset(variables), tuple(dict.fromkeys(indices)), region, tuple(about)
        )

    def _over_points(self, form: Form, frames: Frames) -> Node:
        variable, body, *ends = form.args
        region = form.kind.split()[0] + " " + (" to ".join(map(tex, ends)) or tex(variable))
        region = region.replace("product", "sum")
        frame = self._frame([variable], region, ends, frames)
        inner, is_integral = (*frames, frame), form.kind in forms.INTEGRALS
        inside = self.tree(body, inner)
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
            self._count(region),
            name=frame.indices[-1],
            written=tex(form),
        )

    def _assume(self, positive: Form, frames: Frames) -> None:
        tree = self.tree(positive, self.atoms.universal(frames))
        self.implicit.append(Hypothesis(">", (tree, letter("0")), ""))

    # Chance.

    def _mean(self, form: Form, frames: Frames) -> Node:
        """As the average over any number of equally likely outcomes."""
        *args, measure = form.args
        if form.kind != "expectation":
            first, second = (
                forms.minus(a, Form("expectation", (a, measure))) for a in (args[0], args[-1])
            )
            second = second if self.sizes.is_number(second) else Form("transpose", (second,))
            return self._mean(Form("expectation", (forms.times(first, second), measure)), frames)
        variables = self.dependence.averaged_over(form)
        frame = self._frame(
            variables, f"E {measure.name}", [measure] * (measure != NOTHING), frames
        )
        count = self._count(frame.region)
        total = node(
            "sum", self.tree(args[0], (*frames, frame)), letter("1"), count, name=frame.indices[-1]
        )
        self.stand_ins[form] = None
        return node("quotient", total, count, written=tex(form))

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
        if not (
            is_plain
            and (signs == ["="] or {*signs} <= {"<", ">", r"\le", r"\ge"} and not signs[2:])
        ):
            raise Inexpressible
        if not all(map(self.sizes.is_number, event.args)) or any(f.kind == "point" for f in frames):
            raise Inexpressible
        if not any(map(self.dependence.is_random, event.letters)):
            raise Inexpressible
        sides = self.at_random(event.args, frames)
        if signs == ["="]:
            sides, signs = [*sides, sides[0]], [r"\le", r"\le"]
        return node("probability", *sides, name=" ".join(signs), written=tex(call))

    # Conditions.

    def _require(self, wanted: Iterable[Need], frames: Frames, is_optional: bool = False) -> None:
        for form, sign in () if self._is_quiet else wanted:
            for part, own in self._needs.split(form, sign):
                self._add(part, own, frames, is_optional)

    def generally(self, form: Form) -> Node:
        """For a hypothesis that holds whatever its indices are."""
        indices = sorted(form.letters & self.notation.indices, key=tex)
        frames = tuple(Frame("index", frozenset([index]), (tex(index),)) for index in indices)
        return self.tree(form, self.atoms.universal(frames))

    def suggest(self, name: Form) -> None:
        self._require([(name, POSITIVE)], (), is_optional=True)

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
                tree = for_every_term(self.tree(form, self.atoms.universal(frames)))
                condition = Condition(form, sign, tree, is_optional)
                known = self.conditions.setdefault((condition.subject, sign), condition)
                self.conditions[condition.subject, sign] = condition if known.is_optional else known
            self._is_quiet = False
        elif frame.region == "at" or (frame.kind == "index" and sign not in (WHOLE, NONZERO)):
            ends = (end for end in frame.ends if not forms.is_infinite(end))
            at_ends = (forms.substituted(form, dict.fromkeys(frame.variables, end)) for end in ends)
            self._require(
                ((end, sign) for end in at_ends), frames[: frames.index(frame)], is_optional
            )
        elif sign in (POSITIVE, NONNEGATIVE) and form.kind in ("times", "quotient", "plus"):
            self._require(((a, sign) for a in form.args if a.kind != "negative"), frames, True)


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


def _are_in_order(ends: Sequence[Form]) -> bool:
    low, high = ends[0], ends[-1]
    is_from_below = low in (ZERO, forms.negative(forms.INFINITY)) and high.kind in (
        "number",
        "infinity",
    )
    return not ends[1:] or is_from_below or (low, high) == (ONE, forms.INFINITY)
