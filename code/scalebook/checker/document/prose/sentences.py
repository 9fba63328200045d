"""Cut the pieces into sentences, which run through displays and the breaks around them."""

from dataclasses import dataclass, field

from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.prose.looks import DISPLAY, has_full_stop
from scalebook.checker.document.prose.words import Word, words_of

_RUNS_ON = {"where", "with", "for", "since", "because", "if", "when"}


@dataclass
class Sentence:
    words: list[Word] = field(default_factory=list)
    opening: Piece | None = None  # the paragraph or heading that it is first in


@dataclass(frozen=True)
class Mark:
    """The start or end of a block, or a note."""

    piece: Piece
    position: int


def sentences_of(pieces: list[Piece]) -> list[Sentence | Mark]:
    found: list[Sentence | Mark] = []
    current = Sentence()
    opening: Piece | None = None
    for position, piece in enumerate(pieces):
        if piece.kind in (Kind.BEGIN, Kind.END, Kind.NOTE):
            found.append(Mark(piece, position))
            if piece.kind != Kind.NOTE or (current.words and _is_finished(current.words[-1])):
                current = Sentence()
        elif piece.kind in (Kind.PARAGRAPH, Kind.HEADING):
            if piece.kind == Kind.HEADING or piece.name or not (opening and opening.name):
                opening = piece
        elif piece.kind in (Kind.PROSE, Kind.INLINE, Kind.DISPLAY):
            for word in words_of(piece, position):
                if not current.words or _starts_anew(current, word, opening):
                    current = Sentence(opening=opening)
                    found.append(current)
                current.words.append(word)
                opening = None
        elif piece.kind == Kind.REFUSAL or opening:
            # The words before may govern what went unread, and must not pass to what follows.
            current = Sentence()
    return found


def _is_finished(last: Word) -> bool:
    return has_full_stop(last.formula) if last.formula else last.spelling in (".", "?", "!")


def _starts_anew(sentence: Sentence, word: Word, opening: Piece | None) -> bool:
    last = sentence.words[-1]
    if opening and opening.name:  # a heading or an item
        return True
    if sentence.opening and sentence.opening.kind == Kind.HEADING:
        return opening is not None
    if last.spelling == DISPLAY:
        if word.spelling in _RUNS_ON and not word.is_capital and word.spelling != "if":
            return word.spelling != "where" and _is_finished(last) and opening is not None
        is_numbered = opening is not None and (word.spelling.isdigit() or word.spelling == "(")
        return _is_finished(last) or word.is_capital or is_numbered
    if _is_finished(last):
        is_label = len(sentence.words) == 2 and sentence.words[0].spelling.isdigit()
        return opening is not None or not (is_label or word.spelling in (".", ")"))
    return opening is not None and word.spelling != DISPLAY
