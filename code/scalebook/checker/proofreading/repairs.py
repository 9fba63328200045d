"""Find the one sign, power or factor that would make a wrong line right.

Such a line is a slip, and not a use of something that went unread: a fact could rescue it only by
making the miswritten part not matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from scalebook.checker.proofreading.floats import Estimate, is_matrix
from scalebook.checker.proofreading.points import Place, Value
from scalebook.checker.proofreading.sampling import FAILURES, Sample, varies
from scalebook.checker.syntax.tree import Node, Step

Edit = Callable[[Estimate, Node, Place], Value]
_ALLOWANCE = 120_000


def found(step: Step, sample: Sample) -> str:
    """In words, or nothing. It is found from numbers, so it is only a hint."""
    if step.cases or step.relation.text != "=" or sample.holds is not False:
        return ""
    estimates = [Estimate(point, _ALLOWANCE) for point in sample.points]
    with suppress(*FAILURES):
        if not any(varies(side, sample) for side in (step.left, step.right)):
            return ""  # between two numbers, any factor might seem to fit
        if factor := _common_factor(step, estimates):
            return factor
        for side in (step.right, step.left):
            for node, edit, words in _edits(side):
                if all(_is_mended(step, estimate, node, edit) for estimate in estimates):
                    return f"The sides agree if {words}."
    return ""


def _common_factor(step: Step, estimates: list[Estimate]) -> str:
    pairs = [(each.of(step.left), each.of(step.right)) for each in estimates]
    if (
        any(is_matrix(left) or abs(left) < 1e-7 or abs(right) < 1e-7 for left, right in pairs)
        or pairs[0] == pairs[1]
    ):
        return ""
    ratio = Fraction(pairs[0][0] / pairs[0][1]).limit_denominator(12)
    if abs(ratio) > 12 or any(
        abs(left - ratio * right) > 1e-7 * abs(left) for left, right in pairs
    ):
        return ""
    return f"The left side is ${ratio}$ times the right."


def _is_mended(step: Step, estimate: Estimate, node: Node, edit: Edit) -> bool:
    estimate.edit = node, lambda copy, place: edit(estimate, copy, place)
    try:
        return bool(estimate.holds(step.left, "=", step.right))
    except (ArithmeticError, ValueError):
        return False
    finally:
        estimate.edit = None


def _scaled(factor: float) -> Edit:
    return lambda estimate, node, place: estimate.of(node, place) * factor


def _edits(side: Node) -> Iterator[tuple[Node, Edit, str]]:
    nodes = [node for node, _ in side.walk()]
    terms = [side, *(term for node in nodes if node.kind == "plus" for term in node.args)]
    for term in (
        *terms,
        *(node for node in nodes if node.kind == "negative" and node not in terms),
    ):
        yield term, _scaled(-1), f"${term.tex}$ changes its sign"
    for node in (node for node in nodes if node.kind == "power" and node.args[1].name.isdigit()):
        exponent = int(node.args[1].name)
        for other in (other for other in (exponent - 1, exponent + 1) if other > 1):
            yield node.args[1], _scaled(other / exponent), f"the power in ${node.tex}$ is {other}"
    for node in (node for node in nodes if node.kind == "quotient" and node.args[1].name.isdigit()):
        divisor = int(node.args[1].name)
        for other in (other for other in (divisor - 1, divisor + 1) if other > 0 and divisor):
            yield node.args[1], _scaled(other / divisor), f"the divisor in ${node.tex}$ is {other}"
    for term in terms:
        yield term, _scaled(1 / 2), f"${term.tex}$ is halved"
        yield term, _scaled(2), f"${term.tex}$ is doubled"
    for node in (node for node in nodes if node.kind == "times" and node.args[1:]):
        if (
            all(arg.kind == node.args[0].kind and arg is node.args[0] for arg in node.args)
            and node.args[2:]
        ):
            yield (
                node,
                lambda estimate, own, place: estimate.of(replace(own, args=own.args[1:]), place),
                f"the power in ${node.tex}$ is one less",
            )
