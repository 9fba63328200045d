"""The line of a min-max scaler whose ends are known beforehand."""

from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from scalebook.scalers.floats import unit_for
from scalebook.scalers.line import Line
from scalebook.scalers.reading import FARTHEST_ORIGIN, LARGE


def read_bounds(bounds: Any) -> np.ndarray:
    """Two rows of exact fractions, with one entry or with one to a column."""
    try:
        low, high = (np.array(end, dtype=object, ndmin=1) for end in bounds)
        ends = np.vectorize(_exact, otypes=[object])(np.broadcast_arrays(low, high))
        if ends.ndim == 2 and (ends[0] < ends[1]).all():
            return ends
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(
        "bounds must be two finite numbers, the smaller first, such as (0, 255). Either may be a "
        f"list with one number to a column. Got {bounds!r}."
    )


def _exact(end: Any) -> Fraction:
    if not isinstance(end, Real):
        raise TypeError
    rounded = Fraction(float(end))  # refuses what is not finite
    return Fraction(int(end)) if isinstance(end, int | np.integer) else rounded


def bounded_line(bounds: Any, n_columns: int) -> tuple[Line, np.ndarray]:
    """The line, and the origin that it is measured from."""
    ends = read_bounds(bounds)
    if ends.shape[1] not in (1, n_columns):
        raise ValueError(f"bounds has {ends.shape[1]} pairs, and X has {n_columns} columns.")
    low, high = np.broadcast_to(ends, (2, n_columns))
    near = low.astype(float)
    origin = np.where((np.abs(near) > LARGE) & (np.abs(near) < FARTHEST_ORIGIN), near, 0.0)
    low, high = ((end - [Fraction(x) for x in origin]).astype(float) for end in (low, high))
    unit = unit_for(low, high)
    return Line(unit, low / unit, np.zeros(n_columns), high / unit - low / unit), origin
