"""Try the reasons on a step that gives none, the quick ones first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from scalebook.checker.kernel import terms
from scalebook.checker.kernel.rules import equality, order
from scalebook.checker.kernel.scope import Scope
from scalebook.checker.kernel.signs import NONNEGATIVE, NONZERO, ZERO
from scalebook.checker.kernel.terms import Term, make, minus, over, plus, power, times
from scalebook.checker.kernel.work import NotShown
from scalebook.checker.syntax.tree import Reason
from scalebook.checker.tactics import equals, forms, guesses, moments
from scalebook.checker.tactics.goals import (
    Goal,
    Proof,
    Rewrite,
    Site,
    by_rewriting,
    each_that_applies,
)
from scalebook.checker.tactics.rules import integrals, limits
from scalebook.checker.tactics.rules.catalogue import RULES
from scalebook.checker.tactics.rules.closed_forms import Evaluator
from scalebook.checker.tactics.search import Fact, search_of
from scalebook.checker.tactics.signs import facts

_WITHOUT_ARGUMENTS = (
    "hypothesis", "odd", "even", "definition gamma", "polar", "event", "limit",
    "definition variance", "definition covariance", "definition expectation",
    "definition probability", "split", "reindex", "swap", "termwise", "one term",
)  # fmt: skip


def _by(goal: Goal, written: str) -> Proof | None:
    has_name = written.startswith(("definition", "lemma"))
    rule, name = written.split(" ", 1) if has_name else (written, "")
    with suppress(NotShown):
        return Proof([written]).include(RULES[rule].prove(goal, Reason(rule, written, name)))
    return None


def _first(goal: Goal, rules: tuple[str, ...]) -> Proof | None:
    return next(filter(None, map(partial(_by, goal), rules)), None)


def _plainly(goal: Goal) -> Proof | None:
    if "moving bound" in goal.reading.used:
        return _by(goal, "fundamental theorem")
    if goal.relation != ZERO:
        return _by(goal, "inequality")
    return _first(goal, ("derivative", "algebra", "linearity"))


def worked_out_fact(evaluator: Evaluator, fact: Fact) -> Fact:
    term = equals.linked(fact.scope, fact.term, evaluator.evaluate(fact.scope, fact.term))
    if term is not fact.term:
        fact.scope.by(equality.same_signs, term, fact.term)
    return Fact(fact.scope, term, fact.signs)


def moment_facts(scope: Scope, evaluator: Evaluator) -> list[Fact]:
    """A hypothesis about Var(X) must be worked out too, to meet the sides in their new form."""
    stated = [f for f in facts.all_facts(scope) if f.position is None and not f.term.shape]
    for fact in facts.all_facts(scope):
        if fact.position is not None and moments.is_of_a_sample(fact.term):
            count = len(scope.premises.hypotheses[fact.position].indices)
            stated += filter(None, [facts.instance(scope, fact, (terms.ONE,) * count)])
    return [worked_out_fact(evaluator, f) for f in stated if f.term.has(*terms.STATISTICS)]


def variance_facts(scope: Scope, evaluator: Evaluator, about: Term) -> list[Fact]:
    """No variance is negative, which compares E[X]² with E[X²]."""
    found = []
    for x, law in scope.premises.laws.items():
        if x in about.free and x.sort is terms.Sort.RANDOM and not law.name and law.moments > 1:
            scope.by(order.standard_bounds, variance := make("variance", x))
            found.append(worked_out_fact(evaluator, Fact(scope, variance, NONNEGATIVE)))
    return found


def _worked_out(goal: Goal, thorough: bool) -> Proof | None:
    evaluator, scope = Evaluator(may_cite=True, thorough=thorough), goal.scope
    simpler = goal.mapped(evaluator.evaluate)
    if not (evaluator.proof.rules or scope.premises.laws):
        return None
    with suppress(NotShown):
        if evaluator.proof.rules and simpler.settled():
            return evaluator.proof
    with search_of(scope).building_on(*moment_facts(scope, evaluator)):
        rest = _first(simpler, ("hypothesis", "split", "termwise"))
        if not rest and (variances := variance_facts(scope, evaluator, simpler.gap)):
            with search_of(scope).building_on(*variances):
                rest = _by(simpler, "inequality")
    return rest and evaluator.proof.include(rest)


def quickly(goal: Goal) -> Proof | None:
    """One rule, or the standard route to each side's value."""
    if goal.gap.shape:
        return _plainly(goal) or _first(goal, ("hypothesis", "entries"))
    is_a_tail_bound = goal.relation != ZERO and goal.gap.has("probability")
    found = _plainly(goal) or _first(goal, ("markov",) * is_a_tail_bound + _WITHOUT_ARGUMENTS)
    found = found or _worked_out(goal, thorough=False)
    return found or _first(goal, _named(goal))


