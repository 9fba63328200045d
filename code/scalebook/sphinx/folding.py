"""A part that a web page folds away. Other builders see a container, and print all of it."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class Fold(nodes.container):
    pass


class FoldLabel(nodes.paragraph):
    pass


def folded(label: str, *children: nodes.Node) -> Fold:
    return Fold("", FoldLabel("", label), *children)


def _open(translator: HTML5Translator, node: nodes.Element) -> None:
    translator.body.append("<details>" if isinstance(node, Fold) else "<summary>")


def _close(translator: HTML5Translator, node: nodes.Element) -> None:
    translator.body.append("</details>\n" if isinstance(node, Fold) else "</summary>\n")


def register(app: Sphinx) -> None:
    app.add_node(Fold, html=(_open, _close))
    app.add_node(FoldLabel, html=(_open, _close))
