"""Find a way through proved steps from one side of a goal to the other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scalebook.checker.kernel import signs
from scalebook.checker.kernel.signs import Signs
from scalebook.checker.kernel.terms import Term
from scalebook.checker.kernel.theory import Statement
from scalebook.checker.report import StepReport
from scalebook.exercises.disguises import is_a_disguise
from scalebook.exercises.likeness import unordered

Path = tuple[tuple[int, bool], ...]  # each step's position, and whether it is read backwards


@dataclass(frozen=True)
class Link:
    position: int
    left: Term
    right: Term
    relation: Signs
    report: StepReport
    is_own: bool


def reached(start: Term, links: Sequence[Link]) -> dict[tuple[Term, Signs], Path]:
    """Each side that one or more steps lead to, with the signs of start - side. Nearest first."""
    ways = defaultdict(list)
    for link in links:
        turned = signs.of_product(link.relation, signs.NEGATIVE)
        ways[link.left].append((link, False, link.right, link.relation))
        ways[link.right].append((link, True, link.left, turned))
    found: dict[tuple[Term, Signs], Path] = {}
    waiting: list[tuple[Term, Signs, Path]] = [(start, signs.ZERO, ())]
    for here, so_far, path in waiting:
        for link, is_backwards, there, between in ways[here]:
            key = there, signs.of_sum([so_far, between])
            if key not in found and key[1] != signs.ANY:
                found[key] = (*path, (link.position, is_backwards))
                waiting.append((*key, found[key]))
    return found


def path_to(goal: Statement, links: Sequence[Link]) -> Path:
    """Empty if there is none."""
    left, right, relation = goal
    found = reached(left, links).items()
    return next((path for (end, own), path in found if end is right and own <= relation), ())


def is_a_leap(link: Link, goal: Statement) -> bool:
    """Whether the step is the goal itself, though its sides may be in disguise."""
    left, right, _ = goal
    if unordered(left) == unordered(right):  # the order is then the exercise
        return {link.left, link.right} == {left, right}
    pairs = ((link.left, link.right), (link.right, link.left))
    return any(is_a_disguise(a, left, right) and is_a_disguise(b, right, left) for a, b in pairs)
