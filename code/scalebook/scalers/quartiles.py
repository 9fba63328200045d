"""The median and a range between quantiles, interpolated as `numpy.quantile` does."""

import numpy as np

from scalebook.scalers.blocks import Dense, bands_of
from scalebook.scalers.floats import unit_for
from scalebook.scalers.line import Line
from scalebook.scalers.summary import Summary


def quartile_line(
    values: Dense,
    summary: Summary,
    ends: tuple[float, float] = (0.25, 0.75),
    weights: np.ndarray | None = None,
) -> tuple[Line, np.ndarray]:
    """The line, and the columns in which the two ends coincide. Those get their range as spread."""
    levels = np.array([[ends[0]], [0.5], [ends[1]]])
    if weights is None:
        below, above, share = _neighbours(values, levels, summary.count)
    else:
        columns = (column for _, view in bands_of(values) for column in view.T)
        found = [_weighted_neighbours(column, levels[:, 0], weights) for column in columns]
        below, above, share = np.stack(found, axis=-1)
    low, high = summary.low, summary.high

    tied = below[0] == above[2]
    below[0, tied] = above[0, tied] = low[tied]
    below[2, tied] = above[2, tied] = high[tied]

    # The unit comes from the quantiles, so that an outlier cannot make the rest underflow.
    unit = unit_for(below.min(axis=0), above.max(axis=0))
    below, above = below / unit, above / unit

    def measured_from(anchor: np.ndarray) -> np.ndarray:
        """Interpolate distances from a nearby value: a quantile itself may not be a float."""
        return (below - anchor) * (1 - share) + (above - anchor) * share

    first, _, last = measured_from(np.clip(below[1], below[0], above[2]))
    return Line(unit, below[1], measured_from(below[1])[1], last - first), tied & (low < high)


def _neighbours(values: Dense, levels: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The values on each side of each quantile, and its share of the way between them."""
    rank = levels * np.maximum(count - 1, 0)
    ranks = np.vstack([np.floor(rank), np.ceil(rank)]).astype(np.intp)
    picked = np.empty(ranks.shape)
    for columns, view in bands_of(values, whole_columns=True):
        band = np.array(view, dtype=np.float64, order="F")
        band.partition(np.unique(ranks[:, columns]), axis=0)  # NaN goes last
        picked[:, columns] = np.take_along_axis(band, ranks[:, columns], axis=0)
    return np.array([picked[:3], picked[3:], rank % 1])


def _weighted_neighbours(column: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A weight is a number of copies. If one is below 1, the least weight counts as one copy."""
    counted = (weights > 0) & ~np.isnan(column)
    if not counted.any():
        return np.full((3, len(levels)), np.nan)
    order = np.argsort(column[counted])
    values, weights = column[counted][order].astype(np.float64), weights[counted][order]
    copy, reach = min(1.0, weights.min()), np.cumsum(weights)
    rank, last = levels * (reach[-1] - copy), len(values) - 1
    at = np.minimum(np.searchsorted(reach, rank, side="right"), last)
    at = np.where(levels == 1, last, at)
    share = np.maximum(copy - np.maximum(reach[at] - rank, 0), 0) / copy
    return np.array([values[at], values[np.minimum(at + (share > 0), last)], share])
