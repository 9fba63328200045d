"""Cite a proved result: choose what its letters stand for, and use it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations

from scalebook.checker.kernel import polynomials as poly
from scalebook.checker.kernel import terms
from scalebook.checker.kernel.meaning import Place
from scalebook.checker.kernel.rules import equality, order, premises, sums
from scalebook.checker.kernel.scope import Result, Scope
from scalebook.checker.kernel.signs import RELATION_OF, ZERO
from scalebook.checker.kernel.terms import NOUGHT, ONE, Sort, Term, make, minus, over, plus
from scalebook.checker.kernel.theory import Statement
from scalebook.checker.kernel.work import NotShown, require
from scalebook.checker.syntax.tree import Reason
from scalebook.checker.tactics import equals, forms
from scalebook.checker.tactics.goals import Goal, Proof, Rewrite, Site, by_rewriting
from scalebook.checker.tactics.matrices import simplifying
from scalebook.checker.tactics.reading import Reading
from scalebook.checker.tactics.rules import equations
from scalebook.checker.tactics.search import Fact, search_of

_MAX_RENAMINGS = 24
_HYPOTHESIS_HOLDS = "the hypothesis ${}$ of `{}` holds here"  # a page makes the name a link


def letters_of(result: Result) -> dict[str, Term]:
    found = [side for statement in result.statements for side in statement[:2]]
    found += (given.gap for given in result.premises.hypotheses)
    found += (t for x, law in result.premises.laws.items() for t in (x, *law.parameters))
    found += (subject for _, subjects in result.premises.traits for subject in subjects)
    indices = {index for given in result.premises.hypotheses for index in given.indices}
    letters = (letter for term in found for letter in forms.letters_in(term))
    return {letter.data[0]: letter for letter in letters if letter not in indices}


def instance(scope: Scope, name: str, values: dict[str, Term]) -> list[Statement]:
    """The statements for these values of the result's letters."""
    result = scope.session.cite(name)
    chosen = {letter: values[own] for own, letter in letters_of(result).items() if own in values}
    chosen = {letter: value for letter, value in chosen.items() if value is not letter}
    scope.by(premises.lemma, name, *(part for pair in chosen.items() for part in pair))
    return [
        (terms.substitute(left, chosen), terms.substitute(right, chosen), relation)
        for left, right, relation in result.statements
    ]


def lemma(goal: Goal, reason: Reason) -> Proof:
    result = goal.citable.result(reason.name)
    require(result.statements, "it states no relation between two numbers")
    letters = goal.citable.letters(reason.name)
    for head, _ in reason.values:
        require(
            head.name in letters or f"{head.name}_" in letters, "it has no letter ${}$", head.tex
        )
    mentioned = letters.union(*(node.free_letters() for _, node in reason.values))
    inner = (goal.entered(site) for site in goal.sites(*terms.BINDERS))
    places = {(goal.scope, ()): None} | {
        (site.scope, site.letters): None
        for site in inner
        if any(name in mentioned and v is site.scope.variable for name, v in site.letters)
    }
    doubts: list[NotShown] = []
    for scope, bound in places:
        for values in _choices(result, goal, reason, Site(goal.gap, scope, bound), doubts):
            try:
                statements = instance(scope, reason.name, values)
                if any(_settles(goal, statement, scope) for statement in statements):
                    shown = dict.fromkeys(given.tex for given in result.premises.hypotheses)
                    return Proof(conditions=[(_HYPOTHESIS_HOLDS, t, reason.name) for t in shown])
            except NotShown as doubt:
                doubts.append(doubt)
                continue
            left, right, relation = statements[0]
            doubts.append(
                NotShown("it says only that {} ${}$ {}", left, RELATION_OF[relation], right)
            )
    raise doubts[0]


