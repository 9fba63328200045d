"""Where the evidence can be read."""

import re

from scalebook.advice.chart import Evidence
from scalebook.site.sources import home


def configured_site() -> str:
    """`html.baseurl` of the book's `_config.yml`, read without YAML, which a reader may lack."""
    file = home() / "_config.yml"
    settings = file.read_text(encoding="utf-8") if file.is_file() else ""
    found = re.search(r"""^ +baseurl: *["']?([^\s"'#]*)""", settings, re.MULTILINE)
    return found[1] if found else ""


def address(evidence: Evidence, site: str) -> str:
    """A page of the site, or with no site a notebook, as the chapters link to each other."""
    if not site:
        return evidence.link
    return f"{site.rstrip('/')}/chapters/{evidence.link.replace('.ipynb#', '.html#')}"
