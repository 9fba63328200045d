"""Fits of one model to one table in many units, each made once."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from joblib import parallel_config
from scipy.linalg import LinAlgWarning
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from scalebook.advice.movement import NEGLIGIBLE, Answers, answers_of, distances, rows_apart
from scalebook.advice.solvers import parts
from scalebook.advice.unit_table import take_rows

Units = np.ndarray  # for each column under test, the power of two that multiplies it

NUDGE = 2.0**-15  # enough to change how a 32-bit float rounds
CONTROLS = 3
REFUSALS = (ValueError, ArithmeticError, IndexError)  # how a model rejects numbers


@dataclass(frozen=True)
class Task:
    y: Any
    train: np.ndarray
    asked: np.ndarray
    clustering: bool
    regression: bool
    seed: int


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Covers a model that draws from NumPy's global generator, or adds up its jobs in any order."""
    state = np.random.get_state()
    np.random.seed(seed)
    try:
        with parallel_config(backend="sequential"):
            yield
    finally:
        np.random.set_state(state)


def _stuck(fitted: Any, raised: list[warnings.WarningMessage]) -> bool:
    """Whether a solver gave up in a way that the units may have decided."""
    warned = any(
        issubclass(warning.category, ConvergenceWarning | LinAlgWarning)
        and not str(warning.message).startswith("Newton solver did not converge")
        for warning in raised
    )
    solved = (part for part in parts(fitted) if "rank_" in vars(part))
    return warned or any(np.any(part.rank_ < part.n_features_in_) for part in solved)


def fit_and_ask(model: Any, table: Any, task: Task) -> tuple[Any, Answers]:
    fitted, train = clone(model), take_rows(table, task.train)
    y = None if task.y is None else take_rows(task.y, task.train)
    with _repeatable(task.seed), warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        if task.clustering:
            found = fitted.fit_predict if hasattr(fitted, "fit_predict") else None
            labels = found(train, y) if found else fitted.fit(train, y).predict(train)
            answers = Answers("cluster", labels=np.asarray(labels))
        else:
            fitted.fit(train, y)
            answers = answers_of(fitted, take_rows(table, task.asked), y, task.regression)
    return fitted, replace(answers, converged=not _stuck(fitted, raised))


class Refits:
    def __init__(self, model: Any, convert: Callable[[np.ndarray], Any], task: Task) -> None:
        self.model, self.convert, self.task = model, convert, task
        self.refusal: Exception | None = None
        self._answers: dict[tuple[bytes, int], Answers | None] = {}

    def __len__(self) -> int:
        return len(self._answers)

    def at(self, units: Units, control: int = 0) -> Answers | None:
        """None if the model refuses these units. A control nudges them, to stir the rounding."""
        key = units.tobytes(), control
        if key not in self._answers:
            factors = 2.0**units
            if control:
                rng = np.random.default_rng([self.task.seed, control])
                factors = factors * (1 + NUDGE * rng.uniform(-1, 1, len(units)))
            try:
                _, self._answers[key] = fit_and_ask(self.model, self.convert(factors), self.task)
            except REFUSALS as error:
                self._answers[key], self.refusal = None, error
        return self._answers[key]

    def with_controls(self, units: Units) -> list[Answers]:
        refits = [answers for c in range(CONTROLS + 1) if (answers := self.at(units, c))]
        return refits if len(refits) > 1 else refits * 2

    def differ(self, first: Units, second: Units) -> bool:
        """Whether any answer moves, for whatever reason."""
        before, after = self.at(first), self.at(second)
        return bool(before and after and distances(before, after).max() > NEGLIGIBLE)

    def differ_beyond_noise(self, first: Units, second: Units) -> bool:
        after = self.at(second)
        if after is None or not self.differ(first, second):
            return False
        before = self.with_controls(first)
        moved, unsteady = rows_apart(before, [after])
        if moved and (unsteady or moved < 10):  # these may be ties that no control has broken yet
            moved, unsteady = rows_apart(before, self.with_controls(second))
        return moved > (1 + unsteady / 20 if unsteady else 0)
