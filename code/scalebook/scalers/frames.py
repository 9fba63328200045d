"""The columns and labels of a data frame: pandas' directly, and any other's through narwhals."""

from collections.abc import Iterator
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

Column = tuple[np.ndarray, Any]  # its values, and a mask of the missing ones


def wrapped(data: Any) -> Any:
    """A narwhals frame or series if the data are one of a library other than pandas."""
    if isinstance(data, np.ndarray | list | pd.DataFrame | pd.Series):
        return data
    found = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        raise TypeError("A lazy frame holds no rows yet. Collect it first.")
    if found is data and hasattr(data, "__arrow_c_stream__") and hasattr(data, "num_rows"):
        return nw.from_arrow(data, backend="pyarrow")  # a record batch
    return found


def native(data: Any) -> Any:
    """In the form in which scikit-learn finds its column names."""
    found = wrapped(data)
    return found.to_native() if isinstance(found, nw.DataFrame) else data


def is_frame(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | nw.DataFrame)


def is_series(data: Any) -> bool:
    return isinstance(data, pd.Series | nw.Series)


def labels_of(data: Any) -> list[str]:
    """As text, so that a saved scaler holds no object of another library."""
    found = wrapped(data)
    return [str(label) for label in found.columns] if is_frame(found) else []


def columns_of(frame: Any) -> Iterator[Column]:
    """With its gaps left in, a column of integers would be rounded to floats."""
    if isinstance(frame, pd.DataFrame):
        return (_of_pandas(column) for _, column in frame.items())
    return map(_of_narwhals, frame.iter_columns())


def _of_pandas(column: pd.Series) -> Column:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy(), np.ma.nomask
    missing = column.isna().to_numpy()
    return _spread_out(np.asarray(column[~missing] if missing.any() else column), missing)


def _of_narwhals(column: nw.Series) -> Column:
    column, dtype = column.alias("x"), column.dtype  # polars takes some names for patterns
    if dtype.is_temporal():
        return np.zeros(0, "datetime64[s]"), np.ma.nomask  # only its kind is looked at
    is_number = dtype.is_integer() or dtype.is_float() or dtype == nw.Boolean
    if not is_number or dtype in (nw.Int128, nw.UInt128):
        return np.fromiter(column.to_list(), object, len(column)), np.zeros(len(column), bool)
    if not column.null_count():
        return column.to_numpy(), np.ma.nomask
    return _spread_out(column.drop_nulls().to_numpy(), column.is_null().to_numpy())


def _spread_out(present: np.ndarray, missing: np.ndarray) -> Column:
    array = np.zeros(len(missing), dtype=present.dtype)
    array[~missing] = present
    return array, missing


def like(frame: nw.DataFrame, values: np.ndarray) -> nw.DataFrame:
    """The values as a frame of the same library, with its labels, and null where it has nulls."""
    backend, columns = frame.implementation, {}
    for column, own in zip(frame.iter_columns(), values.T, strict=True):
        series = nw.new_series("x", own, backend=backend)
        columns[column.name] = (
            series.fill_nan(None) if column.null_count() else series
        ).to_native()
    return nw.from_dict(columns, backend=backend)
