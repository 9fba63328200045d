"""Writes every passage of a built site into one script, which `file://` can load too."""

import json
import re
from dataclasses import asdict, replace
from html import unescape
from pathlib import Path
from typing import Any

from scalebook import caching
from scalebook.site.search import glossary
from scalebook.site.search.passages import Passage, passages_of

_ARTICLE = re.compile(r"<article\b.*</article>", re.DOTALL)
# Pages that mostly list what other pages explain.
_LISTING = re.compile(r"checked|references|study-group")
# These only repeat the titles of results and theorems, so each is one hit.
_CHAINS = "/checked/"
_CAPTION = re.compile(r'role="heading"><span class="caption-text">([^<]*)')
_UNPUBLISHED = ("link", "inner")


def write(site: Path, pages: list[str], file: Path) -> None:
    sources = {page: (site / page).read_text(encoding="utf-8") for page in pages}
    book = {page: _passages(html) for page, html in sources.items()}
    for page in filter(_LISTING.search, pages):
        kept = book[page][:1] if _CHAINS in page else book[page]
        book[page] = [replace(passage, kind="Section", number="") for passage in kept]
    for page, passages in book.items():
        for entry in passages:
            if entry.link and (defining := glossary.definition(entry, page, book)):
                defining.terms += entry.terms if defining.kind != "Glossary" else []
    records = [_page(page, sources[page], book[page]) for page in pages if book[page]]
    data = json.dumps(records, ensure_ascii=False, separators=(",", ":"))
    file.write_text(f"const SEARCH_PAGES = {data};\n", encoding="utf-8")


def _passages(html: str) -> list[Passage]:
    """Only an article that changed is parsed again."""
    article = "".join(_ARTICLE.findall(html))
    recipe = sorted(Path(__file__).parent.glob("*.py"))
    return caching.kept(lambda: caching.key(article, *recipe), lambda: passages_of(article))


def _part(html: str) -> str:
    """The caption that stands over this page in the contents."""
    before, is_listed, _ = html.partition('<li class="toctree-l1 current')
    captions = _CAPTION.findall(before) if is_listed else []
    return unescape(captions[-1]) if captions else ""


def _record(passage: Passage) -> dict[str, Any]:
    fields = asdict(passage).items()
    return {name: value for name, value in fields if value and name not in _UNPUBLISHED}


def _page(page: str, html: str, passages: list[Passage]) -> dict[str, Any]:
    return {
        "path": page,
        "title": passages[0].title,
        "part": _part(html),
        "isListing": bool(_LISTING.search(page)),
        "passages": [_record(passage) for passage in passages],
    }
