"""Exact operations on floating-point numbers. Every accuracy claim rests on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

# Small enough for any data, large enough that its reciprocal does not overflow.
SMALLEST_UNIT = 2.0**-1000
# Between 2**-300 and 2**300, even the square of a last digit is far from either limit.
ORDINARY_EXPONENT = 300


def two_sum(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rounded sum of a and b, and exactly what the rounding lost."""
    total = a + b
    b_kept = total - a
    a_kept = total - b_kept
    return total, (a - a_kept) + (b - b_kept)


def unit_for(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """A power of two in which the numbers from low to high are safe to subtract and square.

    It is 1 for ordinary numbers. Otherwise it brings the largest of them close to 1.
    """
    magnitude = np.fmax(np.maximum(np.abs(low), np.abs(high)), SMALLEST_UNIT)
    _, exponent = np.frexp(magnitude)
    return np.where(np.abs(exponent) < ORDINARY_EXPONENT, 1.0, np.ldexp(0.5, exponent))


def times_ratio(x: np.ndarray, top: Sequence[Any], bottom: Sequence[Any]) -> np.ndarray:
    """x times and over these factors. Exponents are added apart, so no step overflows."""
    digits, exponent = np.frexp(x)
    for factors, sign in ((top, 1), (bottom, -1)):
        for own_digits, own_exponent in map(np.frexp, factors):
            digits, exponent = digits * own_digits**sign, exponent + sign * own_exponent
    return np.ldexp(digits, exponent)
