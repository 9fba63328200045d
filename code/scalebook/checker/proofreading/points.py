"""The values at which a tree is estimated."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from scalebook.checker.syntax.tree import Names

Value = Any  # a float, or one of mpmath's matrices
_RANGES = ((0.7, 2.4), (0.15, 0.85), (2.5, 6.0), (-2.0, -0.3))
_LATER_RANGES = (0, 0, 1, 1, 1, 2, 3)  # the likelier ones are repeated


@dataclass
class Point:
    """Each letter's values follow from its name and from how often it has been drawn again."""

    names: Names
    whole: set[str]
    random: set[str]
    symmetric: set[str]
    seed: int
    draws: dict[str, int] = field(default_factory=dict)
    fixed: dict[str, Value] = field(default_factory=dict)
    _known: dict[tuple[object, ...], float] = field(default_factory=dict)

    def number(self, name: str, *place: int) -> float:
        draw = self.draws.get(name.rstrip("_"), 0)
        if (key := (name, draw, *place)) not in self._known:
            chance = Random(f"{self.seed} {key}")
            if name in self.whole and draw:
                value = float(chance.randint(1, min(3 + draw // 3, 7)))
            elif name in self.whole:
                value = float(chance.randint(2, 4 if self.seed and not place else 3))
            elif draw < 2:
                value = chance.uniform(*_RANGES[draw])
            else:
                which = Random(f"{self.seed} {name} {draw}").choice(_LATER_RANGES)
                value = chance.uniform(*_RANGES[which])
            self._known[key] = value
        return self._known[key]


@dataclass(frozen=True)
class Place:
    bound: Mapping[str, Value] = field(default_factory=dict)
    outcome: int = 0
    nudges: tuple[tuple[str, tuple[int, ...], float], ...] = ()

    def binding(self, name: str, value: Value) -> Place:
        return Place({**self.bound, name: value}, self.outcome, self.nudges)
