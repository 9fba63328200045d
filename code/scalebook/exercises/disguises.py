"""Tell a side of the goal in disguise from a real step towards it. This only ever refuses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from itertools import chain, product
from math import prod

import sympy

from scalebook.checker.kernel.terms import BINDERS, STATISTICS, Term, flattened, make, number, parts
from scalebook.exercises.likeness import holds, outline, unordered

_MOST_POWER, _MOST_BITS, _MOST_SUMMANDS = 20, 256, 64
_SUMS_AND_PRODUCTS = ("plus", "times", "matrix_sum", "matrix_product")
_ARITHMETIC = ("number", "power", *_SUMS_AND_PRODUCTS)
_EVALUATED = {
    "plus": sympy.Add,
    "matrix_sum": sympy.Add,
    "times": sympy.Mul,
    "power": sympy.Pow,
    "exp": sympy.exp,
    "ln": sympy.log,
    "abs": sympy.Abs,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
}


def is_a_disguise(term: Term, side: Term, other: Term) -> bool:
    """Whether `term` is `side` respelled or padded, with no sign of having come from `other`."""
    if unordered(term) == unordered(side):
        return True
    if _is_multiplied_out(term, other) and not _has_the_summands_of(term, side):
        return False
    if not other.free and (_numbers(term) & _numbers(other)) - _numbers(side):
        return False
    goal = _parts(side) | _parts(other)
    plain = _unwrapped(term, goal)
    is_alike = outline(plain) == outline(side)
    if is_alike and holds(plain, side) and outline(side) != outline(other):
        return True
    if (_parts(term) & _parts(other)) - _parts(side):
        return False
    if side.kinds <= {*_ARITHMETIC, "pi"}:  # any expression is then a way to write this number
        return not (term.has(*BINDERS, *STATISTICS) or term.free & other.free)
    if is_alike:
        return _size(term) >= _size(side)  # to simplify a side is a step
    return holds(plain, side) and not plain.kinds <= side.kinds | other.kinds


def _numbers(term: Term) -> set[Term]:
    return {x for x in parts(term, stop=()) if x.kind == "number" and abs(x.data) != 1}


def _size(term: Term) -> int:
    return (term.kind != "number") + sum(map(_size, term.args))


def _unwrapped(term: Term, goal: frozenset[Hashable]) -> Term:
    """With e⁰ as 1 and |a| as a, unless the goal itself has them."""
    if not term.args or unordered(term) in goal:
        return term
    if term.kind in _EVALUATED and term.kind not in _SUMS_AND_PRODUCTS:
        if (value := _at_a_glance(term)).is_Rational:
            return number(Fraction(value.p, value.q))
        for inner in (x for arg in term.args for x in (arg, *arg.args)):
            if _at_a_glance(inner) == value:
                return _unwrapped(inner, goal)
    if term.kind not in _ARITHMETIC:
        return term
    return make(term.kind, *(_unwrapped(arg, goal) for arg in term.args), data=term.data)


@lru_cache(maxsize=4096)
def _parts(term: Term) -> frozenset[Hashable]:
    """Its letters, its functions and the expressions that it is built from. No plain number."""
    own: list[Hashable] = [] if term.kind == "number" else [unordered(term)]
    own += [] if term.kind in (*_ARITHMETIC, "letter") else [term.kind]
    return frozenset(own).union(*map(_parts, term.args))


@lru_cache(maxsize=4096)
def _at_a_glance(term: Term) -> sympy.Expr:
    """With what sympy simplifies unasked, as if every letter were positive: e⁰, √4, |a|, n - n."""
    if term.kind == "number":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if term.kind == "pi":
        return sympy.pi
    name, args = f"{term.kind} {term.data}", [_at_a_glance(arg) for arg in term.args]
    if not args:
        return sympy.Symbol(name, positive=True)
    if term.kind in _EVALUATED and _is_cheap(term.kind, args):
        return _EVALUATED[term.kind](*args)
    return sympy.Function(name, positive=True)(*args)


def _is_cheap(kind: str, args: list[sympy.Expr]) -> bool:
    if kind not in ("power", "exp", "factorial", "gamma"):
        return True
    is_short = all(max(abs(x.p), x.q) < 2**_MOST_BITS for x in args[0].atoms(sympy.Rational))
    return is_short and all(abs(x) <= _MOST_POWER for x in args[-1].atoms(sympy.Rational))


def _is_multiplied_out(term: Term, other: Term) -> bool:
    """As a² + ab + ba + b² is of (a + b)²: a step, though only collecting is left."""
    own = Counter(_summands(term, multiply=False))
    each = [_summands(x, multiply=True) for x in flattened("plus", other)]
    collected = [sympy.Add.make_args(sympy.Add(*part)) for part in each]
    return own.total() > 1 and own in (Counter(chain(*each)), Counter(chain(*collected)))


def _has_the_summands_of(term: Term, side: Term) -> bool:
    own, wanted = (Counter(s for s in _summands(x, False) if s != 0) for x in (term, side))
    return own == wanted


def _summands(term: Term, multiply: bool) -> list[sympy.Expr]:
    if term.kind == "plus":
        return [each for arg in term.args for each in _summands(arg, multiply)]
    factors = term.args if term.kind == "times" else ()
    if term.kind == "power" and term.args[1].kind == "number" and term.args[1].data in (2, 3):
        factors = term.args[:1] * int(term.args[1].data)
    sums = [_summands(factor, multiply) for factor in factors] if multiply else []
    if sums and prod(map(len, sums)) <= _MOST_SUMMANDS:
        return [sympy.Mul(*chosen) for chosen in product(*sums)]
    return [_at_a_glance(term)]
