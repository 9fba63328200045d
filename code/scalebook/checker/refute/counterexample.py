"""Try a step at point after point, and say what went wrong at the first that breaks it."""

from collections.abc import Iterator
from itertools import islice

from scalebook.checker.kernel import domains, terms
from scalebook.checker.kernel.signs import NONNEGATIVE, NONZERO, ZERO, Signs
from scalebook.checker.kernel.terms import INFINITY, MINUS_INFINITY, ONE, Sort, Term, minus
from scalebook.checker.kernel.theory import Setting
from scalebook.checker.kernel.work import NotShown, TooMuchWork, metered
from scalebook.checker.refute import constants, solving, wording
from scalebook.checker.refute.calculus import Generous
from scalebook.checker.refute.faults import NoFiniteValue, NoValue
from scalebook.checker.refute.points import Point, Problem, points
from scalebook.checker.refute.requirements import Requirement, for_every_index, requirements
from scalebook.checker.syntax.tree import Node, Step
from scalebook.checker.tactics import forms
from scalebook.checker.tactics.goals import Words
from scalebook.checker.tactics.prover import Attempt
from scalebook.checker.tactics.search import Contradiction

_TRIES, _POINTS, _SLOW_POINTS, _THOROUGH_POINTS = 160, 60, 20, 2
_WORK_PER_POINT, _MAX_EXHAUSTED = 1_000_000, 2
_SIDES = ("left", "right")


def counterexample(
    attempt: Attempt, setting: Setting, error: NotShown | None, most: int = _POINTS
) -> Words | None:
    """`error` is what stopped the proof, if anything did. At most `most` points are tried."""
    *sides, relation = attempt.statement
    nodes = list(_nodes(attempt.step, setting))
    wanted, written, place = requirements(setting), sides, []
    if sides[0].shape:  # then it is enough that one entry differs
        place = [terms.letter(name, Sort.WHOLE) for name in ("row ", "column ")]
        gaps = [
            gap
            for k, size in zip(place, sides[0].shape, strict=True)
            for gap in (minus(k, ONE), minus(size, k))
        ]
        wanted += (Requirement(gap, NONNEGATIVE) for gap in gaps)
        sides = [terms.entry(side, *place) for side in sides]
    problem = Problem(
        setting,
        attempt.citable,
        wanted + for_every_index(setting, wanted),
        sides,
        _aims(sides, relation, error),
        has_products=any(node.kind == "product" for node in nodes),
    )
    slow = exhausted = 0
    for count, point in enumerate(islice(points(problem, _TRIES * most // _POINTS), most)):
        try:
            with metered(_WORK_PER_POINT):
                fault = _at_point(point, relation, nodes, thorough=count < _THOROUGH_POINTS)
        except (NotShown, Contradiction):  # which would speak of this point alone
            fault = None
        except TooMuchWork:
            fault, exhausted = None, exhausted + 1
        if fault:
            where = wording.described(point, written, point.layout.sides)
            if place and written[0].shape[1] is ONE:
                fault = "in row {} {}", point.values[place[0]], fault
            elif place:
                fault = "in row {} and column {} {}", *map(point.values.get, place), fault
            return ("at {}, {}", where, fault) if where[0] else fault
        slow += bool(point.layout.cells.formulas) or any(map(solving.is_slow, point.layout.sides))
        if slow == _SLOW_POINTS or exhausted == _MAX_EXHAUSTED:
            break
    return None


def _nodes(step: Step, setting: Setting) -> Iterator[Node]:
    """With those of the names that it uses."""
    waiting, lets = [step.left, step.right], dict(setting.names.lets)
    while waiting:
        for node, _ in waiting.pop().walk():
            yield node
            waiting += [lets.pop(node.name).body] if node.name in lets else []


def _aims(sides: list[Term], relation: Signs, error: NotShown | None) -> list[Term]:
    found = []
    if (
        isinstance(error, domains.Unmet)
        and error.claim.kind == "sign"
        and not error.claim.subject.shape
    ):
        found.append(error.claim.subject)
    if relation != ZERO and not any(map(forms.is_infinite, sides)):
        found.append(terms.minus(*sides))
    return [aim for aim in found if not aim.level]


def _at_point(point: Point, relation: Signs, nodes: list[Node], thorough: bool) -> Words | None:
    """The cheaper of the two checks comes first."""
    is_random = any(x.is_random for side in point.layout.sides for x in side.free)
    if is_random and not point.meets_hypotheses():
        return None
    scope = point.scope if is_random else point.layout.problem.scope()
    fault = _fault(point, relation, [Generous(scope, thorough, nodes) for _ in _SIDES])
    return fault if fault and point.meets_hypotheses() else None


def _fault(point: Point, relation: Signs, valuers: list[Generous]) -> Words | None:
    options: list[list[Term]] = []  # for each side, the values that it may have
    lacking: list[Words] = []
    for name, side, valuer in zip(_SIDES, point.layout.sides, valuers, strict=True):
        lacks = f"the {name} side has no value: {{}}"
        try:
            options.append([value := valuer.value(point.ground.put(side))])
            if forms.is_infinite(value) and value is not side:
                lacking.append((lacks, valuer.divergence))
        except NoFiniteValue as fault:
            options.append([INFINITY, MINUS_INFINITY])
            lacking.append((lacks, fault.args))
        except NoValue as fault:
            # A limit that does not exist is often said to differ from a number.
            if relation != NONZERO or not solving.is_slow(side):
                return lacks, fault.args
            options.append([])
        except NotShown:
            options.append([])
    scope, thorough = valuers[0].scope, valuers[0].thorough
    found = [constants.compared(scope, a, b, thorough) for a in options[0] for b in options[1]]
    if not found or any(signs & relation for signs in found):
        return None
    if lacking and not all(forms.is_infinite(values[0]) and len(values) == 1 for values in options):
        return lacking[0]
    for name, lapses in zip(_SIDES, point.layout.lapses, strict=True):
        if lapses:
            return f"the {name} side has no value: {{}}", lapses[0]
    if point.layout.problem.sides[0].kind == "least":
        return "the least of its principal minors is {}", *constants.described(scope, options[0][0])
    if found == [ZERO]:
        return "both sides are {}", *constants.described(scope, options[0][0])
    left, right = constants.described(scope, options[0][0], options[1][0])
    return "the left side is {} and the right side is {}", left, right