def _named(goal: Goal) -> tuple[str, ...]:
    """The reasons that have something to act on only in some steps."""
    gap, is_inequality = goal.gap, goal.relation != ZERO
    has_totals = gap.has("sum", "integral", "trace", *terms.STATISTICS)
    has_values = any(f.term.has("apply", "exp", "ln") for f in facts.all_facts(goal.scope))
    apt = {
        "monotone": gap.has("apply") or has_values,
        "cauchy-schwarz": is_inequality and has_totals,
        "jensen": is_inequality and (has_totals or gap.has("apply")),
        "entries": forms.has_matrices(gap),
    }
    return tuple(rule for rule, applies in apt.items() if applies)


def from_premise(goal: Goal) -> Proof | None:
    """Between two statements, ordinary algebra may use the first."""
    return _plainly(goal) or _by(goal, "hypothesis")


def thoroughly(goal: Goal) -> Proof | None:
    """Guessed substitutions and parts, and rarer antiderivatives."""
    for rule, rewrites in (("substitution", partial(_substitutions, goal)), ("parts", _parts)):
        with suppress(NotShown):
            proof = by_rewriting(
                goal, ("integral",), "integral", rewrites, limits.with_limits_taken
            )
            return Proof([rule]).include(proof)
    return _worked_out(goal, thorough=True) if goal.gap.has("integral", *terms.STATISTICS) else None


def by_citing(goal: Goal) -> Proof | None:
    """The slowest, since each result that it tries must be checked first."""
    letters = {letter.data[0] for letter in forms.letters_in(goal.gap)}
    likely = goal.citable.resembling(letters, goal.reading.used)
    return _first(goal, tuple(f"lemma {name}" for name in likely))


def _parts(site: Site) -> Iterator[Rewrite]:
    inner, body = site.scope.enter(site.term)
    x, factors = inner.variable, forms.factors_in(body)
    choices = [(u, factors[:n] + factors[n + 1 :]) for n, u in enumerate(factors) if x in u.free]
    choices += [
        (power(x, terms.tidy_sum(u.args[1], terms.MINUS_ONE)), [x, *rest])
        for u, rest in choices
        if u.kind == "power" and u.args[0] is x
    ]
    options = (
        partial(integrals.by_parts, site.scope, site.term, u, v)
        for u, rest in choices
        for v in guesses.common_antiderivatives(inner, times(*rest))
    )
    return each_that_applies(options, "no choice of parts was found")


def _substitutions(goal: Goal, site: Site) -> Iterator[Rewrite]:
    def options() -> Iterator[Callable[[], Rewrite]]:
        for target in goal.sites("integral"):
            if target.scope is site.scope and target != site:
                new, bounds = site.scope.inside(target.term), target.term.args[1:]
                for old in dict.fromkeys(_changes(site.scope, site.term, target.term)):
                    change = new.function_of(old)
                    yield partial(integrals.substituted, site.scope, site.term, change, *bounds)

    return each_that_applies(options(), "no substitution was found")


def _changes(scope: Scope, integral: Term, target: Term) -> Iterator[Term]:
    """The old variable in terms of the new: from the bounds, or by matching the insides."""
    new, new_body = scope.enter(target)
    t, (a, b), (c, d) = new.variable, integral.args[1:], target.args[1:]
    if not any(map(forms.is_infinite, (a, b, c, d))) and scope.shows(minus(d, c), NONZERO):
        stretch = over(times(minus(b, a), minus(t, c)), minus(d, c))
        yield from (forms.simplified(new, old) for old in (plus(a, stretch), minus(b, stretch)))
    yield from (terms.negative(t), power(t, 2), power(t, -1), make("exp", t))
    x = terms.spare(t)
    for old_inside in _insides(terms.at(integral.args[0], x), x):
        for new_inside in [*_insides(new_body, t), t]:
            for root in guesses.solved(old_inside, x, new_inside):
                with suppress(NotShown):
                    plain = forms.simplified(new, root)
                    # A root of a square is either of two lines.
                    yield forms.replaced(plain, lambda p: p.args[0] if p.kind == "abs" else None)


def _insides(body: Term, variable: Term) -> list[Term]:
    kinds = ("exp", "power", "sin", "cos", "ln")
    found = [part.args[0] for part in terms.parts(body, forms.OPAQUE) if part.kind in kinds]
    usable = (inside for inside in dict.fromkeys(found) if not inside.has(*forms.OPAQUE))
    return [inside for inside in usable if variable in inside.free][:3]
