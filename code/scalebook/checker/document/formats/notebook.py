"""Read a notebook's cells, with each character's place in the JSON. Nothing is run."""

import json
import re

from scalebook.checker.document.formats.collector import Collector
from scalebook.checker.document.formats.editing import substituted
from scalebook.checker.document.formats.markdown import read_markdown
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.text import Text

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?')
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.I)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_END = re.compile("\r\n?")
_REMEDY = "open it in Jupyter and save it again"


def read_notebook(raw: str, found: Collector) -> None:
    try:
        json.loads(raw)
        notebook = json.loads(_STRING.sub(_place_of_value, raw))
    except json.JSONDecodeError as error:
        place = max(0, min(error.pos, len(raw) - 1))
        found.mark(Kind.REFUSAL, place, f"this notebook is not valid JSON ({error.msg}); {_REMEDY}")
        return
    except (RecursionError, ValueError):
        found.mark(Kind.REFUSAL, 0, f"this notebook's JSON is too deep or too large; {_REMEDY}")
        return
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        found.mark(Kind.REFUSAL, 0, f"this notebook has no list of cells; {_REMEDY}")
        return
    for number, cell in enumerate(cells, 1):
        found.cell = number
        _read_cell(cell if isinstance(cell, dict) else {}, raw, found)


def _place_of_value(string: re.Match[str]) -> str:
    """The JSON parser gives no places, so it is handed each string's place in its stead."""
    return string[0] if string[2] else f'"{string.start()}"'


def _read_cell(cell: dict[str, object], raw: str, found: Collector) -> None:
    kind, source = cell.get("cell_type"), cell.get("source")
    lines = source if isinstance(source, list) else [source]
    if not isinstance(kind, str) or not all(isinstance(line, str) for line in lines):
        place = int(kind) if isinstance(kind, str) else 0
        found.mark(Kind.REFUSAL, place, f"this cell has no type or no text; {_REMEDY}")
        return
    text = Text.joined(_string_at(raw, int(str(line))) for line in lines)
    text = substituted(_LINE_END, lambda _: "\n", text)
    if not text.string.strip():
        return
    if _string_at(raw, int(kind)).string == "markdown":
        read_markdown(text, found)
    else:
        found.mark(Kind.PARAGRAPH, text.origin())
        found.add(Kind.CODE, text)


def _string_at(raw: str, place: int) -> Text:
    string = _STRING.match(raw, place)
    assert string
    return substituted(_ESCAPE, _decoded, Text.of(string[1], place + 1))


def _decoded(escape: re.Match[str]) -> str:
    return _SURROGATE.sub("\ufffd", json.loads(f'"{escape[0]}"'))
