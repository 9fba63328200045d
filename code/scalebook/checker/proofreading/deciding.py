"""Decide what one relation is, a definition, an assumption or a claim, and give it its verdict."""

from __future__ import annotations

from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Role
from scalebook.checker.proofreading import defining, judging, wording
from scalebook.checker.proofreading.facts import Fact, Scope
from scalebook.checker.proofreading.lines import CHECKED, GIVING, Line
from scalebook.checker.proofreading.naming import Naming
from scalebook.checker.proofreading.outcomes import Outcome, assumed, not_shown
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.proofreading.record import Record
from scalebook.checker.proofreading.solving import Solving, is_a_slope
from scalebook.checker.report.verdicts import Verdict

_DECLARING = (r"\sim", r"\in", r"\perp", ":")
_OF_CALCULUS = ("function", "integral", "limit", "derivative", "gamma")


class Decider:
    def __init__(self, record: Record, search: Search) -> None:
        self.record, self.search, self.context = record, search, record.context
        self.notation = record.part.notation
        self.naming, self.solving = Naming(record), Solving(search)
        self.seen: set[Form] = set()  # the names that the text has used so far

    def line(self, line: Line, scope: Scope) -> Outcome:
        if line.link.sign in _DECLARING:
            return self._declaration(line, scope)
        if not line.form or line.form.name not in CHECKED:
            if not line.position:
                self.record.doubt(line, scope)
            return _unchecked(line)
        claim = Claim(line.form.args[0], line.form.name, line.form.args[1])
        self.naming.read_bars(line)
        found = self.solving.consequence(line, claim)
        found = found or (None if line.is_set else self._definition(line, claim, scope))
        outcome = self._unless_restated(found or judging.proved(claim, self.search), claim)
        self.seen |= line.form.letters
        if found or outcome.is_sound:
            return outcome
        return self._unproved(line, claim, outcome, scope)

    def goal(self, line: Line) -> Outcome:
        """Once its proof has been read. It may rest on nothing that only the proof assumes."""
        if not line.form or line.form.name not in CHECKED:
            return _unchecked(line)
        claim = Claim(line.form.args[0], line.form.name, line.form.args[1])
        self.naming.read_bars(line)
        outcome = self._unless_restated(judging.proved(claim, self.search), claim)
        if outcome.verdict is Verdict.ASSUMED:
            return replace(not_shown("the proof only assumes this"), used=outcome.used)
        if outcome.is_accepted:
            assumptions = (each for fact in outcome.used for each in fact.assumptions)
            for fact in (fact for fact in assumptions if _narrows(fact, line, claim)):
                return not_shown(f"it is shown only under what line {fact.line} assumes")
            return outcome
        if defining.is_a_name(claim.left, self.notation) and not self.naming.is_known(claim.left):
            return not_shown(f"nothing that was read says what ${tex(claim.left)}$ is")
        return judging.questioned(claim, self.search, self._doubt(line, claim), outcome)

    def _declaration(self, line: Line, scope: Scope) -> Outcome:
        is_derived = line.role is Role.CONSEQUENCE and (not line.left or line.left in self.seen)
        if not (is_derived or line.position) and self.record.give(line, scope):
            return assumed()
        self.record.doubt(line, scope)
        return _unchecked(line)

    def _definition(self, line: Line, claim: Claim, scope: Scope) -> Outcome | None:
        """`assumed`, if the relation gives a name its meaning."""
        for subject, value in self._namings(line, claim):
            is_known = self.naming.is_known(subject)
            if not line.is_explicit and (is_known or self.naming.is_constrained(subject)):
                continue
            if {relation(subject, "=", value), relation(value, "=", subject)} & self.record.goals:
                return None if is_known else _not_taken(line)
            may_follow = is_known or subject is claim.right or subject.kind != "name"
            if may_follow and (outcome := judging.proved(claim, self.search)).is_accepted:
                return outcome
            self.naming.define(subject, value, line, scope)
            return assumed(f"this says what ${tex(subject)}$ is, and is not derived")
        return None

    def _namings(self, line: Line, claim: Claim) -> list[tuple[Form, Form]]:
        """A chain may define its first side, or its last if that is a name not yet met."""
        sign, right, options = line.link.sign, claim.right, []
        if sign == ":=" or (sign == "=" and (line.opens_a_chain or line.role in GIVING)):
            options.append((claim.left, right))
        is_new = right.kind == "name" and right not in self.seen
        is_new |= right.is_word or (right.kind == "call" and not forms.is_probability(right))
        if sign == "=:" or (sign == "=" and is_new and line.is_last and quantities(claim.left)):
            options.append((right, claim.left))
        return [each for each in options if defining.can_define(*each, self.notation, self.context)]

    def _unless_restated(self, outcome: Outcome, claim: Claim) -> Outcome:
        """To repeat an assumption is not to prove it."""
        for fact in outcome.used if outcome.is_accepted else ():
            if not fact.is_proved and fact.form.kind == "relation":
                is_same = {*fact.form.args} == {claim.left, claim.right}
                if is_same or _is_a_false_identity(fact.form):
                    said = assumed(f"this repeats what line {fact.line} assumes")
                    return replace(said, used=(fact,))
        return outcome

    def _unproved(self, line: Line, claim: Claim, failure: Outcome, scope: Scope) -> Outcome:
        said = relation(claim.left, claim.sign, claim.right)
        has_letters = bool(quantities(said))
        if has_letters and _is_to_be_solved(line, claim) and said not in self.record.goals:
            line.is_solved = True
            self.record.say(line.number, f"${tex(said)}$ is to be solved")
            return assumed("this is an equation to solve, and is not derived")
        is_quoted_law = line.role is Role.QUOTED and (_looks_general(said) or _has_calculus(said))
        if has_letters and line.is_given and not is_quoted_law:
            return assumed() if self.record.give(line, scope) else _not_taken(line)
        found = self.naming.settle_divisor(line, lambda: judging.proved(claim, self.search))
        if found := found or self._put_in(line, claim, scope) or self._after_a_gap(claim):
            return found
        outcome = judging.questioned(claim, self.search, self._doubt(line, claim), failure)
        variables = [x for x in quantities(said) if not self.notation.is_constant(x)]
        is_a_law = len(variables) == 1 and all(
            variables[0] in quantities(side) for side in said.args
        )
        is_false = outcome.has_counterexample and is_a_law
        if line.opens_a_chain and outcome.verdict is not Verdict.REFUTED:
            if has_letters and line.is_given and not (_is_a_false_identity(said) or is_false):
                return assumed() if self.record.give(line, scope) else _not_taken(line)
            self.naming.withdraw(line, scope)
        line.is_conflict = line.is_given and is_false
        return outcome

    def _put_in(self, line: Line, claim: Claim, scope: Scope) -> Outcome | None:
        """`assumed`, if the step does no more than put in what the checker was not told."""
        if claim.sign != "=" or line.form in self.record.goals:
            return None
        if line.opens_a_chain and self.naming.is_made_particular(claim.left, claim.right):
            self.naming.define(claim.left, claim.right, line, scope)
            return assumed("this puts in a formula that the checker does not have")
        put = defining.put_in(claim.left, claim.right, self.notation, self.context)
        if put and not self.naming.is_known(put[0]):
            self.record.say(line.number, f"${tex(put[0])}$ stands for ${tex(put[1])}$")
            return assumed(f"this puts in a formula for ${tex(put[0])}$, which was not given")
        if defining.is_a_calculation(claim.right) and self.search.lacks_values(claim.left):
            return assumed("this puts in numbers that the checker does not have")
        return None

    def _after_a_gap(self, claim: Claim) -> Outcome | None:
        earlier = self.record.unsound.get(claim.left)
        if (
            earlier
            and judging.proved(replace(claim, left=earlier.form.args[1]), self.search).is_accepted
        ):
            return not_shown(f"it follows from line {earlier.line}, which is not shown")
        return None

    def _not_an_identity(self, line: Line, claim: Claim) -> str:
        left, right = quantities(claim.left), quantities(claim.right)
        if claim.left.is_plain and left < right and line.is_last and not line.is_explicit:
            return f"this may give ${tex(claim.left)}$ a new value"
        if left < right and {x.name for x in right - left} >= {"A", "B"}:
            return "$A$ and $B$ may be unknowns"
        for fact in self.search.fullest(claim).used:
            since = line.source.text[: line.formula.text.origin(0)].split("\n")[fact.line :]
            is_a_value = fact.form.args[0].is_plain and fact.form.args[-1].kind == "number"
            if is_a_value and not fact.is_proved and wording.has_an_item("\n".join(since)):
                return f"line {fact.line} may hold only in its own item"
        return ""

    def _doubt(self, line: Line, claim: Claim) -> str:
        """Why the line's own text may be meant otherwise."""
        if not self.record.labels.issuperset(line.link.cites):
            return "the equation that it cites was not read"
        if line.doubt or not line.opens_a_chain or claim.sign != "=":
            return line.doubt
        if doubt := self._not_an_identity(line, claim):
            return doubt
        before = self.solving.previous
        is_restated = line.role is Role.CONSEQUENCE or bool(
            before and before.form.args[0] == claim.left and not quantities(claim.right)
        )
        is_named = claim.left.kind in ("name", "call", "power") and self.context.definition(
            claim.left
        )
        if is_named and not (is_restated or _is_at_a_number(claim.left)):
            return f"${tex(claim.left)}$ may have a new meaning here"
        is_one_sided = bool(quantities(claim.left)) != bool(quantities(claim.right))
        is_worked_out = claim.left.has(*forms.BINDERS, *forms.STATISTICS, "derivative")
        if is_one_sided and not (is_worked_out or line.is_given or self.search.fullest(claim).used):
            return "this may be an equation to solve"
        return ""


