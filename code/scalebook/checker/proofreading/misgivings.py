"""Reasons not to accept a claim, although the kernel might prove it as it is read."""

from __future__ import annotations

from collections.abc import Iterator

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Search

_OF_REALS = ("absolute", "root", "norm")
_CONSTANTS = {*"abcekABCK", r"\pi"}


def about_the_claim(claim: Claim, search: Search) -> Iterator[str]:
    if may_be_complex(claim, search):
        yield "complex numbers are not checked"
    for part in forms.plus(claim.left, claim.right).walk():
        if part.kind in (*forms.BINDERS, "derivative"):
            variable, body = part.args[:2]
            if variable in _parameters(body, search):
                yield f"a distribution changes with ${tex(variable)}$ here, which is not followed"
            is_total = part.kind == "derivative" and part.name == "total"
            if is_total and forms.ZERO in claim.parts and (x := _silent(variable, body, search)):
                yield f"${tex(x)}$ may change with ${tex(variable)}$; if not, call it a constant"


def about_the_conditions(claim: Claim, unstated: tuple[str, ...], search: Search) -> Iterator[str]:
    pairs = ((claim.left, claim.right), (claim.right, claim.left))
    own = {f"${tex(a)} {sign} {tex(b)}$" for a, b in pairs for sign in (">", r"\ge", r"\ne")}
    if claim.sign != "=" and not own.isdisjoint(unstated):
        yield "this holds only if it is assumed"
    for name in sorted(search.any_number | search.quantified.keys()):
        narrowing = [f"${name} > 0$", rf"${name} \ge 0$", rf"$1 > \lvert {name} \rvert$"]
        if "integer" not in search.quantified.get(name, "integer"):
            narrowing.append(f"${name}$ is a whole number")
        for condition in (each for each in narrowing if each in unstated):
            yield f"it needs that {condition}, and the text says that ${name}$ is any number"


def may_be_complex(claim: Claim, search: Search) -> bool:
    """Algebra is the same for complex numbers. Signs, roots and sizes are not."""
    said = forms.plus(*claim.parts)
    unit = forms.name("i")
    is_bare = unit in said.letters and not any(unit in x.letters for x in said.letters - {unit})
    is_unit = is_bare and unit not in search.sizes.notation.ranges
    is_ordered = claim.sign not in ("=", r"\approx") or said.has(*_OF_REALS)
    return (search.is_complex or is_unit) and is_ordered and bool(said.letters)


def _parameters(body: Form, search: Search) -> set[Form]:
    """Of the distributions that it averages over."""
    means = filter(forms.is_average, body.walk())
    laws = (fact.form for fact in search.context.about(means) if fact.form.kind == "law")
    return {x for law in laws for x in forms.plus(*law.args[1:]).letters - law.args[0].letters}


def _silent(variable: Form, body: Form, search: Search) -> Form | None:
    """Nobody differentiates what shows no trace of the variable, unless it hides in a letter."""
    letters = body.letters.union(*map(search.context.varies_with, body.letters))
    if variable in letters or body.has("call"):
        return None
    constants = _CONSTANTS | search.sizes.notation.constants
    return min((x for x in quantities(body) if x.name not in constants), key=tex, default=None)
