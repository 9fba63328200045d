"""Follow a document's argument: take what it introduces, and judge what it claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scalebook.checker.document.chains import Chain, Link
from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Cue, Description, Formula, Passage, Role
from scalebook.checker.document.prose.traits import TRAITS
from scalebook.checker.proofreading import defining, judging, saying
from scalebook.checker.proofreading.facts import EVERYWHERE, Context, Scope
from scalebook.checker.proofreading.lines import Line
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Outcome, Search
from scalebook.checker.proofreading.statements import Parsed, Part, Statement, continuing
from scalebook.checker.proofreading.taking import Record
from scalebook.checker.report.verdicts import StepReport, Taken, Verdict
from scalebook.checker.syntax.document import Source
from scalebook.checker.tactics.goals import Citable

_GIVING = (Role.INTRODUCED, Role.CONDITION, Role.QUOTED, Role.SUBSTITUTION, Role.EQUATION)
_ORDERS = ("<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")
_INTRODUCING = re.compile(r"\b(?:where|with|let|s\.?t|subject to)\b|其中|令|:$", re.IGNORECASE)
_PARTIAL = re.compile(r"\b(?:or|some|one|unless|except|not)\b|或", re.IGNORECASE)
_ASSUMED = Outcome(Verdict.ASSUMED, "the text introduces this, and does not derive it")


@dataclass(frozen=True)
class Previous:
    """The last equation or inequality. `is_solved` if it holds only at the solution."""

    form: Form
    line: int
    is_sound: bool
    is_solved: bool


class Follower:
    def __init__(self, source: Source, citable: Citable) -> None:
        self.source, self.citable = source, citable
        self.context = Context()
        self.taken: list[Taken] = []
        self._count = 0
        self._sentence: Scope = ("sentence", -1)

    def begin(self, part: Part, is_preamble: bool) -> None:
        self._count += 1
        self.part, self.search = part, Search(self.context, part, self.citable)
        self._lasting = self._whole_part = EVERYWHERE if is_preamble else ("part", self._count)
        self.context.open = {EVERYWHERE, self._lasting}
        self.context.section += 1
        self.record = Record(self.context, part, self.taken, self._whole_part)
        self._goals: list[Line] = []
        self._last_side: Parsed | None = None
        self._previous: Previous | None = None
        self._system: list[Previous] = []

    def end(self) -> Iterator[StepReport]:
        goals, self._goals = self._goals, []
        self.context.open.discard(self._sentence)
        for line in goals:
            yield line.report(self._goal(line), self.source)
        self.record.goals.clear()

    def read(self, passage: Passage) -> Iterator[StepReport]:
        if isinstance(passage, Cue):
            yield from self._cue(passage)
            return
        if ("sentence", passage.sentence) != self._sentence:
            self.context.open.discard(self._sentence)
            self._sentence = "sentence", passage.sentence
            self.context.open.add(self._sentence)
        if isinstance(passage, Description):
            self._description(passage)
            return
        statements = self.part.statements(passage)
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            yield from self._statement(statement, passage, following.chain if following else None)
        if not passage.is_display:
            self.search.mentioned |= {x.name for each in self.part.subjects(passage.text) for x in each.letters} - self.record.plain

    def _cue(self, cue: Cue) -> Iterator[StepReport]:
        if cue.kind == "end of proof":
            yield from self.end()
        elif cue.kind == "section":
            self.context.section += 1
        elif cue.kind == "case":
            self._count += 1
            self.context.open -= {self._lasting} - {self._whole_part}
            self._lasting, self._previous, self._system = ("case", self._count), None, []
            self.context.open.add(self._lasting)
        elif cue.kind == "independence":
            self.search.speaks_of_independence = True
        elif cue.kind == "zero" and self._last_side and self._last_side.form:
            zero, line = relation(self._last_side.form, "=", forms.ZERO), self.source.place(cue.start)[0]
            self._previous = Previous(zero, line, True, True)
            self.taken.append(Taken(line, f"${tex(zero)}$ is to be solved"))

    def _description(self, description: Description) -> None:
        line = self.source.place(description.start)[0]
        scope = self._lasting if description.is_lasting else self._sentence
        for form in saying.described(description, self.part):
            self.record.take(form, line, scope, is_silent=True)
        if description.trait in ("sample variance", "sample covariance"):
            self.record.sample_moments += [x for text in description.subjects for x in self.part.subjects(text)]
        if description.trait in ("real", "constant"):
            self.record.plain |= {x.name for text in description.subjects for x in self.part.subjects(text)}
        subjects = ", ".join(f"${text.string.strip()}$" for text in description.subjects)
        values = [f"${text.string.strip()}$" for text in description.values]
        self.taken.append(Taken(line, TRAITS[description.trait].format(subjects, *values, "", "")))

    # Formulas.

    def _statement(self, statement: Statement, formula: Formula, following: Chain | None) -> Iterator[StepReport]:
        chain, role = statement.chain, formula.role
        goes_on = not chain.sides[0].tokens and not chain.sides[0].refusal and self._last_side is not None
        if goes_on and self._last_side:
            statement = continuing(statement, self._last_side)
        if _INTRODUCING.search(chain.words) and role is not Role.MENTION:
            role = Role.CONDITION if chain.words.endswith(":") else Role.INTRODUCED
        elif chain.arrow and role in _GIVING:
            role = Role.CONSEQUENCE
        lines = [Line(statement, n, formula, role, goes_on, self.source) for n in range(len(chain.links))]
        for line in lines if following else ():
            line.is_before_an_arrow = following.arrow in (r"\implies", r"\iff")
            line.is_before_or = following.words == "or"
        if formula.is_display or (lines and role is not Role.MENTION):
            self._last_side = statement.sides[-1]
        if role is Role.MENTION or _PARTIAL.search(chain.words) and role in _GIVING:
            for line in lines:
                self.record.doubt(line, self._lasting)
        elif role is Role.GOAL:
            self._goals += lines
            self.record.goals |= {line.form for line in lines if line.form}
        else:
            yield from self._chain(lines, statement)

    def _chain(self, lines: list[Line], statement: Statement) -> Iterator[StepReport]:
        """What a chain shows of its first side can be used later, as far as it is sound."""
        run: list[tuple[Line, Outcome]] = []
        before = self._previous
        for line in lines:
            self._count += 1
            self.context.open.add(margin := ("margin", self._count))
            for condition in line.link.conditions:
                self._margin(condition, line, margin)
            outcome = self._line(line, margin, before if not line.position else None)
            self.context.open.discard(margin)
            run.append((line, outcome))
            is_quiet = not line.formula.is_display and (
                outcome.verdict is Verdict.ASSUMED and len(lines) == 1 or line.role in _GIVING and outcome.verdict is not Verdict.REFUTED and not outcome.is_accepted and not line.is_conflict
            )
            if not is_quiet:
                yield line.report(outcome, self.source)
        if run:
            self.record.results(run, self._scope(lines[0]))
            self._remember(run)

    def _remember(self, run: list[tuple[Line, Outcome]]) -> None:
        (first, _), (last, outcome) = run[0], run[-1]
        if last.role in (Role.INTRODUCED, Role.CONDITION) and not last.formula.is_display and not last.is_before_an_arrow:
            return
        if not last.form or last.link.sign not in ("=", "!=", *_ORDERS):
            self._previous = None
            return
        is_solved = any(line.is_solved for line, _ in run)
        is_sound = all(each.is_accepted or each.verdict is Verdict.ASSUMED for _, each in run)
        left = first.left if all(line.link.sign == "=" for line, _ in run) and not last.is_solved and first.left else last.form.args[0]
        self._previous = Previous(relation(left, last.form.name, last.form.args[1]), last.number, is_sound, is_solved)
        if is_solved and is_sound:
            self._system = [*self._system[-3:], self._previous]

    def _scope(self, line: Line) -> Scope:
        is_passing = line.role in (Role.CONDITION, Role.SUBSTITUTION) or self.record.has_conditions(self._sentence)
        return self._sentence if line.role is Role.CONDITION or is_passing and line.role not in (Role.INTRODUCED, Role.SUBSTITUTION) else self._lasting

    def _margin(self, condition: Chain, line: Line, scope: Scope) -> None:
        statement = self.part.statement(condition)
        for position in range(len(condition.links)):
            own = Line(statement, position, line.formula, Role.CONDITION, False, self.source)
            if _PARTIAL.search(condition.words) or not self._give(own, scope):
                self.record.doubt(own, scope)

    # One relation.

    def _line(self, line: Line, margin: Scope, before: Previous | None) -> Outcome:
        sign, scope = line.link.sign, self._scope(line)
        is_given = line.role in _GIVING and (not line.position or sign != "=" and not line.formula.is_display or line.statement.chain.links[0].sign in _ORDERS and not line.formula.is_display)
        if sign in (r"\sim", r"\in", r"\perp", ":"):
            if line.role is not Role.CONSEQUENCE and not line.position and self._give(line, scope):
                return _ASSUMED
            self.record.doubt(line, scope)
            return Outcome(Verdict.NOT_SHOWN, f"a claim with ${sign}$ is not checked")
        if not line.form:
            if not line.position:
                self.record.doubt(line, scope)
            return Outcome(Verdict.UNREADABLE)
        if line.form.name not in judging.CHECKED:
            return Outcome(Verdict.NOT_SHOWN, f"a claim with ${sign}$ is not checked")
        claim = Claim(line.form.args[0], line.form.name, line.form.args[1])
        self.record.read_bars(line)
        if before and (line.statement.chain.arrow in (r"\implies", r"\iff") or self._goes_on_solving(line, before)):
            if found := self._consequence(line, claim, before):
                return found
        is_set = sign == "!=" or line.role is Role.EQUATION and line.is_last and not (line.statement.sides[2:] and claim.right != forms.ZERO)
        if not is_set and (found := self._definition(line, claim, scope, margin)):
            return found
        outcome = self._unless_restated(judging.proved(claim, self.search), claim)
        if outcome.is_accepted or outcome.verdict is Verdict.ASSUMED:
            return outcome
        if is_set or line.is_before_an_arrow and line.is_last and (not line.position or claim.right == forms.ZERO) or self._sets_a_slope(line, claim):
            if quantities(forms.plus(claim.left, claim.right)) and line.form not in self.record.goals:
                line.is_solved = True
                self.taken.append(Taken(line.number, f"${tex(line.form)}$ is to be solved"))
                return Outcome(Verdict.ASSUMED, "this is an equation to solve, and is not derived")
        if is_given and quantities(forms.plus(claim.left, claim.right)) and not (line.role is Role.QUOTED and _is_an_identity(claim)):
            return _ASSUMED if self._give(line, scope) else self._not_taken(line)
        return self._failed(line, claim, outcome, scope, before)

    def _not_taken(self, line: Line) -> Outcome:
        line.is_conflict = True
        return Outcome(Verdict.NOT_SHOWN, "this is what is to be shown, so it cannot be assumed")

    def _sets_a_slope(self, line: Line, claim: Claim) -> bool:
        first = line.statement.sides[0].form
        is_slope = bool(first and (first.kind == "derivative" or first.kind == "call" and first.args[0].name.endswith("'")))
        return is_slope and bool(line.position) and line.is_last and claim.sign == "=" and claim.right == forms.ZERO

    def _failed(self, line: Line, claim: Claim, failure: Outcome, scope: Scope, before: Previous | None) -> Outcome:
        if found := self.record.settle_divisor(line, lambda: judging.proved(claim, self.search)) or self.record.spelled_out(line, claim, scope):
            return found
        if earlier := self.record.unsound(claim.left):
            if judging.proved(replace(claim, left=earlier.form.args[1]), self.search).is_accepted:
                return Outcome(Verdict.NOT_SHOWN, f"it follows from line {earlier.line}, which is not shown")
        doubt = self._doubt(line, claim)
        outcome = judging.questioned(claim, self.search, doubt, failure)
        if not line.position and not line.goes_on and outcome.verdict is not Verdict.REFUTED:
            if line.role is Role.QUOTED and not _is_an_identity(claim, True):
                return _ASSUMED if self._give(line, scope) else self._not_taken(line)
            self.record.withdraw(line, scope)
        return outcome

    def _doubt(self, line: Line, claim: Claim) -> str:
        if line.doubts:
            return f"it was read so that {line.doubts[0]}"
        if any(cited not in self.record.labels for cited in line.link.cites):
            return "the equation that it cites was not read"
        if line.link.remark and not line.names_only_a_method:
            return "the words beside it were not read"
        if not line.position and not line.goes_on and claim.sign == "=":
            left, right = quantities(claim.left), quantities(claim.right)
            if self.context.definition(claim.left) and claim.left.kind in ("name", "call", "power") and line.role is not Role.CONSEQUENCE:
                return f"${tex(claim.left)}$ may have a new meaning here"
            is_bare = not self.search.fullest(claim).used
            if is_bare and (left | right) and not (left and right) and not claim.left.has(*forms.BINDERS, *forms.STATISTICS, "derivative"):
                return "this may be an equation to solve"
        return ""

    def _unless_restated(self, outcome: Outcome, claim: Claim) -> Outcome:
        """To repeat an assumption is not to prove it."""
        for fact in (f for f in outcome.used if outcome.is_accepted and not f.is_proved and f.form.kind == "relation"):
            is_same = {*fact.form.args} == {claim.left, claim.right}
            own = Claim(fact.form.args[0], fact.form.name, fact.form.args[1])
            if is_same or (own.sign == "=" and _is_an_identity(own, True)):
                return Outcome(Verdict.ASSUMED, f"this repeats what line {fact.line} assumes", used=(fact,))
        return outcome

    def _give(self, line: Line, scope: Scope) -> bool:
        """Take a relation as the text states it."""
        sign, tokens = line.link.sign, line.statement.sides[line.position + 1].side.tokens
        subjects = self.part.subjects(line.statement.sides[line.position].side.tokens)
        if sign == r"\in":
            said = [form for x in subjects for form in saying.member(x, tokens, self.part)]
            self.record.plain |= {x.name for x in subjects}
        elif sign == r"\sim" and line.right and subjects:
            said = [form for x in subjects for form in saying.distributed(x, line.right, self.part)]
            if "iid" in line.link.remark.lower().replace(".", "") or "ind" in line.link.remark:
                said.append(Form("trait", tuple(subjects), "iid"))
        elif sign == r"\perp" and line.left and line.right and line.left.is_capital:
            said = [Form("trait", (line.left, line.right), "independent")]
        elif sign == ":":
            said = []
        elif line.form and line.form.name in judging.CHECKED and line.form.name != r"\approx" and line.form not in self.record.goals:
            said = [line.form]
        else:
            return False
        if any(form in self.record.goals for form in said):
            return False
        for form in said:
            self.record.take(form, line.number, scope, label=line.statement.chain.label, is_silent=True)
        self.record.labels.add(line.statement.chain.label)
        self.taken.append(Taken(line.number, f"${line.tex}$"))
        return True

    def _definition(self, line: Line, claim: Claim, scope: Scope, margin: Scope) -> Outcome | None:
        """`assumed`, if the relation gives a name its meaning."""
        if claim.sign != "=":
            return None
        notation, context, sign = self.part.notation, self.context, line.link.sign
        is_explicit = line.role in (Role.INTRODUCED, Role.CONDITION, Role.SUBSTITUTION) and not line.position or sign in (":=", "=:")
        options = [(claim.left, claim.right)] * (sign != "=:" and (not line.position and not line.goes_on or line.role in _GIVING or sign == ":="))
        is_new = claim.right.kind == "name" and claim.right.name not in self.record.seen or claim.right.is_word or claim.right.kind == "call" and not forms.is_probability(claim.right)
        options += [(claim.right, claim.left)] * (sign == "=:" or is_new and line.is_last and bool(quantities(claim.left)))
        self.record.seen |= {x.name for x in claim.left.letters | claim.right.letters}
        for subject, value in options:
            if not defining.is_a_name(subject, notation) or defining.is_circular(subject, value, context):
                continue
            is_known = self.record.is_known(subject)
            if is_known and not is_explicit:
                continue
            if relation(subject, "=", value) in self.record.goals or relation(value, "=", subject) in self.record.goals:
                return None if is_known else self._not_taken(line)
            if is_known or subject.kind in (*forms.STATISTICS, "derivative") or forms.is_probability(subject):
                if (outcome := self._unless_restated(judging.proved(claim, self.search), claim)).verdict is not Verdict.NOT_SHOWN:
                    return outcome
            self.record.define(subject, value, line, scope, margin, is_known)
            return Outcome(Verdict.ASSUMED, f"this says what ${tex(subject)}$ is, and is not derived")
        return None

    # Solving.

    def _goes_on_solving(self, line: Line, before: Previous) -> bool:
        if not (before.is_solved and line.form) or line.role in _GIVING:
            return False
        return bool(quantities(_unhatted(line.form, before.form)) & quantities(before.form))

    def _consequence(self, line: Line, claim: Claim, before: Previous) -> Outcome | None:
        """That it follows from the equation before it."""
        has_arrow = line.statement.chain.arrow in (r"\implies", r"\iff")
        if before.is_sound and not before.is_solved and (plain := judging.proved(claim, self.search)).is_accepted:
            return self._unless_restated(plain, claim)
        left, right = (_unhatted(side, before.form) for side in (claim.left, claim.right))
        own = Claim(left, claim.sign, right, (before.form,))
        outcome = judging.proved(own, self.search)
        others = [each.form for each in self._system if each.form != before.form]
        if not outcome.is_accepted and others:
            own = replace(own, premises=(*others, before.form))
            outcome = judging.proved(own, self.search)
        line.is_solved = before.is_solved
        line.premise = before.line
        if outcome.is_accepted and not (before.is_sound or has_arrow):
            return Outcome(Verdict.NOT_SHOWN, f"it follows from line {before.line}, which is not shown")
        if outcome.is_accepted and line.statement.chain.arrow == r"\iff":
            back = Claim(before.form.args[0], before.form.name, before.form.args[1], (relation(left, claim.sign, right),))
            if not (reverse := judging.proved(back, self.search)).is_accepted:
                return replace(reverse, message="it follows from the line before, but the way back is not shown")
        if outcome.is_accepted:
            line.is_sound = before.is_sound
            return outcome
        is_inside = quantities(forms.plus(left, right)) <= set().union(*map(quantities, own.premises))
        if not (has_arrow or is_inside):
            line.is_solved, line.premise = False, 0
            return None
        if line.statement.chain.words == "or" or line.is_before_or:
            return Outcome(Verdict.NOT_SHOWN, 'alternatives are not checked; write $\\pm$, or a product that is 0')
        return judging.questioned(own, self.search, "" if not line.doubts else f"it was read so that {line.doubts[0]}", outcome)

    def _goal(self, line: Line) -> Outcome:
        if not line.form:
            return Outcome(Verdict.UNREADABLE if line.link.sign in judging.CHECKED else Verdict.NOT_SHOWN, f"a claim with ${line.link.sign}$ is not checked")
        if line.form.name not in judging.CHECKED:
            return Outcome(Verdict.NOT_SHOWN, f"a claim with ${line.link.sign}$ is not checked")
        claim = Claim(line.form.args[0], line.form.name, line.form.args[1])
        self._count += 1
        lasting = {scope for scope in self.context.open if scope[0] in ("document", "part", "trial")}
        self.context.open = {*lasting, margin := ("margin", self._count), ("sentence", line.formula.sentence)}
        for condition in line.link.conditions:
            self._margin(condition, line, margin)
        self.record.read_bars(line)
        outcome = self._unless_restated(judging.proved(claim, self.search), claim)
        if outcome.verdict is Verdict.ASSUMED:
            outcome = Outcome(Verdict.NOT_SHOWN, "the proof only assumes this", used=outcome.used)
        elif not outcome.is_accepted:
            is_named = defining.is_a_name(claim.left, self.part.notation) and not self.record.is_known(claim.left)
            outcome = outcome if is_named else judging.questioned(claim, self.search, self._doubt(line, claim), outcome)
        self.context.open = lasting
        return outcome


def _is_an_identity(claim: Claim, is_plain: bool = False) -> bool:
    """Whether it has the look of one: the same quantities on both sides, arranged otherwise."""
    left, right = quantities(claim.left), quantities(claim.right)
    is_known = all(x.kind == "name" for x in left) and not (claim.left.has("transpose") or any(x.is_capital for x in left))
    return claim.sign == "=" and left == right and bool(left) and (is_known or not is_plain)


def _unhatted(form: Form, premise: Form) -> Form:
    """The solution for θ is written with a hat or a star."""
    marked = (x for x in form.letters - premise.letters if x.name != x.stem and not x.name.startswith(r"\bar"))
    values = {}
    for name in marked:
        plain = name.name.removesuffix("^{*}")
        plain = plain[5:-1] if plain.startswith(r"\hat{") else plain
        labels = tuple(script for script in name.args if script.kind != "label")
        options = [x for x in (forms.name(plain, *name.args), forms.name(plain, *labels)) if x in premise.letters - form.letters]
        values |= {name: options[0]} if options else {}
    return forms.substituted(form, values)
