"""A table of any kind, handed back in the same kind with its numeric columns in other units."""

from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from scipy import sparse

VISIBLE_GAP = 2.0**-21  # scikit-learn's trees take values within 1e-7 for equal


def _numbers(column: Any) -> np.ndarray | None:
    """A column's values, or None if it holds something that has no unit, such as text."""
    if isinstance(column, nw.Series):
        if not column.dtype.is_numeric():
            return None
        values = column.to_numpy()
        return values if values.dtype.kind in "iuf" else column.cast(nw.Float64).to_numpy()
    if pd.api.types.is_object_dtype(column.dtype):
        present = np.asarray(column)[~pd.isna(column)]
        if not all(isinstance(v, Real) and not isinstance(v, bool) for v in present):
            return None
    elif column.dtype.kind not in "iuf":
        return None
    elif isinstance(column.dtype, np.dtype):
        return np.asarray(column)
    values = pd.Series(column).to_numpy(dtype=float, na_value=np.nan)
    whole = column.dtype.kind in "iu" and not np.isnan(values).any()
    return values.astype(np.int64) if whole else values


def _as_table(X: Any) -> Any:
    if sparse.issparse(X):
        table = X.tocsc(copy=True)
        table.sum_duplicates()
        return table
    if isinstance(X, pd.DataFrame):
        return X
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("X is a lazy frame. Collect it first.")
    if isinstance(frame, nw.DataFrame):
        return frame
    array = np.asarray(X)
    return np.asarray(X, dtype=object) if array.dtype.kind in "US" else array


def _merge_close(values: np.ndarray, gap: float) -> np.ndarray:
    """Move each value down by less than `gap`, so that unequal values are at least that apart."""
    levels, places = np.unique(values, return_inverse=True)
    for i in np.flatnonzero(np.diff(levels) < gap) + 1:
        if levels[i] - levels[i - 1] < gap:
            levels[i] = levels[i - 1]
    return levels[places]


def take_rows(data: Any, rows: np.ndarray) -> Any:
    if isinstance(data, pd.DataFrame | pd.Series):
        return data.iloc[rows]
    return data[rows].to_native() if isinstance(data, nw.DataFrame) else data[rows]


class UnitTable:
    """`numeric` maps a column's position to its values (of a sparse table, the stored ones)."""

    def __init__(self, X: Any) -> None:
        self.data = _as_table(X)
        if len(self.data.shape) != 2:
            raise ValueError(f"X must have rows and columns, but its shape is {self.data.shape}.")
        self.rows, width = self.data.shape
        self.is_sparse = sparse.issparse(self.data)
        self.names: list[Any] = list(getattr(self.data, "columns", range(width)))
        found = (_numbers(column) for column in self._columns())
        self.numeric = {j: values for j, values in enumerate(found) if values is not None}

    def _columns(self) -> Iterator[Any]:
        if self.is_sparse:
            return iter(np.split(self.data.data, self.data.indptr[1:-1]))
        if isinstance(self.data, pd.DataFrame):
            return (column for _, column in self.data.items())
        if isinstance(self.data, nw.DataFrame):
            return self.data.iter_columns()
        return iter(self.data.T)

    def positions(self, names: Iterable[Any]) -> list[int]:
        wanted = [names] if isinstance(names, str | int) else list(names)
        for name in wanted:
            if name not in self.names:
                raise ValueError(f"`columns` has {name!r}, which is not a column of X.")
            if self.names.index(name) not in self.numeric:
                raise ValueError(f"The column {name!r} is not numeric, so it has no unit.")
        return [j for j in self.numeric if self.names[j] in wanted]

    def labels(self) -> Iterator[np.ndarray]:
        """Each column that an encoder might take for categories, as codes."""
        if self.is_sparse:
            return
        for j, column in enumerate(self._columns()):
            values = self.numeric.get(j)
            if values is None:
                listed = column.to_list() if isinstance(column, nw.Series) else column
                values = np.array([str(value) for value in listed], dtype=object)
            codes, levels = pd.factorize(values)
            if len(levels) <= self.rows / 4:
                yield codes

    def spread(self, position: int, rows: np.ndarray) -> float:
        """The standard deviation of a column's finite values in these rows."""
        if self.is_sparse:
            column = np.zeros(self.rows)
            start, stop = self.data.indptr[position : position + 2]
            column[self.data.indices[start:stop]] = self.numeric[position]
        else:
            column = self.numeric[position].astype(float)
        values = column[rows][np.isfinite(column[rows])]
        if not values.size or values.min() == values.max():
            return 0.0
        size = np.abs(values).max()
        return float(size * np.std(values / size))

    def is_whole(self, position: int) -> bool:
        return self.numeric[position].dtype.kind in "iu"

    def converted(
        self,
        factors: dict[int, float],
        *,
        keep_whole: bool = False,
        double: bool = False,
        gaps: dict[int, float] | None = None,
        blur: dict[int, float] | None = None,
    ) -> Any:
        """A copy with each column multiplied by its factor, ready for `take_rows`.

        First, up to `blur` is added to each value, and values closer than `gaps` are merged.
        """
        changed = {}
        for j, factor in factors.items():
            values = self.numeric[j]
            if keep_whole and self.is_whole(j):
                changed[j] = values * values.dtype.type(self.whole_factor(j, factor))
                continue
            single = values.dtype == np.float32 and not double
            values = values.astype(np.float32 if single else float)
            if blur:
                values += blur[j] * np.random.default_rng(j).random(len(values))
            changed[j] = (_merge_close(values, gaps[j]) if gaps else values) * float(factor)
        return self._with(changed)

    def whole_factor(self, position: int, factor: float) -> int:
        """Integers cannot shrink, so they grow instead, as far as their type has room."""
        values = self.numeric[position]
        room = np.iinfo(values.dtype).max // max(int(values.max()), -int(values.min()), 1)
        return min(round(max(factor, 1 / factor)), 1 << max(room.bit_length() - 1, 0))

    def _with(self, changed: dict[int, np.ndarray]) -> Any:
        if isinstance(self.data, nw.DataFrame):
            backend = self.data.implementation
            return self.data.with_columns(
                nw.new_series(self.names[j], values, backend=backend)
                for j, values in changed.items()
            )
        if isinstance(self.data, pd.DataFrame):
            frame = self.data.copy()
            for j, values in changed.items():
                frame.isetitem(j, values)
            return frame
        dtype = np.result_type(self.data.dtype, *{values.dtype for values in changed.values()})
        table = self.data.astype(dtype)
        for j, values in changed.items():
            if self.is_sparse:
                table.data[table.indptr[j] : table.indptr[j + 1]] = values
            else:
                table[:, j] = values
        return table.tocsr() if self.is_sparse else table
