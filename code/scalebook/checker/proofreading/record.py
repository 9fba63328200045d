"""Keep what one part of a document introduces, for later steps to use."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import INEQUALITIES, Form
from scalebook.checker.proofreading import defining, saying
from scalebook.checker.proofreading.facts import Context, Definition, Fact, Scope
from scalebook.checker.proofreading.lines import CHECKED, ORDERS, Line
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.scoping import PASSING, Scopes
from scalebook.checker.report.verdicts import Taken


@dataclass
class Record:
    context: Context
    part: Part
    scopes: Scopes
    taken: list[Taken]
    goals: set[Form] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)  # of the equations that can be used
    any_number: set[str] = field(default_factory=set)  # letters that are said to be that
    unsound: dict[Form, Fact] = field(default_factory=dict)  # the ends of chains not all shown
    last_bound: Fact | None = None

    def fact(self, form: Form, line: int, scope: Scope) -> Fact:
        return Fact(form, line, scope, self.context.section)

    def say(self, line: int, words: str) -> None:
        self.taken.append(Taken(line, words))

    def take(self, form: Form, line: int, scope: Scope) -> None:
        fact, notation = self.fact(form, line, scope), self.part.notation
        if form in self.goals:
            return
        is_relation = form.kind == "relation"
        if is_relation and not form.letters <= notation.indices | {forms.name("n")}:
            self.scopes.conditioned.add(scope)
        if scope[0] in PASSING and (form.name == "=" or not is_relation):
            # It may be meant to go on holding, so nothing that it could rescue is refuted.
            self.context.add(self.fact(saying.doubt(form), line, self.scopes.lasting))
        subject, value = form.args[:2] if form.name == "=" else (forms.ZERO, forms.ZERO)
        if defining.can_define(subject, value, notation, self.context):
            own = defining.parameters(subject, value, notation)
            self.context.define(Definition(subject, own, (fact,)))
            if subject.kind not in forms.STATISTICS:
                return
        if scope[0] not in PASSING:
            self._make_room_for(fact)
            self.last_bound = fact if form.name in ORDERS else self.last_bound
        self.context.add(fact)

    def _make_room_for(self, fact: Fact) -> None:
        """A second law for X, or x < 0 after x > 0, starts afresh with that letter."""
        for earlier in self.context.about([fact.form]):
            if letter := _at_odds(fact.form, earlier.form):
                self.context.forget(letter, fact.line)

    def doubt(self, line: Line, scope: Scope) -> None:
        """Something was said of these letters, and is not used."""
        unread = (token for each in line.sides if not each.form for token in each.side.tokens)
        names = [forms.name(token.text) for token in unread if token.is_letter]
        parts = [each.form for each in line.sides if each.form]
        self.context.add(self.fact(saying.doubt(*parts, *names), line.number, scope))

    def give(self, line: Line, scope: Scope) -> bool:
        """Take a relation as the text states it. Not if it is unreadable, or is to be shown."""
        said = self._said(line)
        if said is None or not self.goals.isdisjoint(said):
            return False
        for form in said:
            self.take(form, line.number, scope)
        self.labels.add(line.statement.chain.label)
        self.say(line.number, f"${line.tex}$")
        return True

    def _said(self, line: Line) -> list[Form] | None:
        sign, (left, right) = line.link.sign, (each.side.tokens for each in line.sides)
        subjects = self.part.subjects(left)
        if sign == r"\in":
            is_real = [token.text for token in right] == ["R"]
            self.any_number |= {subject.name for subject in subjects if is_real}
            return [form for x in subjects for form in saying.member(x, right, self.part)]
        is_over_a_set = any(token.text == r"\{" for token in right)
        if sign == r"\sim" and line.right and subjects and not is_over_a_set:
            said = [form for x in subjects for form in saying.distributed(x, line.right, self.part)]
            remark = line.link.remark.lower().replace(".", "")
            return [*said, Form("trait", tuple(subjects), "iid")] if "iid" in remark else said
        if sign == r"\perp" and line.left and line.right and line.left.is_capital:
            return [Form("trait", (line.left, line.right), "independent")]
        if line.form and line.form.name in CHECKED and sign != r"\approx":
            return [line.form]
        return [] if sign == ":" else None


def _at_odds(form: Form, earlier: Form) -> Form | None:
    if form.kind == earlier.kind == "law" and form != earlier:
        return form.args[0] if form.args[0] == earlier.args[0] else None
    first, second = _bound(form), _bound(earlier)
    if not (first and second) or first[0] != second[0] or first[1] == second[1]:
        return None
    low, high = (first[2], second[2]) if first[1] else (second[2], first[2])
    return first[0] if low >= high else None


def _bound(form: Form) -> tuple[Form, bool, Fraction] | None:
    """The letter of x > 0, whether that bounds it from below, and the number."""
    if form.kind != "relation" or form.name not in INEQUALITIES:
        return None
    is_greater = form.name in (">", r"\ge")
    for (letter, number), is_from_below in (
        (form.args, is_greater),
        (form.args[::-1], not is_greater),
    ):
        if letter.kind == "name" and number.kind == "number":
            return letter, is_from_below, Fraction(number.name)
    return None
