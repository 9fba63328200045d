"""The straight line (x - centre) / spread that every scaler applies, and its inverse."""

from typing import Any, NamedTuple

import numpy as np


class Line(NamedTuple):
    """One entry for each column. Centre and spread are measured in `unit`, a power of two."""

    unit: np.ndarray
    centre: np.ndarray  # NaN for a column in which no value was seen
    centre_tail: np.ndarray  # the digits of the centre that one float has no room for
    spread: np.ndarray

    def of(self, columns: Any) -> "Line":
        return Line(*(field[columns] for field in self))

    def apply(self, source: np.ndarray, block: np.ndarray) -> None:
        """Scale the source into a float64 block, which may be the source itself."""
        if (self.unit != 1).any():
            source = np.multiply(source, 1 / self.unit, out=block)
        # Subtract first: the difference of two close floats is exact, but not that of their
        # rounded quotients.
        np.subtract(source, self.centre, out=block)
        if self.centre_tail.any():
            block -= self.centre_tail
        flat = self.spread == 0
        has_flat = flat.any()
        block /= np.where(flat, 1, self.spread) if has_flat else self.spread
        if has_flat:
            # Any other answer for a new value would depend on the unit of measurement.
            block[:, flat] = np.where(np.isnan(block[:, flat]), np.nan, 0)

    def undo(self, block: np.ndarray, precision: np.finfo) -> None:
        """Take a float64 block back to the data's own unit, in place."""
        block *= self.spread
        block += self.centre_tail
        block += self.centre
        # The largest float must not come back as infinity because of a rounding error.
        limit = float(precision.max) / self.unit
        beyond = np.abs(block) > limit
        if beyond.any():
            barely = beyond & (np.abs(block) / (1 + 16 * float(precision.eps)) <= limit)
            np.copyto(block, np.copysign(limit, block), where=barely)
        block *= self.unit
