"""Find what braces and brackets enclose."""

from collections.abc import Iterator

from scalebook.checker.document.layout.symbols import (
    ARGUMENTS,
    CLOSER_OF,
    CLOSERS,
    SIGNS,
    text_at,
)
from scalebook.checker.syntax.tokens import Token


class Braces:
    """Which braces pair up, and which of them hold the argument of a command."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self.closer: dict[int, int] = {}
        self._root_index_end: dict[int, int] = {}
        opened: list[int] = []
        root = -1
        for position, token in enumerate(tokens):
            if token.text == "{":
                opened.append(position)
            elif token.text == "}" and opened:
                self.closer[opened.pop()] = position
            elif token.text == "[" and text_at(tokens, position - 1) == r"\sqrt":
                root = position
            elif token.text == "]" and root >= 0:
                self._root_index_end[root], root = position + 1, -1
        self.arguments = {start for n in range(len(tokens)) for start in self._arguments_of(n)}

    def end(self, start: int) -> int:
        """The position after the token, or the group in braces, at `start`."""
        return min(self.closer.get(start, start) + 1, len(self._tokens))

    def inside(self, start: int) -> list[Token]:
        if start in self.closer:
            return self._tokens[start + 1 : self.closer[start]]
        return self._tokens[start : start + 1]

    def _arguments_of(self, command: int) -> Iterator[int]:
        awaited = ARGUMENTS.get(self._tokens[command].text, 0)
        position = self._root_index_end.get(command + 1, command + 1)
        while awaited > 0 and position < len(self._tokens):
            yield position
            token = self._tokens[position]
            awaited -= len(token.text) if token.is_number else 1
            position = self.end(position + (ARGUMENTS.get(token.text) == 1))


def group_end(tokens: list[Token], start: int) -> int:
    """The position after the token, or the bracketed group, at `start`."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text in CLOSER_OF) - (tokens[position].text in CLOSERS)
        if depth <= 0:
            return position + 1
    return len(tokens)


def outermost(tokens: list[Token]) -> list[int]:
    """The positions that no bracket encloses, without those of a script such as ^\\perp."""
    positions, position = [], 0
    while position < len(tokens):
        if text_at(tokens, position - 1) not in ("^", "_"):
            positions.append(position)
        position = group_end(tokens, position)
    return positions


def signs_in(tokens: list[Token]) -> list[int]:
    return [position for position in outermost(tokens) if tokens[position].text in SIGNS]


def parted(tokens: list[Token], separators: set[str]) -> list[list[Token]]:
    cuts = [position for position in outermost(tokens) if tokens[position].text in separators]
    edges = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [tokens[before + 1 : after] for before, after in edges]


def stripped(tokens: list[Token], leading: set[str], trailing: set[str]) -> list[Token]:
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in leading:
        start += 1
    while start < end and tokens[end - 1].text in trailing:
        end -= 1
    return tokens[start:end]
