"""Confirm that accepted steps lead from one side of a goal to the other."""

from collections.abc import Sequence

from scalebook.checker.kernel import signs
from scalebook.checker.kernel.replay import Replay
from scalebook.checker.kernel.work import require
from scalebook.checker.syntax.tree import Step


def confirm(goal: Replay, position: int, answer: Replay, path: Sequence[tuple[int, bool]]) -> None:
    """Raises `NotShown` unless the goal's step at this position follows under its own premises.

    The path lists steps of the answer, each with whether it is read from right to left.
    """
    step, wanted = goal.derivation.steps[position], goal.settings[position]
    assert isinstance(step, Step)
    require(path and not step.cases, "no step leads to the goal")
    here, end, relation = wanted.statement(step)
    so_far = signs.ZERO
    for number, is_backwards in path:
        require(number in answer.accepted, "a step on the way is not proved")
        step, setting, is_finite = answer.accepted[number]
        own, given = setting.premises, wanted.premises
        is_within = {(h.gap, h.signs, h.indices) for h in own.hypotheses} <= {
            (h.gap, h.signs, h.indices) for h in given.hypotheses
        }
        is_within &= own.laws == given.laws and set(own.traits) <= set(given.traits)
        require(is_within and not step.cases, "a step on the way assumes more than the exercise")
        left, right, between = setting.statement(step)
        require(is_finite or between == signs.ZERO, "infinite sides can only be equal")
        if is_backwards:
            left, right, between = right, left, signs.of_product(between, signs.NEGATIVE)
        require(left is here, "a step does not start where the one before it ends")
        here, so_far = right, signs.of_sum([so_far, between])
    require(here is end and so_far <= relation, "the steps do not give the goal")
