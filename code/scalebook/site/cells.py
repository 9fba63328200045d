"""From a plain notebook to a MyST one.

The chapters hold no MyST, so that they read well in JupyterLab. Cell tags, and the roles that
`scalebook.notebook` gives its outputs, become directives here.
"""

import ast
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from docutils.nodes import make_id
from nbformat import NotebookNode, v4

from scalebook.notebook.running import NotebookError, tags
from scalebook.site.notebook_links import link_html_to_pages

_EXERCISE = re.compile(r"#+ Exercise: *(?P<title>.+)\n?(?P<task>(?s:.*))")
_MISTAKE = re.compile(r"^(?=## M(\d+)\. )", re.MULTILINE)


def translate(notebook: NotebookNode, path: Path) -> NotebookNode:
    cells: list[NotebookNode] = []
    label = None
    for part, group in groupby(_parts(notebook), key=lambda pair: pair[0]):
        members = [cell for _, cell in group]
        if part is None:
            cells += _shown(members)
        elif part[0] == "exercise":
            label, opening = _open_exercise(members[0], path)
            attempt = _shown(members[1:], exercise=f"{path.stem}#{label}")
            cells += [opening, *attempt, _directive("exercise-end")]
        elif label is None:
            raise NotebookError(f"{path}: a cell tagged solution has no exercise before it")
        else:
            solution = label.replace("exercise", "solution", 1)
            options = {"label": solution, "class": "dropdown"}
            opening = _directive("solution-start", label, **options)
            cells += [opening, *_shown(members), _directive("solution-end")]
            label = None
    return v4.new_notebook(cells=cells, metadata=notebook.metadata)


def adapt_reports(notebook: NotebookNode, *, for_print: bool) -> None:
    """HTML outputs link to pages. In print a report of `check` leaves its cell, to be typeset."""
    link_html_to_pages(notebook)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            html = output.get("data", {}).get("text/html", "")
            if for_print and html.startswith('<div class="check-report"'):
                output.metadata["scalebook"] = {"role": "report"}


def role(output: NotebookNode) -> dict[str, Any]:
    """What `scalebook.notebook` said about an output; empty for any other output."""
    return dict(output.get("metadata", {}).get("scalebook", {}))


def attempted_derivation(cell: NotebookNode) -> str | None:
    """The text that a cell passes to `check`, if it is written out in the call."""
    if cell.source.startswith("%%check"):
        return str(cell.source.partition("\n")[2])
    python = re.sub(r"(?m)^%load_ext .*", "", cell.source)
    for node in ast.walk(ast.parse(python)):
        match node:
            case ast.Call(ast.Name("check"), [ast.Constant(str(text))]):
                return text.strip("\n") + "\n"
    return None


def _parts(notebook: NotebookNode) -> Iterator[tuple[tuple[str, int] | None, NotebookNode]]:
    """Each cell, with the exercise or solution that it belongs to."""
    count = 0
    for cell in notebook.cells:
        count += "exercise" in tags(cell)
        if "solution" in tags(cell):
            yield ("solution", count), cell
        elif "exercise" in tags(cell) or (count and "attempt" in tags(cell)):
            yield ("exercise", count), cell
        else:
            yield None, cell


def _open_exercise(cell: NotebookNode, path: Path) -> tuple[str, NotebookNode]:
    found = _EXERCISE.match(cell.source)
    if found is None or "exercise" not in tags(cell):
        raise NotebookError(
            f"{path}: an exercise is a cell that starts '### Exercise: Title', directly followed "
            f"by its attempt. This one starts {cell.source[:40]!r}."
        )
    label = make_id(f"exercise-{path.stem.split('-')[0].lstrip('0')}-{found['title']}")
    opening = _directive("exercise-start", found["title"], label=label)
    opening.source += "\n\n" + found["task"]
    return label, opening


def _shown(cells: list[NotebookNode], exercise: str = "") -> Iterator[NotebookNode]:
    for cell in cells:
        if cell.cell_type != "code":
            yield v4.new_markdown_cell(_MISTAKE.sub(r"(m\1)=\n", cell.source))
        elif "attempt" in tags(cell) and (text := attempted_derivation(cell)):
            yield _directive("attempt", exercise, body="\n" + text)
            yield v4.new_code_cell(cell.source, metadata={"tags": ["hide-input"]})
        else:
            yield from _code_and_outputs(cell)


def _code_and_outputs(cell: NotebookNode) -> Iterator[NotebookNode]:
    """Derivations and figures leave the cell, to stand in the text as they would in print."""
    display_tags = {tag for tag in tags(cell) if tag.startswith(("hide-", "remove-"))}
    if "remove-cell" in display_tags:
        return
    outputs = [] if "remove-output" in display_tags else cell.outputs
    pending = v4.new_code_cell(cell.source, metadata={"tags": sorted(display_tags)})
    if re.fullmatch(r'(derivation\("[\w-]+"\)\s*)+', cell.source):
        pending.metadata.tags = ["remove-input"]
    for output in outputs:
        match role(output):
            case {"role": "derivation", "name": name}:
                directive = _directive("derivation", name)
            case {"role": "figure"} as figure:
                picture = {"png": output.data["image/png"], **output.metadata["image/png"]}
                directive = _directive("picture", body=json.dumps(figure | picture))
            case {"role": "report"}:
                directive = _directive("printed-report", body="\n" + output.data["text/html"])
            case {"role": "caption"}:
                continue
            case _:
                pending.outputs.append(output)
                continue
        yield from _unless_empty(pending)
        yield directive
        pending = v4.new_code_cell(metadata={"tags": ["remove-input"]})
    yield from _unless_empty(pending)


def _unless_empty(cell: NotebookNode) -> list[NotebookNode]:
    return [cell] if cell.outputs or "remove-input" not in tags(cell) else []


def _directive(name: str, argument: str = "", body: str = "", **options: str) -> NotebookNode:
    lines = [f":{key}: {value}" for key, value in options.items()]
    # Tildes, because the argument of a backtick fence cannot hold inline code.
    return v4.new_markdown_cell("\n".join([f"~~~{{{name}}} {argument}", *lines, body, "~~~"]))
