"""A notebook's outputs are never read, so they should not count towards the limit on a text."""

import json
import re

_KEY_OR_STRING = re.compile(
    r'(?P<key>"(?:outputs|attachments|widgets)"\s*:\s*)|"(?:[^"\\]++|\\.)*+"?'
)
_LINE_END = re.compile(r"\r\n?|\n")


def without_outputs(notebook: str) -> str:
    """The same JSON, with every line at its number. Broken JSON is left as it is."""
    decoder = json.JSONDecoder()
    parts, kept_from, position = [], 0, 0
    while found := _KEY_OR_STRING.search(notebook, position):
        position = found.end()
        if not found["key"]:
            continue
        try:
            _, end = decoder.raw_decode(notebook, position)
        except (ValueError, RecursionError):
            break
        line_ends = len(_LINE_END.findall(notebook, position, end))
        parts += [notebook[kept_from:position], "[" + "\n" * line_ends + "]"]
        kept_from = position = end
    return "".join([*parts, notebook[kept_from:]])
