"""What a fitted model says about each row, and how far two such answers are apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, Literal

import numpy as np
from scipy import sparse

Measure = Literal["probability", "score", "prediction", "label", "cluster"]

NEGLIGIBLE = 1e-3  # of a probability, or of a standard deviation
MARGIN = 4  # a row must move this many times as far as control refits move it
UNCLUSTERED = -1


@dataclass(frozen=True)
class Answers:
    measure: Measure
    numbers: np.ndarray | None = None  # both have a row for each row of the table
    labels: np.ndarray | None = None
    scale: Any = 1.0
    converged: bool = True

    def is_constant(self) -> bool:
        said = self.labels if self.numbers is None else self.numbers
        return said is None or bool((said == said[0]).all())


def _matrix(output: Any) -> np.ndarray:
    if isinstance(output, list) and np.ndim(output[0]) == 2:  # one block for each target
        output = np.hstack(output)
    array = np.asarray(output.toarray() if sparse.issparse(output) else output)
    return array.reshape(len(array), -1)


def _deviation(numbers: np.ndarray) -> np.ndarray:
    deviation = np.nanstd(numbers.astype(float), axis=0)
    return np.where(deviation > 0, deviation, 1.0)


def answers_of(fitted: Any, X: Any, y: Any, regression: bool) -> Answers:
    """The finest answer that the model gives, since a weak dependence may change no label."""
    predicted = _matrix(fitted.predict(X))
    if regression:
        target = predicted if y is None else _matrix(y)
        scale = _deviation(target if target.shape[1] == predicted.shape[1] else predicted)
        return Answers("prediction", predicted.astype(float), scale=scale)
    if hasattr(fitted, "predict_proba"):
        return Answers("probability", _matrix(fitted.predict_proba(X)), predicted)
    if hasattr(fitted, "decision_function"):
        scores = _matrix(fitted.decision_function(X))
        return Answers("score", scores, predicted, _deviation(scores))
    return Answers("label", labels=predicted)


def _regrouped(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The rows that change cluster, once clusters are paired off by their largest overlaps."""
    pairs, places, counts = np.unique(
        np.column_stack([before, after]), axis=0, return_inverse=True, return_counts=True
    )
    paired, old_taken, new_taken = np.zeros(len(pairs), dtype=bool), set(), set()
    for i in np.argsort(-counts, kind="stable"):
        old, new = pairs[i]
        alike = (old == UNCLUSTERED) == (new == UNCLUSTERED)
        if alike and old not in old_taken and new not in new_taken:
            paired[i] = True
            old_taken.add(old)
            new_taken.add(new)
    return ~paired[places.ravel()]


def relabelled(before: Answers, after: Answers) -> np.ndarray | None:
    if before.labels is None or after.labels is None:
        return None
    if before.measure == "cluster":
        return _regrouped(before.labels, after.labels)
    return np.asarray((before.labels != after.labels).any(axis=1))


def distances(before: Answers, after: Answers) -> np.ndarray:
    """How far each row's answer moves. Where there are only labels, that is 0 or 1."""
    if before.numbers is None or after.numbers is None:
        return np.asarray(relabelled(before, after), dtype=float)
    with np.errstate(all="ignore"):
        gaps = np.abs(before.numbers - after.numbers) / np.maximum(before.scale, after.scale)
    same = (before.numbers == after.numbers) | (np.isnan(before.numbers) & np.isnan(after.numbers))
    return np.where(same, 0.0, np.where(np.isnan(gaps), np.inf, gaps)).max(axis=1)


def wobble(refits: Sequence[Answers]) -> np.ndarray:
    """How far each row moves among refits that should agree."""
    return np.max([distances(a, b) for a, b in combinations(refits, 2)], axis=0)


def rows_apart(before: Sequence[Answers], after: Sequence[Answers]) -> tuple[int, int]:
    """How many rows the two sets of refits clearly disagree on, and how many are unsteady."""
    noise = np.max([wobble(refits) for refits in (before, after) if len(refits) > 1], axis=0)
    gap = np.min([distances(a, b) for a, b in product(before, after)], axis=0)
    return int(np.sum(gap > np.maximum(NEGLIGIBLE, MARGIN * noise))), int(np.sum(noise > 0.01))
