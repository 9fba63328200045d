"""What the scalers remember of each column, and how two such summaries merge into one.

A table is summarized block by block, and `partial_fit` adds batch to batch, by the same
merge. Chapter 15 derives it.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from scalebook.scalers.blocks import (
    BLOCK_SIZE,
    Block,
    Dense,
    Scratch,
    SeparateColumns,
    blocks_of,
    down_columns,
)
from scalebook.scalers.columns import refuse_infinity
from scalebook.scalers.floats import two_sum, unit_for
from scalebook.scalers.threads import in_shares

# A centre that is off by less than this share of the range changes no digit of a block's squares.
NEGLIGIBLE = 2.0**-40


class Summary(NamedTuple):
    """One entry for each column. A tail holds what rounding took from the field before it."""

    count: np.ndarray  # type: ignore[assignment]  # values not missing, or their total weight
    low: np.ndarray  # NaN while count is 0
    high: np.ndarray
    mean: np.ndarray  # in the column's unit
    mean_tail: np.ndarray
    squares: np.ndarray  # the sum of squared deviations from the mean, in that unit squared
    squares_tail: np.ndarray

    @property
    def unit(self) -> np.ndarray:
        return unit_for(self.low, self.high)

    @property
    def range(self) -> np.ndarray:
        """In the column's unit, where it cannot overflow."""
        unit = self.unit
        return self.high / unit - self.low / unit


def summarize(values: Dense, labels: Sequence[Any], *, moments: bool) -> Summary:
    """Read the table once. Without `moments`, the mean and the squares are left at 0."""

    def job(share: Sequence[Block]) -> list[Summary]:
        scratch = Scratch()
        return [_summarize_block(each, labels[each.band], moments, scratch) for each in share]

    # The extremes need no working copy, and then fewer calls to numpy gain more than the cache.
    is_contiguous = isinstance(values, SeparateColumns) or values.flags.forc
    is_read_in_place = not moments and values.dtype == np.float64 and is_contiguous
    blocks = blocks_of(values, BLOCK_SIZE * (4 if is_read_in_place else 1))
    summaries = zip(blocks, in_shares(job, blocks, values.size), strict=True)
    bands = groupby(summaries, key=lambda pair: pair[0].band)
    return side_by_side([merge_all([summary for _, summary in band]) for _, band in bands])


def side_by_side(bands: list[Summary]) -> Summary:
    return Summary(*map(np.concatenate, zip(*bands, strict=True)))


def _summarize_block(
    source: Block, labels: Sequence[Any], moments: bool, scratch: Scratch
) -> Summary:
    block = source.view
    if block.dtype != np.float64 or not block.flags[source.order]:
        block = scratch.copy_of(block, source.order)
    n_columns = len(labels)
    repeats = block.shape[1] // n_columns  # more than 1 if the block is folded
    down = partial(down_columns, n_columns=n_columns)

    low, high = down(np.minimum, block), down(np.maximum, block)
    count = np.full(n_columns, len(block) * repeats, dtype=np.int64)
    has_gaps = np.isnan(low).any()  # minimum lets NaN through, and fmin skips it
    if has_gaps:
        missing = np.isnan(block)
        low, high = down(np.fmin, block), down(np.fmax, block)
        count -= down(np.add, missing)
    refuse_infinity(np.flatnonzero(np.isinf(low) | np.isinf(high)), labels)
    if not moments:
        return Summary(count, low, high, *np.zeros((4, n_columns)))

    def total() -> np.ndarray:
        if has_gaps:
            np.copyto(block, 0.0, where=missing)
        return down(np.add, block)

    across = partial(np.tile, reps=repeats)
    unit = unit_for(low, high)
    if block is source.view and (has_gaps or (unit != 1).any()):
        block = scratch.copy_of(block, source.order)
    if (unit != 1).any():
        block *= across(1 / unit)  # a power of two changes an exponent, and no digit
    rough_mean = total() / np.maximum(count, 1)
    block = np.subtract(block, across(rough_mean), out=scratch.shaped(block.shape, source.order))
    # Deviations from the true mean would average 0, so their average is the rough mean's error.
    correction = total() / np.maximum(count, 1)
    if (np.abs(correction) > NEGLIGIBLE * (high / unit - low / unit)).any():
        # The spread may be far below the gap between floats. Move to the nearest float first,
        # so that what is left to correct is smaller than the spread.
        nearest = rough_mean + correction
        block -= across(nearest - rough_mean)
        rough_mean, correction = nearest, total() / np.maximum(count, 1)
        block -= across(correction)
    block *= block
    return Summary(count, low, high, *two_sum(rough_mean, correction), total(), np.zeros(n_columns))


def merge_all(summaries: list[Summary]) -> Summary:
    """Merge half of them with the other half, in one call to numpy, until one is left."""
    if len(summaries) == 1:
        return summaries[0]
    stack = Summary(*map(np.array, zip(*summaries, strict=True)))  # a row for each summary
    while (half := len(stack.count) // 2) > 0:
        first, second, odd = zip(
            *(np.split(field, [half, 2 * half]) for field in stack), strict=True
        )
        merged = merge(Summary(*first), Summary(*second))
        stack = Summary(*map(np.concatenate, zip(merged, odd, strict=True)))
    return Summary(*(field[0] for field in stack))


def merge(first: Summary, second: Summary) -> Summary:
    """The summary of both sets of rows together."""
    count = first.count + second.count
    low, high = np.fmin(first.low, second.low), np.fmax(first.high, second.high)
    unit = unit_for(low, high)
    a, b = _moments_in(unit, first), _moments_in(unit, second)

    # Start from the larger batch: the shorter the step, the smaller its rounding error.
    mean_a, tail_a, squares_a, squares_tail_a = np.where(first.count >= second.count, a, b)
    mean_b, tail_b, squares_b, squares_tail_b = np.where(first.count >= second.count, b, a)
    count_b = np.minimum(first.count, second.count)
    share_b = count_b / np.where(count > 0, count, 1)

    gap = (mean_b - mean_a) + (tail_b - tail_a)
    mean = _add(mean_a, tail_a, gap * share_b)
    between = gap**2 * np.maximum(first.count, second.count) * share_b
    squares = _add(squares_a, squares_tail_a + squares_tail_b, squares_b + between)
    return Summary(count, low, high, *mean, *squares)


def _moments_in(unit: np.ndarray, summary: Summary) -> np.ndarray:
    ratio = summary.unit / unit
    means = np.array([summary.mean, summary.mean_tail]) * ratio
    squares = np.array([summary.squares, summary.squares_tail]) * ratio**2
    return np.concatenate([means, squares])


def _add(head: np.ndarray, tail: np.ndarray, step: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    head, lost = two_sum(head, step)
    return two_sum(head, tail + lost)
