"""A report in the form that the checker page shows. The build and the browser both run this."""

import json
from collections.abc import Callable
from itertools import count
from typing import Any

from scalebook.checker import Report, StepReport
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Source
from scalebook.derivations import proofreading, results
from scalebook.display import html
from scalebook.display.as_html import step_html
from scalebook.display.document_html import DocumentView
from scalebook.display.markup import framed
from scalebook.display.overview import UNFINISHED, headline

Send = Callable[[dict[str, Any]], None]


def as_json(post: Callable[[str], None]) -> Send:
    return lambda news: post(json.dumps(news))


def reply(report: Report) -> dict[str, Any]:
    """The fields of `scalebook check --json`, the report as `html`, and a document's `headline`."""
    fields = report.as_json() | {"html": html(report, _links())}
    return fields | {"headline": headline(report)} if report.pieces else fields


def step_by_step(text: str, send: Send) -> Watcher:
    """Sends each line as it is begun, and each verdict in the strict format as it is found."""
    lines, links, positions = Source(text, "").text.split("\n"), _links(), count()

    def on_verdict(step: StepReport) -> None:
        position = next(positions)
        place = f'data-line="{step.line:d}" data-column="{step.column:d}"'
        body = step_html(step, "".join(lines[step.line - 1 : step.line]), links)
        part = f'<div data-part="{position}" {place} style="margin:.45em 0">{body}</div>'
        if not position:
            part = framed(f'<div data-part="overview"><strong>{UNFINISHED}</strong></div>{part}')
        send(
            {
                "progress": step.line / (len(lines) + 1),
                "steps": [step.as_json()],
                "html": part,
                "isStrict": True,
            }
        )

    return Watcher(lambda line: send({"line": line}), on_verdict)


def reply_to_document(text: str, file: str, send: Send) -> dict[str, Any]:
    """Sends the document without verdicts, each line as it is begun, and what each step changes."""
    run = proofreading(text, file, Watcher(lambda line: send({"line": line})))
    view = DocumentView(run.report(), _links())
    if run.pieces:
        send({"progress": 0, "steps": [], "html": view.html(run.report(), finished=False)})
    for step in run:
        if run.pieces:
            changed = view.changed_by(step, run.report())
            send({"progress": run.progress, "steps": [step.as_json()], "html": changed})
    return reply(run.report())


def _links() -> dict[str, str]:
    return {name: f"{result.page}.html#{result.anchor}" for name, result in results().items()}
