"""The candidates for a table: each gives every column the name of a treatment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree
from sklearn.utils import get_tags

from scalebook.advice.columns import Column
from scalebook.advice.shapes import rule_for

Plan = list[str]

_TREES = (
    BaseDecisionTree,
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
    ensemble.GradientBoostingClassifier,
    ensemble.GradientBoostingRegressor,
    ensemble.HistGradientBoostingClassifier,
    ensemble.HistGradientBoostingRegressor,
    ensemble.IsolationForest,
)


def family(model: Any) -> str:
    """The answer to the chart's questions A and B, or "" for any other model, or for none."""
    while isinstance(model, Pipeline) and len(model) == 1:
        model = model[0]
    if isinstance(model, _TREES):
        return "trees"
    if _unpenalized(model):
        return "no penalty"
    if model is not None and get_tags(model).input_tags.positive_only:
        return "never negative"
    return ""


def _unpenalized(model: Any) -> bool:
    if isinstance(model, LogisticRegression):
        free = np.isinf(model.C) or getattr(model, "penalty", "") is None
        return free and model.solver not in ("sag", "saga")  # these take gradient steps
    if isinstance(model, LinearDiscriminantAnalysis):
        return not model.shrinkage
    return isinstance(model, LinearRegression)


def sparse_plans(model_family: str) -> dict[str, str]:
    """Each candidate's one treatment for all the columns. The first is the default."""
    plans = {
        "max-abs": "sparse",
        "unit variance": "sparse unit variance",
        "log1p, max-abs": "sparse log1p",
    }
    return {"unscaled": "sparse trees", "max-abs": "sparse"} if model_family == "trees" else plans


def dense_plans(columns: Sequence[Column], model_family: str) -> dict[str, Plan]:
    """The candidates, judged from these rows alone. The first stays unless another beats it."""
    settled = [_settled(column) for column in columns]

    def rest(name: str) -> Plan:
        return [fixed or name for fixed in settled]

    if model_family == "never negative":
        bounded = ["date never negative" if n == "date" else n for n in rest("never negative")]
        return {"min-max": bounded}
    pairs = list(zip(settled, columns, strict=True))
    if model_family == "trees":
        unscaled = [fixed or ("tiny gaps" if _too_fine(c) else "trees") for fixed, c in pairs]
        return {"unscaled": unscaled, "z-score": rest("z-score")}
    coded = _one_hot_positions(columns)
    chart = [
        fixed or ("one-hot" if position in coded else rule_for(column.present).name)
        for position, (fixed, column) in enumerate(pairs)
    ]
    if model_family == "no penalty" and len(columns) < len(columns[0].values):
        return {"z-score": rest("no penalty"), "chart": chart}
    plans = {"z-score": rest("z-score"), "chart": chart, "min-max": rest("min-max")}
    if all(column.kind == "number" for column in columns):
        plans["one divisor"] = ["shared unit"] * len(columns)
    return plans


def _settled(column: Column) -> str:
    """The treatment of a column on which all the candidates agree, or ""."""
    if column.kind == "text":
        if len(set(column.values)) < 2:
            return "constant"
        distinct = len(set(column.present))
        return "identifier" if distinct > max(10, 0.9 * column.present.size) else "categories"
    if not column.present.size or column.present.min() == column.present.max():
        return "constant"
    return "date" if column.kind == "date" else ""


def _too_fine(column: Column) -> bool:
    """scikit-learn's trees work in float32, and make no cut in a gap below 1e-7."""
    distinct = np.unique(column.present)
    gap, size = np.median(np.diff(distinct)), np.abs(distinct).max()
    return bool(gap < 2e-7 * max(size, 1) or size > np.finfo(np.float32).max)


def _one_hot_positions(columns: Sequence[Column]) -> set[int]:
    """Runs of neighbouring columns of 0 and 1 with exactly one 1 in every row."""
    flags = [
        c.kind == "number" and bool(((c.values == 0) | (c.values == 1)).all()) for c in columns
    ]
    found: set[int] = set()
    for start in range(len(columns)):
        total = np.zeros(len(columns[0].values))
        for end in range(start, len(columns)):
            if end in found or not flags[end] or (total := total + columns[end].values).max() > 1:
                break
            if total.min() == 1:
                found.update(range(start, end + 1))
    return found
