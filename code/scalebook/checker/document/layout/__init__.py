"""Cut one formula into chains of sides and relations, however it is laid out."""

from scalebook.checker.document.chains import Chain, Side
from scalebook.checker.document.layout.brackets import (
    Unsized,
    with_mended_braces,
    with_plain_lone_bars,
)
from scalebook.checker.document.layout.chaining import Chaining
from scalebook.checker.document.layout.decorations import Undecorated
from scalebook.checker.document.layout.environments import Unwrapped
from scalebook.checker.document.layout.finishing import Finishing, give_reasons
from scalebook.checker.document.layout.notation import side_from
from scalebook.checker.document.layout.rows import rows_of
from scalebook.checker.document.layout.scanning import Scan
from scalebook.checker.document.layout.symbols import SIGNS
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token

__all__ = ["chains_of", "side_of"]

_MAX_SIGNS = 2_000  # every step may share every margin, so this bounds the work


def chains_of(formula: str) -> list[Chain]:
    """What cannot be read is a side with a refusal. A formula with no symbols has no chains."""
    scan = Scan(formula)
    if sum(token.text in SIGNS for token in scan.tokens) > _MAX_SIGNS:
        message = f"this formula passes the limit of {_MAX_SIGNS:,} relations; split it up"
        return [Chain((Side((), r"\dots", 0, 0, Unreadable(message, 0)),), ())]
    undecorated = Undecorated(scan.tokens, formula)
    drafts = Chaining(rows_of(_structured(undecorated.tokens)), formula).drafts
    give_reasons(drafts, scan.reasons)
    finishing = Finishing(formula, undecorated.annotations)
    return [finishing.chain(draft) for draft in drafts]


def side_of(formula: str) -> Side:
    """The whole of a text as one side."""
    undecorated = Undecorated(Scan(formula).tokens, formula)
    return side_from(_structured(undecorated.tokens), formula, 0)


def _structured(tokens: list[Token]) -> list[Token]:
    return Unwrapped(with_mended_braces(with_plain_lone_bars(Unsized(tokens).tokens))).tokens
