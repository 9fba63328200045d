"""Mathematics with no delimiters, one row to a line, as the strict format allows."""

import re

from scalebook.checker.document.formats.collector import uncommented
from scalebook.checker.document.formats.delimiters import OPENER, RELATION, WORDS_IN_MATHS, words_in
from scalebook.checker.document.formats.editing import line_end
from scalebook.checker.document.text import Text

_NOT_BARE = re.compile(
    rf"(?<!\\)(?:{OPENER})|```|\\(?:documentclass|usepackage|item|[a-z]*section|input|include"
    r"|[a-z]*command|def|let|Declare\w+|verb|(?:begin|end)(?!\{(?:array|cases|\w*matrix)))\b"
)
_WORDS = re.compile(WORDS_IN_MATHS)
_GOES_ON = re.compile(rf"\s*+&?\s*+(?:{RELATION.pattern})")
_NESTING = re.compile(r"(\\begin\b|\{)|(\\end\b|\})|\\.")
_HEADING = re.compile(r"\s*%+\s*derivation\s*:", re.I)


def bare_run(text: Text, start: int, is_strict: bool) -> tuple[Text, int] | None:
    """The rows that start here as one display, and where they end."""
    string, position = text.string, start
    rows: list[tuple[int, int]] = []
    while position < len(string):
        end = line_end(string, position)
        line = string[position:end]
        maths = uncommented(line).rstrip()
        if maths:
            if not _is_bare(maths, is_strict) or not (rows or is_strict or RELATION.search(maths)):
                break
            rows.append((position, position + len(maths)))
        elif not rows or _HEADING.match(line):
            break
        elif not line.strip():
            goes_on = _GOES_ON.match(string, end)
            if not goes_on:
                break
            end = string.rfind("\n", end, goes_on.end())
        position = end + 1
    if not rows:
        return None
    end = line_end(string, rows[-1][1])
    return _with_row_ends(text, rows, end), end


def _is_bare(line: str, is_strict: bool) -> bool:
    maths = _WORDS.sub(" ", line)
    if _NOT_BARE.search(maths):
        return False
    words = words_in(maths)
    if is_strict:  # words after a step belong to it
        return not words or not maths.lstrip().startswith(words[0])
    return not words and not re.match(r"\s*\\(?!text\{)(?:text|emph|set|[vh]space|href|url)", line)


def _with_row_ends(text: Text, rows: list[tuple[int, int]], end: int) -> Text:
    parts, position, depth = [], rows[0][0], 0
    for row_start, row_end in rows[:-1]:
        row = text.string[row_start:row_end]
        for opening, closing in _NESTING.findall(row):
            depth = max(0, depth + bool(opening) - bool(closing))
        if not depth and not row.endswith("\\\\"):
            parts += [text[position:row_end], Text.at(r" \\", text.origin(row_end))]
            position = row_end
    return Text.joined([*parts, text[position:end]])
