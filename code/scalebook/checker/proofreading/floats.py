"""A tree's value in floating point. It only says where a proof is worth looking for."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from mpmath import fp

from scalebook.checker.proofreading.points import Place, Point, Value
from scalebook.checker.syntax.tree import Node

OUTCOMES = 3
_STEP, _MOST_TERMS, _SERIES_TERMS = 1e-4, 40, 60
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in "exp sin cos tan sinh cosh tanh".split()},
    **{"ln": math.log, "log": math.log, "arctan": math.atan, "arcsin": math.asin},
}
_ORDERS = {"<": operator.lt, r"\le": operator.le, ">": operator.gt, r"\ge": operator.ge}


class NoEstimate(Exception):
    """It is beyond this, or would take too long."""


def is_matrix(value: Value) -> bool:
    return not isinstance(value, float | int)


def size_of(value: Value) -> float:
    return float(fp.mnorm(value, 1)) if is_matrix(value) else abs(value)


class Estimate:
    """`edit` changes the value of one node."""

    def __init__(self, point: Point, allowance: int = 25_000) -> None:
        self.point, self.names, self.left = point, point.names, allowance
        self.edit: tuple[Node, Callable[[Node, Place], Value]] | None = None

    def of(self, node: Node, place: Place | None = None) -> Value:
        """Raises `ValueError` or `ArithmeticError` where it has no value."""
        self.left -= 1
        if self.left < 0:
            raise NoEstimate
        place = place or Place()
        if self.edit and self.edit[0] is node:
            return self.edit[1](replace(node), place)
        found = getattr(self, f"_{node.kind}", self._unknown)(node, place)
        return found[0, 0] if is_matrix(found) and found.rows == found.cols == 1 else found

    def _all(self, node: Node, place: Place) -> list[Value]:
        return [self.of(arg, place) for arg in node.args]

    def _unknown(self, node: Node, place: Place) -> Value:
        raise NoEstimate

    def _size(self, text: str) -> int:
        return int(text) if text.isdigit() else int(self.point.number(text))

    def _number(self, node: Node, place: Place) -> Value:
        return float(node.name)

    def _infinity(self, node: Node, place: Place) -> Value:
        return math.inf

    def _cell(self, name: str, indices: tuple[int, ...], place: Place) -> float:
        point = self.point
        at = tuple(sorted(indices)) if name in point.symmetric else indices
        outcome = (place.outcome,) if name in point.random else ()
        value = point.number(name, *at, *outcome)
        if name in self.names.shapes and len(indices) == 2 and not name.endswith("_"):
            value = value / 3 + 2 * (indices[0] == indices[1])  # so that it is well conditioned
        return value + sum(
            step for own, where, step in place.nudges if (own, where) == (name, indices)
        )

    def _array(self, name: str, first: tuple[int, ...], place: Place) -> Value:
        self.left -= 20
        rows, columns = (range(1, self._size(size) + 1) for size in self.names.shapes[name])
        is_column = self.names.shapes[name][1] == "1"

        def cell(i: int, j: int) -> float:
            return self._cell(name, (*first, i) if is_column else (*first, i, j), place)

        return fp.matrix([[cell(i, j) for j in columns] for i in rows])

    def _letter(self, node: Node, place: Place) -> Value:
        name = node.name
        if name in place.bound:
            return place.bound[name]
        if name in self.point.fixed:
            return self.point.fixed[name]
        if name in ("e", r"\pi") and name not in self.names.declared:
            return math.e if name == "e" else math.pi
        return (
            self._array(name, (), place)
            if name in self.names.shapes
            else self._cell(name, (), place)
        )

    def _indices(self, node: Node, place: Place) -> tuple[int, ...]:
        return tuple(
            round(self.of(x, place)) for x in (node.args if node.kind == "pair" else (node,))
        )

    def _element(self, node: Node, place: Place) -> Value:
        indices = self._indices(node.args[0], place)
        if node.name in self.names.shapes:
            return self._array(node.name, indices, place)
        return self._cell(self.names.array_of(node.name), indices, place)

    def _call(self, node: Node, place: Place) -> Value:
        x = self.of(node.args[0], place)
        return (
            self.point.number(node.name, 0) + math.sin(self.point.number(node.name, 1) * x + 1) / 2
        )

    def _prime(self, node: Node, place: Place) -> Value:
        call, order = node, 0
        while call.kind == "prime":
            call, order = call.args[0], order + 1
        rate = self.point.number(call.name, 1)
        angle = rate * self.of(call.args[0], place) + 1 + order * math.pi / 2
        return rate**order * math.sin(angle) / 2

    # Arithmetic.

    def _plus(self, node: Node, place: Place) -> Value:
        return reduce(operator.add, self._all(node, place))

    def _negative(self, node: Node, place: Place) -> Value:
        return -self.of(node.args[0], place)

    def _times(self, node: Node, place: Place) -> Value:
        factors = self._all(node, place)
        self.left -= 20 * sum(map(is_matrix, factors))
        return reduce(operator.mul, factors)

    def _quotient(self, node: Node, place: Place) -> Value:
        top, bottom = self._all(node, place)
        return top * (1 / bottom)

    def _power(self, node: Node, place: Place) -> Value:
        return math.pow(*self._all(node, place))

    def _root(self, node: Node, place: Place) -> Value:
        inside, degree = [*self._all(node, place), 2][:2]
        return math.pow(inside, 1 / degree)

    def _absolute(self, node: Node, place: Place) -> Value:
        return abs(self.of(node.args[0], place))

    def _extreme(self, node: Node, place: Place) -> Value:
        return (max if node.name == "max" else min)(self._all(node, place))

    def _function(self, node: Node, place: Place) -> Value:
        inside, *base = self._all(node, place)
        return math.log(inside, *base) if base else _FUNCTIONS[node.name](inside)

    def _gamma(self, node: Node, place: Place) -> Value:
        return math.gamma(self.of(node.args[0], place))

    def _factorial(self, node: Node, place: Place) -> Value:
        return math.gamma(self.of(node.args[0], place) + 1)

    def _binomial(self, node: Node, place: Place) -> Value:
        n, k = self._all(node, place)
        return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)

    # Ranges.

    def _terms(self, node: Node, place: Place) -> list[Value]:
        low, high = (self.of(end, place) for end in node.args[1:])
        count = _SERIES_TERMS if high == math.inf else round(high - low) + 1
        if high != math.inf and not 0 < count <= _MOST_TERMS:
            raise NoEstimate
        found = [self.of(node.args[0], place.binding(node.name, low + n)) for n in range(count)]
        if high == math.inf and size_of(found[-1]) > 1e-9 * max(map(size_of, found)):
            raise NoEstimate
        return found

    def _sum(self, node: Node, place: Place) -> Value:
        return reduce(operator.add, self._terms(node, place))

    def _product(self, node: Node, place: Place) -> Value:
        return math.prod(self._terms(node, place))

    def _largest(self, node: Node, place: Place) -> Value:
        return (max if node.kind == "largest" else min)(self._terms(node, place))

    _smallest = _largest

    def _at(self, node: Node, place: Place) -> Value:
        return self.of(node.args[0], place.binding(node.name, self.of(node.args[1], place)))

    def _change(self, node: Node, place: Place) -> Value:
        ends = [self.of(end, place) for end in node.args[1:]]
        if math.inf in map(abs, ends):
            raise NoEstimate
        low, high = (self.of(node.args[0], place.binding(node.name, end)) for end in ends)
        return high - low

    def _integral(self, node: Node, place: Place) -> Value:
        """By the double exponential rule, at two step lengths that must agree."""
        low, high = (self.of(end, place) for end in node.args[1:])
        if low == math.inf or high == -math.inf:
            raise NoEstimate
        terms = []
        for step in range(-40, 41):
            x, weight = _node_and_weight(step / 12, low, high)
            try:
                terms.append(weight * self.of(node.args[0], place.binding(node.name, x)) / 12)
            except (ArithmeticError, ValueError):
                if abs(step) < 12:
                    raise NoEstimate from None
                terms.append(0.0)
        if not math.isclose(sum(terms), 2 * sum(terms[::2]), rel_tol=1e-3, abs_tol=1e-6):
            raise NoEstimate
        return sum(terms)

    def _derivative(self, node: Node, place: Place) -> Value:
        def slope(moved: Callable[[float], Place]) -> Value:
            ahead, behind = (self.of(node.args[0], moved(step)) for step in (_STEP, -_STEP))
            return (ahead - behind) * (1 / (2 * _STEP))

        def by_entry(*indices: int) -> Value:
            return slope(
                lambda step: replace(place, nudges=(*place.nudges, (node.name, indices, step)))
            )

        if node.args[1:]:
            return by_entry(*self._indices(node.args[1], place))
        if shape := self.names.shapes.get(node.name):
            if shape[1] != "1" or node.args[0].kind == "derivative":
                raise NoEstimate
            return fp.matrix([by_entry(i + 1) for i in range(self._size(shape[0]))])
        here = self._letter(node, place)
        return slope(lambda step: place.binding(node.name, here + step))

    # Matrices.

    def _transpose(self, node: Node, place: Place) -> Value:
        inside = self.of(node.args[0], place)
        return inside.T if is_matrix(inside) else inside

    def _inverse(self, node: Node, place: Place) -> Value:
        self.left -= 100
        return self.of(node.args[0], place) ** -1

    def _det(self, node: Node, place: Place) -> Value:
        self.left -= 100
        inside = self.of(node.args[0], place)
        return float(fp.det(inside)) if is_matrix(inside) else inside

    def _trace(self, node: Node, place: Place) -> Value:
        inside = self.of(node.args[0], place)
        return sum(inside[i, i] for i in range(inside.rows)) if is_matrix(inside) else inside

    def _identity(self, node: Node, place: Place) -> Value:
        return fp.eye(round(self.of(node.args[0], place)))

    def _ones(self, node: Node, place: Place) -> Value:
        return fp.ones(round(self.of(node.args[0], place)), 1)

    def _zero(self, node: Node, place: Place) -> Value:
        return fp.zeros(*map(round, self._all(node, place)))

    def _inner(self, node: Node, place: Place) -> Value:
        return sum(a * b for a, b in zip(*self._all(node, place), strict=True))

    def _norm(self, node: Node, place: Place) -> Value:
        order = {"1": 1, r"\infty": fp.inf}.get(node.name, 2)
        return float(fp.norm(list(self.of(node.args[0], place)), order))

    # Chance.

    def _outcomes(self, node: Node, place: Place) -> list[Value]:
        return [self.of(node, replace(place, outcome=outcome)) for outcome in range(OUTCOMES)]

    def _expectation(self, node: Node, place: Place) -> Value:
        return _mean(self._outcomes(node.args[0], place))

    def _variance(self, node: Node, place: Place) -> Value:
        first, second = (self._outcomes(node.args[at], place) for at in (0, -1))
        second = [value.T if is_matrix(value) else value for value in second]
        products = [a * b for a, b in zip(first, second, strict=True)]
        return _mean(products) - _mean(first) * _mean(second)

    _covariance = _variance

    def holds(self, left: Node, sign: str, right: Node, place: Place | None = None) -> bool | None:
        """None if rounding could decide it."""
        first, second = self.of(left, place), self.of(right, place)
        gap, scale = size_of(first - second), max(size_of(first), size_of(second))
        if not math.isfinite(gap):
            raise NoEstimate
        is_equal = gap <= 1e-6 * scale + 1e-9
        if not is_equal and gap <= 2e-4 * scale + 1e-7:
            return None
        if sign in _ORDERS:
            return sign in (r"\le", r"\ge") if is_equal else bool(_ORDERS[sign](first, second))
        return is_equal == (sign == "=")


def _mean(values: list[Value]) -> Value:
    return reduce(operator.add, values) * (1 / len(values))


def _node_and_weight(t: float, low: float, high: float) -> tuple[float, float]:
    u, rate = math.pi / 2 * math.sinh(t), math.pi / 2 * math.cosh(t)
    if low == -math.inf and high == math.inf:
        return math.sinh(u), rate * math.cosh(u)
    if math.inf in (high, -low):
        return low + math.exp(u) if high == math.inf else high - math.exp(u), rate * math.exp(u)
    return low + (high - low) / (1 + math.exp(-2 * u)), (high - low) / 2 * rate / math.cosh(u) ** 2
