"""The advice as text, and as a table with pictures."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from textwrap import fill

import pandas as pd

from scalebook.advice.chart import Evidence
from scalebook.advice.reasons import Picture, Reason

MOST_ROWS = 60
_CELL = 'style="text-align:left;vertical-align:top;white-space:normal;padding:.4em"'
_TABLE = 'style="table-layout:auto;max-width:52em;overflow-wrap:anywhere;margin:.5em 0"'
_HEADINGS = ("candidate", "score", "gain (95% interval)", "verdict")


def _action(reason: Reason) -> str:
    return f"{reason.letter}. {reason.action}." if reason.letter else f"{reason.action}."


def _scores(comparison: pd.DataFrame) -> list[tuple[str, ...]]:
    return [
        (
            name,
            f"{score:z.3f}",
            "" if verdict == "default" else f"{gain:+z.3f} ({low:z.3f} to {high:z.3f})",
            verdict,
        )
        for name, score, gain, low, high, verdict in comparison.itertuples()
    ]


def _left_out(reasons: Sequence[Reason]) -> list[str]:
    hidden = len(reasons) - MOST_ROWS
    return [f"The other {hidden:,} columns are in .reasons."] if hidden > 0 else []


def as_text(
    verdict: str, comparison: pd.DataFrame | None, reasons: Sequence[Reason], *, links: bool
) -> str:
    lines = [fill(verdict, 76), ""]
    if comparison is not None:
        rows = [_HEADINGS, *_scores(comparison)]
        lines += ["{:15} {:7} {:27} {}".format(*row) for row in rows] + [""]
    for reason in reasons[:MOST_ROWS]:
        line = f"{reason.column}: {_action(reason)} {reason.finding}"
        lines.append(fill(line, 76, subsequent_indent="    "))
        if links:
            lines += [f"    {e.kind}: {e.link}" for e in reason.evidence]
    return "\n".join(lines + _left_out(reasons))


def as_html(verdict: str, comparison: pd.DataFrame | None, reasons: Sequence[Reason]) -> str:
    parts = [f"<p>{escape(verdict)}</p>"]
    if comparison is not None:
        rows = [[escape(cell) for cell in row] for row in _scores(comparison)]
        parts.append(_table(_HEADINGS, rows).replace("anywhere", "normal", 1))
    told: set[Evidence] = set()
    rows = []
    for reason in reasons[:MOST_ROWS]:
        name = escape(str(reason.column))
        pictures = _image(reason.before, f"{name} before", "#8a8a8a")
        pictures += " " + _image(reason.after, f"{name} after", "#3b8bd0")
        why = [_claim(e) for e in reason.evidence if e not in told]
        if again := [_link(e) for e in reason.evidence if e in told]:
            why.append(f"As above: {'; '.join(again)}.")
        told.update(reason.evidence)
        advice = f"<b>{escape(_action(reason))}</b> {escape(reason.finding)}"
        rows.append([f"<b>{name}</b><br>{pictures}", f"{advice}<br><small>{' '.join(why)}</small>"])
    parts.append(_table(("column, before and after", "advice, and why"), rows, 'width="38%" '))
    parts += [f"<p>{line}</p>" for line in _left_out(reasons)]
    # The classes keep MathJax from typesetting a column name with dollar signs in it.
    return f'<div class="advice tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], first: str = "") -> str:
    head = "".join(
        f'<th scope="col" {"" if i else first}{_CELL}>{heading}</th>'
        for i, heading in enumerate(headings)
    )
    body = "".join(
        '<tr style="border-top:1px solid #8886">'
        + "".join(f"<td {_CELL}>{cell}</td>" for cell in row)
        + "</tr>"
        for row in rows
    )
    return f"<table {_TABLE}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _link(evidence: Evidence) -> str:
    words = evidence.claim.partition("[")[2].partition("]")[0]
    return f'<a href="{escape(evidence.link)}">{escape(words)}</a>'


def _claim(evidence: Evidence) -> str:
    start, end = evidence.claim.partition("[")[0], evidence.claim.partition("]")[2]
    return f"<i>{evidence.kind.capitalize()}:</i> {escape(start)}{_link(evidence)}{escape(end)}"


def _image(picture: Picture | None, title: str, colour: str) -> str:
    """An <img>, because a notebook that is not trusted drops inline SVG. `title` is escaped."""
    if picture is None:
        return ""
    step, tallest = 110 / len(picture.counts), max(picture.counts)
    heights = [max(34 * count / tallest, 1.5) if count else 0 for count in picture.counts]
    bars = "".join(
        f"M{i * step:.1f} 36v-{height:.1f}h{step - 0.5:.1f}V36z"
        for i, height in enumerate(heights)
        if height
    )
    left, right = picture.ends
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="110" height="50" font-size="11" '
        f'font-family="sans-serif"><path fill="{colour}" d="{bars}"/><g fill="#777">'
        f'<text y="48">{left}</text><text x="110" y="48" text-anchor="end">{right}</text></g></svg>'
    )
    place = ("left", "middle", "right")[3 * picture.counts.index(tallest) // len(picture.counts)]
    return (
        f'<img width="110" height="50" style="display:inline-block;margin:.2em .5em 0 0" '
        f'alt="{title}: a histogram from {left} to {right}, tallest at the {place}" '
        f'src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
    )
