"""Undo what a blog or Wikipedia does to a formula."""

import html.entities
import re
import unicodedata
from collections import Counter

from scalebook.checker.document.formats.delimiters import MAX_FORMULA, WORDS_IN_MATHS
from scalebook.checker.document.formats.editing import substituted
from scalebook.checker.document.text import Text

_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,10}|#\d{1,7}|#x[\da-fA-F]{1,6});|<br ?/?>")
_ESCAPE = re.compile(rf"{WORDS_IN_MATHS}|\\+[_*]?")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\[a-zA-Z]")
_DOUBLED_ENVIRONMENT = re.compile(r"(?<!\\)\\\\begin\{")
_BRACE = re.compile(r"\\.|[{}]")
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")


def decoded(formula: Text, has_doubled_delimiters: bool = False) -> Text:
    formula = substituted(_ENTITY, _character, formula)
    string = formula.string
    is_doubled = has_doubled_delimiters or "\\" * 4 in string or _DOUBLED_ENVIRONMENT.match(string)
    commands_are_doubled = is_doubled and not _SINGLE_COMMAND.search(string)

    def plain(match: re.Match[str]) -> str:
        escape, following = match[0], string[match.end() : match.end() + 2]
        if escape in (r"\_", r"\*"):
            return escape[1]
        if escape == "\\" * 4 or (escape == "\\" * 3 and following[:1] == "\n"):
            return "\\\\"
        is_command = commands_are_doubled and len(following) == 2 and following.isalpha()
        is_symbol = is_doubled and following.startswith(tuple("{},;!|"))
        return "\\" if escape == "\\\\" and (is_command or is_symbol) else escape

    return substituted(_ESCAPE, plain, formula)


def _character(match: re.Match[str]) -> str:
    if match[0].startswith("<"):
        return " "
    entity = match[0] if match[0] == "&amp;" else match[0].replace("&amp;", "&")
    if entity[1] != "#" and entity[1:] not in html.entities.html5:
        return match[0].replace("&amp;", "&")
    return html.unescape(entity).replace("\xa0", " ")


def group_end(string: str, start: int) -> int | None:
    """Just past the brace that closes the one at `start`, a pasted formula's."""
    following = string.find(r"{\displaystyle", start + 1, start + MAX_FORMULA)
    if following >= 0 and string[following - 1] not in " \n":  # it is inside this one
        following = -1
    depth = 0
    for brace in _BRACE.finditer(
        string, start, start + MAX_FORMULA if following < 0 else following
    ):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
    return None


def duplicate_length(before: str, formula: str) -> int:
    """How much of the text before a pasted formula is the same formula in plain characters."""
    named = re.sub(
        r"\\(?:displaystyle|textstyle|frac|left|right|math[a-z]+|operatorname)", "", formula
    )
    names = set(re.findall(r"[a-zA-Z]{2,}", named))
    unused = Counter(re.sub(r"\\[a-zA-Z]+", "", named))
    start = len(before)
    for match in reversed(list(re.finditer(r"[^\s\u3000-\u9fff\uff00-\uffef]+|\S", before))):
        word = unicodedata.normalize("NFKC", _INVISIBLE.sub("", match[0]))
        if re.match("[\u3000-\u9fff\uff00-\uffef]", match[0]):
            break
        runs = re.findall("[a-zA-Z]{2,}", word)
        if any(run not in named for run in runs) or (word.isalpha() and runs and word not in names):
            break
        letters = Counter(re.findall("[a-zA-Z0-9]", re.sub("[a-zA-Z]{2,}", "", word)))
        if letters - unused:
            break
        unused -= letters
        start = match.start()
    return len(before) - start
