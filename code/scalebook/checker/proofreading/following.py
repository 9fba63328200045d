"""Follow one part of a document from passage to passage, and report on each line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from scalebook.checker.document.chains import Chain
from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Cue, Description, Formula, Passage, Role
from scalebook.checker.document.prose.traits import TRAITS
from scalebook.checker.document.text import Text
from scalebook.checker.proofreading import results, saying, wording
from scalebook.checker.proofreading.deciding import Decider
from scalebook.checker.proofreading.lines import GIVING, Line
from scalebook.checker.proofreading.outcomes import Outcome
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.proofreading.record import Record
from scalebook.checker.proofreading.roots import Roots
from scalebook.checker.proofreading.solving import Premise, Solving
from scalebook.checker.proofreading.statements import Parsed, Statement, continuing
from scalebook.checker.report.verdicts import StepReport, Verdict
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Source

_INTRODUCING = re.compile(r"\b(?:where|with|let|s\.?t|subject to)\b|其中|令|:$", re.IGNORECASE)
_PARTIAL = re.compile(r"\b(?:or|some|one|unless|except|not)\b|或", re.IGNORECASE)
_OR = re.compile(r"\s*(?:\$+|\\[])])[\s,]*(?:or\s|或)")
_OTHERWISE = re.compile(r"\W*(?:otherwise|否则)", re.IGNORECASE)
_OF_A_VARIABLE = ("mean", "variance", "standard deviation", "law")  # these name it for good


class Follower:
    def __init__(
        self, record: Record, search: Search, source: Source, watcher: Watcher | None
    ) -> None:
        self._watcher = watcher
        self.record, self.search, self.source = record, search, source
        self.part, self.scopes = record.part, record.scopes
        self.decider = Decider(record, search)
        self._roots = Roots(self.part)
        self._quantified: dict[int, dict[str, str]] = defaultdict(dict)  # by sentence
        for each in (each for each in self.part.passages if isinstance(each, Formula)):
            words = wording.quantifier(each, source.text)
            for name in self.part.subjects(each.text) if words else ():
                self._quantified[each.sentence][name.name] = words
        self._goals: list[Line] = []
        self._last_side: Parsed | None = None

    def read(self, passage: Passage) -> Iterator[StepReport]:
        if isinstance(passage, Cue):
            yield from self.goals() if passage.kind == "end of proof" else ()
            self._cue(passage)
            return
        self._enter(passage.sentence)
        if isinstance(passage, Description):
            self._description(passage)
        else:
            yield from self._formula(passage)

    def _enter(self, sentence: int) -> None:
        self.scopes.enter_sentence(sentence)
        self.search.quantified = self._quantified[sentence]

    def goals(self) -> Iterator[StepReport]:
        goals, self._goals = self._goals, []
        for line in goals:
            self.scopes.leave_case()
            self._enter(line.formula.sentence)
            self._announce(line)
            with self._under_its_margin(line):
                outcome = self.decider.goal(line)
            yield line.report(outcome)
        self.record.goals.clear()

    def _cue(self, cue: Cue) -> None:
        if cue.kind == "section":
            self.record.context.section += 1
        elif cue.kind == "case":
            if self.record.last_bound and _OTHERWISE.match(self.source.text, cue.start):
                self.record.context.retract(self.record.last_bound)
            self.scopes.enter_case()
            self.decider.solving = Solving(self.search)
        elif cue.kind == "independence":
            self.search.speaks_of_independence = True
        elif cue.kind == "zero" and self._last_side and self._last_side.form:
            zero = forms.relation(self._last_side.form, "=", forms.ZERO)
            self.decider.solving.previous = Premise(zero, line := self.source.place(cue.start)[0])
            self.record.say(line, f"${tex(zero)}$ is to be solved")

    def _description(self, description: Description) -> None:
        line, trait = self.source.place(description.start)[0], description.trait
        is_lasting = description.is_lasting or trait in _OF_A_VARIABLE
        for form in saying.described(description, self.part):
            self.record.take(
                form, line, self.scopes.lasting if is_lasting else self.scopes.sentence
            )
        subjects = [x for text in description.subjects for x in self.part.subjects(text)]
        if trait in ("sample variance", "sample covariance"):
            self.decider.naming.sample_moments += subjects
        if trait in ("real", "constant"):
            self.search.plain |= {subject.name for subject in subjects}
        if trait == "real":
            self.record.any_number |= {subject.name for subject in subjects}
        written = [f"${text.string.strip()}$" for text in description.subjects]
        values = [f"${text.string.strip()}$" for text in description.values]
        is_joint = trait in ("independent", "iid", "uncorrelated", "covariance")
        for subject in (
            [", ".join(written)] if is_joint else written if trait != "described" else ()
        ):
            self.record.say(line, TRAITS[trait].format(subject, *values, "", ""))

    def _formula(self, formula: Formula) -> Iterator[StepReport]:
        statements = self.part.statements(formula)
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            lines = self._lines(statement, formula, following.chain if following else None)
            if formula.is_display or (lines and formula.role is not Role.MENTION):
                self._last_side = statement.sides[-1]
            yield from self._statement(lines, statement)
        if formula.is_display and formula.role is not Role.CONDITION:
            self.scopes.leave_point()
        elif not formula.is_display:
            self._mention(formula)

    def _mention(self, formula: Formula) -> None:
        letters = {x for each in self.part.subjects(formula.text) for x in each.letters}
        self.search.mentioned |= {letter.name for letter in letters}
        self.decider.seen |= letters
        if written := wording.made_from(formula, self.source.text):
            sources = {x for x in self.part.subjects(Text.of(written)) if not x.is_capital}
            for name in (x for x in self.part.subjects(formula.text) if x.kind == "name"):
                self.part.notation.varying.setdefault(forms.blurred(name), set()).update(sources)
        variable = self.decider.naming.latest_variable(formula.sentence)
        if variable and formula.role is not Role.GOAL:
            self.decider.naming.narrow(saying.range_of(variable, formula, self.part))

    def _lines(self, statement: Statement, formula: Formula, following: Chain | None) -> list[Line]:
        chain, role = statement.chain, formula.role
        goes_on = not (chain.sides[0].tokens or chain.sides[0].refusal)
        if goes_on and self._last_side:
            statement = continuing(statement, self._last_side)
        if _INTRODUCING.search(chain.words) and role is not Role.MENTION:
            role = Role.CONDITION if chain.words.endswith(":") else Role.INTRODUCED
        elif chain.arrow and role in GIVING:
            role = Role.CONSEQUENCE
        lines = [
            Line(statement, n, formula, role, goes_on, self.source) for n in range(len(chain.links))
        ]
        after = formula.text.origin(len(formula.text.string)) + 1
        is_one_root = self.decider.solving.is_under_way and bool(lines)
        is_one_root = is_one_root and self._roots.has_a_sibling(formula, statement)
        for line in lines:
            line.is_solved_below = self._roots.is_solved_below(formula, statement)
            line.is_before_an_arrow = bool(following and following.arrow in (r"\implies", r"\iff"))
            line.is_before_or = is_one_root or (
                following.words == "or" if following else bool(_OR.match(self.source.text, after))
            )
        return lines

    def _statement(self, lines: list[Line], statement: Statement) -> Iterator[StepReport]:
        if not lines:
            return
        role = lines[0].role
        is_one_of_several = _PARTIAL.search(statement.chain.words) or lines[0].is_before_or
        is_an_answer = role is Role.EQUATION and self.decider.solving.is_under_way
        if role is Role.MENTION or (is_one_of_several and role in GIVING and not is_an_answer):
            for line in lines:
                self.record.doubt(line, self.scopes.lasting)
        elif role is Role.GOAL:
            self._goals += lines
            self.record.goals |= {line.form for line in lines if line.form}
        else:
            yield from self._chain(lines)

    def _chain(self, lines: list[Line]) -> Iterator[StepReport]:
        run: list[tuple[Line, Outcome]] = []
        scope = self.scopes.for_role(lines[0].role, lines[0].link.sign == "=")
        for line in lines:
            self._announce(line)
            with self._under_its_margin(line):
                outcome = self.decider.line(line, scope)
            run.append((line, outcome))
            if _is_worth_a_mark(line, outcome):
                yield line.report(outcome)
        results.keep(run, scope, self.record)
        self.decider.solving.remember(run)

    def _announce(self, line: Line) -> None:
        if self._watcher:
            self._watcher.on_line(line.number)

    @contextmanager
    def _under_its_margin(self, line: Line) -> Iterator[None]:
        with self.scopes.temporary("margin") as margin:
            for condition in line.link.conditions:
                statement = self.part.statement(condition)
                for position in range(len(condition.links)):
                    own = Line(
                        statement, position, line.formula, Role.CONDITION, False, self.source
                    )
                    if _PARTIAL.search(condition.words) or not self.record.give(own, margin):
                        self.record.doubt(own, margin)
            yield


def _is_worth_a_mark(line: Line, outcome: Outcome) -> bool:
    """What a sentence only introduces is listed with what was taken from the text."""
    if line.is_silent or line.formula.is_display:
        return not line.is_silent
    if line.role in GIVING:
        return outcome.is_accepted or outcome.verdict is Verdict.REFUTED or line.is_conflict
    is_alone = line.is_last and not line.position
    return outcome.verdict is not Verdict.ASSUMED or line.role is Role.CONSEQUENCE or not is_alone
