"""Where a formula starts and ends, and how words are told from mathematics."""

import re
from collections.abc import Mapping
from typing import NamedTuple

MAX_FORMULA = 20_000  # characters
_MAX_NESTING = 4  # of an environment in itself

_ENVIRONMENTS = """align alignat aligned alignedat displaymath dmath eqnarray equation flalign
    gather gathered IEEEeqnarray math multline split xalignat""".split()
ENVIRONMENT = rf"\\begin ?\{{(?:{'|'.join(_ENVIRONMENTS)})\*?\}}"
OPENER = rf"\$\$?|\\[(\[]|{ENVIRONMENT}"
WORDS_IN_MATHS = r"\\(?:text[a-z]{0,6}|[mh]box|intertext|tag\*?) ?\{(?:[^{}]|\{[^{}]*+\})*+\}"
RELATION = re.compile(r"[=<>≤≥≠≈]|\\(?:[lgn]eq?|[lg]t|approx|equiv|sim|propto)(?![a-zA-Z])")

_CLOSERS = {r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_MARKS = rf"{WORDS_IN_MATHS}|\\(?:begin|end) ?\{{\w+\*?\}}|\\[a-zA-Z]+|\\.|\$|\n[ \t>]*+(?=\n)"
_MARK = re.compile(_MARKS)
_MARK_OR_COMMENT = re.compile(rf"%.*|{_MARKS}")
_DOUBLED_MARK = re.compile(rf"\\\\\\\\|\\\\[][()]|{_MARKS}")
_NOT_WORDS = re.compile(
    rf"%.*|{WORDS_IN_MATHS}|\\(?:begin|end|label|math[a-z]+|operatorname\*?|color|textcolor)"
    r" ?\{[^{}]*\}|\\[a-zA-Z]+|\\.|[_^]\{[^{}]*\}|&\w+;"
)
_WORD = re.compile(r"(?<![^\W\d])[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ]{2,}+(?![(\[_^])|[\u3040-\u9fff\uac00-\ud7af]")
_SHORT_WORDS = """all also and any are as be but by each for from get give has have here if in is it
    let now of on or our put see set show so take that the then this thus to use was we when
    with""".split()
_FUNCTIONS = "arccos arcsin arctan argmax argmin const logit sigmoid softmax trace".split()


def words_in(string: str) -> list[str]:
    """The runs of letters that are unlikely to be products or the names of functions."""
    runs = _WORD.findall(_NOT_WORDS.sub(" ", string))
    return [run for run in runs if _is_word(run)]


def _is_word(run: str) -> bool:
    if len(run) > 1 and run.isupper():
        return False
    lower = run.lower()
    return lower in _SHORT_WORDS or not run.isascii() or (len(run) > 4 and lower not in _FUNCTIONS)


def closer_of(opener: str) -> str:
    return _CLOSERS.get(opener) or opener.replace(r"\begin", r"\end").replace(" ", "")


def is_inline(opener: str) -> bool:
    return opener in ("$", r"\(", r"\\(", r"\begin{math}")


def never_closed(opener: str) -> str:
    return f"this {opener} is never closed; add {closer_of(opener)} where the formula ends"


class Ending(NamedTuple):
    """Where the closing delimiter is. Without one, both places are where the search gave up."""

    start: int
    end: int
    is_closed: bool = True


def ending(
    string: str,
    start: int,
    opener: str,
    has_comments: bool = False,
    shortcuts: Mapping[str, str] | None = None,
) -> Ending:
    """An open formula ends with its paragraph, so that the following ones still pair up."""
    closer, limit = closer_of(opener), min(len(string), start + MAX_FORMULA)
    opener = opener.replace(" ", "")
    marks = _DOUBLED_MARK if opener.startswith("\\\\") else _MARK
    gap, last_gap, depth, stop = None, None, 0, limit
    for match in (_MARK_OR_COMMENT if has_comments else marks).finditer(string, start, limit):
        mark, (before, after) = match[0].replace(" ", ""), match.span()
        mark = shortcuts.get(mark, mark) if shortcuts else mark
        if match[0] == "$" and closer == "$$" and string.startswith("$$", before):
            mark, after = "$$", after + 1
        if mark == closer and depth:
            depth -= 1
        elif mark == closer or mark[0] == "\n":
            if last_gap is not None and _is_paragraph(string[last_gap:before]):
                break
            if mark == closer:
                return Ending(before, after)
            gap, last_gap = before if gap is None else gap, before
            if is_inline(opener):
                break
        elif mark == opener:
            depth += 1
            if "aligned" not in opener or depth > _MAX_NESTING:
                stop = before
                break
    stop = stop if gap is None else gap
    return Ending(stop, stop, is_closed=False)


def _is_paragraph(string: str) -> bool:
    """Whether what follows an empty line is prose, and not more of a display."""
    words = words_in(string)
    return bool(words) and (len(words) > 2 or not re.search(r"[=&^_]|\\[a-zA-Z\\]", string))
