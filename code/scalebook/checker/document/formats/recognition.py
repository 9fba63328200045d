"""Tell a document from text in the strict format, and one format from another."""

import re
from enum import Enum, auto
from pathlib import PurePath

from scalebook.checker.document.formats import delimiters
from scalebook.checker.document.formats.delimiters import OPENER, RELATION, WORDS_IN_MATHS, words_in


class Format(Enum):
    MARKDOWN = auto()
    LATEX = auto()
    NOTEBOOK = auto()
    STRICT = auto()


_MARKDOWN_SUFFIXES = (".md", ".markdown")
_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor)"\s*:')
_PART = re.compile(
    rf"(?P<opener>{OPENER})|(?P<pasted>\{{\\(?:display|text)style|<math[ >]|math/tex|\{{math\}})"
    rf"|(?P<skipped>%.*|```(?:latex|tex|math)?(?![a-z{{])|\\(?:begin|end)\{{(?:document|subequations)\}}"
    r"|\\(?:documentclass|usepackage)(?:\[[^][]*\])?\{[^{}]*\})"
    rf"|(?P<doubled>(?<!\S)\\\\(?:\(|\[(?!-?[\d.]+ ?[a-z]{{2}}\])))|{WORDS_IN_MATHS}|\\."
)
_DEFINITION = r"\\(?:(?:re)?newcommand|providecommand|def|let|Declare[A-Za-z]+)(?![a-zA-Z])"
_LATEX_STRUCTURE = re.compile(
    r"\\(?:(?:sub)*section|chapter|paragraph|title|maketitle|item|question|newtheorem|emph|input"
    r"|include|noindent)(?![a-zA-Z])|\\text(?:bf|it)\{[^{}]{3}"
    r"|\\begin\{(?!array|cases|[a-zA-Z]*matrix)"
)
_MARKDOWN_STRUCTURE = re.compile(r"^(?:#{1,6} |```|:::|> *\0)|\*\*[^\W\d]{2}|\]\(|<!--", re.M)
_ANNOTATION = re.compile(r"%\s*(?:derivation|given|let|by)\s*:", re.I)
_COMMENT_LINE = re.compile(r"^[ \t]*%", re.M)


def is_document(text: str, file: str) -> bool:
    if _is_notebook(text, file):
        return True
    outside = _outside_formulas(text)
    if _suffix(file) in _MARKDOWN_SUFFIXES:
        return not _ANNOTATION.search(text) or _has_writing(outside)
    if "\0" not in outside and "```math" not in text:
        return bool(re.search(r"\\(?:(?:sub)*section|maketitle|input|include)\b", outside))
    return _has_writing(outside) or bool(re.search(_DEFINITION, re.sub("%.*", "", text)))


def format_of(text: str, file: str) -> Format:
    if _is_notebook(text, file):
        return Format.NOTEBOOK
    suffix, outside = _suffix(file), _outside_formulas(text)
    if suffix == ".tex":
        return Format.LATEX if is_document(text, file) else Format.STRICT
    is_bare = "\0" not in outside and bool(RELATION.search(outside))
    if not _has_writing(outside) and (is_bare or _ANNOTATION.search(text) or "```latex" in text):
        return Format.STRICT
    if suffix in _MARKDOWN_SUFFIXES:
        return Format.MARKDOWN
    if re.search(r"^\\documentclass", text, re.M) and "```" not in text:
        return Format.LATEX
    if _MARKDOWN_STRUCTURE.search(outside) or "```math" in text:
        return Format.MARKDOWN
    if is_bare and not is_document(text, file):
        return Format.STRICT
    is_latex = _LATEX_STRUCTURE.search(outside) or _COMMENT_LINE.search(text)
    return Format.LATEX if is_latex and suffix != ".txt" else Format.MARKDOWN


def _suffix(file: str) -> str:
    return PurePath(file).suffix.lower()


def _is_notebook(text: str, file: str) -> bool:
    return _suffix(file) == ".ipynb" or bool(_NOTEBOOK.match(text))


def _has_writing(outside: str) -> bool:
    return bool(
        _LATEX_STRUCTURE.search(outside)
        or _MARKDOWN_STRUCTURE.search(outside)
        or re.search(_DEFINITION, outside)
        or words_in(outside)
        # Any run of letters is a word where no bare maths stands.
        or (not RELATION.search(outside) and re.search(r"(?<![\\\w{])[^\W\d_]{3}", outside))
    )


def _outside_formulas(text: str) -> str:
    """The text without comments or wrapping, and with a null character for each formula."""
    parts, position = [], 0
    while match := _PART.search(text, position):
        parts.append(text[position : match.start()])
        position = match.end()
        if match["opener"] or match["doubled"]:
            found = delimiters.ending(text, position, match[0], has_comments=True)
            if found.is_closed or match["opener"]:
                parts.append("\0")
            position = found.end
        elif match["pasted"]:
            parts.append("\0" if match[0].startswith("{\\") else "\0 markup ")
        elif not match["skipped"]:
            parts.append(match[0])
    return "".join([*parts, text[position:]])
