"""Other conventions, under which a line that is false as it is read would be right."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.functions import to_the_base
from scalebook.checker.proofreading.problems import Claim

_ANGLES = ("sin", "cos", "tan")
_HUNDRED, _PI, _CONSTANT = forms.number(100), forms.name(r"\pi"), forms.name("C")


def other_readings(claim: Claim) -> Iterator[tuple[Claim, str]]:
    """Each with the words that say what to write."""
    left, right = claim.left, claim.right
    said = forms.plus(left, right)
    if not said.letters:
        for base in ("2", "10"):
            other = replace(claim, left=to_the_base(left, base), right=to_the_base(right, base))
            if other != claim:
                yield other, rf"it holds if the base is {base}; write $\log_{{{base}}}$"
        other = replace(claim, left=_in_degrees(left), right=_in_degrees(right))
        if other != claim:
            yield other, "it holds in degrees; write the angle in radians"
    if right.kind == "quotient" and right.args[1] == _HUNDRED and _HUNDRED in left.walk():
        yield replace(claim, right=right.args[0]), r"it holds without the $\%$; write $100\%$"
    variables = quantities(said) - {_CONSTANT}
    if claim.sign == "=" and _CONSTANT in left.letters & right.letters and len(variables) == 1:
        slopes = [Form("derivative", (*variables, side), "total") for side in (left, right)]
        yield Claim(slopes[0], "=", slopes[1]), "the sides differ by a constant; rename one $C$"


def _in_degrees(form: Form) -> Form:
    if form.kind == "function" and form.name in _ANGLES:
        return form.mapped(lambda angle: forms.over(forms.times(angle, _PI), forms.number(180)))
    return form.mapped(_in_degrees)
