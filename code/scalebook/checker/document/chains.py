"""A formula cut into chains of sides and relations."""

from __future__ import annotations

from dataclasses import dataclass

from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token

# Every offset here counts characters of the formula's own text.


@dataclass(frozen=True)
class Side:
    tokens: tuple[Token, ...]  # without what only changes their look; see `notation`
    tex: str  # as written, on one line, and fit to be typeset by itself
    start: int
    last: int  # where its last token starts
    refusal: Unreadable | None = None


@dataclass(frozen=True)
class Link:
    r"""`sign` is one of = < > \le \ge \ne \approx \propto \sim \in \perp \succ \succeq \prec
    \preceq, or := for a sign that defines its left side and =: for one that defines its right,
    or != for one that is set to hold, as by \overset{!}{=}. Any other is left as it was typed."""

    sign: str
    start: int
    cites: tuple[str, ...] = ()  # the labels or numbers of equations that it refers to
    conditions: tuple[Chain, ...] = ()  # from the margin of its row
    remark: str = ""  # the words over it or in that margin, with formulas between dollar signs
    reason: tuple[int, int] | None = None  # where the text of its `% by:` starts and ends


@dataclass(frozen=True)
class Chain:
    """One more side than links. The first has no tokens if the chain goes on from a formula
    before this one. `a, b > 0` gives one chain for a and one for b, and `i = 1, \\dots, n` gives
    `1 \\le i \\le n` and `i \\in Z`."""

    sides: tuple[Side, ...]
    links: tuple[Link, ...]
    arrow: str = ""  # \implies or \iff, if one leads to it; \therefore is "so"
    words: str = ""  # those that stand before it in the formula, such as "where" or "and"
    label: str = ""  # from \label or \tag
