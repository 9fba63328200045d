"""A notebook links to the files beside it. Away from them, it must link to the site's pages."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx

# From a source file, relative to the notebook, and an anchor: the new address, or None to keep it.
Address = Callable[[str, str], str | None]

_TARGET = r"(?P<file>[\w.][\w./-]*\.(?:ipynb|md))(?:#(?P<anchor>[^\s\"'<>)]*))?(?=[\s\"'>)]|$)"
_HREF = r"<a\s(?:[^<>]*\s)?href=[\"']"
_IN_HTML = re.compile(f"(?P<opening>{_HREF}){_TARGET}")
# Code comes first, so that a link that is only quoted is passed over.
_IN_MARKDOWN = re.compile(
    r"(?P<ticks>`+|~~~+)(?s:.+?)(?P=ticks)"
    rf"|(?P<opening>\]\(\s*<?|^ *\[[^\]\n]+\]: *<?|{_HREF}){_TARGET}",
    re.MULTILINE,
)


def _relinked(text: str, links: re.Pattern[str], address: Address) -> str:
    def moved(link: re.Match[str]) -> str:
        new = link["file"] and address(link["file"], link["anchor"] or "")
        return link["opening"] + new if new else link[0]

    return links.sub(moved, text)


def _relink_outputs(notebook: NotebookNode, kind: str, relink: Callable[[str], str]) -> None:
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if kind in output.get("data", {}):
                output.data[kind] = relink(output.data[kind])


def _page(file: str, anchor: str) -> str:
    return f"{posixpath.splitext(file)[0]}.html" + (f"#{anchor}" if anchor else "")


def link_html_to_pages(notebook: NotebookNode) -> None:
    """Sphinx resolves the links in Markdown, but passes an HTML output on as it is."""
    _relink_outputs(notebook, "text/html", partial(_relinked, links=_IN_HTML, address=_page))


def relink(notebook: NotebookNode, address: Address) -> None:
    in_markdown = partial(_relinked, links=_IN_MARKDOWN, address=address)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = in_markdown(cell.source)
    _relink_outputs(notebook, "text/markdown", in_markdown)
    _relink_outputs(notebook, "text/html", partial(_relinked, links=_IN_HTML, address=address))


def _on_the_site(app: Sphinx, here: str, file: str, anchor: str) -> str | None:
    file = posixpath.normpath(posixpath.join(posixpath.dirname(here), file))
    page = posixpath.splitext(file)[0]
    if page not in app.env.found_docs:
        return None
    # A link spells a heading as MyST does, and the page as docutils does.
    if heading := app.env.metadata[page].get("myst_slugs", {}).get(anchor):
        anchor = heading[1]
    return f"{app.config.html_baseurl.rstrip('/')}/{_page(file, anchor)}"


def _relink_downloads(app: Sphinx, error: Exception | None) -> None:
    """The theme's button and the note on running both offer the copy in `_sources`."""
    if error or app.builder.format != "html" or not app.config.html_baseurl:
        return
    for page in app.env.found_docs:
        download = Path(app.outdir, "_sources", f"{page}.ipynb")
        if download.is_file():
            notebook = nbformat.read(app.env.doc2path(page), as_version=4)
            relink(notebook, partial(_on_the_site, app, page))
            nbformat.write(notebook, download)


def register(app: Sphinx) -> None:
    app.connect("build-finished", _relink_downloads)
