"""Links that open a text in the checker page. `page/link.js` reads and writes the same form."""

import re
from html import escape
from urllib.parse import quote, unquote
from zlib import crc32

_LINK = re.compile(r'href="[^"#]*checker\.html#check=\d+-[0-9a-f]{8}-([^"]*)"')


def address(text: str) -> str:
    """The length and the checksum come first, so that a link cut short anywhere shows it."""
    data = text.encode()
    return f"checker.html#check={len(data)}-{crc32(data):08x}-{quote(data, safe='')}"


def exercise_attributes(key: str, start: str) -> str:
    """Those of a link to an exercise. `questions.py` takes the starting text from there."""
    href = f"checker.html?exercise={quote(key, safe='')}"
    return f'href="{href}" data-exercise="{escape(key)}" data-start="{quote(start)}"'


def linked_texts(html: str) -> list[str]:
    return [unquote(encoded) for encoded in _LINK.findall(html)]
