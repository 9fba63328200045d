"""A report as HTML for MathJax to typeset.

The styles are inline and the text takes the page's colour, so one fragment serves a notebook,
the book and the checker page, in light and in dark.
"""

from collections.abc import Mapping

from scalebook.checker.report import DerivationReport, Report, StepReport
from scalebook.display.document_html import DocumentView
from scalebook.display.markup import (
    ROW,
    badge,
    colour,
    details,
    explanation,
    framed,
    maths,
    pointed_at,
    prose,
)
from scalebook.display.wording import hypotheses, source_lines, summary


def html(report: Report, links: Mapping[str, str] | None = None) -> str:
    """The derivations with a verdict on each step. `links` gives cited results' addresses."""
    if report.pieces:
        return DocumentView(report, links).html(report)
    source = source_lines(report)
    heading = f"{badge(report.verdict)} <strong>{summary(report)}</strong>"
    parts = [] if len(report.steps) == 1 else [heading]
    for derivation in report.derivations:
        parts += _preamble(derivation)
        parts += [step_html(s, source.get(s.line, ""), links or {}) for s in derivation.steps]
    body = "".join(f'<div style="margin:.45em 0">{part}</div>' for part in parts)
    return framed(body)


def _preamble(derivation: DerivationReport) -> list[str]:
    title = derivation.title or derivation.name
    rows = {
        "Given": ", ".join(map(maths, hypotheses(derivation.givens_tex))),
        "Let": ", ".join(map(maths, derivation.lets_tex)),
        "Taken as read:": "; ".join(map(prose, derivation.assumptions)),
    }
    parts = [f"<strong>{prose(title)}</strong>"] if title else []
    return parts + [f"<em>{label}</em> {row}" for label, row in rows.items() if row]


def step_html(step: StepReport, source_line: str, links: Mapping[str, str]) -> str:
    if step.relation_tex:
        left = maths(step.left_tex, display=True) if step.opens_chain else ""
        right = maths(f"{{}}{step.relation_tex} {step.right_tex}", display=True)
        shown = f'<div style="{ROW}">{left}{right}</div>'
    else:
        shown = pointed_at(source_line, step.column)
    place = f"line {step.line}" + ("" if step.relation_tex else f", column {step.column}")
    verdict = (
        f'<div style="font-size:.92em;margin-top:.2em">{badge(step.verdict)} '
        f'<span class="check-place">{place}</span>: {explanation(step, links)}</div>'
    )
    style = f"border-left:4px solid {colour(step.verdict)};padding:.2em 0 .2em .7em"
    return (
        f'<div class="check-step" data-line="{step.line:d}" data-verdict="{step.verdict}" '
        f'style="{style}">{shown}{verdict}{details(step, links)}</div>'
    )
