"""Turn a step into plain claims that together say the same."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import NOTHING, Form
from scalebook.checker.document.meaning.frames import Ties
from scalebook.checker.document.meaning.notation import Notation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading.problems import Claim

OPPOSITE = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<", "=": r"\ne", r"\ne": "="}
_CHANCES = (*forms.PROBABILITIES, "p")
_MAX_CLAIMS = 16


def pairs(relation: Form) -> list[Form]:
    """a < b < c as a < b and b < c."""
    triples = zip(relation.args, relation.name.split(), relation.args[1:], strict=False)
    return [forms.relation(*each) for each in triples]


def claims(claim: Claim) -> list[Claim]:
    """One for each sign of ±, and for each of the cases."""
    if (
        claim.premises
        and claim.sign == "="
        and claim.right.has("either")
        and not claim.left.has("either")
    ):
        gaps = (forms.minus(claim.left, _signed(claim.right, upper)) for upper in (True, False))
        return [replace(claim, left=forms.times(*gaps), right=forms.ZERO)]
    found = [claim]
    if any(part.has("either") for part in claim.parts):
        found = [_mapped(claim, upper) for upper in (True, False)]
    done: list[Claim] = []
    while found:
        each = found.pop(0)
        branches = list(_branches(each)) if len(found) + len(done) < _MAX_CLAIMS else []
        found += branches
        if not branches:
            done.append(each)
    return done


def _mapped(claim: Claim, upper: bool) -> Claim:
    left, right, *premises = (_signed(part, upper) for part in claim.parts)
    return Claim(left, claim.sign, right, tuple(premises))


def _signed(form: Form, upper: bool) -> Form:
    form = form.mapped(lambda part: _signed(part, upper))
    if form.kind != "either":
        return form
    return form.args[0] if (form.name == r"\pm") == upper else forms.negative(form.args[0])


def branches_of(cases: Form) -> list[tuple[Form, list[Form]]]:
    """Each value with the relations under which it is taken. Nothing if one cannot be read."""
    found: list[tuple[Form, list[Form]]] = []
    for value, *conditions in (row.args for row in cases.args):
        if any(
            each.kind != "relation" or not set(each.name.split()) <= OPPOSITE.keys()
            for each in conditions
        ):
            return []
        if conditions:
            found.append((value, [pair for each in conditions for pair in pairs(each)]))
            continue
        earlier = [own for _, own in found]
        if len(earlier) == 1:
            found += [(value, [_denied(each)]) for each in earlier[0]]
        elif all(len(own) == 1 for own in earlier):
            found.append((value, [_denied(own[0]) for own in earlier]))
        else:
            return []
    return found


def _denied(relation: Form) -> Form:
    return replace(relation, name=OPPOSITE[relation.name])


def _branches(claim: Claim) -> Iterator[Claim]:
    sides = forms.plus(claim.left, claim.right)
    bound = {part.args[0] for part in sides.walk() if part.kind in (*forms.BINDERS, "derivative")}
    for cases in (part for part in sides.walk() if part.kind == "cases"):
        is_inside = any(
            cases in part.walk() for part in sides.walk() if part.kind in forms.STATISTICS
        )
        if bound.isdisjoint(cases.letters) and not is_inside:
            for value, conditions in branches_of(cases):
                premises = (*claim.premises, *conditions)
                left, right = (_chosen(side, cases, value, conditions) for side in claim.parts[:2])
                yield Claim(left, claim.sign, right, premises)
            return


def _chosen(form: Form, cases: Form, value: Form, conditions: list[Form]) -> Form:
    """Other cases that have the same conditions take their branch too."""
    if form == cases:
        return value
    if form.kind == "cases":
        return next((own for own, when in branches_of(form) if when == conditions), form)
    return form.mapped(lambda part: _chosen(part, cases, value, conditions))


def differentiated(claim: Claim, ties: Ties) -> tuple[Claim, str] | None:
    """Indefinite integrals are equal, up to a constant, if their derivatives are."""
    sides = forms.plus(claim.left, claim.right)
    variables = {part.args[0] for part in sides.walk() if _is_indefinite(part)}
    new = {u for u in variables if not ties(u).isdisjoint(variables)}  # as after "put u = sin x"
    has_constant = any(x.name in ("C", "c") for x in claim.left.letters ^ claim.right.letters)
    if len(variables - new) != 1 or claim.sign != "=":
        return None
    if not (new or has_constant or variables <= sides.letters):
        return None
    (variable,) = variables - new
    left, right = (_slope(side, variable, variables) for side in (claim.left, claim.right))
    if left.has("integral over") or right.has("integral over"):
        return None
    note = f"the sides are compared by their derivatives in ${tex(variable)}$"
    return replace(claim, left=left, right=right), note


def _is_indefinite(form: Form) -> bool:
    return form.kind == "integral over" and form.args[2] == NOTHING


def _slope(form: Form, variable: Form, variables: set[Form]) -> Form:
    if _is_indefinite(form):
        own, body, _ = form.args
        return body if own == variable else forms.times(body, Form("derivative", (variable, own)))
    if form.kind in ("plus", "negative"):
        return form.mapped(lambda part: _slope(part, variable, variables))
    moving = [a for a in form.args if a.has("integral over") or not variables.isdisjoint(a.letters)]
    is_multiple = form.kind == "times" or (form.kind == "quotient" and moving == [form.args[0]])
    if is_multiple and len(moving) == 1 and moving[0].has("integral over"):
        return form.mapped(lambda a: _slope(a, variable, variables) if a is moving[0] else a)
    return Form("derivative", (variable, form), "total")


def by_joint_chances(form: Form) -> Form:
    """P(A | B) is P(A, B) / P(B), in whatever order A and B stand. Likewise for densities."""
    form = form if form.kind == "name" else form.mapped(by_joint_chances)
    signs = form.name.split()
    if form.kind != "call" or form.args[0].name not in _CHANCES or not set(signs) <= {",", r"\mid"}:
        return form
    head, *events = form.args

    def joint(parts: list[Form]) -> Form:
        written = {each.strip() for part in parts for each in _events(part)}
        letters = frozenset().union(*(part.letters for part in parts))
        event = Form("text", tuple(sorted(letters, key=tex)), ", ".join(sorted(written)))
        return Form("call", (head, event))

    if signs.count(r"\mid") != 1:
        return form if r"\mid" in signs else joint(events)
    return forms.over(joint(events), joint(events[signs.index(r"\mid") + 1 :]))


def _events(event: Form) -> list[str]:
    is_plain = event.kind == "text" and not any(sign in event.name for sign in (r"\cup", "(", "-"))
    return event.name.split(r"\cap") if is_plain else [tex(event)]


def with_ranges(form: Form, notation: Notation, beside: Form, notes: list[str]) -> Form:
    """A sum over i with no bounds runs as the document's other sums do, or else from 1 to n."""
    form = form.mapped(lambda part: with_ranges(part, notation, beside, notes))
    if (
        form.kind in ("sum over", "product over")
        and form.args[2] == NOTHING
        and form.args[0] in notation.indices
    ):
        index = form.args[0]
        counts = [x for x in map(forms.name, "nNm") if x in beside.letters and x != index]
        ends = notation.ranges.get(index) or ((forms.ONE, counts[0]) if counts else None)
        if ends and not ends[1].has("infinity"):
            notes.append(f"${tex(index)}$ runs from ${tex(ends[0])}$ to ${tex(ends[1])}$")
            return Form(form.kind.split()[0], (*form.args[:2], *ends))
    return form


def by_squares(form: Form) -> Form:
    """To differentiate by σ², make that a letter of its own."""
    for part in form.walk():
        if (
            part.kind == "derivative"
            and part.args[0].kind == "power"
            and part.args[0].args[1] == forms.TWO
        ):
            return _in_the_square(form, part.args[0].args[0])
    return form


def _in_the_square(form: Form, root: Form) -> Form:
    square = forms.name(f"{{{tex(root)}^2}}")
    if form == root:
        return Form("root", (square,))
    if form.kind == "power" and form.args[0] == root and form.args[1].name in ("2", "4", "6"):
        return (
            square
            if form.args[1] == forms.TWO
            else forms.power(square, forms.number(int(form.args[1].name) // 2))
        )
    return form if form.kind == "name" else form.mapped(lambda part: _in_the_square(part, root))
