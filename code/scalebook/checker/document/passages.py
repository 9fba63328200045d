"""What the prose makes of a document, in the order in which it takes effect."""

from dataclasses import dataclass
from enum import StrEnum

from scalebook.checker.document.text import Text


class Role(StrEnum):
    """What the words around a formula do with it."""

    CLAIM = "claim"  # they assert it, or say nothing
    CONSEQUENCE = "consequence"  # "so", "which gives": it follows from what came just before
    INTRODUCED = "introduced"  # "let", "suppose", "where", "define": it holds from here on
    QUOTED = "quoted"  # "recall", "we know", "using", "since", "is given by": known from elsewhere
    CONDITION = "condition"  # "for", "if", "when", "at": it holds in its own sentence alone
    EQUATION = "equation"  # "solve", "setting this to zero": it holds at the solution
    SUBSTITUTION = "substitution"  # "substituting", "change variables": it ties a new letter
    GOAL = "goal"  # a theorem's conclusion, "show that": it is to be proved, and is never used
    MENTION = "mention"  # denied, asked about, or only named: neither checked nor used


@dataclass(frozen=True)
class Formula:
    text: Text
    role: Role
    piece: int  # its position among the pieces
    sentence: int
    is_display: bool


@dataclass(frozen=True)
class Description:
    """Words that say something of formulas, as in "$X$ has mean $\\mu$".

    `trait` is a key of `prose.traits.TRAITS`, which says what `values` then holds.
    """

    subjects: tuple[Text, ...]
    trait: str
    values: tuple[Text, ...]
    start: int  # an offset into the file
    sentence: int
    is_lasting: bool = True  # or else it holds in its own sentence alone


@dataclass(frozen=True)
class Cue:
    """`kind` is one of these:

    part: a new problem or theorem starts, and what the last one introduced ends
    section: a heading, after which what was introduced may no longer be meant
    case: "Case 2", "Otherwise", "(b)": what the last case introduced ends
    proof, end of proof
    zero: "setting it to zero", of the formula before, with no equation written for that
    independence: the prose speaks of it, or of a sample, and does not say of what
    """

    kind: str
    start: int


Passage = Formula | Description | Cue
