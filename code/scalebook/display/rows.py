"""Cuts a display into the rows that its author sees. This decides only how it is shown."""

import re
from dataclasses import dataclass

from scalebook.checker.document.text import Text
from scalebook.display.safe_tex import ROW_END

_STACKS = "equation|displaymath|align|aligned|flalign|eqnarray|gather|gathered|multline|split"
_TOKEN = re.compile(
    r"(?P<comment>%.*)"
    rf"|(?P<stack>\\(?P<side>begin|end)\s*\{{(?:(?:{_STACKS})\*?\}}(?:\[[tbc]\])?"
    r"|align(?:ed)?at\*?\}(?:\{\d+\})?))"
    rf"|(?P<row_end>{ROW_END})|(?P<tab>&)"
    r"|\\tag\*?\{(?P<tag>[^{}]*)\}"
    r"|(?P<opens>\{|\\(?:begin|left)(?![a-zA-Z]))|(?P<closes>\}|\\(?:end|right)(?![a-zA-Z]))"
    r"|\\."
)
_WRAPPER = re.compile(r"\s*\{\s*\\(?:display|text)style\b")
_NOTHING = re.compile(r"(?:\s|\\label\{[^{}]*\}|\\nonumber|\\notag)*")


@dataclass(frozen=True)
class Row:
    start: int  # an offset into the file
    cells: tuple[str, ...]  # the parts between alignment marks, without the empty ones
    indented: bool
    tag: str


def rows(formula: Text) -> list[Row]:
    formula = _unwrapped(formula)
    tex = formula.string
    found: list[Row] = []
    cells, tag, start = [""], "", None
    depth = position = 0
    for token in [*_TOKEN.finditer(tex), None]:
        before = tex[position : token.start() if token else None]
        if start is None and before.strip():
            start = position + len(before) - len(before.lstrip())
        cells[-1] += before
        kind = token.lastgroup if token else "row_end"
        position = token.end() if token else position
        if token is None or (kind == "row_end" and not depth):
            filled = tuple(cell.strip() for cell in cells if not _NOTHING.fullmatch(cell))
            if filled:
                found.append(Row(formula.origin(start or 0), filled, not cells[0].strip(), tag))
            cells, tag, start = [""], "", None
        elif kind == "tag":
            tag = token["tag"]
        elif kind == "tab" and not depth:
            cells.append("")
        elif kind != "comment" and (depth or kind != "stack"):
            start = token.start() if start is None else start
            depth = max(depth + (kind == "opens") - (kind == "closes"), 0)
            cells[-1] += token[0]
    return found


def _unwrapped(formula: Text) -> Text:
    r"""Without the `{\displaystyle ...}` that some sites put around a whole formula."""
    wrapper = _WRAPPER.match(formula.string)
    if not wrapper:
        return formula
    depth = 0
    for token in _TOKEN.finditer(formula.string):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            is_whole = not formula.string[token.end() :].strip()
            return formula[wrapper.end() : token.start()] if is_whole else formula
    return formula