def _settles(goal: Goal, statement: Statement, scope: Scope) -> bool:
    left, right, relation = statement
    fact = Fact(scope, minus(left, right), relation)
    if relation == ZERO and forms.has_matrices(fact.term) and scope is goal.scope:
        is_idle = simplifying.agrees(replace(goal, origin=None), uses_hypotheses=False)
        with search_of(scope).building_on(fact):
            is_apt = not is_idle or _is_about(goal, statement, scope)
            if is_apt and simplifying.agrees(goal, uses_hypotheses=True):
                return True
    if left.shape:
        return False
    if relation == ZERO:
        return equations.follows(goal, fact) or (
            _is_about(goal, statement, scope) and goal.settled()
        )
    if scope is not goal.scope or goal.relation == ZERO:
        return False
    is_apt = fact.term is goal.gap or _is_about(goal, statement, scope) or not goal.holds()
    with search_of(scope).building_on(fact):
        if is_apt and goal.settled():
            return True
    if not (is_apt and forms.has_matrices(goal.gap)):
        return False
    lighten = simplifying.Simplifier(True).simplified
    scope.by(equality.same_signs, lighter := lighten(scope, fact.term), fact.term)
    with search_of(scope).building_on(Fact(scope, lighter, relation)):
        return goal.mapped(lighten).settled()


def _is_about(goal: Goal, statement: Statement, scope: Scope) -> bool:
    """A step may hold without the result that it cites. That must still be about a part of it."""
    return any(
        forms.comes_to_zero(scope, minus(site.term, side))
        for site in goal.sites()
        for side in statement[:2]
        if site.term.args and site.scope in scope.lineage
        if site.term.shape == side.shape and site.term.free == side.free and side.kind != "number"
    )


def _choices(
    result: Result, goal: Goal, reason: Reason, site: Site, doubts: list[NotShown]
) -> Iterator[dict[str, Term]]:
    """Values for the result's letters: as the author says, or by the same name, or guessed."""
    reading, scope = goal.reading, site.scope
    place, index = (
        Place(dict(site.letters), is_random=True),
        terms.local(scope.level + 1, Sort.WHOLE),
    )
    letters = letters_of(result)

    def standing_for(name: str) -> Term:
        used = set(reading.used)
        try:
            array = reading.names.array_of(name)
            if array != name and not array.endswith("_"):
                return _plainly(reading.named(array, place))
            if name.endswith("__") or name in reading.random or name in reading.names.unknown:
                return reading.named(name, place) if name[-1] != "_" else reading.free_letter(name)
            if name.endswith("_"):
                return terms.function(index, reading.element(name, [index], place))
            return reading.named(name, place)
        finally:
            reading.used = used

    given = {}
    try:
        for head, node in reason.values:
            if head.kind == "element":
                body = reading.aside(node, place.binding(head.args[0].name, index))
                is_random = body.sort is Sort.RANDOM and body.args[1:] == (index,)
                given[head.name] = body.args[0] if is_random else terms.function(index, body)
            else:
                spellings = (head.name + marks for marks in ("", "_", "__"))
                name = next((name for name in spellings if name in letters), head.name)
                given[name] = _plainly(reading.aside(node, place))
        for name, value in list(given.items()):
            given = _sizes(result, letters.get(name), value, reading) | given
        open_letters = sorted(letters.keys() - given.keys())
        same = given | {name: standing_for(name) for name in open_letters}
    except NotShown as doubt:
        doubts.append(doubt)
        return
    for name in open_letters:
        same |= _sizes(result, letters[name], same[name], reading) | given
    yield same
    for left, right, _ in result.statements:
        for gamma in (part for part in terms.parts(minus(left, right)) if part.kind == "gamma"):
            for letter in forms.letters_in(gamma):
                shift = forms.spread(minus(gamma.args[0], letter))
                if shift.kind == "number" and letter.data[0] in open_letters:
                    for own in goal.sites("gamma"):
                        if own.scope is scope:
                            value = forms.spread(minus(own.term.args[0], shift))
                            yield same | {letter.data[0]: value}
    present = {letter.data[0] for letter in forms.letters_in(goal.gap)}
    present |= reading.names.declared - reading.names.functions
    missing = [name for name in open_letters if name not in present]
    spare = sorted(present - letters.keys())
    renamings = (
        dict(zip(missing, chosen, strict=True))
        for chosen in islice(permutations(spare, len(missing)), 5000)
        if missing
        and all((a[-1] == "_") == (b[-1] == "_") for a, b in zip(missing, chosen, strict=True))
    )
    for renaming in islice(renamings, _MAX_RENAMINGS):
        try:
            yield same | {name: standing_for(other) for name, other in renaming.items()}
        except NotShown as doubt:
            doubts.append(doubt)


