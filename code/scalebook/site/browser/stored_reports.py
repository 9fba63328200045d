"""Checks at build time each text that the site offers, so its verdict need not wait for Python."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from scalebook.derivations import reads_as_document, remembered
from scalebook.site.browser import link
from scalebook.site.browser.reply import reply


def write(checker_page: Path, file: Path) -> None:
    """Write pairs of a text and the reply to it, as JSON.

    The texts come from the finished pages, which include those that this build did not write again.
    """
    page = BeautifulSoup(checker_page.read_text(encoding="utf-8"), "html.parser")
    examples = [example.get_text().strip() for example in page.select(".checker-example pre")]
    replies = {text: _stored(text, None) for text in examples}
    for chapter in sorted(checker_page.parent.glob("*.html")):
        for text in link.linked_texts(chapter.read_text(encoding="utf-8")):
            replies[text] = _stored(text, False)
    file.write_text(json.dumps(list(replies.items()), separators=(",", ":")), encoding="utf-8")


def _stored(text: str, assume: bool | None) -> dict[str, Any]:
    """The reply, with the positions of the page's switch for which it holds."""
    as_document = reads_as_document(text, "<text>", assume)
    positions = ["on" if as_document else "off"]
    if reads_as_document(text, "<text>", None) == as_document:
        positions.append("auto")
    return reply(remembered(text, assume=as_document)) | {"assume": positions}
