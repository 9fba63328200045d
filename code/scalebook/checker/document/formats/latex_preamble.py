"""The parts of a LaTeX file that print nothing: its preamble, and what \\iffalse hides."""

import re

from scalebook.checker.document.formats.collector import Collector
from scalebook.checker.document.formats.definitions import DEFINERS
from scalebook.checker.document.formats.stream import Refused
from scalebook.checker.document.text import Text

_BALANCED = r"(?:\\.|[^{}\\])*+"
for _ in range(5):  # levels of braces
    _BALANCED = rf"(?:\\.|[^{{}}\\]|\{{{_BALANCED}\}})*+"
GROUP = re.compile(rf"\s*+\{{({_BALANCED})\}}", re.S)
OPTION = re.compile(r"\[[^][$]*+\]")
THEOREM = re.compile(
    r"\\newtheorem\*?\s*\{([^{}]+)\}\s*(?:\[\w*\]\s*)?\{(?:\\[a-z]+[ {]?)?([^{}]+)\}\}?(?:\[\w*\])?"
)
_MARK = re.compile(r"%.*|\\begin\s*\{(?:document|verbatim)\}|\\[a-zA-Z]+|\\.")
_INCLUDED = re.compile(r"\\(?:input|include)\b(?:\{[^{}]*\})?")


def body_start(string: str) -> int:
    """A fragment has no preamble."""
    for match in _MARK.finditer(string):
        if match[0].startswith(r"\begin") and match[0].endswith("}"):
            return match.end() if "document" in match[0] else 0
    return 0


def read_preamble(text: Text, found: Collector, theorems: dict[str, str]) -> None:
    position = 0
    while match := _MARK.search(text.string, position):
        start, position = match.span()
        if match[0].startswith("%"):
            found.notes(text[start:position])
        elif match[0] == r"\iffalse":
            position = skipped_end(text.string, position)
        elif theorem := THEOREM.match(text.string, start):
            theorems[theorem[1]] = theorem[2].strip().lower()
        elif included := _INCLUDED.match(text.string, start):
            message = "no other file is read; paste the macros that it defines here"
            found.refuse(text[start : included.end()], message)
        elif match[0] in DEFINERS:
            try:
                position = found.macros.define_at(match[0], text, position)
            except Refused as refusal:
                found.refuse(text[start:position], str(refusal))


def skipped_end(string: str, start: int) -> int:
    """Where the text goes on after an \\iffalse."""
    depth = 0
    for match in _MARK.finditer(string, start):
        if match[0] in (r"\fi", r"\else") and depth == 0:
            return match.end()
        is_test = match[0].startswith(r"\if") and match[0] not in (r"\iff", r"\ifthenelse")
        depth += is_test - (match[0] == r"\fi")
    return len(string)
