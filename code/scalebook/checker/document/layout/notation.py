"""Make a side of its tokens, without what only changes their look."""

import re

from scalebook.checker.document.chains import Side
from scalebook.checker.document.layout.grids import without_alignment
from scalebook.checker.document.layout.groups import stripped
from scalebook.checker.document.layout.names import with_names
from scalebook.checker.document.layout.plain_forms import in_plain_forms
from scalebook.checker.document.layout.symbols import (
    BLANKS,
    CITATION,
    CLOSER_OF,
    CLOSERS,
    LABEL,
    PUNCTUATION,
    content,
)
from scalebook.checker.document.layout.typesetting import tex_of
from scalebook.checker.syntax import limits
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token

_HALF_OPEN = {("(", "]"), ("[", ")")}
_UNBRACED = re.compile(r"\\(?:abs|norm|dv|pdv|overset|underset)")


def side_from(tokens: list[Token], formula: str, place: int) -> Side:
    """`place` is the offset of a side that has no tokens."""
    tokens = [token for token in tokens if not token.text.startswith(LABEL)]
    tokens = stripped(tokens, BLANKS, BLANKS | PUNCTUATION)
    if not tokens:
        return Side((), "", place, place)
    starts = [token.start for token in tokens]
    tex, start, last = tex_of(tokens, formula), min(starts), max(starts)
    try:
        _require_readable(tokens)
        read = with_names(in_plain_forms(without_alignment(tokens)))
        _require_balance(read)
    except Unreadable as refusal:
        return Side((), tex, start, last, refusal)
    return Side(tuple(read), tex, start, last)


def _require_readable(tokens: list[Token]) -> None:
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token.refusal:
            raise token.refusal
        if token.text.startswith(CITATION):
            message = (
                f"a reference to {content(token)} stands inside a formula; write out that part"
            )
            raise Unreadable(rf"{message}, or put the reference after \quad", token.start)
        if following and _UNBRACED.fullmatch(token.text) and _UNBRACED.fullmatch(following.text):
            raise Unreadable(f"{token.text} lacks an argument; put it in braces", token.start)
    if len(tokens) > limits.MAX_SYMBOLS:
        message = f"this passes the limit of {limits.MAX_SYMBOLS:,} symbols; split it up"
        raise Unreadable(message, tokens[0].start)
    _require_balance(tokens)


def _require_balance(tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.text in CLOSER_OF:
            opened.append(token)
            if len(opened) > limits.MAX_NESTING:
                message = f"brackets pass the limit of {limits.MAX_NESTING} levels"
                raise Unreadable(f"{message}; name a part with a letter", token.start)
        elif token.text in CLOSERS:
            if not opened:
                message = f"this {token.text} closes nothing; remove it, or add its opening bracket"
                raise Unreadable(message, token.start)
            opener = opened.pop()
            if CLOSER_OF[opener.text] != token.text and (opener.text, token.text) not in _HALF_OPEN:
                raise _never_closed(opener)
    if opened:
        raise _never_closed(opened[-1])


def _never_closed(opener: Token) -> Unreadable:
    message = f"this {opener.text} is never closed; add {CLOSER_OF[opener.text]}"
    return Unreadable(message, opener.start)