def _plainly(value: Term) -> Term:
    """A letter carries what is given of its entries, which a matrix would not."""
    return value.args[0] if value.kind == "matrix" and value.args[0].kind == "letter" else value


def _sizes(result: Result, letter: Term | None, value: Term, reading: Reading) -> dict[str, Term]:
    """The result's sizes, from the matrix that is put for one of its letters."""
    shape = value.shape
    if value.kind == "letter" and (own := value.data[0].rstrip("_")) in reading.names.shapes:
        shape = tuple(reading.shape(own))
    sides = (side for statement in result.statements for side in statement[:2] if shape)
    for part in (part for side in sides for part in terms.parts(side, stop=())):
        if part.kind == "matrix" and part.args[0] is letter:
            pairs = zip(part.shape, shape, strict=True)
            return {size.data[0]: other for size, other in pairs if size.kind == "letter"}
    return {}


def gamma_from(scope: Scope, name: str, gamma: Term) -> Term:
    """What the named result says this value of Γ is. Its letter is found by shifting."""
    result = scope.session.cite(name)
    letters = letters_of(result)
    if result.statements and result.statements[0][0].kind == "gamma" and len(letters) <= 1:
        shift = forms.expanded(scope.lineage[0], result.statements[0][0].args[0]).get((), 0)
        value = poly.as_term(
            poly.subtract(forms.expanded(scope, gamma.args[0]), poly.constant(shift))
        )
        left, right, relation = instance(scope, name, dict.fromkeys(letters, value))[0]
        if relation == ZERO and equals.equal(scope, gamma, left):
            return equals.linked(scope, gamma, left, right)
    raise NotShown("{} does not give {}", name, gamma)


def factorial_as_gamma(scope: Scope, factorial: Term) -> Rewrite:
    """By induction: Γ(k + 1)/k! is 1 at k = 0, and does not change from one k to the next."""
    (n,), k = factorial.args, terms.spare(factorial, scope.variable)
    gamma_of = terms.function(k, make("gamma", plus(k, ONE)))
    quotient = terms.function(k, over(terms.at(gamma_of, k), make("factorial", k)))
    nothing = make("sum", terms.function(k, NOUGHT), ONE, n)
    inner = scope.inside(nothing)
    before = terms.at(quotient, terms.tidy_sum(inner.variable, terms.MINUS_ONE))
    lowered = gamma_from(inner, "gamma-recurrence", inner.value_of(gamma_of))
    change = minus(over(lowered, make("factorial", inner.variable)), before)
    equals.equated(inner, change, NOUGHT)
    equals.linked(inner, minus(inner.value_of(quotient), before), change, NOUGHT)
    inner.by(order.sign_by_form, minus(NOUGHT, minus(inner.value_of(quotient), before)))
    ends = equals.rewritten(scope, sums.telescoping, nothing, quotient)
    start = gamma_from(scope, "gamma-one", terms.at(gamma_of, NOUGHT))
    zero = minus(terms.at(quotient, n), over(start, make("factorial", NOUGHT)))
    equals.equated(scope, nothing, NOUGHT)
    equals.linked(scope, zero, ends, nothing, NOUGHT)
    gamma = terms.at(gamma_of, n)
    scope.by(
        order.sign_by_identity, minus(gamma, factorial), ONE, terms.times(factorial, zero), False
    )
    return Rewrite(gamma)


def factorial(goal: Goal, reason: Reason) -> Proof:
    def rewrites(site: Site) -> list[Rewrite]:
        term, scope = site.term, site.scope
        if term.kind == "factorial":
            return [factorial_as_gamma(scope, term)]
        count = forms.simplified(scope, minus(term.args[0], ONE))
        require(count.sort is Sort.WHOLE, "it needs {} to be a whole number", term.args[0])
        gamma = factorial_as_gamma(scope, counted := make("factorial", count)).term
        return [Rewrite(equals.linked(scope, term, equals.equated(scope, term, gamma), counted))]

    return by_rewriting(goal, ("factorial", "gamma"), "factorial or Γ", rewrites)
