"""Lines that follow from the equation before them, and hold only at its solution."""

from __future__ import annotations

from dataclasses import dataclass, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Role
from scalebook.checker.proofreading import judging
from scalebook.checker.proofreading.lines import GIVING, ORDERS, Line
from scalebook.checker.proofreading.outcomes import Outcome, not_shown
from scalebook.checker.proofreading.problems import Claim, words
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.proofreading.results import Run

_MOST_EQUATIONS = 4


@dataclass(frozen=True)
class Premise:
    form: Form
    line: int
    is_sound: bool = True
    is_solved: bool = True  # it holds only at the solution
    sentence: int = 0


class Solving:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.previous: Premise | None = None
        self._system: list[Premise] = []
        self._alternatives: list[Form] = []

    @property
    def is_under_way(self) -> bool:
        return bool(self.previous and self.previous.is_solved)

    def remember(self, run: Run) -> None:
        first, last = run[0][0], run[-1][0]
        is_an_aside = last.role in (Role.INTRODUCED, Role.CONDITION) and not last.formula.is_display
        if last.is_before_or or (is_an_aside and not last.is_before_an_arrow):
            return
        if not last.form or last.form.name not in ("=", *ORDERS):
            self.previous = None
            return
        left, right = last.form.args
        if first.left and not last.is_solved and all(line.link.sign == "=" for line, _ in run):
            left = first.left
        is_sound = all(outcome.is_sound for _, outcome in run)
        is_solved = any(line.is_solved for line, _ in run)
        said = relation(left, last.form.name, right)
        self.previous = Premise(said, last.number, is_sound, is_solved, last.formula.sentence)
        if is_solved and is_sound:
            self._system = [*self._system[1 - _MOST_EQUATIONS :], self.previous]

    def consequence(self, line: Line, claim: Claim) -> Outcome | None:
        """None if the line stands by itself."""
        before = self._premise(line, claim)
        if not before:
            return None
        may_stand_alone = before.is_sound and not before.is_solved
        if may_stand_alone and (plain := judging.proved(claim, self.search)).is_accepted:
            return plain
        left, right = (_unhatted(side, before.form) for side in (claim.left, claim.right))
        own = Claim(left, claim.sign, right, (before.form,))
        roots = [*self._alternatives, relation(left, claim.sign, right)]
        self._alternatives = roots if line.is_before_or else []
        if line.is_before_or:
            line.is_silent = line.is_solved = True
            return not_shown()
        if roots[1:] and any(root.name != "=" for root in roots):
            return not_shown("a choice between inequalities is not checked")
        if roots[1:]:
            gaps = (forms.minus(*root.args) for root in roots)
            own = replace(own, left=forms.times(*gaps), right=forms.ZERO)
        outcome = judging.proved(own, self.search)
        others = [each.form for each in self._system if each.form != before.form]
        if not outcome.is_accepted and others:
            own = replace(own, premises=(*others, before.form))
            outcome = judging.proved(own, self.search)
        if not outcome.is_accepted and not self._must_follow(line, own, before):
            return None
        line.is_solved, line.is_sound, line.premise = before.is_solved, before.is_sound, before.line
        if not outcome.is_accepted:
            return judging.questioned(own, self.search, line.doubt, outcome)
        if not (before.is_sound or line.has_an_arrow):
            return not_shown(f"it follows from line {before.line}, which is not shown")
        if fault := self._lost(outcome, before) or self._spurious(roots, before):
            return not_shown(fault)
        return (
            self._with_the_way_back(outcome, own, before)
            if line.statement.chain.arrow == r"\iff"
            else outcome
        )

    def _premise(self, line: Line, claim: Claim) -> Premise | None:
        before = self.previous
        is_one_statement = all(link.sign in ORDERS for link in line.statement.chain.links)
        if not before or (line.position and not is_one_statement):
            return None
        if line.has_an_arrow:
            return before
        said = relation(claim.left, claim.sign, claim.right)
        slope, value = before.form.args
        if is_a_slope(slope) and not before.is_solved and _unhatted(said, value) != said:
            before = Premise(relation(value, "=", forms.ZERO), before.line, before.is_sound)
        if not before.is_solved or line.role in set(GIVING) - {Role.EQUATION}:
            return None
        is_related = quantities(_unhatted(said, before.form)) & quantities(before.form)
        return before if is_related else None

    def _lost(self, outcome: Outcome, before: Premise) -> str:
        """A condition on the one unknown may drop a solution, unless the equation needs it too."""
        unknowns = quantities(before.form)
        if len(unknowns) != 1 or not (before.is_solved and outcome.unstated and outcome.problem):
            return ""
        left, right = before.form.args
        needed = self.search.needs(Claim(left, before.form.name, right))
        own = (words(x) for x in outcome.problem.conditions if unknowns <= x.form.letters)
        new = [text for text in own if text in outcome.unstated and text not in needed]
        return f"it needs {new[0]}, which may lose a solution of line {before.line}" if new else ""

    def _spurious(self, roots: list[Form], before: Premise) -> str:
        """A list of roots says that each of them is one."""
        if len(quantities(before.form)) != 1 or before.form.has("either"):
            return ""
        claims = (Claim(root.args[0], root.name, root.args[1]) for root in roots)
        each_sign = [each for claim in claims for each in _both_signs(claim)]
        for root in each_sign if each_sign[1:] else ():
            said = relation(root.left, root.sign, root.right)
            back = Claim(before.form.args[0], before.form.name, before.form.args[1], (said,))
            if not judging.proved(back, self.search).is_accepted:
                return f"${tex(said)}$ is not shown to solve line {before.line}"
        return ""

    def _must_follow(self, line: Line, claim: Claim, before: Premise) -> bool:
        """Or else it may be a further equation of a system, or the start of another problem."""
        unknowns = set().union(*map(quantities, claim.premises))
        if line.has_an_arrow:
            return True
        is_new = len(unknowns) > len(claim.premises) or line.formula.sentence != before.sentence
        if line.is_before_an_arrow or (line.role is Role.EQUATION and is_new):
            return False
        return quantities(forms.plus(claim.left, claim.right)) <= unknowns

    def _with_the_way_back(self, outcome: Outcome, claim: Claim, before: Premise) -> Outcome:
        said = relation(claim.left, claim.sign, claim.right)
        back = Claim(before.form.args[0], before.form.name, before.form.args[1], (said,))
        reverse = judging.proved(back, self.search)
        if not reverse.is_accepted:
            return not_shown("it follows from the line before, but the way back is not shown")
        return judging.joined([outcome, reverse])


def _both_signs(claim: Claim) -> list[Claim]:
    if claim.right.kind != "either":
        return [claim]
    (size,) = claim.right.args
    return [replace(claim, right=value) for value in (size, forms.negative(size))]


def is_a_slope(form: Form) -> bool:
    return form.kind == "derivative" or (form.kind == "call" and form.args[0].name.endswith("'"))


def _unhatted(form: Form, premise: Form) -> Form:
    """The solution for θ is written with a hat or a star."""
    values = {}
    for name in form.letters - premise.letters:
        plain = name.name.removesuffix("^{*}")
        plain = plain[len(r"\hat{") : -1] if plain.startswith(r"\hat{") else plain
        unlabelled = tuple(script for script in name.args if script.kind != "label")
        for option in (forms.name(plain, *unlabelled), forms.name(plain, *name.args)):
            if option in premise.letters - form.letters:
                values[name] = option
    return forms.substituted(form, values)
