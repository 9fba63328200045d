"""Chains while their rows are still being read."""

from __future__ import annotations

from dataclasses import dataclass, field

from scalebook.checker.document.layout.groups import outermost
from scalebook.checker.document.layout.symbols import SIGNS
from scalebook.checker.syntax.tokens import Token


@dataclass(eq=False)
class Margin:
    conditions: list[Draft] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


@dataclass
class Step:
    sign: Token
    margins: list[Margin] = field(default_factory=list)
    reason: tuple[int, int] | None = None


@dataclass
class Draft:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    steps: list[Step] = field(default_factory=list)
    arrow: str = ""
    words: str = ""
    label: str = ""
    is_indented: bool = False  # its first side stands after the first &
    closing: list[Margin] = field(default_factory=list)  # of the last row so far

    def extend(self, tokens: list[Token], is_a_map: bool = False) -> list[Step]:
        """Go on with these tokens, and return the steps that they add to or start."""
        signs = {":"} if is_a_map else SIGNS
        cuts = {position for position in outermost(tokens) if tokens[position].text in signs}
        first = len(self.steps) if 0 in cuts else max(len(self.steps) - 1, 0)
        for position, token in enumerate(tokens):
            if position not in cuts:
                self.sides[-1].append(token)
            elif position == 0 and self.awaits_a_side and self.steps[-1].sign.text == token.text:
                first -= 1  # the sign is repeated at the break
            else:
                self.steps.append(Step(token))
                self.sides.append([])
        self.closing = []
        return self.steps[first:]

    @property
    def awaits_a_side(self) -> bool:
        return bool(self.steps) and not self.sides[-1]
