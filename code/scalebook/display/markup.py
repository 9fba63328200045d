"""The small parts of a report in HTML. Whatever comes from a reader is escaped here."""

import re
from collections.abc import Mapping
from html import escape

from scalebook.checker.report import StepReport, Verdict
from scalebook.display.safe_tex import safe_tex
from scalebook.display.wording import CODE_OR_MATHS, LONGEST_MESSAGE, as_read, excerpt, printable

# Each colour has a contrast above 4.5 against white. The mark says the same without colour.
_LOOKS = {
    Verdict.PROVED: ("✓", "#00694d"),
    Verdict.CONDITIONAL: ("(✓)", "#0b6482"),
    Verdict.ASSUMED: ("•", "#5c6370"),
    Verdict.NOT_SHOWN: ("?", "#8a5a00"),
    Verdict.REFUTED: ("✗", "#b3261e"),
    Verdict.UNREADABLE: ("!", "#6b3fa0"),
}
ROW = "display:flex;flex-wrap:wrap;align-items:baseline;gap:.2em 0"
SCROLLS = "max-width:100%;overflow-x:auto;overflow-y:hidden"


def framed(body: str) -> str:
    style = "text-align:left;line-height:1.5;overflow-wrap:anywhere"
    return f'<div class="check-report" style="{style}">{body}</div>'


def colour(verdict: Verdict) -> str:
    return _LOOKS[verdict][1]


def badge(verdict: Verdict, words: str = "") -> str:
    style = (
        f"background-color:{colour(verdict)};color:#fff;border-radius:.3em;padding:.05em .45em;"
        "font-weight:600;white-space:nowrap"
    )
    mark = f'<span aria-hidden="true">{_LOOKS[verdict][0]}</span>'
    return f'<span style="{style}">{mark} {words or verdict}</span>'


def explanation(step: StepReport, links: Mapping[str, str]) -> str:
    if step.verdict is not Verdict.PROVED:
        return prose(step.message)
    cited = ", ".join(
        _result(name, links) for name in step.cites if name in links or name not in step.reason
    )
    return prose(step.reason or step.message) + (f" (see {cited})" if cited else "")


def _result(name: str, links: Mapping[str, str]) -> str:
    return f'<a href="{escape(links[name])}">{text(name)}</a>' if name in links else text(name)


def details(step: StepReport, links: Mapping[str, str]) -> str:
    if not step.read_as_tex:
        return ""
    lines = [f"read as {as_read(step)}", *step.conditions]
    label = "how it was read" + ", and conditions checked" * bool(step.conditions)
    items = "".join(f"<li>{prose(line)}</li>" for line in lines)
    for name in step.cites:
        items = items.replace(code(name), _result(name, links))
    return (
        f'<details style="font-size:.92em"><summary style="cursor:pointer">{label}</summary>'
        f'<ul style="margin:.2em 0;{SCROLLS}">{items}</ul></details>'
    )


def pointed_at(source_line: str, column: int) -> str:
    shown, caret = excerpt(source_line, column)
    style = f"margin:0;padding:.3em 0;border:0;background:none;white-space:pre;{SCROLLS}"
    return f'<pre style="{style}">{text(shown)}\n{caret}</pre>'


def prose(words: str) -> str:
    # The split gives plain text, code and maths in turn.
    renderers = (text, code, maths)
    pieces = CODE_OR_MATHS.split(printable(words))
    return "".join(renderers[i % 3](piece) for i, piece in enumerate(pieces) if piece)


def maths(tex: str, display: bool = False) -> str:
    safe = safe_tex(tex)
    if safe is None:
        return code(tex.removeprefix("{}"))
    if display:
        formula = rf"\(\displaystyle {escape(safe)}\)"
        return f'<span class="math" style="{SCROLLS};padding:.2em 0">{formula}</span>'
    return rf'<span class="math">\({escape(safe)}\)</span>'


def code(words: str) -> str:
    return f"<code>{text(words)}</code>"


def text(words: str, longest: int = LONGEST_MESSAGE) -> str:
    # MathJax looks for delimiters in all of a notebook's output, but never across elements.
    return re.sub(r"[\\$]", r"<span>\g<0></span>", escape(printable(words, longest)))
