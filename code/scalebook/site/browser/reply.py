"""A report in the form that the checker page shows. The build and the browser both run this."""

from collections.abc import Iterator
from typing import Any

from scalebook.checker import Report
from scalebook.derivations import proofreading, results
from scalebook.display import html
from scalebook.display.document_html import DocumentView
from scalebook.display.overview import headline


def reply(report: Report) -> dict[str, Any]:
    """The fields of `scalebook check --json`, the report as `html`, and a document's `headline`."""
    fields = report.as_json() | {"html": html(report, _links())}
    return fields | {"headline": headline(report)} if report.pieces else fields


def replies_to_document(text: str, file: str) -> Iterator[dict[str, Any]]:
    """The document without verdicts, then what each step changes in it, and last the `reply`."""
    run = proofreading(text, file)
    view = DocumentView(run.report(), _links())
    if run.pieces:
        yield {"progress": 0, "steps": [], "html": view.html(run.report(), finished=False)}
    for step in run:
        if run.pieces:
            changed = view.changed_by(step, run.report())
            yield {"progress": run.progress, "steps": [step.as_json()], "html": changed}
    yield reply(run.report())


def _links() -> dict[str, str]:
    return {name: f"{result.page}.html#{result.anchor}" for name, result in results().items()}
