"""Arranges the pages as a printed book, whose chapter numbers are those of the website."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

_STYLE = Path(__file__).with_name("scalebook.sty")


class PrintedBook(SphinxPostTransform):
    """The first page becomes an unnumbered chapter, and each group in `_toc.yml` a part."""

    default_priority = 700
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for cell in list(self.document.findall(_with_class("tag_hide-input"))):
            for code in list(cell.findall(_with_class("cell_input"))):
                code.parent.remove(code)

        is_list = _with_class("toctree-wrapper")
        lists = list(self.document.findall(is_list))
        nested = [inner for outer in lists for inner in outer.findall(is_list, include_self=False)]
        parts = [part for part in lists if part not in nested]
        for part in parts:
            part.parent.remove(part)
        # Sphinx takes the outermost section's title for that of the whole book.
        book = nodes.section("", nodes.title("", self.config.project), _raw(r"\unnumberedchapters"))
        book += self.document.children[:]
        for part, entry in zip(parts, self.config.external_site_map.root.subtrees, strict=True):
            numbering = "numbered" if entry.numbered else "unnumbered"
            book += [_raw(rf"\part{{{entry.caption}}}\{numbering}chapters"), part]
        self.document[:] = [book]


def _with_class(name: str) -> Any:
    return lambda node: isinstance(node, nodes.Element) and name in node["classes"]


def _raw(latex: str) -> nodes.raw:
    return nodes.raw("", latex, format="latex")


def _configure(app: Sphinx, config: Config) -> None:
    config.latex_additional_files.append(str(_STYLE))
    config.latex_use_xindy = False
    config.latex_elements |= {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "oneside,openany",
        "figure_align": "H",
        "fncychap": "",
        "pxunit": "0.62bp",  # makes a figure's lettering the size of the text's
        "fontpkg": "",
        "makeindex": "",
        "printindex": "",
        "releasename": "Version",
        "tableofcontents": r"\renewcommand{\contentsname}{Contents}\sphinxtableofcontents",
        "preamble": r"\usepackage{scalebook}",
    }


def register(app: Sphinx) -> None:
    app.add_post_transform(PrintedBook)
    app.connect("config-inited", _configure)
