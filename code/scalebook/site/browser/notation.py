"""The checker's own tables, by which the page's preview parts and joins lines without Python."""

from typing import Any

from scalebook.checker.syntax import tokens
from scalebook.display import safe_tex


def for_preview() -> dict[str, Any]:
    return {
        "commands": sorted(safe_tex.ALLOWED),
        "spellings": tokens.CANONICAL,
        "relations": sorted(tokens.RELATIONS),
        "joiners": sorted(tokens.JOINERS),
        "blanks": sorted(tokens.BLANK),
        "openers": sorted(tokens.CLOSER_OF),
        "closers": sorted(tokens.CLOSERS),
    }
