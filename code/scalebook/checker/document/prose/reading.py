"""Read a document sentence by sentence, with what each one carries over to the next."""

import re
from dataclasses import replace

from scalebook.checker.document.passages import Cue, Formula, Passage, Role
from scalebook.checker.document.pieces import Piece
from scalebook.checker.document.prose.clauses import Clause, clauses_of
from scalebook.checker.document.prose.governors import CONTRADICTION, MISTAKE
from scalebook.checker.document.prose.outline import Line, Mode, Stretch, stretches_of
from scalebook.checker.document.prose.sentence_reading import passages_in
from scalebook.checker.document.prose.sentences import Mark, sentences_of
from scalebook.checker.document.prose.words import phrases

_ROLES = {Mode.TEXT: Role.CLAIM, Mode.STATEMENT: Role.GOAL, Mode.DEFINITION: Role.INTRODUCED}
_OPENS_WITH_CONDITION = phrases(
    r"(?:(?:and|but|also|now|next|similarly|first|finally|,) ){0,3}(?:if|when|for|at|case)"
)
_ALTERNATIVE = phrases(r"(?:if|when|for)(?: [^ ,]+){0,6}? [RSD]")
_SUPPOSES = phrases(
    r"(?:(?:moreover|further|furthermore|also|,) ){0,2}(?:let|suppose|assume|consider)"
)
_CONCLUDES = phrases(r"then|we have|it holds|show that|it follows|so|hence|thus")
_AND = re.compile(r"(?<=\s)and(?=\s)")  # as long as what replaces it, so that places are kept
_LEADS_ON = (":", "that", "where", "let", "suppose", "assume")


def passages_of(pieces: list[Piece]) -> list[Passage]:
    reader = _Reader()
    for stretch in stretches_of(sentences_of(pieces)):
        reader.read(stretch)
    return reader.passages


class _Reader:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._count = 0
        self._covering: int | None = None  # the sentence whose opening condition still holds
        self._list_role: Role | None = None  # what "suppose that:" gives the items after it
        self._list_place: int | None = None  # the items after "where:" go before its formula
        self._is_absurd = False  # inside a proof by contradiction

    def read(self, stretch: Stretch) -> None:
        self._covering = self._list_role = None
        has_hypotheses = stretch.mode == Mode.STATEMENT and not _has_alternatives(stretch)
        conclusion = _start_of_conclusion(stretch)
        for index, entry in enumerate(stretch.entries):
            if isinstance(entry, Line):
                is_setting = index < conclusion and _is_hypothesis(entry)
                role = Role.INTRODUCED if is_setting else _ROLES[stretch.mode]
                self._read_line(entry, role, has_hypotheses)
            elif isinstance(entry, Mark):
                self._read_note(entry)
            else:
                self._add_cue(entry)

    def _add_cue(self, cue: Cue) -> None:
        self._covering = None
        self._is_absurd &= cue.kind == "case"
        self.passages.append(cue)

    def _read_note(self, note: Mark) -> None:
        if note.piece.name == "derivation":
            self._add_cue(Cue("part", note.piece.start))
            return
        self._count += 1
        text = replace(note.piece.text, string=_AND.sub(" , ", note.piece.text.string))
        formula = Formula(text, Role.INTRODUCED, note.position, self._count, False)
        self.passages.append(formula)

    def _read_line(self, line: Line, role: Role, has_hypotheses: bool) -> None:
        phrase = line.phrase
        if line.is_item and self._list_role:
            role = self._list_role
        elif line.opens_paragraph:
            self._list_role = None
        self._is_absurd |= bool(CONTRADICTION.search(phrase.string))
        clauses = clauses_of(phrase, role, has_hypotheses)
        last = phrase.spelling(len(phrase) - 1)
        if self._is_absurd or line.is_title or MISTAKE.search(phrase.string):
            clauses = [Clause(0, Role.MENTION)]
        elif last == "?":
            for clause in clauses:
                clause.role = clause.role if clause.kind == "let" else Role.MENTION
        if last in _LEADS_ON and not line.is_item:
            is_carried = clauses[-1].role in (Role.INTRODUCED, Role.GOAL, Role.MENTION)
            self._list_role = clauses[-1].role if is_carried else None
            self._list_place = len(self.passages) if clauses[-1].is_trailing else None
        passages = passages_in(phrase, clauses, self._number(line, clauses, role))
        if line.is_item and self._list_role and self._list_place is not None:
            self.passages[self._list_place : self._list_place] = passages
            self._list_place += len(passages)
        else:
            self.passages += passages

    def _number(self, line: Line, clauses: list[Clause], role: Role) -> int:
        """The sentences that an opening condition covers share its number."""
        self._count += 1
        conditions = [c for c in clauses if c.role == Role.CONDITION and not c.is_trailing]
        opens = bool(conditions and line.phrase.match(_OPENS_WITH_CONDITION))
        if line.opens_paragraph or opens or role == Role.GOAL:
            self._covering = None
        if opens and any(clause.has_statement for clause in conditions):
            self._covering = self._count
        return self._covering or self._count


def _has_alternatives(statement: Stretch) -> bool:
    """ "If a > 0 … If a < 0 …" are cases, and cannot both hold for the whole proof."""
    lines = [entry.phrase for entry in statement.entries if isinstance(entry, Line)]
    opening = sum(bool(line.match(_ALTERNATIVE)) for line in lines)
    ifs = sum(line.string.replace("if and only if", "").split().count("if") for line in lines)
    return max(opening, ifs) > 1


def _start_of_conclusion(stretch: Stretch) -> int:
    """The entry at which a theorem says "Then", or 0."""
    if stretch.mode == Mode.STATEMENT:
        for index, entry in enumerate(stretch.entries):
            if isinstance(entry, Line) and entry.phrase.spelling(0) == "then":
                return index
    return 0


def _is_hypothesis(line: Line) -> bool:
    return bool(line.phrase.match(_SUPPOSES)) and not _CONCLUDES.search(line.phrase.string)
