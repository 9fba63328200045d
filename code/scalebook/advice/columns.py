"""Reads any dense table as columns of numbers, dates or text."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

Kind = Literal["number", "date", "text"]

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
_DATES = {"datetime64", "datetime", "date", "period"}
_DURATIONS = {"timedelta64", "timedelta"}
# A leading zero marks a code, such as a postcode, and not an amount.
NUMERAL = r"\s*[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?\s*"
_ISO_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"


@dataclass(frozen=True)
class Column:
    """Numbers and dates (in seconds) are floats with NaN for a gap. Text has "" for one."""

    label: Any
    kind: Kind
    values: np.ndarray

    @property
    def present(self) -> np.ndarray:
        return self.values[self.values != "" if self.kind == "text" else ~np.isnan(self.values)]

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows])


def read(X: Any, kind: Kind | None = None) -> list[Column]:
    """The columns of X, each as `kind`, or else as the kind that its values suggest."""
    found = _series(X)
    if kind is None:
        for label, series in found:
            _check_offset(label, series)
    return [_column(label, series, kind or _kind(series)) for label, series in found]


def _check_offset(label: Any, series: pd.Series) -> None:
    """Huge whole numbers that lie close together would become one float, and seem constant."""
    if infer_dtype(series) == "integer" and (present := series.dropna()).size:
        low, high = int(present.min()), int(present.max())
        if abs(low) > 2**53 and 0 < high - low < abs(low) >> 42:
            raise ValueError(
                f"Column {label!r} holds whole numbers too large and too close together for a "
                f"float to tell apart. Subtract {low} from it first."
            )


def _series(X: Any) -> list[tuple[Any, pd.Series]]:
    if isinstance(X, pd.DataFrame):
        shape, found = X.shape, list(X.items())
    elif isinstance(nw.from_native(X, pass_through=True), nw.LazyFrame):
        raise TypeError("X is a lazy frame. Collect its rows first.")
    elif nw.dependencies.is_into_dataframe(X):
        frame = nw.from_native(X, eager_only=True)
        shape, found = frame.shape, [(c.name, _as_pandas(c)) for c in frame.iter_columns()]
    else:
        rows = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if rows.ndim != 2:
            raise ValueError(
                f"X must be a table with rows of equal length, but this {type(X).__name__} has "
                f"shape {rows.shape}. For a single column, use np.reshape(X, (-1, 1))."
            )
        rows = np.asarray(rows) if isinstance(rows, np.matrix) else rows
        shape, found = rows.shape, list(enumerate(map(pd.Series, rows.T)))
    if 0 in shape:
        raise ValueError(f"X is empty: it has {shape[0]} rows and {shape[1]} columns")
    return found


def _as_pandas(column: Any) -> pd.Series:
    if column.dtype.is_integer() or column.dtype.is_float():
        return pd.Series(column.to_numpy())
    series = pd.Series(column.to_list(), dtype=object)
    return series.astype("category") if column.dtype in (nw.Categorical, nw.Enum) else series


def _kind(series: pd.Series) -> Kind:
    present = series.dropna()
    inferred = infer_dtype(present)
    if inferred in _NUMBERS | _DURATIONS | {"complex"}:
        return "number"
    if inferred in _DATES:
        return "date"
    if inferred != "categorical":
        words = pd.Series([word for word in map(_word, present.tolist()) if word], dtype=object)
        if words.str.fullmatch(NUMERAL).all():
            return "number"
        if words.str.fullmatch(_ISO_DATE).all() and _moments(words, "coerce").notna().all():
            return "date"
    return "text"


def _moments(series: pd.Series, errors: Literal["raise", "coerce"] = "raise") -> pd.Series:
    if infer_dtype(series) == "period":
        series = pd.Series(pd.PeriodIndex(series).to_timestamp())
    return pd.to_datetime(series, utc=True, format="ISO8601", errors=errors)


def _word(value: Any) -> str:
    """A gap turns a column's whole numbers into floats, so 2.0 is the same category as 2."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _column(label: Any, series: pd.Series, kind: Kind) -> Column:
    try:
        values = _text(series) if kind == "text" else _floats(series, kind)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"Column {label!r} cannot be read as a {kind} column: {error}") from error
    return Column(label, kind, values)


def _text(series: pd.Series) -> np.ndarray:
    values = series.tolist()
    if any(isinstance(value, list | dict | np.ndarray) for value in values):
        raise TypeError("it holds lists or records, and not single values")
    words = np.array([_word(value) for value in values], dtype=object)
    words[series.isna().to_numpy()] = ""
    return words


def _floats(series: pd.Series, kind: Kind) -> np.ndarray:
    if series.dtype.kind == "O":
        series = series.astype(object).where(series.notna(), None)
        series = series.where(series != "", None)
    inferred = infer_dtype(series)
    if inferred == "complex":
        raise TypeError("it holds complex numbers")
    if series.isna().all():
        return np.full(len(series), np.nan)
    if kind == "date":
        series = (_moments(series) - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    elif inferred in _DURATIONS:
        series = pd.to_timedelta(series).dt.total_seconds()
    elif inferred in _DATES:
        raise TypeError("it holds dates")
    values = series.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError("it holds an infinite value. Replace that with NaN to have it filled")
    return values
