"""The five scalers. Saved scalers refer to this module by name, so the classes stay here."""

from contextlib import suppress
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from scalebook.scalers.base import Scaler, Seen, StreamingScaler
from scalebook.scalers.bounds import bounded_line, read_bounds
from scalebook.scalers.columns import describe, warn
from scalebook.scalers.floats import times_ratio, unit_for
from scalebook.scalers.line import Line, Step
from scalebook.scalers.quartiles import quartile_line

MOST_DDOF = 2**62  # rows are counted in 64-bit integers


def _two_numbers(value: Any) -> tuple[float, float]:
    """NaN for anything else, which then fails every comparison."""
    ends = np.asarray(value, dtype=object)
    if ends.shape == (2,) and all(isinstance(x, Real) for x in ends):
        with suppress(OverflowError):
            return float(ends[0]), float(ends[1])
    return np.nan, np.nan


def _require_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False. Got {value!r}.")


class MinMax(StreamingScaler):
    """(x - min) / (max - min), stretched onto `feature_range`.

    The fitted extremes land exactly on the ends of the range. New values can land outside it,
    unless `clip` is true. A constant column goes to the lower end, with a warning. Sparse
    input works if 0 maps to 0, as it does for counts. `bounds=(0, 255)` takes the place of the
    minimum and maximum, where those are known beforehand.

    >>> MinMax(feature_range=(-1, 1)).fit([[1], [6]]).transform([[3.5], [11]]).ravel()
    array([0., 3.])
    """

    _subtracts = "minimum"
    _takes_sparse = True
    bounds: Any = None  # for a scaler that was saved without it

    def __init__(
        self, feature_range: tuple[float, float] = (0, 1), clip: bool = False, bounds: Any = None
    ) -> None:
        self.feature_range = feature_range
        self.clip = clip
        self.bounds = bounds

    def _check_parameters(self) -> None:
        bottom, top = _two_numbers(self.feature_range)
        if not 0 < top - bottom < np.inf:
            raise ValueError(
                "feature_range must be two numbers a finite distance apart, the smaller first, "
                f"such as (0, 1). Got {self.feature_range!r}."
            )
        _require_flag("clip", self.clip)
        if self.bounds is not None:
            read_bounds(self.bounds)

    @property
    def _learns_the_line(self) -> bool:
        return self.bounds is None

    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        if self.bounds is not None:
            return bounded_line(self.bounds, len(seen.labels))
        summary, unit = seen.summary, seen.summary.unit
        return Line(unit, summary.low / unit, np.zeros_like(unit), summary.range), seen.origin

    def _scaling(self, line: Line, origin: np.ndarray) -> Step:
        to_share = line.step_from(origin)
        is_all = tuple(self.feature_range) == (0, 1) and not self.clip
        return to_share if is_all else partial(self._scale, line, origin, to_share)

    def _scale(
        self, line: Line, origin: np.ndarray, to_share: Step, source: np.ndarray, block: np.ndarray
    ) -> None:
        bottom, top = map(float, self.feature_range)
        # In a narrow range, a result may be a float although its place in 0 to 1 is not.
        kept = source.copy() if top - bottom < 1 else None
        to_share(source, block)
        if (bottom, top) != (0, 1):
            at_top = block == 1
            block *= top - bottom
            block += bottom
            block[at_top] = top  # bottom + (top - bottom) can miss it by a rounding error
        if kept is not None and (far := np.isinf(block)).any():
            own = line.of(columns := far.nonzero()[1])
            half = kept[far] / 2 - (own.centre * own.unit + origin[columns]) / 2
            block[far] = bottom + times_ratio(half, [2.0, top - bottom], [own.spread, own.unit])
        if self.clip:
            np.clip(block, bottom, top, out=block)

    def _unscale(
        self, line: Line, origin: np.ndarray, dtype: type, source: np.ndarray, block: np.ndarray
    ) -> None:
        bottom, top = map(float, self.feature_range)
        with np.errstate(invalid="ignore"):  # infinity times no spread, which is mended below
            share = (source - bottom) / (top - bottom)
            kept = source.copy() if source is block else source
            super()._unscale(line, origin, dtype, share, block)
        if (far := ~np.isfinite(block) & ~np.isnan(kept)).any():
            own = line.of(columns := far.nonzero()[1])
            half = times_ratio(kept[far] / 2 - bottom / 2, [own.spread, own.unit], [top - bottom])
            block[far] = 2 * (half + (own.centre * own.unit + origin[columns]) / 2)


