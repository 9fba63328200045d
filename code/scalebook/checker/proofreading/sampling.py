"""Try a step at a few points, to learn cheaply whether to look for a proof or for a fault."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from scalebook.checker.document.meaning.forms import INEQUALITIES
from scalebook.checker.proofreading.floats import Estimate, NoEstimate, is_matrix, size_of
from scalebook.checker.proofreading.points import Place, Point
from scalebook.checker.syntax.tree import RANDOM_KINDS, Derivation, Hypothesis, Node, Step

NO_VALUE = (ArithmeticError, ValueError)
FAILURES = (NoEstimate, TypeError, AttributeError, *NO_VALUE)
_SIGNS = (*INEQUALITIES, r"\ne")
_DRAWS, _POINTS = 40, 2


@dataclass(frozen=True)
class Sample:
    points: tuple[Point, ...] = ()  # each meets the inequalities
    is_complete: bool = False  # and all the other hypotheses too
    holds: bool | None = None


def sampled(derivation: Derivation, step: Step) -> Sample:
    premises, case = step.cases[0] if step.cases else ((), step)
    hypotheses = [*derivation.hypotheses, *case.ranges, *premises]
    found, results, is_complete = [], [], True
    for seed in range(_POINTS + (case.relation.text != "=")):
        try:
            point, is_met = _point(derivation, hypotheses, seed)
        except FAILURES:
            return Sample()
        found.append(point)
        is_complete &= is_met
        try:
            results.append(Estimate(point).holds(case.left, case.relation.text, case.right))
        except FAILURES:
            return Sample(tuple(found), is_complete)
    is_free = all(
        h.kind != "law"
        and (
            h.kind != "trait"
            or h.law[:3] in ("der", "con", "fin")
            and h.law[:4] not in ("conv", "conc")
        )
        for h in hypotheses
    )
    holds = (
        True if all(results) else False if False in results and is_complete and is_free else None
    )
    return Sample(tuple(found), is_complete, holds)


def varies(tree: Node, sample: Sample) -> bool:
    with suppress(*FAILURES):
        first, *others = (size_of(Estimate(point).of(tree)) for point in sample.points)
        return not all(math.isclose(first, other, abs_tol=1e-7, rel_tol=1e-6) for other in others)
    return False


def holds_if_symmetric(step: Step, sample: Sample) -> bool:
    square = {name for name, (rows, columns) in step.names.shapes.items() if rows == columns}
    points = [replace(point, symmetric=square) for point in sample.points if square]
    with suppress(*FAILURES):
        sides = step.left, step.relation.text, step.right
        return bool(points) and all(Estimate(point).holds(*sides) for point in points)
    return False


def _point(derivation: Derivation, hypotheses: list[Hypothesis], seed: int) -> tuple[Point, bool]:
    """Draws again the letters of a hypothesis that fails. Raises `NoEstimate` if it gives up."""
    names = derivation.names
    whole = {h.args[0].name for h in hypotheses if h.kind == "whole"} | names.indices
    random = {names.array_of(h.args[0].name) for h in hypotheses if h.kind in RANDOM_KINDS}
    symmetric = {h.args[1].name for h in hypotheses if _is_symmetry(h)}
    point, chance = Point(names, whole, random, symmetric, seed), Random(seed)
    equations = [h for h in hypotheses if h.kind == "=" and not _is_symmetry(h)]
    tests = [test for h in hypotheses for test in _inequalities(h)]
    for _ in range(_DRAWS):
        point.fixed.clear()
        for equation in equations:
            _solve(equation, point)
        failing = next((test for test in tests if not _meets(test, point)), None)
        if failing is None:
            return point, all(_meets(equation, point) for equation in equations)
        letters = sorted(
            {
                x.name.rstrip("_")
                for side in failing.args
                for x, _ in side.walk()
                if x.kind in ("letter", "element")
            }
        )
        letters += sorted(
            {size for x in letters for size in names.shapes.get(x, ()) if not size.isdigit()}
        )
        letters = [x for x in letters if r"\forall" not in x]
        if not letters:
            break
        name = chance.choice(letters)
        point.draws[name] = point.draws.get(name, 0) + 1
    raise NoEstimate


def _is_symmetry(hypothesis: Hypothesis) -> bool:
    if hypothesis.kind != "=" or hypothesis.args[0].kind != "transpose":
        return False
    inside, other = hypothesis.args[0].args[0], hypothesis.args[1]
    return inside.kind == other.kind == "letter" and inside.name == other.name


def _inequalities(hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """Those that a law asks of its parameters too."""
    if hypothesis.kind in _SIGNS and hypothesis.args[0].kind == "least":
        yield Hypothesis(
            ">", (Node("det", hypothesis.args[0].args, "", []), hypothesis.args[1]), ""
        )
    elif hypothesis.kind in _SIGNS:
        yield hypothesis
    elif hypothesis.kind == "law":
        zero, one = (Node("number", (), digit, []) for digit in "01")
        parameters = hypothesis.args[1:]
        if hypothesis.law == "uniform":
            yield Hypothesis("<", parameters, "")
        else:
            positive = parameters[1:] if hypothesis.law == "normal" else parameters
            yield from (Hypothesis(">", (x, zero), "") for x in positive)
        if hypothesis.law == "binomial":
            yield Hypothesis("<", (parameters[-1], one), "")


def _solve(equation: Hypothesis, point: Point) -> None:
    """For a letter, or the square of one, that is a whole side."""
    for side, other in (equation.args[::-1], equation.args):
        is_square = side.kind == "power" and side.args[1].name == "2"
        letter = side.args[0] if is_square else side
        is_free = letter.kind == "letter" and letter.name not in {
            *point.fixed,
            *point.whole,
            *point.random,
        }
        if is_free and letter.name not in other.free_letters():
            with suppress(*FAILURES):
                value = Estimate(point).of(other)
                point.fixed[letter.name] = (
                    math.sqrt(value) if is_square and not is_matrix(value) else value
                )
                return


def _meets(hypothesis: Hypothesis, point: Point) -> bool:
    left, right = hypothesis.args
    indices = sorted(x for x in left.free_letters() | right.free_letters() if r"\forall" in x)
    with suppress(*NO_VALUE):
        for values in product((1.0, 2.0, 3.0), repeat=len(indices)):
            for outcome in range(3 if point.random else 1):
                place = Place(dict(zip(indices, values, strict=True)), outcome)
                if not Estimate(point, 10_000).holds(left, hypothesis.kind, right, place):
                    return False
        return True
    return False
