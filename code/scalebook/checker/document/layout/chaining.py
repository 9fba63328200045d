"""Decide for each clause whether it starts a chain, goes on with one, or stands in its margin."""

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.clauses import Clause, Clauses
from scalebook.checker.document.layout.decorations import numbers_cited
from scalebook.checker.document.layout.drafts import Draft, Margin, Step
from scalebook.checker.document.layout.groups import outermost, parted, signs_in
from scalebook.checker.document.layout.lists import is_range, spelled_out, with_lists_joined
from scalebook.checker.document.layout.rows import Row
from scalebook.checker.document.layout.symbols import (
    BLANKS,
    COLUMN,
    GAP,
    OPERATORS,
    ROW_END,
    SIGNS,
    added,
    text_at,
)
from scalebook.checker.document.layout.typesetting import tex_of
from scalebook.checker.syntax.tokens import Token

_BOUNDS = {"<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin", r"\succ", r"\succeq", r"\to"}


def margin_of(tokens: list[Token], formula: str) -> Margin:
    """What a tag, or the words over a sign, hold."""
    margin = Margin()
    for clause in with_lists_joined(Clauses(tokens, formula, is_aside=True).found):
        _note(margin, clause, formula)
    return margin


def _note(margin: Margin, clause: Clause, formula: str) -> None:
    written = tex_of(clause.tokens, formula) if clause.tokens else ""
    margin.cites += [*clause.cites, *numbers_cited(clause.words)]
    if not clause.has_sign:
        margin.cites += numbers_cited(written)
    if clause.has_sign:
        for statement in spelled_out(clause):
            condition = Draft(words=clause.words, arrow=clause.arrow)
            condition.extend(statement.tokens)
            margin.conditions.append(condition)
    is_said = clause.words or not clause.has_sign or margin.remarks
    if is_said and (remark := f"{clause.words} {f'${written}$' * bool(written)}".strip()):
        margin.remarks.append(remark)


