"""What the five scalers share: scikit-learn's interface, validation and the fitted state."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from scalebook.scalers.columns import are_positions, describe, locate, require_agreement, warn
from scalebook.scalers.frames import is_frame, is_series, labels_of, native, wrapped
from scalebook.scalers.line import Line, Step
from scalebook.scalers.mapping import map_table
from scalebook.scalers.reading import Table, as_array, read
from scalebook.scalers.summary import Summary, merge, summarize
from scalebook.scalers.weights import read_weights, summarize_sparse, summarize_weighted

# The layout of `_fitted`, which is all that a pickle holds beyond scikit-learn's own fields.
# It has only built-in types and arrays, so no helper's name is part of a saved file. If a
# field changes, or `unit_for` does, raise this number and convert older states in `__setstate__`.
# The fields "labels" and "line_origin" are optional.
STATE_FORMAT = 1


class Seen(NamedTuple):
    """What a line is fitted to. Only a scaler that cannot stream needs the values and weights."""

    summary: Summary
    origin: np.ndarray  # which the summary and the values are measured from
    labels: Sequence[Any]
    values: Any
    weights: np.ndarray | None


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """Maps each column by (x - centre) / spread. A subclass says what the two are."""

    _subtracts: ClassVar[str | None]  # the centre, in words
    _needs_moments: ClassVar[bool] = False
    # With metadata routing, a pipeline's weights are its model's unless the scaler asks for them.
    __metadata_request__fit = {"sample_weight": False}

    @abstractmethod
    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        """Each column's centre and spread, and the origin that the centre is measured from."""

    def _check_parameters(self) -> None:
        """Raise if a constructor argument is unusable."""

    @property
    def _takes_sparse(self) -> bool:
        return False

    @property
    def _learns_the_line(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's centre and spread from X, of shape (rows, columns).

        Missing values are skipped, and `y` is ignored. A row of weight 2 counts as two rows.
        """
        return self._learn(X, self._read(X), sample_weight, resume=False)

    def transform(self, X: Any) -> Any:
        """A scaled copy of X: float32 for float32, otherwise float64. Missing stays missing."""
        check_is_fitted(self)
        self._check_parameters()
        table = self._read(X)
        self._check_columns(X)
        return _masked_like(X, self._scale_table(table, known_finite=False))

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """The same as `fit` and then `transform`, with X read and checked only once."""
        table = self._read(X)
        self._learn(X, table, sample_weight, resume=False)
        return _masked_like(X, self._scale_table(table, known_finite=sample_weight is None))

    def inverse_transform(self, X: Any, columns: Any = None) -> Any:
        """Take scaled values back to the data's own units.

        `columns` says, by label or position, which fitted columns X holds. With one column, X
        may also be a flat list or a single number. By default X holds them all, or is a frame
        or a Series whose own names say which.
        """
        check_is_fitted(self)
        self._check_parameters()
        found = wrapped(X)
        if is_series(found) and found.name is not None:
            given = [str(found.name)]
            columns = given if columns is None and given[0] in self._labels else columns
        else:
            given = labels_of(X)
        if columns is None:
            return self._unscale_table(X, self._columns_named_by(X))
        chosen = self._locate(columns)
        require_agreement(given, chosen, self._labels)
        if is_series(found):
            return self._unscale_table(found.to_frame(), chosen)[:, 0]
        if len(chosen) == 1 and not is_frame(found) and np.ndim(X := as_array(X)) < 2:
            return self._unscale_table(np.reshape(X, (-1, 1)), chosen).reshape(np.shape(X))[()]
        return self._unscale_table(X, chosen)

    def _unscale_table(self, X: Any, chosen: np.ndarray) -> Any:
        table = self._read(X)
        if len(table.labels) != len(chosen):
            raise ValueError(
                f"X has {len(table.labels)} columns, but {type(self).__name__} is expecting "
                f"{len(chosen)}. Say which columns X holds with `columns=`."
            )
        line, origin = self._line.of(chosen), self._origin[chosen]

        def step_for(columns: np.ndarray) -> Step:
            return partial(self._unscale, line.of(columns), origin[columns], table.result_dtype)

        return _masked_like(X, map_table(table.values, step_for, table.result_dtype, table.labels))

    def _scale_table(self, table: Table, *, known_finite: bool) -> Any:
        line, origin = self._line, self._origin
        values = table.measured_from(origin)
        if not sparse.issparse(values):
            origin = np.zeros_like(origin)  # only sparse entries are still to be shifted

        def step_for(columns: np.ndarray) -> Step:
            return self._scaling(line.of(columns), origin[columns])

        return map_table(
            values,
            step_for,
            table.result_dtype,
            table.labels,
            known_finite=known_finite,
            overwrite=table.is_a_copy and values is table.values,
        )

    def _scaling(self, line: Line, origin: np.ndarray) -> Step:
        return line.step_from(origin)

    def _unscale(
        self, line: Line, origin: np.ndarray, dtype: type, source: np.ndarray, block: np.ndarray
    ) -> None:
        block[...] = source
        line.undo(block, np.finfo(dtype))
        block += origin

    @property
    def centre_(self) -> np.ndarray:
        """What is subtracted from each column, rounded to float64."""
        line = self._line
        with np.errstate(under="ignore"):
            return (line.centre + line.centre_tail) * line.unit + self._origin

    @property
    def spread_(self) -> np.ndarray:
        """What each column is divided by, rounded to float64. It is 0 for a constant column."""
        with np.errstate(over="ignore", under="ignore"):
            return self._line.spread * self._line.unit

    @property
    def n_samples_seen_(self) -> np.ndarray:
        """How many values of each column were not missing, or their total weight."""
        check_is_fitted(self)
        return self._fitted["summary"]["count"].copy()

    @property
    def _line(self) -> Line:
        check_is_fitted(self)
        return Line(**self._fitted["line"])

    @property
    def _origin(self) -> np.ndarray:
        return self._fitted.get("line_origin", self._fitted["origin"])

    def _learn(self, X: Any, table: Table, sample_weight: Any, *, resume: bool) -> Self:
        """Nothing is stored until all has gone well, so a refused batch changes nothing."""
        self._check_parameters()
        weights = None
        if sample_weight is not None:
            weights = read_weights(sample_weight, table.values.shape[0])
            if not (resume or weights.any()):
                raise ValueError("Every sample_weight is zero, which leaves no row to fit.")
            if weights.any() and not weights.all():
                table, weights = table.of_rows(weights > 0), weights[weights > 0]
        origin = table.nearby_origin() if self._subtracts else np.zeros(len(table.labels))
        if resume:
            self._check_columns(X)
            origin = np.where(self.n_samples_seen_ > 0, self._fitted["origin"], origin)
        values, moments = table.measured_from(origin), self._needs_moments
        with np.errstate(under="ignore"):
            if sparse.issparse(values):
                summary = summarize_sparse(values, weights, origin, table.labels, moments)
            elif weights is not None:
                summary = summarize_weighted(values, weights, table.labels, moments)
            else:
                summary = summarize(values, table.labels, moments=moments)
            if resume:
                summary = merge(Summary(**self._fitted["summary"]), summary)
            line, line_origin = self._fit_line(Seen(summary, origin, table.labels, values, weights))
        if self._learns_the_line:
            line = line._replace(centre=np.where(summary.count > 0, line.centre, np.nan))
            _warn_of_no_spread(summary, line, table.labels)
        if not resume:
            validate_data(self, native(X), skip_check_array=True)
        self._fitted: dict[str, Any] = {
            "format": STATE_FORMAT,
            "labels": self._fitted.get("labels", []) if resume else labels_of(X),
            "origin": origin,
            "line_origin": line_origin,
            "summary": summary._asdict(),
            "line": line._asdict(),
        }
        return self

    def _read(self, X: Any) -> Table:
        if sparse.issparse(X) and not self._takes_sparse:
            raise TypeError(
                f"{type(self).__name__} subtracts each column's {self._subtracts}, which can turn "
                "the zeros of a sparse matrix into other numbers and fill memory. Use MaxAbs "
                "or ZScore(with_mean=False), which keep zeros, or pass X.toarray()."
            )
        return read(X)

    def _check_columns(self, X: Any) -> None:
        self._check_order(X)
        validate_data(self, native(X), reset=False, skip_check_array=True)

    def _check_order(self, X: Any) -> None:
        """scikit-learn compares only names that are text, and would miss swapped years."""
        fitted, given = self._labels, labels_of(X)
        if fitted != given and sorted(fitted) == sorted(given):
            moved = np.not_equal(fitted, given)
            raise ValueError(
                "The feature names should match those that were passed during fit.\n"
                "Feature names must be in the same order as they were in fit.\n"
                f"X has {describe(given, moved)} where the fit had {describe(fitted, moved)}."
            )

    @property
    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", []))

    @property
    def _labels(self) -> list[str]:
        return self._names or self._fitted.get("labels", [])

    def _locate(self, columns: Any) -> np.ndarray:
        return locate(columns, self._labels, self.n_features_in_, are_text=bool(self._names))

    def _columns_named_by(self, X: Any) -> np.ndarray:
        given = labels_of(X)
        has_names = self._names and given and all(isinstance(x, str) for x in wrapped(X).columns)
        is_a_part = not are_positions(given) and set(given) < set(self._labels)
        if has_names or is_a_part:
            return self._locate(given)
        self._check_order(X)
        return np.arange(self.n_features_in_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = self._takes_sparse
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_fitted" in state and state["_fitted"]["format"] > STATE_FORMAT:
            raise ValueError("This scaler was saved by a later scalebook. Upgrade to open it.")
        super().__setstate__(state)
        if self._names:  # an older scaler may hold a pyarrow table's values as its labels
            self._fitted["labels"] = [str(name) for name in self._names]


class StreamingScaler(Scaler):
    """A scaler whose statistics can be gathered one batch at a time."""

    __metadata_request__partial_fit = {"sample_weight": False}

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add the rows of X to those already seen. The result agrees with one fit on them all."""
        return self._learn(X, self._read(X), sample_weight, resume=self.__sklearn_is_fitted__())


def _masked_like(X: Any, result: Any) -> Any:
    if np.ma.isMaskedArray(X):
        return np.ma.array(result, mask=np.ma.getmaskarray(X).copy(), fill_value=np.nan)
    return result


def _warn_of_no_spread(summary: Summary, line: Line, labels: Sequence[Any]) -> None:
    seen, varies = summary.count > 0, summary.low < summary.high
    flat = seen & (line.spread == 0)
    one_row = seen & ~varies & (summary.count.max() == 1)
    for chosen, message in [
        (~seen, "Only missing values in {}, so every result there is NaN."),
        (one_row, "One row has no spread: the fit saw a single value in {}. Fit on more rows."),
        (flat & ~varies & ~one_row, "No spread in {}: constant in the fit, so constant after it."),
        (flat & varies, "Too few values in {} for this ddof, so every result there is 0."),
    ]:
        if chosen.any():
            warn(message.format(describe(labels, chosen)))
