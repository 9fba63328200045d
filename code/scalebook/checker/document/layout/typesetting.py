"""The source of a part of a formula, fit to be typeset by itself."""

import re

from scalebook.checker.document.layout.symbols import (
    BLANKS,
    CASES,
    CITATION,
    END_CASES,
    END_MATRIX,
    GAP,
    LABEL,
    MATRIX,
    PHRASE,
)
from scalebook.checker.syntax.tokens import Token

_SPACE = re.compile(r"(?:\s|\\[,;:! ]|~|\\(?:no)?limits)*+")
_STRUCTURE = re.compile(r"\\(?:left|right)(?![a-zA-Z])|\\.|[{}]", re.DOTALL)
_LAYOUT = re.compile(r"[%&$]|\\\\|\\(?:begin|end|label|tag|nonumber|notag|middle|text|mbox)")
_OPENER_OF = {"}": "{", r"\right": r"\left"}
_SIZE = re.compile(r"\\(?:left|right|middle)(?![a-zA-Z])\s*\.?")


def tex_of(tokens: list[Token], formula: str) -> str:
    written = formula[tokens[0].start : tokens[-1].end]
    is_spelled_out = all(t.start < t.end and not t.text.startswith(PHRASE) for t in tokens)
    if _LAYOUT.search(written) or not is_spelled_out or not _is_whole(written):
        written = _assembled(tokens, formula)
    if not _is_whole(written):
        written = _SIZE.sub("", written)
    return " ".join(written.split())


def _assembled(tokens: list[Token], formula: str) -> str:
    parts: list[str] = []
    depth, reached = 0, tokens[0].start
    for number, token in enumerate(tokens):
        is_repeat = number and (token.start, token.end) == (tokens[number - 1].start, reached)
        depth += (token.text in (MATRIX, CASES)) - (token.text in (END_MATRIX, END_CASES))
        is_added_det = token.text == r"\det" and token.start == token.end
        is_layout = token.text in BLANKS and not depth
        if is_repeat or is_added_det or is_layout or token.text.startswith(LABEL):
            continue
        between = formula[reached : token.start]
        parts.append(between if _SPACE.fullmatch(between) else " ")
        parts.append(_source(token, formula))
        reached = token.end
    return "".join(parts)


def _source(token: Token, formula: str) -> str:
    written = formula[token.start : token.end]
    if token.text.startswith((PHRASE, CITATION)) or token.text in (r"\mid", GAP):
        return token.text + " " * token.text[-1].isalpha()
    if token.text == END_CASES and "cases" not in written:
        return written + r"\right."
    return r"\%" if written.startswith("%") else written or token.text


def _is_whole(written: str) -> bool:
    r"""Whether its braces, and each \left and \right, pair up."""
    opened: list[str] = []
    for found in _STRUCTURE.findall(written):
        if found in ("{", r"\left"):
            opened.append(found)
        elif found in _OPENER_OF and (not opened or opened.pop() != _OPENER_OF[found]):
            return False
    return not opened
