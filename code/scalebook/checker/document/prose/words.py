"""Prose as lower-case words, among which each formula is one capital letter."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.prose.chinese import GLOSSARY
from scalebook.checker.document.prose.looks import DISPLAY, look_of
from scalebook.checker.document.text import Text

_WORD = re.compile(
    "|".join(sorted(GLOSSARY, key=len, reverse=True))
    + r"|(?P<numbered>第\s?[\d一二三四五六七八九十]{1,4}\s?题)"
    r"|(?P<short>(?:[a-z]\.){2,6}|i\.i\.d|(?:eqs?|eqn|fig|cf|resp|vs|thm|prop|sec|def|approx)\.)"
    r"|[a-zà-ɏ]+(?:['’][a-z]+)?|(?:(?<![\w)])[-−])?\d+(?:\.\d+)*|[^\s\-‐–*_\"“”]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Word:
    spelling: str
    start: int  # an offset into the file
    piece: int
    formula: Text | None = None
    is_capital: bool = False
    is_marked: bool = False  # bold or italic


def words_of(piece: Piece, position: int) -> Iterator[Word]:
    if piece.kind != Kind.PROSE:
        look = DISPLAY if piece.kind == Kind.DISPLAY else look_of(piece.text)
        yield Word(look, piece.start, position, piece.text)
        return
    for found in _WORD.finditer(piece.text.string):
        written = found[0]
        english = "problem 1" if found["numbered"] else GLOSSARY.get(written, written.lower())
        if found["short"]:
            english = english.replace(".", "")
        start = piece.text.origin(found.start())
        for spelling in english.replace("’", "'").split():
            yield Word(spelling, start, position, None, written[0].isupper(), bool(piece.name))


class Phrase:
    """Words that can be searched as a string, in which a space follows each of them."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.string = "".join(word.spelling + " " for word in words)
        self._starts = [0, *accumulate(len(word.spelling) + 1 for word in words)]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, span: slice) -> Phrase:
        return Phrase(self.words[span])

    def spelling(self, index: int) -> str:
        return self.words[index].spelling if 0 <= index < len(self.words) else ""

    def index(self, position: int) -> int:
        """Of the word at a position in the string."""
        return bisect_right(self._starts, position) - 1

    def match(self, pattern: re.Pattern[str], index: int = 0) -> re.Match[str] | None:
        return pattern.match(self.string, self._starts[min(index, len(self.words))])

    def after(self, pattern: re.Pattern[str], index: int = 0) -> int:
        """The index after the words that the pattern matches there, if it matches any."""
        found = self.match(pattern, index)
        return self.index(found.end()) if found else index

    def find(self, pattern: re.Pattern[str]) -> int:
        """The index at which the pattern first matches, or else the length."""
        found = pattern.search(self.string)
        return self.index(found.start()) if found else len(self)


def phrases(alternatives: str) -> re.Pattern[str]:
    """A pattern that matches whole words only."""
    return re.compile(rf"(?<![^ ])(?:{alternatives}) ")
