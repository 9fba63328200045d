"""Gather the pieces of a document. What is common to all formats happens here."""

import re
from itertools import groupby

from scalebook.checker.document.formats.editing import stripped
from scalebook.checker.document.formats.macros import Macros
from scalebook.checker.document.formats.stream import Refused
from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.text import Text
from scalebook.checker.syntax import comments

BLOCKS = frozenset(
    """theorem lemma proposition corollary claim conjecture definition example remark proof solution
    problem exercise question answer assumption axiom fact property observation""".split()
)
_SHORT_NAMES = {
    **{name[:length]: name for name in sorted(BLOCKS) for length in (3, 4)},
    **{"thm": "theorem", "prop": "proposition", "prp": "proposition", "pro": "proposition"},
    **{"defn": "definition", "exm": "example", "exr": "exercise", "soln": "solution"},
}
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_COMMENT = re.compile(r"(\\.)|%.*")
_EMPTY = re.compile(r"(?:[\s{}]|\\(?:begin|end)\{\w+\*?\}|\\require\{\w+\})*+")
_BREAKS = (Kind.PARAGRAPH, Kind.HEADING)


def block_named(name: str) -> str:
    """The kind of block that an environment or a directive is, if it is one."""
    name = name.lower().removesuffix("*")
    return name if name in BLOCKS else _SHORT_NAMES.get(name, "")


def uncommented(string: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", string)


class Collector:
    def __init__(self) -> None:
        self.macros = Macros()
        self.cell = 0
        self._pieces: list[Piece] = []

    @property
    def is_in_sentence(self) -> bool:
        return bool(self._pieces) and self._pieces[-1].kind in (Kind.PROSE, Kind.INLINE)

    def add(self, kind: Kind, text: Text, name: str = "", start: int | None = None) -> None:
        place = text.origin() if start is None else start
        self._pieces.append(Piece(kind, text, place, name, self.cell))

    def mark(self, kind: Kind, start: int, name: str = "") -> None:
        """Add a piece that has no text. Of several breaks in a row, one is kept."""
        last = self._pieces[-1] if self._pieces else None
        if last and kind in _BREAKS and last.kind is Kind.PARAGRAPH:
            if kind is Kind.PARAGRAPH and not name and last.cell == self.cell:
                name = last.name
            self._pieces.pop()
        self.add(kind, Text.of(""), name, start)

    def prose(self, text: Text, style: str = "") -> None:
        if text.string.strip() or (text.string and self.is_in_sentence):
            self.add(Kind.PROSE, text, style)

    def refuse(self, text: Text, message: str) -> None:
        self.add(Kind.REFUSAL, text, message)

    def notes(self, text: Text, is_strict: bool = False) -> None:
        """In a document, a comment that only looks like an annotation is a comment."""
        for note in comments.notes(text.string) if "%" in text.string else []:
            if note.keyword not in ("given", "let", "derivation"):
                continue
            if not note.refusal:
                said = stripped(text[note.start : note.end])
                self.add(Kind.NOTE, said, note.keyword, text.origin(note.mark))
            elif is_strict:
                self.add(Kind.REFUSAL, Text.of(""), str(note.refusal), text.origin(note.mark))

    def formula(self, kind: Kind, written: Text, label: str = "") -> None:
        self.notes(written)
        try:
            text = stripped(self.macros.expanded(written))
        except Refused as refusal:
            self.refuse(stripped(written), str(refusal))
            return
        visible = uncommented(text.string)
        if re.search(r"\\(?:input|include)(?![a-zA-Z])", visible):
            self.refuse(text, "no other file is read; paste its text into this formula")
        elif not _EMPTY.fullmatch(visible):
            own = _LABEL.search(visible) if kind is Kind.DISPLAY else None
            self.add(kind, text, label or (own[1].strip() if own else ""))

    def finished(self) -> list[Piece]:
        """The pieces, with each run of prose in one style joined."""
        if self._pieces and self._pieces[-1].kind is Kind.PARAGRAPH:
            self._pieces.pop()
        found: list[Piece] = []
        for (kind, name, cell), group in groupby(self._pieces, lambda p: (p.kind, p.name, p.cell)):
            run = list(group)
            if kind is Kind.PROSE:
                run = [Piece(kind, Text.joined(p.text for p in run), run[0].start, name, cell)]
            found += run
        return found
