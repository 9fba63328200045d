"""A document as HTML, with each step's verdict at its place.

Each part carries `data-part`, so that a page can renew it alone while a check goes on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.report import Report, StepReport, Verdict
from scalebook.checker.syntax.limits import MAX_CHARACTERS
from scalebook.display import markup
from scalebook.display.markup import ROW, SCROLLS, maths, prose, text
from scalebook.display.outline import Block, Outline
from scalebook.display.overview import overview, step_alone
from scalebook.display.rows import Row
from scalebook.display.wording import source_lines

MOST_CODE_LINES = 12
_HEADING_SIZES = {"1": "1.45em", "2": "1.25em"}
_EMPHASES = {"strong": "strong", "emphasis": "em"}
_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")
_SMALL = "font-size:.88em"


class DocumentView:
    def __init__(self, report: Report, links: Mapping[str, str] | None = None) -> None:
        self._outline = Outline(report)
        self._source = source_lines(report)
        self._links = links or {}

    def html(self, report: Report, finished: bool = True) -> str:
        steps = defaultdict(list)
        for step in report.steps:
            steps[self._outline.block_of(step)].append(step)
        blocks = (self._block(n, steps[n]) for n in range(len(self._outline.blocks)))
        return markup.framed(self._overview(report, finished) + "".join(blocks))

    def changed_by(self, step: StepReport, report: Report) -> str:
        """The parts that differ once a step has joined an unfinished report."""
        block = self._outline.block_of(step)
        steps = [other for other in report.steps if self._outline.block_of(other) == block]
        return self._overview(report, finished=False) + self._block(block, steps)

    def _overview(self, report: Report, finished: bool) -> str:
        return f'<div data-part="overview">{overview(report, self._outline, finished)}</div>'

    def _block(self, number: int, steps: Sequence[StepReport]) -> str:
        block = self._outline.blocks[number]
        if block.row:
            body = self._row(block.row, steps)
        else:
            body = self._unmarked(block, steps) + "".join(self._card(step) for step in steps)
        anchor = self._outline.anchor(number)
        return f'<div data-part="{number}" id="{anchor}" style="scroll-margin-top:6em">{body}</div>'

    def _row(self, row: Row, steps: Sequence[StepReport]) -> str:
        # `{}` keeps the space around a sign with which a cell starts.
        cells = [maths("{}" + cell, display=True) for cell in row.cells]
        if row.tag:
            cells.append(
                f'<span style="margin-left:auto;padding-left:1em">({prose(row.tag)})</span>'
            )
        shown = f'<div style="{ROW};padding-left:{1.5 * row.indented}em">{"".join(cells)}</div>'
        unmarked = f'<div style="margin:.35em 0;padding-left:calc(.7em + 4px)">{shown}</div>'
        if not steps:
            return unmarked
        if len(steps) == 1:
            return _barred(steps[0], shown + self._verdict(steps[0], quoted=False))
        cards = "".join(map(self._card, steps))
        return f'{unmarked}<div style="margin-left:1.2em;font-size:.95em">{cards}</div>'

    def _card(self, step: StepReport) -> str:
        """For a step that has no row of its own, such as one within a sentence."""
        return _barred(step, self._verdict(step, quoted=True))

    def _verdict(self, step: StepReport, quoted: bool) -> str:
        place = self._outline.places.name(step.line, step.column)
        words = markup.explanation(step, self._links)
        heading = (
            f'{markup.badge(step.verdict)} <span class="check-place">{place}</span>'
            f"{': ' if words else ''}{words}"
        )
        notes = "".join(f"<div>{note}</div>" for note in (heading, *self._notes(step)))
        return (
            f'<div class="check-step" data-line="{step.line:d}" data-column="{step.column:d}" '
            f'data-verdict="{step.verdict}">{step_alone(step) if quoted else ""}'
            f'<div style="{_SMALL};margin:.15em 0">{notes}'
            f"{markup.details(step, self._links)}</div></div>"
        )

    def _notes(self, step: StepReport) -> Iterator[str]:
        if step.verdict is Verdict.UNREADABLE:
            yield markup.pointed_at(self._source.get(step.line, ""), step.column)
        if unsaid := [condition for condition in step.unstated if condition not in step.message]:
            yield "<em>Provided that</em> " + "; ".join(map(prose, unsaid))
        if step.readings:
            yield "<em>Taken to mean:</em> " + "; ".join(map(prose, step.readings))
        if step.uses:
            yield "<em>Rests on</em> " + "; ".join(map(self._outline.link_to_line, step.uses))

    def _unmarked(self, block: Block, steps: Sequence[StepReport]) -> str:
        opener = block.opener
        words = "".join(_in_line(self._outline.pieces[n]) for n in block.contents).strip()
        match opener.kind:
            case Kind.HEADING if words:
                size = _HEADING_SIZES.get(opener.name, "1.1em")
                style = f"font-size:{size};font-weight:600;margin:.9em 0 .3em"
                role = f'role="heading" aria-level="{_level(opener)}"'
                return f'<div {role} style="{style}">{words}</div>'
            case Kind.PARAGRAPH if opener.name == "item":
                return f'<div style="display:list-item;margin:.4em 0 .4em 1.4em">{words}</div>'
            case Kind.BEGIN:
                words = f"<strong>{text(opener.name.capitalize())}.</strong> {words}"
            case Kind.END if opener.name == "proof":
                return '<div style="text-align:right" aria-hidden="true">∎</div>'
            case Kind.NOTE:
                words = f"<em>{text(opener.name.capitalize())}</em> {_noted(opener)}"
            case Kind.CODE if not block.contents:
                return _listing(opener.text.string)
            case Kind.REFUSAL if not steps:
                words = markup.code(opener.text.string)
        return f'<div style="margin:.6em 0">{words}</div>' if words else ""


def _barred(step: StepReport, body: str) -> str:
    verdict = step.verdict
    tint = ";background-color:rgba(220,50,40,.09)" * (verdict is Verdict.REFUTED)
    style = f"border-left:4px solid {markup.colour(verdict)};padding:.1em .3em .1em .7em{tint}"
    return f'<div style="margin:.35em 0;{style}">{body}</div>'


def _level(heading: Piece) -> int:
    """Below the title of the page that holds the report."""
    return min(int(heading.name) + 1, 6) if heading.name.isdecimal() else 2


def _in_line(piece: Piece) -> str:
    written = piece.text.string
    if piece.kind is Kind.INLINE:
        return maths(written)
    if piece.kind is Kind.CODE:
        return markup.code(written)
    shown = text(_REFERENCE.sub(r"(\1)", written), MAX_CHARACTERS)
    tag = _EMPHASES.get(piece.name)
    return f"<{tag}>{shown}</{tag}>" if tag else shown


def _noted(note: Piece) -> str:
    return text(note.text.string) if note.name == "derivation" else maths(note.text.string)


def _listing(code: str) -> str:
    lines = code.strip("\n").split("\n")
    shown = lines[:MOST_CODE_LINES] + ["…"] * (len(lines) > MOST_CODE_LINES)
    style = (
        "margin:.6em 0;padding:.4em .7em;border:0;background-color:rgba(128,128,128,.12);"
        f"white-space:pre-wrap;font-size:.85em;{SCROLLS}"
    )
    return f'<pre style="{style}">' + "\n".join(map(text, shown)) + "</pre>"
