"""A chain of relations with its sides parsed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scalebook.checker.document.chains import Chain, Side
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.names import split
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token


@dataclass(frozen=True)
class Parsed:
    """A side, and its form or else why it has none."""

    side: Side
    form: Form | None
    refusal: Unreadable | None = None
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Statement:
    chain: Chain
    sides: tuple[Parsed, ...]


def is_normal(law: Form) -> bool:
    is_named = law.kind == "call" and law.args[0].name in ("N", r"\mathcal{N}", r"\mathrm{Normal}")
    return is_named and law.name == "," and not law.has("text", "relation")


def shape_in(tokens: Sequence[Token]) -> list[list[Token]]:
    """The sizes of ℝ^n or ℝ^{m×n}."""
    if [token.text for token in tokens[:2]] != ["R", "^"] or tokens[0].font != "blackboard":
        return []
    script = list(tokens[3:-1] if tokens[2:] and tokens[2].text == "{" else tokens[2:])
    return split(script, {r"\cdot"})[0] if script and script[0].text != "+" else []


def continuing(statement: Statement, previous: Parsed) -> Statement:
    """A formula that starts with a relation goes on from the last side before it."""
    return replace(statement, sides=(previous, *statement.sides[1:]))
