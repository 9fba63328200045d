"""The transformers inside the advice. Each learns its numbers when it is fitted."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from scalebook.advice.columns import Column, Kind, read
from scalebook.advice.shapes import Curve
from scalebook.scalers import MaxAbs, MinMax, SpreadWarning, ZScore

MOST_CATEGORIES = 100


class _DenseStep(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """`learn` and `apply` take columns that are already read, so that folds can share them."""

    kind: Kind

    def learn(self, columns: Sequence[Column]) -> Self:
        raise NotImplementedError

    def apply(self, columns: Sequence[Column]) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        self.learn(read(X, self.kind))
        validate_data(self, X, skip_check_array=True)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        validate_data(self, X, skip_check_array=True, reset=False)
        return self.apply(read(X, self.kind))


class Numbers(_DenseStep):
    """Fills gaps with the median, bends each column by the chart's rule `shape`, and scales it.

    `scale` is "z-score", "min-max", "clipped min-max", "one divisor" or "none".
    """

    def __init__(self, shape: str = "ordinary", scale: str = "z-score", kind: Kind = "number"):
        self.shape = shape
        self.scale = scale
        self.kind = kind

    def learn(self, columns: Sequence[Column]) -> Self:
        seen = [c.present if c.present.size else np.zeros(1) for c in columns]
        # Dividing by a power of two is exact, and keeps a curve's squares from overflowing.
        sizes = np.array([np.abs(values).max() for values in seen])
        powers = np.ldexp(1.0, np.frexp(sizes)[1] - 1)
        self.units_ = powers if self.shape == "skewed" else np.ones(len(seen))
        seen = [values / unit for values, unit in zip(seen, self.units_, strict=True)]
        self.fills_ = np.array([np.median(values) for values in seen])
        self.curves_ = [Curve(self.shape, values) for values in seen]
        for curve in self.curves_:
            if curve.name == "skewed" and np.isinf(curve.limits).any():
                curve.limits = curve.low, curve.high  # or a power of a new value could overflow
        self.divisor_ = (sizes.max() or 1.0) if self.scale == "one divisor" else 1.0
        scalers = {
            "z-score": ZScore(),
            "min-max": MinMax(),
            "clipped min-max": MinMax(clip=True),
            "one divisor": None,
            "none": None,
        }
        if self.scale not in scalers:
            raise ValueError(f"scale must be one of {list(scalers)}, not {self.scale!r}")
        self.scaler_ = scalers[self.scale]
        if self.scaler_ is not None:
            with warnings.catch_warnings(action="ignore", category=SpreadWarning):
                self.scaler_.set_output(transform="default").fit(self._bend(columns))
        return self

    def apply(self, columns: Sequence[Column]) -> np.ndarray:
        bent = self._bend(columns)
        return bent / self.divisor_ if self.scaler_ is None else self.scaler_.transform(bent)

    def widths(self) -> list[int]:
        return [1] * len(self.curves_)

    def _bend(self, columns: Sequence[Column]) -> np.ndarray:
        rows = np.column_stack([column.values for column in columns]) / self.units_
        rows = np.where(np.isnan(rows), self.fills_, rows)
        return np.column_stack([f(x) for f, x in zip(self.curves_, rows.T, strict=True)])


class Categories(_DenseStep):
    """One-hot codes the commonest categories. A gap is a category, and any other is all zeros."""

    kind: Kind = "text"

    def learn(self, columns: Sequence[Column]) -> Self:
        self.categories_ = []
        for column in columns:
            words, counts = np.unique(column.values, return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
            self.categories_.append(words[np.sort(commonest)])
        return self

    def apply(self, columns: Sequence[Column]) -> np.ndarray:
        coded = [
            pd.Index(words, dtype=object).get_indexer(column.values)[:, None]
            == np.arange(len(words))
            for column, words in zip(columns, self.categories_, strict=True)
        ]
        return np.hstack(coded, dtype=float)

    def widths(self) -> list[int]:
        return [len(words) for words in self.categories_]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        pairs = zip(super().get_feature_names_out(input_features), self.categories_, strict=True)
        return np.array([f"{name}={word}" for name, words in pairs for word in words], dtype=object)


class SparseNumbers(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Keeps zeros, and counts a gap as 0. `scale` is "max-abs", "unit variance" or "none"."""

    def __init__(self, scale: str = "max-abs", log1p: bool = False):
        self.scale = scale
        self.log1p = log1p

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._read(X, reset=True)
        self.typical_ = None
        if self.log1p:
            amounts = np.split(np.abs(table.data), table.indptr[1:-1])
            self.typical_ = np.array([np.median(a) if a.size else 1.0 for a in amounts])
        scalers = {
            "max-abs": MaxAbs(),
            "unit variance": StandardScaler(with_mean=False),
            "none": StandardScaler(with_mean=False, with_std=False),
        }
        if self.scale not in scalers:
            raise ValueError(f"scale must be one of {list(scalers)}, not {self.scale!r}")
        self.scaler_ = scalers[self.scale].set_output(transform="default")
        with warnings.catch_warnings(action="ignore", category=SpreadWarning):
            self.scaler_.fit(self._bend(table))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.scaler_.transform(self._bend(self._read(X, reset=False)))

    def _read(self, X: Any, *, reset: bool) -> Any:
        checked = validate_data(
            self, X, reset=reset, accept_sparse="csc", dtype=float, ensure_all_finite="allow-nan"
        )
        table = sparse.csc_array(checked, copy=True)
        table.sum_duplicates()
        table.data[np.isnan(table.data)] = 0
        table.eliminate_zeros()
        return table

    def _bend(self, table: Any) -> Any:
        if self.typical_ is not None:
            typical = np.repeat(self.typical_, np.diff(table.indptr))
            table.data = np.sign(table.data) * np.log1p(np.abs(table.data) / typical)
        return table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags
