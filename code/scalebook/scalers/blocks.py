"""Cuts a table into blocks that fit the processor's cache.

Main memory is slow. Ten operations on one small block, then on the next, fetch each value
once; ten operations on the whole table fetch it ten times.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeGuard

import numpy as np

BLOCK_SIZE = 2**18  # values: two megabytes
# numpy pays a fixed price for each run of neighbouring values, so runs should be this long.
LONG_RUN = 5000


class SeparateColumns:
    """A frame's columns, left where they lie. Each fills a block, so joining would gain nothing."""

    dtype = np.dtype(np.float64)

    def __init__(self, columns: Sequence[np.ndarray]) -> None:
        self.columns = columns
        self.shape = (len(columns[0]), len(columns))
        self.size = self.shape[0] * self.shape[1]

    @classmethod
    def can_hold(cls, column: np.ndarray) -> bool:
        return column.dtype == cls.dtype and column.flags.c_contiguous and len(column) >= BLOCK_SIZE

    def joined(self) -> np.ndarray:
        return np.array(self.columns).T


Dense = np.ndarray | SeparateColumns


def spans(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def row_spans(table: np.ndarray, size: int = BLOCK_SIZE) -> list[slice]:
    n_rows, n_columns = table.shape
    return spans(n_rows, max(1, size // n_columns))


def is_row_major(table: Dense) -> TypeGuard[np.ndarray]:
    if isinstance(table, SeparateColumns):
        return False
    return table.flags.c_contiguous and not table.flags.f_contiguous


def bands_of(table: Dense, *, whole_columns: bool = False) -> list[tuple[slice, np.ndarray]]:
    """Groups of columns and their views, narrow enough that a block of one has long columns."""
    if isinstance(table, SeparateColumns):
        return [(slice(j, j + 1), column[:, np.newaxis]) for j, column in enumerate(table.columns)]
    n_rows, n_columns = table.shape
    height = n_rows if whole_columns or table.flags.f_contiguous else min(n_rows, LONG_RUN)
    return [(band, table[:, band]) for band in spans(n_columns, max(1, BLOCK_SIZE // height))]


def fold(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two views of a row-major table: its rows laid end to end in long runs, and those left over.

    The columns a, b become a, b, a, b, a, b, ...
    """
    n_rows, n_columns = table.shape
    repeats = LONG_RUN // n_columns + 1
    cut = n_rows - n_rows % repeats
    return table[:cut].reshape(-1, repeats * n_columns), table[cut:]


class Block(NamedTuple):
    band: slice  # which of the table's columns it holds
    view: np.ndarray
    order: Literal["C", "F"]  # of its working copy


def blocks_of(table: Dense, size: int) -> list[Block]:
    """Band by band. A block may be folded.

    Sums down a column stay accurate: a folded block has few rows, and any other is copied as
    column-major, which numpy sums pairwise.
    """
    if is_row_major(table) and table.shape[1] < LONG_RUN < table.size:
        folded, rest = fold(table)
        parts = [Block(slice(None), folded, "C"), Block(slice(None), rest, "F")]
    else:
        parts = [Block(band, view, "F") for band, view in bands_of(table)]
    return [
        Block(band, view[rows], order)
        for band, view, order in parts
        for rows in row_spans(view, size)
    ]


class Scratch:
    """One thread's room for a float64 block. Each is good until the next is asked for."""

    def __init__(self) -> None:
        self._buffer = np.empty(0)

    def shaped(self, shape: tuple[int, ...], order: Literal["C", "F"]) -> np.ndarray:
        size = shape[0] * shape[1]
        if size > len(self._buffer):
            self._buffer = np.empty(size)
        return self._buffer[:size].reshape(shape, order=order)

    def copy_of(self, block: np.ndarray, order: Literal["C", "F"]) -> np.ndarray:
        copy = self.shaped(block.shape, order)
        copy[...] = block
        return copy


def down_columns(operation: np.ufunc, block: np.ndarray, n_columns: int) -> np.ndarray:
    """Reduce a block, folded or not, to one number for each of the table's own columns."""
    repeated = operation.reduce(block)
    if len(repeated) == n_columns:
        return repeated
    return operation.reduce(np.asfortranarray(repeated.reshape(-1, n_columns)))
