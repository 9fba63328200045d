"""Turns lists, arrays, frames and sparse matrices into one kind of table, losing no digits."""

from array import array as TypedArray
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import isfinite, isinf
from numbers import Rational
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from scalebook.scalers.blocks import BLOCK_SIZE, SeparateColumns, bands_of
from scalebook.scalers.floats import two_sum
from scalebook.scalers.frames import columns_of, is_frame, wrapped
from scalebook.scalers.threads import in_shares

# float64 holds every whole number up to 2**53. Care starts a little earlier, so that a
# stream which crosses that line is measured from a nearby origin from its first batch on.
LARGE = 2**52
# Subtracting an origin below this cannot overflow.
FARTHEST_ORIGIN = 2.0**969
FIRST_ROWS = 100

Numbers = tuple[np.ndarray, np.ndarray | None]  # rounded values, and what the rounding lost


@dataclass(frozen=True)
class Table:
    """Rows by columns, with NaN where a value is missing. It may share the caller's memory."""

    values: Any  # an array, a CSR or CSC matrix, or SeparateColumns
    labels: Sequence[Any]  # what messages call the columns
    residue: np.ndarray | None = None  # true value - values, where float64 is too short
    long_columns: Any = False  # a mask of columns that may outgrow float64 in a later batch
    is_a_copy: bool = False  # then scaling may overwrite it

    @property
    def result_dtype(self) -> type[np.floating]:
        return np.float32 if self.values.dtype.type is np.float32 else np.float64

    def of_rows(self, chosen: np.ndarray) -> "Table":
        residue = None if self.residue is None else self.residue[chosen]
        values = self.values.joined() if isinstance(self.values, SeparateColumns) else self.values
        return Table(values[chosen], self.labels, residue, self.long_columns)

    def nearby_origin(self) -> np.ndarray:
        """For a column with more digits than float64, a point amid its values. Otherwise 0.

        A timestamp in nanoseconds has 19 digits, but its distance from another has far fewer.
        """
        origin = np.zeros(self.values.shape[1])
        if sparse.issparse(self.values):
            return origin
        bands = bands_of(self.values)
        if self.residue is None:
            # A reader of files turns a batch of long integers into floats if it has a gap.
            # The next batch may be integers again, so the first rows are checked for such floats.
            rows = np.hstack([view[:FIRST_ROWS] for _, view in bands])
            if np.isnan(rows).all(axis=0).any():  # a column starts later, so use the extremes
                rows = np.hstack([[np.fmin.reduce(v), np.fmax.reduce(v)] for _, v in bands])
            size = np.abs(rows, dtype=np.float64)
            too_long = (size > LARGE) & (size <= 2.0**64)
        else:
            too_long = (self.residue != 0) | (np.abs(self.values) > LARGE) | self.long_columns
        for band, view in bands:
            for position in np.flatnonzero(too_long[:, band].any(axis=0)):
                column = view[:, position].astype(np.float64)
                usable = column[np.abs(column) < FARTHEST_ORIGIN]
                if usable.size:
                    origin[band][position] = np.quantile(usable, 0.5, method="lower")
        return origin

    def measured_from(self, origin: np.ndarray) -> Any:
        """The values less the origin, rounded only after the subtraction."""
        if sparse.issparse(self.values) or not origin.any():
            return self.values
        if isinstance(self.values, SeparateColumns):
            return self.values.joined() - origin
        if self.residue is None:
            return self.values - origin
        with np.errstate(invalid="ignore"):  # infinity is reported later, with its column
            distance, lost = two_sum(self.values, -origin)
        return distance + np.nan_to_num(lost + self.residue)


def read(data: Any) -> Table:
    if sparse.issparse(data):
        return _read_sparse(data)
    if is_frame(frame := wrapped(data)):
        return _read_frame(frame)
    array = _check_shape(as_array(data))
    labels = range(array.shape[1])
    missing = np.ma.getmask(data) if np.ma.isMaskedArray(data) else np.ma.nomask
    if array.dtype.kind in "biuf":
        values, residue = _split(array, missing)
        return Table(values, labels, residue)
    missing = np.broadcast_to(missing, array.shape)
    return _join([_read_column(array[:, j], missing[:, j], j) for j in labels], labels)


def as_array(data: Any) -> Any:
    """As numpy reads it, except that a list's integers are not rounded or turned into text."""
    has_fields = isinstance(data, np.ndarray) and data.dtype.names
    if has_fields or (isinstance(data, Mapping) and not sparse.issparse(data)):
        raise TypeError("The data have named fields. Pass pd.DataFrame(data).")
    if isinstance(data, Iterator | Set | ValuesView):
        raise TypeError(f"Cannot read rows from a {type(data).__name__}. Pass list(data).")
    if not isinstance(data, Sequence) or isinstance(data, str | bytes | memoryview | TypedArray):
        return data
    if not isinstance(data, list | tuple) or any(np.ma.isMaskedArray(row) for row in data):
        data = [row.tolist() if np.ma.isMaskedArray(row) else row for row in data]
    if not data:
        raise ValueError("The data are empty: there are 0 samples to scale.")
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError("The rows do not all have the same number of values.") from error
    maybe_rounded = array.dtype == np.float64 and (np.abs(array) > LARGE).any()
    return np.array(data, dtype=object) if maybe_rounded or array.dtype.kind in "SU" else array


