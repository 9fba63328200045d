"""Tell when two sides differ too little for the difference to be a step. This proves nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache

from scalebook.checker.kernel.terms import NOUGHT, ONE, Term

Factors = frozenset[tuple[Hashable, int]]  # each with its power
Outline = frozenset[tuple[Factors, Fraction]]  # summands, each with its coefficient
_MOST_POWER = 12
_UNORDERED = ("plus", "times", "matrix_sum")


def holds(term: Term, side: Term) -> bool:
    """Whether the side stands whole among its summands or factors, in any order."""
    if term.kind not in _UNORDERED:
        return unordered(term) == unordered(side)
    own, wanted = (Counter(map(unordered, _flattened(x, term.kind))) for x in (term, side))
    return wanted <= own or any(holds(arg, side) for arg in term.args)


@lru_cache(maxsize=4096)
def unordered(term: Term) -> Hashable:
    if term.kind == "power" and term.args[1] is ONE:
        return unordered(term.args[0])
    if term.kind in _UNORDERED:
        idle = ONE if term.kind == "times" else NOUGHT
        parts = [unordered(x) for x in _flattened(term, term.kind) if x is not idle]
        return parts[0] if len(parts) == 1 else (term.kind, frozenset(Counter(parts).items()))
    return term.kind, term.data, tuple(map(unordered, term.args))


def _flattened(term: Term, kind: str) -> list[Term]:
    return [x for arg in term.args for x in _flattened(arg, kind)] if term.kind == kind else [term]


@lru_cache(maxsize=4096)
def outline(term: Term) -> Outline:
    """The term with numbers worked out and like parts collected. No product is multiplied out."""
    summands = defaultdict[Factors, Fraction](Fraction)
    if term.kind in ("plus", "matrix_sum"):
        for factors, coefficient in (each for arg in term.args for each in outline(arg)):
            summands[factors] += coefficient
    else:
        factors, coefficient = _product(term)
        (base, power), *others = factors or [(None, 0)]
        if isinstance(base, frozenset) and power == 1 and not others:  # a number times one sum
            summands.update({own: coefficient * share for own, share in base})
        else:
            summands[factors] = coefficient
    return frozenset(each for each in summands.items() if each[1])


def _product(term: Term) -> tuple[Factors, Fraction]:
    if term.kind == "number":
        return frozenset(), Fraction(term.data)
    if term.kind == "times":
        parts = [(arg, 1) for arg in term.args]
    elif term.kind == "power" and (exponent := _small_whole(term.args[1])):
        parts = [(term.args[0], exponent)]
    else:
        return frozenset([((term.kind, term.data, *map(outline, term.args)), 1)]), Fraction(1)
    powers, coefficient = defaultdict[Hashable, int](int), Fraction(1)
    for part, exponent in parts:
        if not (own := outline(part)):
            return frozenset(), Fraction(0)
        factors, number = next(iter(own)) if len(own) == 1 else ([(own, 1)], Fraction(1))
        coefficient *= number**exponent
        for base, power in factors:
            powers[base] += power * exponent
    return frozenset(each for each in powers.items() if each[1]), coefficient


def _small_whole(term: Term) -> int:
    is_small = term.kind == "number" and term.data == int(term.data)
    return int(term.data) if is_small and abs(term.data) <= _MOST_POWER else 0
