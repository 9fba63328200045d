"""The straight line (x - centre) / spread that every scaler applies, and its inverse."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Step = Callable[[np.ndarray, np.ndarray], None]  # from a source to a float64 block, maybe itself


class Line(NamedTuple):
    """One entry for each column. Centre and spread are measured in `unit`, a power of two."""

    unit: np.ndarray
    centre: np.ndarray  # NaN for a column in which no value was seen
    centre_tail: np.ndarray  # the digits of the centre that one float has no room for
    spread: np.ndarray

    def of(self, columns: Any) -> "Line":
        return Line(*(field[columns] for field in self))

    def step_from(self, origin: np.ndarray) -> Step:
        """Scales values that are still to be measured from the origin.

        What can be skipped is decided here, once: threads wait for each other at every numpy call.
        """
        flat = self.spread == 0
        # Subtract first: the difference of two close floats is exact, but not that of their
        # rounded quotients.
        operations: list[tuple[np.ufunc, np.ndarray]] = []
        operations += [(np.subtract, origin)] if origin.any() else []
        operations += [(np.multiply, 1 / self.unit)] if (self.unit != 1).any() else []
        operations += [(np.subtract, self.centre)]
        operations += [(np.subtract, self.centre_tail)] if self.centre_tail.any() else []
        operations += [(np.divide, np.where(flat, 1, self.spread))]
        has_flat = flat.any()

        def step(source: np.ndarray, block: np.ndarray) -> None:
            for operation, operand in operations:
                source = operation(source, operand, out=block)
            if has_flat:
                # Any other answer for a new value would depend on the unit of measurement.
                block[:, flat] = np.where(np.isnan(block[:, flat]), np.nan, 0)

        return step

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