class Chaining:
    def __init__(self, rows: list[Row], formula: str) -> None:
        self.drafts: list[Draft] = []
        self._formula = formula
        self._is_one_formula = r"\begin{multline" in formula
        self._columns: list[Draft] = []  # the chain that goes on in each
        self._column = 0
        self._steps: list[Step] = []  # those that a margin would now qualify
        self._touched: list[Draft] = []
        self._margin: Margin | None = None
        self._waiting = Clause()  # words and an arrow that lead to the next row
        self._ahead: list[Margin] = []  # for the next step
        self._label = ""
        self._is_closed = False
        self._main: Clause | None = None  # the last clause of this row that is in no margin
        for row in rows:
            self._take_row(row)
        self._finish()

    def _take_row(self, row: Row) -> None:
        if row.is_intertext:
            self._ahead.append(margin_of(row.tag, self._formula))
            return
        cut = Clauses(_with_quantifiers_refused(row.tokens), self._formula)
        clauses = with_lists_joined(cut.found)
        self._column, self._main = 0, None
        self._label = self._label or row.label
        for number, clause in enumerate(clauses):
            self._take(clause, clauses[number + 1 : number + 2])
        if row.tag:
            self._attach(margin_of(row.tag, self._formula))
        if self._main:
            for draft in self._touched:
                draft.label = draft.label or self._label
            self._label = ""
        self._is_closed = cut.is_closed if clauses else self._is_closed

    def _take(self, clause: Clause, following: list[Clause]) -> None:
        self._label = self._label or clause.number
        if not clause.tokens and (clause.arrow or not self._closes_a_step(clause)):
            self._waiting.arrow = clause.arrow or self._waiting.arrow
            self._waiting.words = f"{self._waiting.words} {clause.words}".strip()
        elif clause.words == wording.FOR_ALL and not self._main and following and clause.tokens:
            self._ahead.append(Margin())
            _note(self._ahead[-1], clause, self._formula)
        elif self._is_in_the_margin(clause, following):
            if self._margin is None:
                self._margin = Margin()
                self._attach(self._margin)
            _note(self._margin, clause, self._formula)
        else:
            self._take_main(clause)

    def _closes_a_step(self, clause: Clause) -> bool:
        """Whether words with no formula after them belong to what came before."""
        if not self._steps or wording.bare(clause.words) in ("and", "or", "so", "then", "where"):
            return False
        return self._main is not None or clause.is_aside or clause.words.startswith("(")

    def _is_in_the_margin(self, clause: Clause, following: list[Clause]) -> bool:
        if not self._steps or ((clause.arrow or self._waiting.arrow) and not clause.is_aside):
            return False
        if clause.is_aside or not clause.tokens:
            return True
        if clause.tokens[0].text in SIGNS or clause.words.endswith(":"):
            return False
        if wording.states_a_condition(clause.words):
            return True
        adds_to_the_margin = self._margin is not None and (clause.words or "," in clause.before)
        if self._main is None and not adds_to_the_margin:
            return _is_ranged(clause) and GAP in clause.before
        if not clause.has_sign:
            return bool(clause.words) or self._margin is not None
        if self._margin is not None and self._margin.conditions:
            has_its_own = any(wording.states_a_condition(other.words) for other in following)
            if wording.bare(clause.words) in ("", "and", "or", "且", "或"):
                return _is_bound(clause) or (not has_its_own and COLUMN not in clause.before)
        if clause.words or self._main is None:
            return False
        if clause.before.count(COLUMN) > 1 and self._main.tokens[0].text in SIGNS:
            return all(token.text != COLUMN for token in clause.tokens)
        is_apart = bool(BLANKS.intersection(clause.before))
        is_in_a_list = _is_bound(self._main) or (not is_apart and len(self._main.tokens) <= 3)
        is_aligned = COLUMN in clause.before and any(t.text == COLUMN for t in clause.tokens)
        return _is_bound(clause) and not is_in_a_list and not is_aligned

    def _attach(self, margin: Margin) -> None:
        for step in self._steps:
            step.margins.append(margin)
        for draft in self._touched:
            draft.closing.append(margin)

    def _take_main(self, clause: Clause) -> None:
        if self._main is None or self._margin is not None or clause.arrow:
            self._steps, self._touched = [], []
        if self._main is not None and COLUMN in clause.before and not clause.arrow:
            self._column += 1
        elif self._main is None and clause.tokens[0].text in SIGNS and len(self._columns) > 1:
            self._column = clause.before.count(COLUMN) // 2
        arrow = clause.arrow or self._waiting.arrow
        words = f"{self._waiting.words} {clause.words}".strip()
        draft = self._columns[min(self._column, len(self._columns) - 1)] if self._columns else None
        if draft and not arrow and self._goes_on(draft, clause, words):
            if words:
                self._ahead.append(Margin(remarks=[words], cites=numbers_cited(words)))
            is_sign = clause.tokens[0].text in SIGNS
            row_break = (
                [] if is_sign or draft.awaits_a_side else [added(ROW_END, clause.tokens[0].start)]
            )
            self._add(draft, [*row_break, *clause.tokens])
        else:
            for statement in spelled_out(clause):
                draft = Draft(arrow=arrow, words=words, is_indented=COLUMN in clause.before)
                self.drafts.append(draft)
                self._add(draft, statement.tokens)
                self._place(draft, clause)
        self._main, self._margin, self._waiting = clause, None, Clause()

    def _add(self, draft: Draft, tokens: list[Token]) -> None:
        texts = [tokens[position].text for position in outermost(tokens)]
        signs = [text for text in texts if text in SIGNS or text == ":"]
        steps = draft.extend(tokens, is_a_map=signs[:2] in ([":", r"\to"], [":", r"\mapsto"]))
        for step in steps:
            step.margins += self._ahead
        if steps:
            self._ahead = []
        self._steps += steps
        self._touched.append(draft)

    def _place(self, draft: Draft, clause: Clause) -> None:
        """A later row goes on with the chain whose sign it is aligned under."""
        if self._main is None:
            self._columns = [draft]
        elif self._column >= len(self._columns):
            self._columns.append(draft)
        elif clause.arrow or _is_aligned(clause) or not _is_aligned(self._main):
            self._columns[self._column] = draft

    def _goes_on(self, draft: Draft, clause: Clause, words: str) -> bool:
        first = clause.tokens[0].text
        if first in SIGNS:
            return True
        if words or self._main is not None:
            return False
        last = text_at(draft.sides[-1], len(draft.sides[-1]) - 1)
        if draft.awaits_a_side or last in OPERATORS or first in OPERATORS - {"-"}:
            return True
        if self._is_closed:
            return False
        if self._is_one_formula:
            return True
        is_indented = COLUMN in clause.before and not draft.is_indented
        is_indented |= GAP in clause.before
        if first == "-":
            return (
                not clause.has_sign or not draft.steps or (is_indented and not _is_aligned(clause))
            )
        return is_indented and not (clause.has_sign and draft.steps)

    def _finish(self) -> None:
        left_over = self._ahead
        if self._waiting.words:
            left_over.append(Margin(remarks=[self._waiting.words]))
        for margin in left_over:
            self._attach(margin)
        if self.drafts:
            self.drafts[-1].label = self.drafts[-1].label or self._label


def _is_aligned(clause: Clause) -> bool:
    return any(token.text == COLUMN for token in clause.tokens)


def _is_ranged(clause: Clause) -> bool:
    return is_range(clause) and any(token.text == r"\dots" for token in clause.tokens)


def _is_bound(clause: Clause) -> bool:
    """Whether it says no more than where a symbol lies."""
    if is_range(clause):
        return True
    signs = {clause.tokens[position].text for position in signs_in(clause.tokens)}
    sides = parted(clause.tokens, SIGNS)
    return bool(signs) and signs <= _BOUNDS and any(_is_a_symbol(side) for side in sides)


def _is_a_symbol(side: list[Token]) -> bool:
    marks = [side[position] for position in outermost(side)]
    is_applied = any(mark.text in ("(", "[", r"\frac") or mark.text in OPERATORS for mark in marks)
    return not is_applied and len(side) <= 12 and any(token.is_letter for token in side)


def _with_quantifiers_refused(tokens: list[Token]) -> list[Token]:
    """What is said to exist, or is denied, would otherwise be read as a claim about everything."""
    for position in outermost(tokens):
        token = tokens[position]
        if token.text in (r"\exists", r"\not\exists", r"\neg", r"\lnot"):
            refused = token.refused(f"{token.text} is not read; say it in the words of the text")
            start, end = tokens[0].start, tokens[-1].end
            return [Token("?", start, max(start, end), refusal=refused.refusal)]
    return tokens