def _unchecked(line: Line) -> Outcome:
    is_known_sign = line.link.sign in (*CHECKED, ":=", "=:", "!=")
    if is_known_sign:
        return Outcome(Verdict.UNREADABLE)
    return not_shown(f"a claim with ${line.link.sign}$ is not checked")


def _not_taken(line: Line) -> Outcome:
    line.is_conflict = True
    return not_shown("this is what is to be shown, so it cannot be assumed")


def _is_at_a_number(form: Form) -> bool:
    return form.kind == "call" and not form.letters


def _is_to_be_solved(line: Line, claim: Claim) -> bool:
    first, ends_in_zero = line.statement.sides[0].form, line.is_last and claim.right == forms.ZERO
    if line.is_solved_below:
        return True
    if line.is_before_an_arrow and line.is_last and (ends_in_zero or not line.position):
        return True
    is_stationary = first is not None and is_a_slope(first) and claim.sign == "="
    return line.is_set or (is_stationary and ends_in_zero and bool(line.position))


def _has_calculus(said: Form) -> bool:
    return said.has(*_OF_CALCULUS) or forms.name("e") in said.letters


def _looks_general(said: Form) -> bool:
    """Whether it has the same quantities on both sides, as an identity has."""
    left, right = map(quantities, said.args)
    return bool(left) and left == right


def _is_a_false_identity(said: Form) -> bool:
    """Among plain numbers, such a line that cannot be proved is hardly a hypothesis."""
    is_of_numbers = all(x.kind == "name" and not x.is_capital for x in quantities(said))
    return said.name == "=" and _looks_general(said) and is_of_numbers and not said.has("transpose")


def _narrows(fact: Fact, goal: Line, claim: Claim) -> bool:
    """Whether the proof brought it in, and it is more than a name for something."""
    if fact.line <= goal.number or fact.is_convention:
        return False
    if not fact.is_definition:
        return True
    subject = fact.form.args[0]
    return (
        subject.is_plain
        and subject not in claim.parts
        and any(subject in side.letters for side in claim.parts)
    )
