"""The chart's questions about one column of numbers, and the curves that mend its shape."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from scalebook.advice.chart import COLUMN_RULES, FENCE, LOPSIDED, OTHERWISE, Rule


def fences(column: np.ndarray) -> tuple[float, float]:
    q1, median, q3 = np.percentile(column, [25, 50, 75])
    if q1 == q3:  # with no IQR to measure by, every other value would count as wild
        return -np.inf, np.inf
    return median - FENCE * (q3 - q1), median + FENCE * (q3 - q1)


def rule_for(column: ArrayLike) -> Rule:
    """The first of the chart's questions about a column to which the answer is yes."""
    values = np.asarray(column, dtype=float)
    low, median, high = np.percentile(values, [5, 50, 95])
    floor, ceiling = fences(values)
    right_tail = high - median > LOPSIDED * (median - low)
    left_tail = median - low > LOPSIDED * (high - median)
    yes = {
        "two values": len(np.unique(values)) == 2,
        "mostly zeros": 0.5 < np.mean(values == 0) < 1,
        "powers of ten": values.min() > 0 and right_tail and high > 10 * low,
        "wild values": values.min() < floor or values.max() > ceiling,
        "skewed": right_tail or left_tail,
    }
    return next((rule for rule in COLUMN_RULES if yes[rule.name]), OTHERWISE)


class Curve:
    """What the rule of this name does to a column before the z-score, learned from `seen`.

    `seen` need not be the values for which the rule was chosen. If the rule cannot be applied to
    them, the curve changes nothing.
    """

    def __init__(self, name: str, seen: np.ndarray) -> None:
        self.low, self.high = seen.min(), seen.max()
        if self.low == self.high or (name == "powers of ten" and self.high <= 0):
            name = OTHERWISE.name
        self.name = name
        if name == "mostly zeros":
            self.typical = np.median(np.abs(seen[seen != 0]))
        elif name == "powers of ten":
            self.low = seen[seen > 0].min()
            self.limits = fences(np.log(np.maximum(seen, self.low)))
        elif name in ("skewed", "wild values"):
            self.limits = fences(seen)
        if name == "skewed":
            kept = np.clip(seen, *self.limits)
            self.mean, self.spread = kept.mean(), kept.std()  # a power depends on the unit
            self.power = stats.yeojohnson_normmax((kept - self.mean) / self.spread)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        match self.name:
            case "two values":
                return 2 * (x - self.low) / (self.high - self.low) - 1
            case "mostly zeros":
                return np.sign(x) * np.log1p(np.abs(x) / self.typical)
            case "powers of ten":
                # A new value may be 0, which has no logarithm. It counts as the least one seen.
                return np.clip(np.log(np.where(x > 0, x, self.low)), *self.limits)
            case "skewed":
                z = (np.clip(x, *self.limits) - self.mean) / self.spread
                return stats.yeojohnson(z, self.power)
            case "wild values":
                return np.clip(x, *self.limits)
        return x
