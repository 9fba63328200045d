"""Remove the alignment from a side, except between the cells of a matrix or of cases."""

import re
from dataclasses import replace

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.groups import group_end, outermost, parted, stripped
from scalebook.checker.document.layout.symbols import (
    BLANKS,
    CASES,
    COLUMN,
    GAP,
    MATRIX,
    OPERATORS,
    PUNCTUATION,
    ROW_END,
    added,
    content,
    is_phrase,
    text_at,
)
from scalebook.checker.syntax.tokens import Token

_LEADING_WORDS = re.compile(r"(?:(?:if|for|when(?:ever)?|all)\b\s*|当|若|如果|时)*")
_OTHERWISE = {"otherwise", "else", "elsewhere", "o.w", "o/w", "其他", "其它", "否则"}
_LOOSE = BLANKS | PUNCTUATION


def without_alignment(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    position, blanks = 0, set[str]()
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if token.text in BLANKS:
            blanks.add(token.text)
            position = end
            continue
        read = [token]
        if token.text in (MATRIX, CASES):
            end = group_end(tokens, position)
            read = [token, *_cells(token, tokens[position + 1 : end - 1]), tokens[end - 1]]
        elif token.text == r"\substack" and text_at(tokens, end) == "{":
            end = group_end(tokens, end)
            lines = tokens[position + 2 : end - 1]
            read = without_alignment([t.reading(",") if t.text == ROW_END else t for t in lines])
        if ROW_END in blanks:
            if token.text in OPERATORS and text_at(kept, len(kept) - 1) == token.text:
                read = []  # repeated at the break
        elif GAP in blanks and kept and read:
            read[0] = replace(read[0], after_gap=True)
        kept += read
        position, blanks = end, set()
    return kept


def _cells(opener: Token, inside: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for row in parted(inside, {ROW_END}):
        if not stripped(row, _LOOSE, _LOOSE):
            continue
        if kept:
            kept.append(added(ROW_END, row[0].start))
        cells = _case(row) if opener.text == CASES else parted(row, {COLUMN})
        for number, cell in enumerate(cells):
            if number:
                kept.append(added(COLUMN, cell[0].start if cell else row[-1].start))
            kept += without_alignment(cell)
    return kept


def _case(row: list[Token]) -> list[list[Token]]:
    row = stripped(row, BLANKS, _LOOSE)
    places = outermost(row)
    cuts = [n for n in places if row[n].text in (COLUMN, ",") or _is_prose(row[n])]
    cuts = cuts or [n for n in places if row[n].text == GAP] or [len(row)]
    condition: list[Token] = []
    for token in row[cuts[0] :]:
        condition += _in_a_condition(token)
    return [stripped(row[: cuts[0]], set(), _LOOSE), _with_single_commas(condition)]


def _is_prose(token: Token) -> bool:
    if not is_phrase(token):
        return False
    return wording.is_connective(content(token)) or wording.bare(content(token)) in _OTHERWISE


def _in_a_condition(token: Token) -> list[Token]:
    if token.text == r"\land":
        return [token.reading(",")]
    if not is_phrase(token):
        return [] if token.text in (COLUMN, GAP, r"\forall") else [token]
    words = _LEADING_WORDS.sub("", wording.bare(content(token)), count=1)
    if words in ("and", "且"):
        return [token.reading(",")]
    if not words or words in _OTHERWISE:
        return []
    word = re.sub(r"[\W_]", "", words)
    return [token.reading(rf"\mathrm{{{word}}}")]


def _with_single_commas(tokens: list[Token]) -> list[Token]:
    tokens = stripped(tokens, _LOOSE, _LOOSE)
    return [t for n, t in enumerate(tokens) if not t.text == text_at(tokens, n - 1) == ","]
