"""What the raw text around a formula says of it, where the sentence's grammar does not tell."""

from __future__ import annotations

import re

from scalebook.checker.document.passages import Formula

_REACH = 90  # characters on each side: about one sentence
_PROBLEM = re.compile(r"^#|\\(?:sub)*section|\*\*(?:Problem|Exercise|Question)", re.MULTILINE)
_CAVEAT = re.compile(
    r"\b(?:no solution|(?:is|are) (?:false|impossible|absurd)|contradiction|reject|extraneous"
    r"|to (?:first|second|leading)[ -]order|for (?:small|large) |neglect|modulo|binary|remainder"
    r"|(?:positive|negative) (?:square )?(?:root|solution)|(?:is|are|must be) positive[,.]"
    r"|tangent (?:line|at)|perpendicular|swap|satisfies)|无解|矛盾|舍去|切线",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\d\s*(?:\\[,;: ]|~)\s*(?:[kcm]?[mg]|m?s|min|h|m?L)\b")
_ITEM = re.compile(r"^\s*(?:\d+[.)]\s|\\item)", re.MULTILINE)
_EVERY = re.compile(
    r"(?:\bfor (?:all|every|any)(?: (?:real|scalars?|numbers?|integers?)){0,2}|对任意的?(?:实数)?)"
    r"\s*(?:\$|\\\()\s*\Z",
    re.IGNORECASE,
)
_MADE_FROM = re.compile(
    r"\$ (?:be|is|denotes?) the [a-z -]{1,30}? of (?:the |all )?\$([^$]{1,20})\$"
)
_COMPLEX = re.compile(
    r"complex[ -](?:number|variable|valued|plane|conjugate)|\\mathbb ?\{?C|ℂ|复数"
)
_MATRICES = re.compile(r"\b(?:matri(?:x|ces)|layers?)\b|矩阵")
_BASE = re.compile(r"log[^.\n]{0,40}?\bbase[ -]\$?(2|10)\b|\bbase[ -](2|10) log", re.IGNORECASE)


def _ends(formula: Formula) -> tuple[int, int]:
    return formula.text.origin(0), formula.text.origin(len(formula.text.string)) + 1


def caveat(formula: Formula, text: str) -> str:
    """Words nearby by which a line that looks false may be meant."""
    start, end = _ends(formula)
    before = _PROBLEM.split(text[max(start - _REACH, 0) : start])[-1]
    after = _PROBLEM.split(text[end : end + _REACH])[0]
    if found := _CAVEAT.search(before) or _CAVEAT.search(after):
        return f'the words "{found[0].strip(" ,.")}" nearby were not understood'
    is_trigonometric = r"\sqrt" in formula.text.string and re.search("cos|sec", formula.text.string)
    if is_trigonometric and "ubstitut" in before:
        return "the substitution may have a range"
    return "units are not read" if _UNIT.search(formula.text.string) else ""


def quantifier(formula: Formula, text: str) -> str:
    """The "for every integer" that stands before it."""
    start = _ends(formula)[0]
    found = _EVERY.search(text[max(start - _REACH, 0) : start])
    return found[0] if found else ""


def made_from(formula: Formula, text: str) -> str:
    """The z of "let p be the softmax of z", which stands after it."""
    found = _MADE_FROM.match(text, _ends(formula)[1])
    return found[1] if found else ""


def has_an_item(text: str) -> bool:
    return bool(_ITEM.search(text))


def speaks_of_complex_numbers(text: str) -> bool:
    return bool(_COMPLEX.search(text))


def speaks_of_matrices(text: str) -> bool:
    return bool(_MATRICES.search(text))


def base_of_logarithms(text: str) -> str:
    found = _BASE.search(text)
    return found[1] or found[2] if found else ""
