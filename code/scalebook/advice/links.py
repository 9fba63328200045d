"""Where the evidence can be read."""

from scalebook.advice.chart import Evidence


def address(evidence: Evidence, site: str) -> str:
    """A page of the site, or with no site a notebook, as the chapters link to each other."""
    if not site:
        return evidence.link
    return f"{site.rstrip('/')}/chapters/{evidence.link.replace('.ipynb#', '.html#')}"
