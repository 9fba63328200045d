"""Runs a step over a dense or sparse table, one block at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from scalebook.scalers.blocks import (
    BLOCK_SIZE,
    LONG_RUN,
    Dense,
    Scratch,
    SeparateColumns,
    bands_of,
    fold,
    is_row_major,
    row_spans,
    spans,
)
from scalebook.scalers.columns import describe, refuse_infinity, warn
from scalebook.scalers.line import Step
from scalebook.scalers.threads import in_shares

# Part of the input, the same part of the result, and the table's column for each of their own.
Piece = tuple[np.ndarray, np.ndarray, np.ndarray]


def map_table(
    values: Any,
    step_for: Callable[[np.ndarray], Step],
    dtype: type,
    labels: Sequence[Any],
    *,
    known_finite: bool = False,
    overwrite: bool = False,
) -> Any:
    """`step_for(columns)` gives the step for blocks that hold those columns."""
    if sparse.issparse(values):
        _require_zeros_stay(values, step_for(np.arange(len(labels))), labels)
        result = values.astype(dtype, copy=True)
        pieces = _sparse_pieces(values, result)
    else:
        result = values if overwrite else _empty_like(values, dtype)
        pieces = _dense_pieces(values, result)

    alarms: list[str] = []  # the processor reports an overflow, which saves searching for one

    def job(share: Sequence[tuple[Piece, slice]]) -> list[int]:
        scratch, overflowed, stepped = Scratch(), [], None
        for (whole_source, whole_target, columns), rows in share:
            source, block = whole_source[rows], whole_target[rows]
            if columns is not stepped:
                step, stepped = step_for(columns), columns
            if not known_finite:
                refuse_infinity(_infinite_columns(source, columns), labels)
            if dtype is not np.float64:
                block = scratch.shaped(block.shape, "C" if block.flags.c_contiguous else "F")
            if source.dtype != np.float64:
                block[...] = source
            step(source if source.dtype == np.float64 else block, block)
            if dtype is not np.float64:
                whole_target[rows] = block
            if alarms:
                overflowed += _infinite_columns(whole_target[rows], columns).tolist()
        return overflowed

    blocks = [(piece, rows) for piece in pieces for rows in row_spans(piece[0])]
    with np.errstate(under="ignore", over="call", call=lambda kind, _: alarms.append(kind)):
        overflowed = in_shares(job, blocks, values.size)

    if overflowed:
        where = describe(labels, overflowed)
        warn(f"A result in {where} is too large for {dtype.__name__}: it is inf.", RuntimeWarning)
    return result


def _empty_like(values: Dense, dtype: type) -> np.ndarray:
    if isinstance(values, SeparateColumns):
        return np.empty(values.shape, dtype, order="F")
    return np.empty_like(values, dtype=dtype)


def _dense_pieces(values: Dense, result: np.ndarray) -> Iterator[Piece]:
    columns = np.arange(values.shape[1])
    if is_row_major(values) and values.size > LONG_RUN:
        for source, target in zip(fold(values), fold(result), strict=True):
            if source.size:
                yield source, target, np.tile(columns, source.shape[1] // len(columns))
    else:
        for band, view in bands_of(values):
            yield view, result[:, band], columns[band]


def _sparse_pieces(values: Any, result: Any) -> Iterator[Piece]:
    """The stored entries, as one long row."""
    columns = values.tocoo().col
    for span in spans(values.nnz, BLOCK_SIZE):
        yield values.data[np.newaxis, span], result.data[np.newaxis, span], columns[span]


def _require_zeros_stay(values: Any, step: Step, labels: Sequence[Any]) -> None:
    image_of_zero = np.zeros((1, len(labels)))
    with np.errstate(over="ignore", under="ignore"):
        step(image_of_zero, image_of_zero)
    has_zeros = np.bincount(values.tocoo().col, minlength=len(labels)) < values.shape[0]
    moved = has_zeros & (image_of_zero[0] != 0)
    if moved.any():
        raise ValueError(
            f"Scaling would turn the zeros of {describe(labels, moved)} into other values, so "
            "the result could not stay sparse. Use MaxAbs, which keeps zeros, or pass X.toarray()."
        )


def _infinite_columns(block: np.ndarray, columns: np.ndarray) -> np.ndarray:
    infinite = np.isinf(block)
    return columns[infinite.any(axis=0)] if infinite.any() else columns[:0]
