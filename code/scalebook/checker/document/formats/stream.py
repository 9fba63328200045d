"""TeX's tokens, read one at a time, with room to put some back."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scalebook.checker.document.text import Text

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|%[^\n]*\n?|#[1-9#]|\s+|.", re.S)
_COMMAND = re.compile(r"\\[a-zA-Z]+")


class Refused(Exception):
    """Its text is the message for the writer."""


class Token(NamedTuple):
    string: str
    origins: Sequence[int]
    depth: int = 0  # how many macros, one inside another, gave it
    is_final: bool = False  # \let has fixed its meaning

    @property
    def is_blank(self) -> bool:
        return self.string.isspace() or self.string[0] == "%"


def tokens_of(string: str) -> list[Token]:
    return [Token(token, ()) for token in _TOKEN.findall(string)]


def spelling(tokens: Iterable[Token]) -> str:
    return "".join(token.string for token in tokens).strip()


def text_of(tokens: Iterable[Token]) -> Text:
    parts, previous = [], ""
    for token in tokens:
        if token.string[0].isalpha() and _COMMAND.fullmatch(previous):
            parts.append(Text.at(" ", token.origins[0]))
        parts.append(Text(token.string, token.origins))
        previous = token.string
    return Text.joined(parts)


class Stream:
    def __init__(self, text: Text, position: int, allowance: int) -> None:
        self.position = position
        self.work = 0  # characters read or put back
        self._text, self._allowance = text, allowance
        self._waiting: list[Token] = []

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._allowance:
            raise Refused("the macros here expand to too much text; write the formula out")

    def take(self) -> Token | None:
        if self._waiting:
            return self._waiting.pop()
        match = _TOKEN.match(self._text.string, self.position)
        if not match:
            return None
        self.position = match.end()
        self.spend(len(match[0]))
        return Token(match[0], self._text.origins[match.start() : match.end()])

    def put_back(self, tokens: list[Token]) -> None:
        self.spend(sum(len(token.string) for token in tokens))
        self._waiting += reversed(tokens)

    def take_visible(self) -> Token:
        while token := self.take():
            if not token.is_blank:
                return token
        raise Refused("a macro here lacks an argument; add it in braces")

    def accept(self, string: str) -> bool:
        """Take the next visible token if it is this one, and otherwise take nothing."""
        position, was_waiting, taken = self.position, len(self._waiting), []
        while token := self.take():
            if token.string == string:
                return True
            taken.append(token)
            if not token.is_blank:
                break
        self.position = position
        self._waiting += reversed(taken[:was_waiting])
        return False

    def argument(self) -> list[Token]:
        token = self.take_visible()
        if token.string == "}":
            raise Refused("a macro here lacks an argument; add it in braces")
        return self.until("}") if token.string == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Token]:
        tokens: list[Token] = []
        depth = 0
        while token := self.take():
            if token.string == closer and depth == 0:
                return tokens
            depth += (token.string == "{") - (token.string == "}")
            tokens.append(token)
        raise Refused(f"a macro's argument here is never closed; add {closer}")
