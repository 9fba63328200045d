"""The addresses that a reader may cite: pages, headings, results, exercises and mistakes.

`python -m scalebook.site.published SITE LIST` adds those of a built site to a list.
"""

import re
import sys
from pathlib import Path

from bs4 import BeautifulSoup

_CITABLE = "article :is(section, section > span, .derivation, .exercise, .former-anchor)[id]"
# These count from the top of the page, so an edit above them changes what they point at.
_POSITIONAL = re.compile(r"id\d+")


def addresses(site: Path) -> set[str]:
    found = {"index.html"} if (site / "index.html").is_file() else set()
    for file in (site / "chapters").rglob("*.html"):
        page = file.relative_to(site).as_posix()
        html = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
        citable = html.select(_CITABLE)
        anchors = (str(element["id"]) for element in citable)
        found |= {page, *(f"{page}#{a}" for a in anchors if not _POSITIONAL.fullmatch(a))}
    return found


def extend(site: Path, listing: Path) -> None:
    """Add the site's addresses to the list. None is ever taken off it."""
    listed = set(listing.read_text(encoding="utf-8").split())
    lines = "".join(f"{address}\n" for address in sorted(listed | addresses(site)))
    listing.write_text(lines, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    extend(Path(sys.argv[1]), Path(sys.argv[2]))