def _check_shape(data: Any) -> Any:
    return check_array(data, accept_sparse=["csr", "csc"], dtype=None, ensure_all_finite=False)


def _read_sparse(matrix: Any) -> Table:
    matrix = _check_shape(matrix)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return Table(matrix, range(matrix.shape[1]))


def _read_frame(frame: Any) -> Table:
    labels = list(frame.columns)
    if 0 in frame.shape:
        _check_shape(np.zeros(frame.shape))
    if isinstance(frame, pd.DataFrame) and _is_one_array(frame):
        values, residue = _split(frame.to_numpy(), np.ma.nomask)
        return Table(values, labels, residue)
    named = zip(columns_of(frame), labels, strict=True)
    columns = [_read_column(*column, label) for column, label in named]
    if all(residue is None and SeparateColumns.can_hold(values) for values, residue in columns):
        return Table(SeparateColumns([values for values, _ in columns]), labels)
    return _join(columns, labels)


def _is_one_array(frame: pd.DataFrame) -> bool:
    """Or is so small that joining its columns costs nothing."""
    dtype, *other_dtypes = set(frame.dtypes)
    if other_dtypes or not isinstance(dtype, np.dtype) or dtype.kind not in "biuf":
        return False
    # Two copies would share nothing.
    return frame.size < BLOCK_SIZE or np.may_share_memory(
        frame.iloc[:1].to_numpy(), frame.iloc[:1].to_numpy()
    )


def _join(columns: list[Numbers], labels: Sequence[Any]) -> Table:
    all_float32 = all(values.dtype == np.float32 for values, _ in columns)
    table = np.empty((len(columns), len(columns[0][0])), np.float32 if all_float32 else np.float64)

    def copy(share: Sequence[int]) -> list[None]:
        for position in share:
            table[position] = columns[position][0]
        return []

    in_shares(copy, range(len(columns)), table.size)
    if all(residue is None for _, residue in columns):
        return Table(table.T, labels, is_a_copy=True)
    zeros = np.zeros(table.shape[1])
    residues = np.array([zeros if residue is None else residue for _, residue in columns])
    long_columns = np.array([residue is not None for _, residue in columns])
    return Table(table.T, labels, residues.T, long_columns)


def _read_column(column: np.ndarray, missing: np.ndarray, label: Any) -> Numbers:
    if column.dtype.kind in "biuf":
        return _split(column, missing)
    if column.dtype.kind in "mM":
        raise _holds_dates(label)
    cells = column.tolist()
    pairs = [_read_cell(None if gap else x, label) for x, gap in zip(cells, missing, strict=True)]
    values, residue = np.array(pairs).T
    is_long = residue.any() or (np.abs(values) > LARGE).any()
    return values, (residue if is_long or {Decimal, Fraction} & set(map(type, cells)) else None)


def _holds_dates(label: Any) -> ValueError:
    return ValueError(
        f"Column {label!r} holds dates or durations. Turn them into numbers, such as seconds."
    )


def _read_cell(cell: Any, label: Any) -> tuple[float, float]:
    if type(cell) in (float, int) and abs(cell) <= LARGE:
        return float(cell), 0.0
    if cell is None or cell is pd.NA or cell is np.ma.masked:
        return np.nan, 0.0
    if isinstance(cell, str | bytes):
        raise ValueError(
            f"Column {label!r} holds text, such as {cell[:40]!r}. "
            "Convert it to numbers, encode it or leave it out."
        )
    if isinstance(cell, date | time | timedelta | np.datetime64 | np.timedelta64):
        raise _holds_dates(label)
    if isinstance(cell, complex | np.complexfloating):
        raise ValueError(f"Complex data not supported, and column {label!r} holds {cell}.")
    try:
        value = float(cell)
    except TypeError as error:
        raise TypeError(f"Column {label!r} holds a value that is not a number: {error}") from error
    except OverflowError:
        value = np.inf
    if (value == 0 and cell != 0) or (isinf(value) and cell != value):
        size = "large" if value else "small"
        raise ValueError(f"Column {label!r} holds a number too {size} for float64.")
    if isinstance(cell, np.integer):
        cell = int(cell)
    if isinstance(cell, Rational | Decimal) and isfinite(value):
        return value, float(Fraction(cell) - Fraction(value))
    return value, 0.0


def _split(array: np.ndarray, missing: Any) -> Numbers:
    """Numbers of one dtype as floats, and the digits that float64 has no room for."""
    values, residue = array, None
    if array.dtype.kind in "iu" and max(int(array.max()), -int(array.min())) > LARGE:
        last_bits = array % 2048  # without its last 11 bits, a 64-bit integer fits float64
        values, residue = two_sum((array - last_bits).astype(float), last_bits.astype(float))
    elif array.dtype.itemsize > 8:
        values, residue = _split_long_floats(np.where(missing, np.nan, array))
    if missing.any():
        values = np.where(missing, np.nan, values)
    return values, residue


def _split_long_floats(array: np.ndarray) -> Numbers:
    try:
        with np.errstate(over="raise", under="raise"):
            values = array.astype(np.float64)
    except FloatingPointError as error:
        raise ValueError("A long double lies outside the range of float64.") from error
    with np.errstate(invalid="ignore"):
        return values, np.nan_to_num(array - values).astype(np.float64)
