"""One relation of a document, with its place and how it was written."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from scalebook.checker.document.chains import Link
from scalebook.checker.document.meaning.forms import INEQUALITIES, ZERO, Form, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Formula, Role
from scalebook.checker.proofreading import wording
from scalebook.checker.proofreading.outcomes import Outcome
from scalebook.checker.proofreading.statements import Parsed, Statement
from scalebook.checker.report.verdicts import StepReport, Verdict
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.remarks import is_aside

ORDERS = (*INEQUALITIES, r"\ne", r"\succ", r"\succeq")
CHECKED = ("=", r"\approx", *ORDERS)
GIVING = (Role.INTRODUCED, Role.CONDITION, Role.QUOTED, Role.SUBSTITUTION, Role.EQUATION)
_ROUNDED = re.compile(r"\b(?:s\.?f|d\.?p|sig|decimal|round)", re.IGNORECASE)
_EQUALS = (":=", "=:", "!=")
_INVISIBLE = re.compile(r"\\vphantom\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\^\{\\forall\}")


@dataclass(eq=False)
class Line:
    statement: Statement
    position: int  # among the links of its chain
    formula: Formula
    role: Role
    goes_on: bool  # from a formula before this one
    source: Source
    is_before_an_arrow: bool = False
    is_before_or: bool = False
    is_solved_below: bool = False  # the lines after it find its unknown
    is_solved: bool = False  # it holds only at the solution of an equation
    is_sound: bool = True  # or else it follows from a line that was not shown
    is_conflict: bool = False  # the text introduces it, and it cannot be taken
    is_silent: bool = False  # it is judged with the alternative after it
    premise: int = 0  # the line that it follows from

    @property
    def link(self) -> Link:
        return self.statement.chain.links[self.position]

    @property
    def sides(self) -> tuple[Parsed, ...]:
        return self.statement.sides[self.position : self.position + 2]

    @property
    def left(self) -> Form | None:
        return self.sides[0].form

    @property
    def right(self) -> Form | None:
        return self.sides[1].form

    @cached_property
    def form(self) -> Form | None:
        sign = "=" if self.link.sign in _EQUALS else self.link.sign
        sign = r"\approx" if sign == "=" and _ROUNDED.search(self.link.remark) else sign
        return relation(self.left, sign, self.right) if self.left and self.right else None

    @property
    def is_last(self) -> bool:
        return self.position + 1 == len(self.statement.chain.links)

    @property
    def sign_tex(self) -> str:
        return r"\overset{!}{=}" if self.link.sign == "!=" else self.link.sign

    @property
    def tex(self) -> str:
        return f"{self.sides[0].side.tex} {self.sign_tex} {self.sides[1].side.tex}"

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.sides[0].doubts + self.sides[1].doubts

    @property
    def doubt(self) -> str:
        """Why its own text may be meant otherwise."""
        if self.link.remark and not (
            is_aside(self.link.remark) or _ROUNDED.search(self.link.remark)
        ):
            return "the words beside it were not read"
        if caveat := wording.caveat(self.formula, self.source.text):
            return caveat
        return f"it was read so that {self.doubts[0]}" if self.doubts else ""

    @property
    def opens_a_chain(self) -> bool:
        return not self.position and not self.goes_on

    @property
    def has_an_arrow(self) -> bool:
        return self.statement.chain.arrow in (r"\implies", r"\iff")

    @property
    def is_given(self) -> bool:
        """Whether the text states it for use. The later rows of a display are claims."""
        is_a_range = self.link.sign != "=" and not self.formula.is_display
        return self.role in GIVING and (not self.position or is_a_range)

    @property
    def is_explicit(self) -> bool:
        """Whether it says outright that it defines something."""
        is_introduced = self.role in (Role.INTRODUCED, Role.CONDITION, Role.SUBSTITUTION)
        return (is_introduced and not self.position) or self.link.sign in (":=", "=:")

    @property
    def is_set(self) -> bool:
        """Whether it is an equation to solve."""
        is_whole = not self.position or self.right == ZERO
        return self.link.sign == "!=" or (self.role is Role.EQUATION and self.is_last and is_whole)

    def _place(self, offset: int) -> tuple[int, int]:
        return self.source.place(self.formula.text.origin(offset))

    @cached_property
    def number(self) -> int:
        return self._place(self.sides[1].side.last)[0]

    def report(self, outcome: Outcome) -> StepReport:
        (left, right), message = self.sides, outcome.message
        sign_line, column = self._place(self.link.start)
        line, column = self.number, column if sign_line == self.number else 1
        if outcome.verdict is Verdict.UNREADABLE:
            if refusal := (left.refusal if self.opens_a_chain else None) or right.refusal:
                message, (line, column) = str(refusal), self._place(refusal.offset)
            else:
                message = f"the left side of this step cannot be read: {left.refusal}"
        judgement, problem = outcome.judgement, outcome.problem
        rule = ", ".join(judgement.rules) if judgement and outcome.is_accepted else None
        notes = (
            *left.notes,
            *right.notes,
            *self.doubts,
            *outcome.notes,
            *(problem.readings if problem else ()),
        )
        uses = {fact.line for fact in outcome.used} | {self.premise}
        return StepReport(
            line=line,
            column=column,
            verdict=outcome.verdict,
            message=_INVISIBLE.sub("", message),
            rule=rule,
            reason=rule or "",
            cites=judgement.cites if judgement else (),
            trusts=judgement.trusts if judgement else (),
            left_tex=left.side.tex,
            relation_tex=self.sign_tex,
            right_tex=right.side.tex,
            opens_chain=self.opens_a_chain,
            read_as_tex=tex(self.form) if self.form else "",
            sorts=tuple((_INVISIBLE.sub("", x), sort) for x, sort in problem.sorts)
            if problem
            else (),
            unstated=outcome.unstated,
            readings=tuple(dict.fromkeys(notes)),
            uses=tuple(sorted(uses - {0, line})),
            piece=self.formula.piece,
        )
