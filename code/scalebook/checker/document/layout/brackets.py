"""Give each sized bracket and bar its meaning, and mend the braces that editors leave."""

from dataclasses import replace

from scalebook.checker.document.layout.groups import Braces
from scalebook.checker.document.layout.symbols import (
    ARROWS,
    BLANKS,
    CLOSER_OF,
    CLOSERS,
    LABEL,
    OPERATORS,
    PUNCTUATION,
    ROW_END,
    SCRIPTS,
    SIGNS,
    text_at,
)
from scalebook.checker.syntax.tokens import SIZES, Token

_BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_PLAIN_BAR = {sided: bar for bar, pair in _BARS.items() for sided in pair}
_OPENING, _CLOSING = {"(", "[", r"\{", r"\langle"}, {")", "]", r"\}", r"\rangle"}


class Unsized:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens: list[Token] = []
        self._sizes: dict[int, str] = {}
        self._dropped: set[int] = set()
        self._broken: list[str] = []  # opened on an earlier row
        self._fold(tokens)
        self._pair()
        self.tokens = [t for n, t in enumerate(self._tokens) if n not in self._dropped]

    def _fold(self, tokens: list[Token]) -> None:
        size: Token | None = None
        for token in tokens:
            if SIZES.fullmatch(token.text):
                size = token
                continue
            if size:
                self._sizes[len(self._tokens)] = size.text
                token = replace(token, start=size.start)
            self._tokens.append(token)
            size = None

    def _pair(self) -> None:
        lefts: list[int] = []
        bars: list[int] = []
        for position, size in self._sizes.items():
            text = self._tokens[position].text
            if text == ".":
                self._dropped.add(position)
            if size == r"\left":
                lefts.append(position)
            elif size == r"\right" and lefts:
                self._match(lefts.pop(), position)
            elif text == "|" and (size == r"\middle" or size.endswith("m")):
                self._read(position, r"\mid")
            elif text in _BARS and size.endswith("l"):
                bars.append(position)
            elif text in _BARS and size.endswith("r") and bars:
                self._match(bars.pop(), position)

    def _match(self, left: int, right: int) -> None:
        opener, closer = (self._tokens[position].text for position in (left, right))
        opener, closer = _PLAIN_BAR.get(opener, opener), _PLAIN_BAR.get(closer, closer)
        if opener == ".":
            self._close_alone(left, right, closer)
            return
        if closer == "." and self._ends_a_row(right):
            self._broken.append(opener)
        elif closer == "." and opener in _BARS:
            self._read(left, r"\mid" if opener == "|" else opener)
            return
        if opener == "|" and closer in _CLOSING:
            self._read(left, r"\mid")
        elif opener in _BARS:
            self._read(left, _BARS[opener][0])
        if closer == "|" and opener in _OPENING:
            self._read(right, r"\mid")
        elif closer in _BARS:
            self._read(right, _BARS[closer][1])

    def _close_alone(self, left: int, right: int, closer: str) -> None:
        has_limits = text_at(self._tokens, right + 1) in SCRIPTS
        if closer != "." and self._broken and (closer not in _BARS or closer == self._broken[-1]):
            self._broken.pop()
            if closer in _BARS:
                self._read(right, _BARS[closer][1])
        elif closer in ("|", "]") and has_limits:
            self._dropped.remove(left)
            self._read(left, r"\left.")
            self._read(right, r"\rvert")
        elif closer == "|":
            self._read(right, r"\mid")

    def _ends_a_row(self, position: int) -> bool:
        following = (token.text for token in self._tokens[position + 1 : position + 12])
        unseen = (".", "}", LABEL, *OPERATORS)
        return next((text for text in following if not text.startswith(unseen)), "") == ROW_END

    def _read(self, position: int, text: str) -> None:
        self._tokens[position] = replace(self._tokens[position], text=text)


def with_plain_lone_bars(tokens: list[Token]) -> list[Token]:
    r"""An \rvert that closes nothing is a plain bar, as in `F \rvert_a^b`."""
    kept, opened = [], 0
    for token in tokens:
        if token.text == r"\rvert" and not opened:
            token = replace(token, text="|")
        opened += (token.text in (r"\lvert", r"\left.")) - (token.text == r"\rvert")
        kept.append(token)
    return kept


def with_mended_braces(tokens: list[Token]) -> list[Token]:
    braces = Braces(tokens)
    depths = [0]  # of brackets, before each token
    partner: dict[int, int] = {}
    opened: list[int] = []
    for position, token in enumerate(tokens):
        is_opener = token.text in CLOSER_OF and token.text != "{"
        is_closer = token.text in CLOSERS and token.text != "}"
        depths.append(depths[-1] + is_opener - is_closer)
        if is_opener:
            opened.append(position)
        elif is_closer and opened:
            partner[opened.pop()] = position
    dropped: set[int] = set()
    first, last = 0, len(tokens) - 1
    while last > 0 and (tokens[last].text in PUNCTUATION | BLANKS):
        last -= 1
    while braces.closer.get(first) == last and not _is_a_fraction(tokens, braces, first):
        dropped.update((first, last))
        first, last = first + 1, last - 1
    for start, end in braces.closer.items():
        if start in braces.arguments:
            continue
        is_bracketed = partner.get(start + 1) == end - 1
        if is_bracketed or depths[start] != depths[end] or _is_idle(tokens, start, end):
            dropped.update((start, end))
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _is_a_fraction(tokens: list[Token], braces: Braces, start: int) -> bool:
    position = start + 1
    while position < braces.closer[start]:
        if tokens[position].text in (r"\over", r"\choose", r"\rm", r"\bf", r"\cal", r"\it"):
            return True
        position = braces.end(position)
    return False


def _is_idle(tokens: list[Token], start: int, end: int) -> bool:
    """Whether these braces hold nothing, one sign, or a whole environment."""
    first = tokens[start + 1].text
    if end == start + 1:
        stands_for_a_base = text_at(tokens, end + 1) in SCRIPTS
        follows_a_base = text_at(tokens, start - 1) in CLOSERS or text_at(tokens, start - 2) == "_"
        return follows_a_base or not stands_for_a_base
    if end == start + 2:
        return first in SIGNS or first in ARROWS or first in OPERATORS or first in ("|", r"\|")
    return first.startswith(r"\begin") and tokens[end - 1].text.startswith(r"\end")
