"""What stands in front of a document: its first wrong line, the counts, and what was taken."""

from collections import Counter

from scalebook.checker.report import Report, StepReport, Verdict
from scalebook.display.markup import ROW, badge, colour, maths, prose
from scalebook.display.outline import Outline
from scalebook.display.wording import coverage, first_with

MOST_UNFOLDED = 6
UNFINISHED = "The check has not reached the end. A line without a mark is not checked."
_GAP = "margin:.4em 0"


def headline(report: Report) -> str:
    """One sentence for a whole document."""
    if wrong := first_with(report, Verdict.REFUTED):
        return f"Line {wrong.line} is refuted."
    if not first_with(report, Verdict.PROVED, Verdict.CONDITIONAL):
        return "No step could be checked."
    if first_with(report, Verdict.NOT_SHOWN, Verdict.UNREADABLE):
        return "No wrong line was found, but not every step could be checked."
    steps = "Every derived step" if first_with(report, Verdict.ASSUMED) else "Every step"
    if first_with(report, Verdict.CONDITIONAL):
        return f"{steps} is proved, some under conditions that the text leaves out."
    return f"{steps} is proved."


def overview(report: Report, outline: Outline, finished: bool) -> str:
    wrong = first_with(report, Verdict.REFUTED)
    if wrong:
        parts = _wrong_line(wrong, outline, finished)
    else:
        parts = [_title(headline(report) if finished else "No wrong line so far.")]
    parts += [_counts(report, outline)]
    parts += [coverage(report) if finished else UNFINISHED, _taken(report, outline)]
    verdict = Verdict.REFUTED if wrong else report.verdict if finished else Verdict.ASSUMED
    style = (
        f"border:2px solid {colour(verdict)};border-radius:.4em;padding:.4em .8em;margin:.3em 0 1em"
    )
    body = "".join(f'<div style="{_GAP}">{part}</div>' for part in parts if part)
    return f'<div class="check-overview" style="{style}">{body}</div>'


def step_alone(step: StepReport) -> str:
    left = maths(step.left_tex, display=True)
    right = maths(f"{{}}{step.relation_tex} {step.right_tex}", display=True)
    return f'<div style="{ROW}">{left}{right}</div>' if step.relation_tex else ""


def _title(words: str) -> str:
    return f'<strong style="font-size:1.15em">{words}</strong>'


def _wrong_line(step: StepReport, outline: Outline, finished: bool) -> list[str]:
    place = outline.link(outline.block_of(step), outline.places.name(step.line, step.column))
    title = _title(f"The first wrong line{'' if finished else ' so far'} is {place}.")
    return [title, step_alone(step), prose(step.message)]


def _counts(report: Report, outline: Outline) -> str:
    """Each count, and for what needs the author's eye, the way to its first line."""
    counts = Counter(step.verdict for step in report.steps)
    parts = []
    for verdict in Verdict:
        if first := first_with(report, verdict):
            part = badge(verdict, f"{counts[verdict]} {verdict}")
            if verdict in (Verdict.CONDITIONAL, Verdict.NOT_SHOWN, Verdict.UNREADABLE):
                place = outline.link(outline.block_of(first), f"line {first.line}")
                part += f" {'from' if counts[verdict] > 1 else 'on'} {place}"
            parts.append(f"<span>{part} </span>")
    style = "display:flex;flex-wrap:wrap;gap:.3em .8em;font-size:.92em"
    return f'<div style="{style}">{"".join(parts)}</div>' if parts else ""


def _taken(report: Report, outline: Outline) -> str:
    if not report.taken:
        return ""
    items = "".join(
        f"<li>{outline.link_to_line(taken.line)}: {prose(taken.words)}</li>"
        for taken in report.taken
    )
    unfolded = " open" * (len(report.taken) <= MOST_UNFOLDED)
    label = f"Taken from the text ({len(report.taken)})"
    return (
        f'<details{unfolded}><summary style="cursor:pointer">{label}</summary>'
        f'<ul style="margin:.2em 0;padding-left:1.4em">{items}</ul></details>'
    )
