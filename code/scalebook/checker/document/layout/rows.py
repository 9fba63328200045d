"""Cut a formula into rows. A break inside brackets that close later is no end of a row."""

from dataclasses import dataclass, field

from scalebook.checker.document.layout.groups import Braces
from scalebook.checker.document.layout.symbols import (
    ARROWS,
    CASES,
    CLOSER_OF,
    CLOSERS,
    COLUMN,
    GAP,
    LABEL,
    MATRIX,
    ROW_END,
    SIGNS,
    content,
    text_at,
)
from scalebook.checker.syntax.tokens import Token


@dataclass
class Row:
    tokens: list[Token] = field(default_factory=list)
    tag: list[Token] = field(default_factory=list)  # words set in the place of its number
    label: str = ""
    is_intertext: bool = False


def rows_of(tokens: list[Token]) -> list[Row]:
    braces, closer = Braces(tokens), _closers(tokens)
    rows = [Row()]
    position, enclosed_until = 0, -1
    while position < len(tokens):
        token, end = tokens[position], position + 1
        enclosed_until = max(enclosed_until, closer.get(position, -1))
        if token.text == ROW_END and position > enclosed_until:
            rows.append(Row())
        elif token.text.startswith(LABEL):
            rows[-1].label = rows[-1].label or content(token)
        elif token.text == r"\tag":
            rows[-1].tag += braces.inside(end)
            end = braces.end(end)
        elif token.text == r"\intertext":
            rows += [Row(tag=braces.inside(end), is_intertext=True), Row()]
            end = braces.end(end)
        else:
            rows[-1].tokens.append(token)
        position = end
    return [row for row in rows if row.tokens or row.tag or row.label]


def _closers(tokens: list[Token]) -> dict[int, int]:
    """A bracket that is still open when the next step starts was forgotten, and is left out."""
    closer: dict[int, int] = {}
    opened: list[int] = []
    grids = 0
    for position, token in enumerate(tokens):
        if token.text in CLOSER_OF:
            opened.append(position)
            grids += token.text in (MATRIX, CASES)
        elif token.text in CLOSERS and opened:
            grids -= tokens[opened[-1]].text in (MATRIX, CASES)
            closer[opened.pop()] = position
        elif token.text == ROW_END and not grids and _starts_a_step(tokens, position + 1):
            opened.clear()
    return closer


def _starts_a_step(tokens: list[Token], position: int) -> bool:
    while text_at(tokens, position) in (COLUMN, GAP):
        position += 1
    return text_at(tokens, position) in SIGNS or text_at(tokens, position) in ARROWS
