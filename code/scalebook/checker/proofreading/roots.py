"""Tell from the formulas after an equation that it is being solved, or is one of its roots."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.passages import Formula, Role
from scalebook.checker.proofreading.lines import GIVING
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.statements import Statement

_AHEAD = 8
Placed = tuple[Formula, Statement]


class Roots:
    def __init__(self, part: Part) -> None:
        formulas = (each for each in part.passages if isinstance(each, Formula))
        self._all = [(f, s) for f in formulas for s in part.statements(f) if s.chain.links]
        self._places = {(f.piece, s.chain): at for at, (f, s) in enumerate(self._all)}

    def _after(self, formula: Formula, statement: Statement) -> Sequence[Placed]:
        at = self._places.get((formula.piece, statement.chain), len(self._all))
        return self._all[at + 1 : at + 1 + _AHEAD]

    def is_solved_below(self, formula: Formula, statement: Statement) -> bool:
        """Whether equations in its one unknown lead from it to a value for that unknown."""
        unknowns = _unknowns(statement)
        if len(unknowns) != 1 or statement.sides[2:] or _root(statement):
            return False
        for later, each in self._after(formula, statement):
            if later.role in (*GIVING, Role.MENTION) or _unknowns(each) != unknowns:
                return False
            if _root(each):
                return True
            if each.sides[2:]:
                return False
        return False

    def has_a_sibling(self, formula: Formula, statement: Statement) -> bool:
        """As in `x = 3, x = -2`, which lists alternatives without the word "or"."""
        for later, each in islice(self._after(formula, statement), 1):
            if each.chain.arrow or len(own := _unknowns(each)) != 1 or own != _unknowns(statement):
                return False
            first, second = _root(statement), _root(each)
            if first and second:
                is_listed = later.sentence == formula.sentence and _are_bare(first, second)
                return is_listed and first != second
            are_zero = all(s.sides[-1].form == forms.ZERO for s in (statement, each))
            is_one_row = "\\\\" not in formula.text.string
            return are_zero and later is formula and is_one_row
        return False


def _unknowns(statement: Statement) -> set[Form]:
    """None unless it is a plain equation."""
    sides = [each.form for each in statement.sides if each.form]
    is_plain = len(sides) == len(statement.sides) and statement.chain.links[0].sign == "="
    is_plain &= not any(side.has(*forms.BINDERS, "derivative", "call") for side in sides)
    return set().union(*map(quantities, sides)) if is_plain else set()


def _root(statement: Statement) -> Form | None:
    """The 3 of x = 3."""
    left, right = statement.sides[0].form, statement.sides[1].form
    is_a_value = left and left.is_plain and right and not right.letters
    return right if is_a_value else None


def _are_bare(*values: Form) -> bool:
    """Or else the second may be the first worked out, rightly or not."""
    return all(value.kinds <= {"number", "negative"} for value in values)
