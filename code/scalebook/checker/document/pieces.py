"""A document of any format, as one flat list."""

from dataclasses import dataclass
from enum import StrEnum

from scalebook.checker.document.text import Text


class Kind(StrEnum):
    PROSE = "prose"  # plain words, with no markup left. `name` is "strong", "emphasis" or ""
    INLINE = "inline"  # a formula without its delimiters, with macros expanded
    DISPLAY = "display"  # likewise; an environment such as align is kept. `name` is its label
    PARAGRAPH = "paragraph"  # a new one starts. `name` is "item" in a list, and "" otherwise
    HEADING = "heading"  # a paragraph that is a heading starts. `name` is its level, from "1"
    BEGIN = "begin"  # of a block, such as a theorem or a proof. `name` is its kind, in lower case
    END = "end"
    NOTE = "note"  # what follows `% given:`, `% let:` or `% derivation:`. `name` is that word
    CODE = "code"  # or anything else that is shown as it is and never read
    REFUSAL = "refusal"  # what could not be read. `name` is the message


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: Text
    start: int  # an offset into the file
    name: str = ""
    cell: int = 0  # of a notebook, counted from 1
