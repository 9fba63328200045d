"""Decimals: how close ≈ must be, and when rounding may explain a difference."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Search

ROUNDED, CUT_OFF = "0.5", "1"  # in units of the last digit
_CONSTANTS = {forms.name("e"), forms.name(r"\pi")}
_MOST_DECIMALS = 6


def to_the_digits(claim: Claim, units: str) -> Claim | None:
    """That the sides are as close as an error of so many units in each new decimal allows."""
    for exact, rounded in ((claim.left, claim.right), (claim.right, claim.left)):
        numbers = _decimals(rounded) - _decimals(exact) or {_lone_number(rounded)} - {None}
        if numbers and len(numbers) <= _MOST_DECIMALS and quantities(rounded) <= quantities(exact):
            moves = [
                _move(rounded, number, units) for number in sorted(filter(None, numbers), key=repr)
            ]
            gap = Form("absolute", (forms.minus(exact, rounded),))
            return replace(claim, left=gap, sign=r"\le", right=forms.plus(*moves))
    return None


def _decimals(form: Form) -> set[Form]:
    return {part for part in form.walk() if part.kind == "number" and "." in part.name}


def _lone_number(form: Form) -> Form | None:
    """The 85 of 85, -85 or 85%."""
    if form.kind == "negative" or (form.kind == "quotient" and form.args[1] == forms.number(100)):
        return _lone_number(form.args[0])
    return form if form.kind == "number" else None


def _move(side: Form, number: Form, units: str) -> Form:
    zeros = len(number.name) - len(number.name.rstrip("0"))
    places = len(number.name.partition(".")[2])
    # The zeros of 8800 may be rounding. That excuses a line, and proves none.
    is_coarse = units == CUT_OFF and not places and number != forms.ZERO
    error = Decimal(units).scaleb(zeros if is_coarse else -places)
    moved = forms.substituted(side, {number: forms.plus(number, forms.number(f"{error:f}"))})
    return Form("absolute", (forms.minus(moved, side),))


def _is_long(number: Form) -> bool:
    """Whether it may itself have been rounded."""
    digits = number.name.replace(".", "").lstrip("0")
    return len(digits) > 2 or digits in ("33", "67", "17")


def excuse(claim: Claim, search: Search) -> str:
    """Why a calculation that is slightly off is not called wrong."""
    said = forms.plus(claim.left, claim.right)
    is_a_percentage = claim.right.kind == "quotient" and _lone_number(claim.right)
    if claim.sign not in ("=", r"\approx") or not (_decimals(said) or is_a_percentage):
        return ""
    fullest = search.fullest(claim).claim
    if quantities(forms.plus(*fullest.parts)) - _CONSTANTS:
        return ""
    rounded = to_the_digits(claim, ROUNDED) if claim.sign == "=" else None
    if rounded and search.prove(rounded).is_accepted:
        return r"the decimal is rounded; write $\approx$ for $=$"
    gap = Form("absolute", (forms.minus(claim.left, claim.right),))
    near = replace(
        claim,
        left=forms.times(forms.number(200), gap),
        sign=r"\le",
        right=Form("absolute", (claim.right,)),
    )
    is_carried = bool(quantities(claim.left)) and fullest.left.has("root", "function")
    if (is_carried or any(map(_is_long, _decimals(claim.left)))) and search.prove(near).is_accepted:
        return "the sides differ by less than 0.5%, which earlier rounding may explain"
    return ""


def doubt(claim: Claim) -> str:
    is_a_method = claim.left.has(*forms.BINDERS, "derivative") and not _lone_number(claim.right)
    if claim.sign == r"\approx" and is_a_method:
        return "this may be a method's approximation, and not rounding"
    said = forms.plus(claim.left, claim.right)
    is_new = _decimals(claim.left) ^ _decimals(claim.right)
    has_letters = quantities(claim.left) & quantities(claim.right) - _CONSTANTS
    return (
        "a decimal may have been rounded"
        if has_letters and any(map(_is_long, is_new & _decimals(said)))
        else ""
    )
