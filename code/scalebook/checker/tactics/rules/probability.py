"""The definitions of probability, and the reason `event`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations

from scalebook.checker.kernel import distributions, terms
from scalebook.checker.kernel import polynomials as poly
from scalebook.checker.kernel.rules import probability
from scalebook.checker.kernel.scope import Rule, Scope
from scalebook.checker.kernel.signs import NEGATIVE, POSITIVE
from scalebook.checker.kernel.terms import ONE, Term, minus, negative, times
from scalebook.checker.kernel.work import NotShown, require
from scalebook.checker.syntax.tree import Reason
from scalebook.checker.tactics import equals, forms
from scalebook.checker.tactics.goals import Goal, Proof, Rewrite, Site, by_rewriting

_DIRECTION = "the direction of the event depends on the sign of {}"


def _by(rule: Rule) -> Callable[[Scope, Term], Rewrite]:
    return lambda scope, term: Rewrite(equals.rewritten(scope, rule, term))


def _line(scope: Scope, gap: Term) -> tuple[Term, Term, Term]:
    """A gap as its constant, plus a constant weight times one random product."""
    groups = poly.grouped(forms.expanded(scope, gap), lambda term: term.is_random)
    constant = poly.as_term(groups.pop((), {}))
    require(len(groups) == 1, "the event must compare one random quantity with a constant")
    ((product, weight),) = groups.items()
    return constant, poly.as_term(weight), poly.product_term(product)


def _area_under_density(scope: Scope, event: Term) -> Rewrite:
    variable, _ = distributions.only_variable(scope, terms.plus(*event.args))
    if len(event.args) == 1 and not _is_linear(scope, event.args[0], variable):
        return _by_distance(scope, event, variable)
    factors, edges = [], []
    for gap in event.args:
        constant, slope, quantity = _line(scope, gap)
        require(quantity is variable, "the event must be linear in {}", variable)
        is_rising = scope.shows(slope, POSITIVE)
        require(is_rising or scope.shows(slope, NEGATIVE), _DIRECTION, slope)
        factors.append(terms.power(slope if is_rising else negative(slope), -1))
        edges.append(forms.simplified(scope, terms.over(negative(constant), slope)))
        plain = minus(variable, edges[-1]) if is_rising else minus(edges[-1], variable)
        equals.equated(scope, times(factors[-1], gap), plain)
    scaled = equals.rewritten(scope, probability.same_event, event, *factors)
    area = equals.rewritten(scope, probability.area, scaled, *edges)
    return Rewrite(equals.linked(scope, event, scaled, area))


def _is_linear(scope: Scope, gap: Term, variable: Term) -> bool:
    return not any(power == (variable, 2) for m in forms.expanded(scope, gap) for power in m)


def _by_distance(scope: Scope, event: Term, x: Term) -> Rewrite:
    """A quadratic in X says how far X is from a centre."""
    groups = poly.grouped(forms.expanded(scope, event.args[0]), lambda term: term.is_random)
    c, b, a = (poly.as_term(groups.pop(((x, n),) * bool(n), {})) for n in range(3))
    require(not groups, "the event must be linear or quadratic in {}", x)
    centre = forms.simplified(scope, terms.over(negative(b), times(terms.TWO, a)))
    square = forms.simplified(scope, minus(terms.power(centre, 2), terms.over(c, a)))
    scope.require_sign(square, POSITIVE)
    distance, radius = terms.make("abs", minus(x, centre)), terms.power(square, terms.HALF)
    sign = ONE if scope.shows(a, POSITIVE) else terms.MINUS_ONE
    factor = terms.power(times(sign, a, terms.plus(distance, radius)), -1)
    scaled = equals.rewritten(scope, probability.same_event, event, factor)
    plain = equals.equated(scope, scaled.args[0], times(sign, minus(distance, radius)))
    return Rewrite(equals.linked(scope, event, scaled, terms.with_parts(event, plain)))


DEFINITIONS: dict[str, Callable[[Scope, Term], Rewrite]] = {
    "expectation": _by(probability.expectation_integral),
    "variance": _by(probability.centred_product),
    "covariance": _by(probability.centred_product),
    "probability": _area_under_density,
}


def definition(goal: Goal, reason: Reason) -> Proof:
    unfolded = DEFINITIONS[reason.name]
    return by_rewriting(goal, (reason.name,), reason.name, lambda s: [unfolded(s.scope, s.term)])


def _complement(scope: Scope, event: Term) -> Term:
    return equals.rewritten(scope, probability.complement, event).args[1].args[1]


def without_modulus(scope: Scope, event: Term) -> Rewrite:
    """|u| < c is -c < u < c, and |u| ≥ c is its complement."""
    sizes = [
        p for p in terms.parts(event.args[0], terms.STATISTICS) if p.kind == "abs" and p.is_random
    ]
    require(
        len(event.args) == len(sizes) == 1,
        "the event must compare one absolute value with a constant",
    )
    stand_in = terms.letter("size", terms.Sort.RANDOM)
    bound, weight, quantity = _line(scope, forms.replaced(event.args[0], {sizes[0]: stand_in}.get))
    require(quantity is stand_in, "the event must compare one absolute value with a constant")
    inside = times(weight, sizes[0].args[0])
    if scope.shows(weight, NEGATIVE):
        return Rewrite(equals.rewritten(scope, probability.within_distance, event, bound, inside))
    require(scope.shows(weight, POSITIVE), _DIRECTION, weight)
    opposite = _complement(scope, event)
    within = equals.rewritten(scope, probability.within_distance, opposite, negative(bound), inside)
    return Rewrite(equals.linked(scope, event, minus(ONE, opposite), minus(ONE, within)))


def _same_event(scope: Scope, event: Term, other: Term) -> Iterator[Rewrite]:
    own, theirs = (list(zip(p.args, p.data, strict=True)) for p in (event, other))
    for ordering in permutations(theirs) if len(own) == len(theirs) <= 3 else ():
        pairs = list(zip(own, ordering, strict=True))
        found = [forms.ratio(scope, b[0], a[0]) if a[1] == b[1] else None for a, b in pairs]
        ratios = [ratio for ratio in found if ratio and not ratio.is_random]
        if len(ratios) < len(own):
            continue
        if len(own) == 1 or all(scope.shows(ratio, POSITIVE) for ratio in ratios):
            scaled = equals.rewritten(scope, probability.same_event, event, *ratios)
            equals.linked(scope, event, scaled, equals.equated(scope, scaled, other))
            yield Rewrite(other, tuple(("the factor {} is positive", ratio) for ratio in ratios))


def _squared(scope: Scope, event: Term, other: Term) -> Iterator[Rewrite]:
    """|u| ≥ c is u² ≥ c², since the two differ by the factor |u| + c."""
    sizes = [part for part in terms.parts(event.args[0], terms.STATISTICS) if part.kind == "abs"]
    if len(event.args) == len(sizes) == 1 and event.data == other.data:
        for sign in (ONE, terms.MINUS_ONE):
            factor = minus(times(terms.TWO, sizes[0]), times(sign, event.args[0]))
            if equals.equal(scope, times(factor, event.args[0]), other.args[0]):
                with suppress(NotShown):
                    scaled = equals.rewritten(scope, probability.same_event, event, factor)
                    yield Rewrite(
                        equals.linked(scope, event, scaled, equals.equated(scope, scaled, other))
                    )


def _opposite_event(scope: Scope, event: Term, other: Term) -> Iterator[Rewrite]:
    with suppress(NotShown):
        opposite = _complement(scope, event)
        for same in _same_event(scope, opposite, other):
            result = equals.linked(scope, event, minus(ONE, opposite), minus(ONE, other))
            yield Rewrite(result, (*same.conditions, ("the events are complements",)))


def event(goal: Goal, reason: Reason) -> Proof:
    def rewrites(site: Site) -> Iterator[Rewrite]:
        with suppress(NotShown):
            yield without_modulus(site.scope, site.term)
        for other in goal.sites("probability"):
            if other != site and other.scope in site.scope.lineage:
                yield from _opposite_event(site.scope, site.term, other.term)
                yield from _same_event(site.scope, site.term, other.term)
                yield from _squared(site.scope, site.term, other.term)

    if "probability" in goal.reading.used and goal.settled():  # a term only changed sides
        return Proof()
    return by_rewriting(goal, ("probability",), "pair of like events", rewrites)
