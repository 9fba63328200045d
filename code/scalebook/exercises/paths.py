"""Find a way through proved steps from one side of a goal to the other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scalebook.checker.kernel import signs
from scalebook.checker.kernel.signs import Signs
from scalebook.checker.kernel.terms import Term
from scalebook.checker.kernel.theory import Statement
from scalebook.checker.report import StepReport

Path = tuple[tuple[int, bool], ...]  # each step's position, and whether it is read backwards
_ARITHMETIC = ("plus", "times", "number")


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


@lru_cache(maxsize=4096)
def unordered(term: Term) -> Hashable:
    """The same for two terms that differ only in the order and grouping of sums and products."""
    if term.kind in ("plus", "times", "matrix_sum"):
        return term.kind, frozenset(Counter(map(unordered, _flattened(term, term.kind))).items())
    return term.kind, term.data, tuple(map(unordered, term.args))


def _flattened(term: Term, kind: str) -> list[Term]:
    return [x for arg in term.args for x in _flattened(arg, kind)] if term.kind == kind else [term]


def is_a_leap(link: Link, goal: Statement) -> bool:
    """Whether the step is the goal itself, but for padding such as + 0 or another order."""
    left, right, _ = goal
    if _is_padded(left, right) or _is_padded(right, left):
        return {unordered(link.left), unordered(link.right)} == {unordered(left), unordered(right)}
    pairs = ((link.left, link.right), (link.right, link.left))
    return any(_is_padded(a, left) and _is_padded(b, right) for a, b in pairs)


def _is_padded(term: Term, side: Term) -> bool:
    """Whether it is the side, with at most some summands or factors around it."""
    if side.kind == "number":
        return not term.free and term.kinds <= {*_ARITHMETIC, "power"}
    if unordered(term) == unordered(side):
        return True
    if term.kind not in _ARITHMETIC or not side.args:
        return False
    own, wanted = (Counter(map(unordered, _flattened(x, term.kind))) for x in (term, side))
    return wanted <= own or any(_is_padded(arg, side) for arg in term.args)
