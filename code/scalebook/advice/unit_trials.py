"""Which units to try, and which movements to believe."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from scalebook.advice import solvers
from scalebook.advice.movement import Answers, distances
from scalebook.advice.refits import Refits, Task, Units
from scalebook.advice.unit_report import Cause
from scalebook.advice.unit_table import VISIBLE_GAP, UnitTable

STRETCH = 3  # in powers of two, like every unit here
DROWNING = 8
WAKING = 20
MOST_GROUPS = 32


class Trials:
    """Powers of two change no digit of a float, so ties stay ties and scalers undo them exactly."""

    def __init__(
        self,
        model: Any,
        fitted: Any,
        table: UnitTable,
        spreads: dict[int, float],
        task: Task,
        given: Answers,
    ) -> None:
        self.table, self.task, self.positions = table, task, list(spreads)
        self.spreads = np.array(list(spreads.values()))
        self._fitted_parts = list(solvers.parts(fitted))
        self._has_solver = self.keep_whole = False
        self.own = np.zeros(len(spreads), dtype=int)
        self._made = [Refits(model, self._converter(), task)]
        if any(map(table.is_whole, spreads)):
            # A pipeline may choose columns by their type, and then integers must stay integers.
            as_floats = self._made[0].at(self.own)
            if as_floats is None or distances(given, as_floats).max() > 0.01:
                self.keep_whole = True
                self._made.append(Refits(model, self._converter(), task))
        self.plain = self.careful = self._made[-1]

        self.even = -np.round(np.log2(self.spreads)).astype(int).clip(-1000, 1000)
        # A penalty weighs against the sum of squares, so more rows need smaller numbers to show it.
        self.small = self.even - max(6, 2 + round(np.log2(len(task.train)) / 2))
        order = np.random.default_rng(task.seed).permutation(len(spreads))
        steps = np.resize([STRETCH, -STRETCH, 1, -1, 2, -2, 0], len(spreads))[order]
        self._uneven = [self.even + steps, self.even - steps]
        # A lasso may drop every column until the numbers are large.
        answers = self.plain.at(self.even)
        self._silent = answers is not None and answers.is_constant()
        self.large = self.even + (WAKING if self._silent else STRETCH)
        self.tame = [self.small, *self._uneven] + [self.large] * self._silent
        if task.clustering:  # clusters that lie far apart hold until one column drowns the rest
            self.tame += [self.even + DROWNING * (order == i) for i in range(min(len(order), 6))]

    def _converter(self, **options: Any) -> Callable[[np.ndarray], Any]:
        return lambda factors: self.table.converted(
            dict(zip(self.positions, factors, strict=True)), keep_whole=self.keep_whole, **options
        )

    def refits(self) -> int:
        return sum(map(len, self._made))

    def _tree_gaps(self) -> dict[int, float] | None:
        """For each column, the gap that a tree can see in every unit that is tried."""
        if not any(hasattr(part, "tree_") for part in self._fitted_parts):
            return None
        in_tame = VISIBLE_GAP / 2.0**self.small
        in_all = np.maximum(in_tame, VISIBLE_GAP)
        # A column that is mostly tiny gaps is really lost on a tree. That must not be hidden.
        gaps = np.where(in_all < self.spreads / 16, in_all, in_tame)
        return dict(zip(self.positions, gaps, strict=True))

    def _refits_of(self, model: Any, **options: Any) -> Refits:
        convert = self._converter(double=True, gaps=self._tree_gaps(), **options)
        self._made.append(Refits(model, convert, self.task))
        return self._made[-1]

    def _differs_when_tame(self, refits: Refits) -> bool:
        return any(refits.differ(self.even, units) for units in self.tame)

    def _without_tolerances(self) -> Refits:
        model = deepcopy(self.plain.model)
        width = max(vars(part).get("n_features_in_", 0) for part in self._fitted_parts)
        self._has_solver = solvers.tighten(model, width)
        if solvers.drop_smoothing(unsmoothed := deepcopy(model)):
            refits = self._refits_of(unsmoothed)
            before, after = self.plain.at(self.own), refits.at(self.own)
            # Smoothing that already shapes the fit in the caller's units is part of the model.
            if before and after and distances(before, after).max() < 0.01:
                return refits
        if solvers.few_newton_steps(stopped := deepcopy(model)):
            refits = self._refits_of(stopped)
            if refits.at(self.even) and not self._differs_when_tame(refits):
                return refits
        if not (self._has_solver or self._tree_gaps()):
            return self.plain
        refits = self._refits_of(model)
        return refits if refits.at(self.even) or refits.at(self.own) else self.plain

    def _real_when_tame(self, refits: Refits) -> bool:
        return any(refits.differ_beyond_noise(self.even, units) for units in self.tame)

    def _is_real(self, first: Units, second: Units) -> bool:
        """Between any units, even those in which a solver may be unable to finish."""
        if self._has_solver and not self._silent:
            if len(list(solvers.parts(self.plain.model))) == 1 and self.careful.at(self.even):
                return False  # no step in front of it can hide a dependence from the tame units
            if not all(fit and fit.converged for fit in map(self.careful.at, (first, second))):
                return False
        return self.careful.differ_beyond_noise(first, second)

    def whole_table(self) -> list[Units]:
        """Trials of all columns at once. The last two are for a model that refuses the others."""
        trials = [self.even, *self.tame]
        if not all(map(self.plain.at, trials)):
            trials += [units - self.even + STRETCH for units in self._uneven]
        return [units for units in trials if self.plain.at(units)]

    def cause(self) -> Cause:
        trials = self.whole_table()
        if not any(self.plain.differ(self.own, units) for units in trials):
            return "none"
        self.careful = self._without_tolerances()
        if self._real_when_tame(self.careful):
            return "units"
        if any(self._is_real(self.own, units) for units in trials):
            return "units"
        if not self._differs_when_tame(self.careful):
            return "noise" if self.careful is self.plain else "tolerance"
        # Ties can make so much noise that they hide a dependence, so look again without them.
        blur = dict(zip(self.positions, self.spreads / 10, strict=True))
        self.careful = self._refits_of(self.careful.model, blur=blur)
        return "units" if self._real_when_tame(self.careful) else "noise"

    def _moving(self, group: np.ndarray, base: Units, target: Units) -> Units:
        units = base.copy()
        units[group] = target[group]
        return units

    def alone(self, group: np.ndarray) -> list[Units]:
        """The caller's units, with these columns made too small to matter, then the largest."""
        down = np.minimum(self.small, -STRETCH)
        lead = DROWNING if self.task.clustering else 2
        up = np.maximum(self.even - self.even.min() + lead, self.large)
        return [self._moving(group, self.own, target) for target in (down, up)]

    def _matters(self, group: np.ndarray) -> bool:
        moved = [units for units in self.alone(group) if self.plain.differ(self.own, units)]
        if not moved:
            return False
        if self.careful is self.plain and any(self._is_real(self.own, units) for units in moved):
            return True
        targets = (self.small, self.large)
        tame = [self._moving(group, self.even, target) for target in targets]
        return any(self.careful.differ_beyond_noise(self.even, units) for units in tame) or (
            self._is_real(self.even, self._moving(group, self.even, self.own))
        )

    def _groups(self, suspect: Callable[[np.ndarray], bool]) -> Iterator[np.ndarray]:
        """Suspect columns, one by one if the budget allows. A wide table is halved down to them."""
        count = len(self.own)
        first = np.array_split(np.arange(count), count if count <= MOST_GROUPS else 8)
        waiting, budget = deque(first), MOST_GROUPS - len(first)
        while waiting:
            group = waiting.popleft()
            if not suspect(group):
                budget += len(group) > 1  # a cleared group was cheap, and the search is narrowing
            elif len(group) > 1 and budget >= 2:
                waiting.extend(np.array_split(group, 2))
                budget -= 2
            else:
                yield group

    def culprits(self) -> list[np.ndarray]:
        return list(self._groups(self._matters))

    def refusing(self) -> list[int]:
        """The columns that the model takes in no other unit, such as codes of fixed categories."""
        if all(map(self.plain.at, self.tame)):
            return []

        def refuses(group: np.ndarray) -> bool:
            return not any(map(self.plain.at, self.alone(group)))

        return [self.positions[i] for group in self._groups(refuses) for i in group]
