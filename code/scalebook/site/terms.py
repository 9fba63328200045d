"""Gives an anchor to each term that a chapter sets in bold, so that the glossary can link to it."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from scalebook.site.markup import wrap

_MOST_WORDS = 5  # anything longer is a sentence in bold


def _anchor_terms(app: Sphinx, doctree: nodes.document) -> None:
    """A term in bold twice on a page is defined at the first."""
    page = app.env.docname
    if Path(app.env.doc2path(page)).suffix != ".ipynb":
        return
    for term in list(doctree.findall(nodes.strong)):
        name, paragraph = nodes.make_id(term.astext()), term.parent
        anchor = f"definition-of-{name}"
        is_term = (
            isinstance(paragraph, nodes.paragraph) and len(term.astext().split()) <= _MOST_WORDS
        )
        if is_term and name and anchor not in doctree.ids:
            place = paragraph.index(term)
            paragraph[place] = doctree.ids[anchor] = wrap(
                term,
                html=f'<span class="defined-term" id="{anchor}">…</span>',
                latex=f"\\phantomsection\\label{{{page}:{anchor}}}…",
            )


def register(app: Sphinx) -> None:
    app.connect("doctree-read", _anchor_terms, priority=400)  # before `anchors` offers them
