"""Reports as one HTML file that needs nothing else: no script, no font and no network."""

import re
from collections.abc import Sequence
from html import escape, unescape

from scalebook.checker.report import Report
from scalebook.display.as_html import html
from scalebook.display.markup import badge, code, text
from scalebook.display.mathml import mathml
from scalebook.display.wording import printable, summary

# Only `markup.maths` writes this: a reader's own brackets and backslashes are escaped.
_FORMULA = re.compile(r'(<span class="math"[^<>]*>)\\\(([^<>]*)\\\)</span>')
_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; background: Canvas; color: CanvasText; }
body { max-width: 48rem; margin: 0 auto; padding: 0 1rem 4rem; font-family: system-ui, sans-serif; }
h1 { margin: 1.6rem 0 0.6rem; font-size: 1.1rem; overflow-wrap: anywhere; }
nav li { margin: 0.4rem 0; overflow-wrap: anywhere; }
[data-part]:target { outline: 2px solid; outline-offset: 3px; }
math {
  font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "Noto Sans Math", math;
  font-size: 1.12em;
  padding: 0.2em 1px;
}
.math:not([style]) { display: inline-flex; max-width: 100%; overflow: auto hidden; }
mtd[columnalign="left"] { text-align: left; text-align: -webkit-left; }
mtd[columnalign="right"] { text-align: right; text-align: -webkit-right; }
[notation="box"] { padding: 0.25em; border: 1px solid; }
[notation*="strike"] {
  background: linear-gradient(to top left, #0000 47%, currentColor 50%, #0000 53%);
}
</style>"""


def page(reports: Sequence[Report]) -> str:
    sections = "".join(
        f'<section id="file-{number}"><h1>{text(report.file)}</h1>{html(report)}</section>\n'
        for number, report in enumerate(reports, start=1)
    )
    body = _FORMULA.sub(_typeset, (_index(reports) if len(reports) > 1 else "") + sections)
    body = body.replace("<pre ", '<pre tabindex="0" ')  # so that the keyboard can scroll it
    subject = reports[0].file if len(reports) == 1 else f"{len(reports)} files"
    title = f"Checked: {escape(printable(subject))}"
    return (
        f'<!doctype html>\n<html lang="en">\n<head>\n{_HEAD}\n<title>{title}</title>\n</head>\n'
        f"<body>\n<main>\n{body}</main>\n</body>\n</html>\n"
    )


def _index(reports: Sequence[Report]) -> str:
    items = "".join(
        f'<li>{badge(report.verdict)} <a href="#file-{number}">{text(report.file)}</a>: '
        f"{summary(report)}</li>"
        for number, report in enumerate(reports, start=1)
    )
    return f"<nav><h1>{len(reports)} files</h1><ul>{items}</ul></nav>\n"


def _typeset(formula: re.Match[str]) -> str:
    tex = unescape(formula[2])
    source = tex.removeprefix(r"\displaystyle ").removeprefix("{}")
    return f"{formula[1]}{mathml(tex) or code(source)}</span>"
