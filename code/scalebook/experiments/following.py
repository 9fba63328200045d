"""Chapter 16's chart for columns, followed to the letter, and tables on which to try it."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.neighbors import KNeighborsRegressor

from scalebook.advice.shapes import Curve, rule_for
from scalebook.experiments.held_out import FOLDS
from scalebook.scalers import ZScore

Problem = tuple[np.ndarray, np.ndarray]


class ByTheChart(TransformerMixin, BaseEstimator):
    """Treats each column as the chart says, judging it by the training rows alone.

    The chart's first questions, about the model and the whole table, are for you to answer.
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        rows = _finite_table(X)
        self.rules_ = [rule_for(column) for column in rows.T]
        self._curves = [Curve(r.name, c) for r, c in zip(self.rules_, rows.T, strict=True)]
        self._z_score = ZScore().fit(self._bend(rows))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        bent = self._bend(_finite_table(X))
        coded = [rule.name == "two values" for rule in self.rules_]
        return np.where(coded, bent, self._z_score.transform(bent))

    def _bend(self, rows: np.ndarray) -> np.ndarray:
        if rows.shape[1] != len(self._curves):
            raise ValueError(f"X has {rows.shape[1]} columns, and the fit had {len(self._curves)}")
        return np.column_stack([f(c) for f, c in zip(self._curves, rows.T, strict=True)])


def _finite_table(X: ArrayLike) -> np.ndarray:
    rows = np.asarray(X, dtype=float)
    if rows.ndim != 2 or not rows.size:
        raise ValueError(f"X must be a table of rows and columns, but has shape {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError("X has missing or infinite values. Fill or remove them first.")
    return rows


def problems(seed: int = 0, rows: int = 600) -> dict[str, Problem]:
    """For each rule, a table with that kind of column beside two normal ones, and a target.

    The target is the sum of an effect of the odd column, the first normal column and some noise.
    """
    random = np.random.default_rng(seed)
    cause, useful, idle, noise = random.normal(size=(4, rows))
    amount = np.where(random.random(rows) < 0.3, np.exp(2 * cause), 0)
    slips = np.where(np.arange(rows) % 50 == 0, 1000, 1)
    flags = random.random((rows, 20)) < 0.02
    odd: dict[str, tuple[np.ndarray, np.ndarray]] = {
        "two values": (np.column_stack([cause > 0, flags]), 2.0 * (cause > 0)),
        "mostly zeros": (amount, np.where(amount > 0, 2 + cause, 0)),
        "powers of ten": (10 ** (3 + cause), cause),
        "skewed": (100 - np.exp(1.2 * cause), cause),
        "wild values": (slips * (50 + 10 * cause), cause),
        "ordinary": (100 * stats.norm.cdf(cause), cause),
    }
    return {
        name: (np.column_stack([column, 1000 * useful, idle]), effect + useful + 0.2 * noise)
        for name, (column, effect) in odd.items()
    }


def neighbour_scores(
    steps: Mapping[str, Any], features: ArrayLike, target: ArrayLike, folds: Any = FOLDS
) -> pd.DataFrame:
    """R² of five nearest neighbours: a row for each fold, and a column for each transformer."""
    rows, truth = np.asarray(features, dtype=float), np.asarray(target, dtype=float)

    def score(step: Any, train: np.ndarray, test: np.ndarray) -> float:
        scaled = clone(step).fit(rows[train]).transform(rows)
        model = KNeighborsRegressor(5).fit(scaled[train], truth[train])
        return float(model.score(scaled[test], truth[test]))

    splits = list(folds.split(rows))
    return pd.DataFrame({name: [score(step, *s) for s in splits] for name, step in steps.items()})
