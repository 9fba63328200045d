"""Turn the text of a Markdown, LaTeX or notebook file into a flat list of pieces."""

from scalebook.checker.document.formats.collector import Collector
from scalebook.checker.document.formats.recognition import Format, format_of, is_document
from scalebook.checker.document.pieces import Piece
from scalebook.checker.document.text import Text

__all__ = ["is_document", "pieces_of"]


def pieces_of(text: str, file: str) -> list[Piece]:
    """`text` has no byte-order mark and ends its lines with \\n. `file` is only a name."""
    found = Collector()
    # Each reader loads its library, which a strict check has no use for.
    match format_of(text, file):
        case Format.NOTEBOOK:
            from scalebook.checker.document.formats.notebook import read_notebook

            read_notebook(text, found)
        case Format.MARKDOWN:
            from scalebook.checker.document.formats.markdown import read_markdown

            read_markdown(Text.of(text), found)
        case latex:
            from scalebook.checker.document.formats.latex import read_latex

            read_latex(Text.of(text), found, is_strict=latex is Format.STRICT)
    return found.finished()
