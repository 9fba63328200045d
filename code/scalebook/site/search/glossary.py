"""Gives each glossary entry an anchor, and finds the passage that defines its term."""

import posixpath
import re

from docutils import nodes
from sphinx.application import Sphinx

from scalebook.site.search.passages import Passage


def anchor_entries(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    taken = set(doctree.ids)
    for section in doctree.findall(nodes.section):
        if "glossary" not in section["ids"]:
            continue
        for entry in section.findall(nodes.list_item):
            if term := entry.next_node(nodes.strong):
                name = term.astext().split(",")[0]
                anchor = nodes.make_id("term " + re.sub(r"\W", " ", name))
                while anchor in taken:
                    anchor += "-again"
                taken.add(anchor)
                entry["ids"].append(anchor)
                entry["classes"].append("glossary-entry")


def definition(entry: Passage, page: str, book: dict[str, list[Passage]]) -> Passage | None:
    """The passage that the entry points to."""
    file, _, anchor = entry.link.partition("#")
    passages = book.get(posixpath.normpath(posixpath.join(posixpath.dirname(page), file)), [])
    return next((each for each in passages if anchor in (each.anchor, *each.inner)), None)
