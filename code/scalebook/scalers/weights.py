"""Summaries of weighted rows and of sparse columns. A weight of 2 is the row twice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scalebook.scalers.blocks import BLOCK_SIZE, Dense, bands_of, row_spans, spans
from scalebook.scalers.columns import refuse_infinity
from scalebook.scalers.floats import two_sum, unit_for
from scalebook.scalers.summary import Summary, merge, merge_all, side_by_side

# Within this factor of 1, a weight times the square of an ordinary number is still a float.
FARTHEST_WEIGHT = 1e100


def read_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"sample_weight must hold numbers: {error}") from error
    if weights.shape not in ((), (n_rows,)):
        raise ValueError(
            f"sample_weight needs one number for each of {n_rows} rows. Got shape {weights.shape}."
        )
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise ValueError("sample_weight must be finite and at least 0, with none missing.")
    if weights.any() and not 1 / FARTHEST_WEIGHT <= weights.max() <= FARTHEST_WEIGHT:
        raise ValueError("The largest sample_weight must lie between 1e-100 and 1e100.")
    return np.broadcast_to(weights, n_rows)


def summarize_weighted(
    values: Dense, weights: np.ndarray, labels: Sequence[Any], moments: bool
) -> Summary:
    bands = []
    for columns, band in bands_of(values):
        summaries = []
        for rows in row_spans(band):
            height, width = band[rows].shape
            runs = band[rows].ravel("F"), np.tile(weights[rows], width), np.full(width, height)
            summaries.append(_summarize_runs(*runs, labels[columns], moments))
        bands.append(merge_all(summaries))
    return side_by_side(bands)


def summarize_sparse(
    matrix: Any,
    weights: np.ndarray | None,
    origin: np.ndarray,
    labels: Sequence[Any],
    moments: bool,
) -> Summary:
    """The zeros that are not stored are a second batch, in which each column is constant."""
    entries, (n_rows, n_columns) = matrix.tocsc(), matrix.shape
    each = np.ones(n_rows, dtype=np.int64) if weights is None else weights
    total, n_counted, bands = each.sum(), np.count_nonzero(each), []
    for columns in spans(n_columns, max(1, BLOCK_SIZE * n_columns // max(entries.nnz, 1))):
        starts = entries.indptr[columns.start : columns.stop + 1]
        stored, lengths = slice(starts[0], starts[-1]), np.diff(starts)
        own, zero = each[entries.indices[stored]], -origin[columns]
        values = entries.data[stored] + np.repeat(zero, lengths)
        has_zeros = _down(np.add, np.sign(own), lengths, 0) < n_counted
        count = np.where(has_zeros, np.maximum(total - _down(np.add, own, lengths, 0), 0), 0)
        end, nothing = np.where(has_zeros, zero, np.nan), np.zeros((3, len(lengths)))
        zeros = Summary(count, end, end, zero * has_zeros / unit_for(end, end), *nothing)
        bands.append(merge(_summarize_runs(values, own, lengths, labels[columns], moments), zeros))
    return side_by_side(bands)


def _summarize_runs(
    values: np.ndarray,
    weights: np.ndarray,
    lengths: np.ndarray,
    labels: Sequence[Any],
    moments: bool,
) -> Summary:
    """The values hold one column after another, with these lengths."""
    values = np.where(weights > 0, values.astype(np.float64, copy=False), np.nan)
    low, high = (_down(extreme, values, lengths, np.nan) for extreme in (np.fmin, np.fmax))
    refuse_infinity(np.flatnonzero(np.isinf(low) | np.isinf(high)), labels)
    weights = np.where(np.isnan(values), 0, weights)
    count = _down(np.add, weights, lengths, 0)
    if not moments:
        return Summary(count, low, high, *np.zeros((4, len(lengths))))
    values = np.nan_to_num(values, copy=False) / np.repeat(unit_for(low, high), lengths)

    def mean_of(terms: np.ndarray) -> np.ndarray:
        return _down(np.add, terms * weights, lengths, 0) / np.where(count > 0, count, 1)

    # As for a block without weights: find the nearest float to the mean, and then the rest.
    nearest = mean_of(values)
    nearest += mean_of(values - np.repeat(nearest, lengths))
    values -= np.repeat(nearest, lengths)
    rest = mean_of(values)
    values -= np.repeat(rest, lengths)
    squares = _down(np.add, values * weights * values, lengths, 0)
    return Summary(count, low, high, *two_sum(nearest, rest), squares, np.zeros_like(squares))


def _down(operation: np.ufunc, values: np.ndarray, lengths: np.ndarray, empty: Any) -> np.ndarray:
    result = np.full(len(lengths), empty, dtype=values.dtype)
    result[lengths > 0] = operation.reduceat(values, (np.cumsum(lengths) - lengths)[lengths > 0])
    return result