class MeanNorm(StreamingScaler):
    """(x - mean) / (max - min): mean 0 and a range of width 1.

    A constant column goes to 0, with a warning.

    >>> MeanNorm().fit_transform([[0], [1], [2], [5]]).ravel()
    array([-0.4, -0.2,  0. ,  0.6])
    """

    _subtracts = "mean"
    _needs_moments = True

    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        summary = seen.summary
        return Line(summary.unit, summary.mean, summary.mean_tail, summary.range), seen.origin


class ZScore(StreamingScaler):
    """(x - mean) / s, where the standard deviation s has the divisor n - `ddof`.

    A constant column goes to 0, with a warning. So does one with at most `ddof` values.
    With `with_mean=False` it is x / s, which keeps zeros, so sparse input stays sparse.

    >>> ZScore(ddof=1).fit_transform([[2], [5], [8]]).ravel()
    array([-1.,  0.,  1.])
    """

    _subtracts = "mean"
    _needs_moments = True
    with_mean = True  # for a scaler that was saved without it

    def __init__(self, ddof: int = 0, with_mean: bool = True) -> None:
        self.ddof = ddof
        self.with_mean = with_mean

    def _check_parameters(self) -> None:
        if not isinstance(self.ddof, Integral) or self.ddof < 0:
            raise ValueError(f"ddof must be a whole number, at least 0. Got {self.ddof!r}.")
        if int(self.ddof) > MOST_DDOF:
            raise ValueError("ddof is larger than any number of rows. It is usually 0 or 1.")
        _require_flag("with_mean", self.with_mean)

    @property
    def _takes_sparse(self) -> bool:
        return not self.with_mean

    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        summary = seen.summary
        unit, divisor = summary.unit, summary.count - int(self.ddof)
        # The extremes say exactly whether a column varies. No threshold on s could.
        varies = (summary.low < summary.high) & (divisor > 0)
        deviation = np.where(varies, np.sqrt(summary.squares / np.where(varies, divisor, 1)), 0.0)
        if self.with_mean:
            return Line(unit, summary.mean, summary.mean_tail, deviation), seen.origin
        # A column without spread keeps its centre, so that the inverse can give it back.
        centre, zeros = np.where(varies, 0, summary.mean * unit + seen.origin), np.zeros_like(unit)
        unit = np.where(varies, unit, unit_for(centre, centre))
        return Line(unit, centre / unit, zeros, deviation), zeros


class Robust(Scaler):
    """(x - median) / IQR, where the interquartile range IQR spans the middle half of the data.

    `quantile_range=(10, 90)` divides by the distance between those percentiles instead.
    Where the IQR is 0 the range takes its place, with a warning. A constant column goes to 0.
    There is no `partial_fit`: exact quartiles need all the values at once.

    >>> Robust().fit_transform([[1], [2], [3], [4], [1003]]).ravel()
    array([ -1. ,  -0.5,   0. ,   0.5, 500. ])
    """

    _subtracts = "median"
    quantile_range: tuple[float, float] = (25, 75)  # for a scaler that was saved without it

    def __init__(self, quantile_range: tuple[float, float] = (25, 75)) -> None:
        self.quantile_range = quantile_range

    def _check_parameters(self) -> None:
        first, last = _two_numbers(self.quantile_range)
        if not 0 <= first < last <= 100:
            raise ValueError(
                "quantile_range must be two percentages from 0 to 100, the smaller first, "
                f"such as (10, 90). Got {self.quantile_range!r}."
            )

    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        first, last = _two_numbers(self.quantile_range)
        ends = first / 100, last / 100
        line, tied = quartile_line(seen.values, seen.summary, ends, seen.weights)
        if tied.any():
            name = f"distance between the percentiles {first:g} and {last:g}"
            name = "interquartile range (IQR)" if (first, last) == (25, 75) else name
            warn(
                f"The {name} is 0 in {describe(seen.labels, tied)}, "
                "so Robust divides by the range (max - min) there."
            )
        return line, seen.origin


class MaxAbs(StreamingScaler):
    """x / max |x|. It keeps signs and zeros, so sparse input stays sparse.

    A column of zeros goes to 0, with a warning.

    >>> MaxAbs().fit_transform([[-4], [0], [2]]).ravel()
    array([-1. ,  0. ,  0.5])
    """

    _subtracts = None
    _takes_sparse = True

    def _fit_line(self, seen: Seen) -> tuple[Line, np.ndarray]:
        summary, unit = seen.summary, seen.summary.unit
        largest = np.maximum(np.abs(summary.low), np.abs(summary.high))
        return Line(unit, np.zeros_like(unit), np.zeros_like(unit), largest / unit), seen.origin
