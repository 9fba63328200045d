"""Names columns in errors and warnings, and finds the columns that a caller names."""

import inspect
import warnings
from collections import defaultdict
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

MOST_NAMED = 10
LIBRARIES = ("scalebook.scalers.", "sklearn.")


class SpreadWarning(UserWarning):
    """The fitted data give a column no spread to divide by."""


def describe(labels: Sequence[Any], chosen: Any) -> str:
    """Such as "column 'area'" or "columns 0, 3", from positions or from a mask."""
    positions = np.unique(np.arange(len(labels))[chosen])
    names = ", ".join(repr(labels[position]) for position in positions[:MOST_NAMED])
    if len(positions) > MOST_NAMED:
        names += f" and {len(positions) - MOST_NAMED} more"
    return f"column {names}" if len(positions) == 1 else f"columns {names}"


def warn(message: str, category: type[Warning] = SpreadWarning) -> None:
    """Warn at the caller's own line, since Python shows a warning only once for each line."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(LIBRARIES):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def refuse_infinity(positions: np.ndarray, labels: Sequence[Any]) -> None:
    if positions.size:
        raise ValueError(
            f"Found infinity in {describe(labels, positions)}, and infinity cannot be scaled. "
            "Replace it with NaN to treat it as missing."
        )


def locate(wanted: Any, labels: Sequence[str], n_columns: int, *, are_text: bool) -> np.ndarray:
    """The positions of one or several columns, each given by label or by position.

    `labels` are written as text. Unless they `are_text`, 2021 may be one of them.
    """
    places = defaultdict(set)
    for position, label in enumerate(labels):
        places[label].add(position)
    is_one = isinstance(wanted, str) or (isinstance(wanted, tuple) and str(wanted) in places)
    positions = []
    for column in wanted if np.iterable(wanted) and not is_one else [wanted]:
        found = set(places.get(str(column), ()) if isinstance(column, str) or not are_text else ())
        is_whole = isinstance(column, Integral) and not isinstance(column, bool)
        if is_whole and -n_columns <= int(column) < n_columns:
            found.add(int(column) % n_columns)
        if not found:
            known = describe(labels or range(n_columns), slice(None))
            raise ValueError(f"There is no column {column!r}: the scaler was fitted on {known}.")
        if len(found) > 1:
            raise ValueError(
                f"Column {column} is ambiguous: as a label or a position it could be any of the "
                f"positions {sorted(found)}. Give a label as text, such as '{column}', or count a "
                "position from the end, such as -1."
            )
        positions.append(found.pop())
    return np.array(positions, dtype=np.intp)


def are_positions(labels: Sequence[str]) -> bool:
    """As a frame's are if it was given none."""
    return list(labels) == [str(position) for position in range(len(labels))]


def require_agreement(given: Sequence[str], chosen: np.ndarray, fitted: Sequence[str]) -> None:
    """A frame's own labels must not name other fitted columns than those that were chosen."""
    if not fitted or are_positions(given):
        return
    named, known = [fitted[position] for position in chosen], set(fitted)
    differ = [own in known and own != other for own, other in zip(given, named, strict=False)]
    if any(differ):
        where = np.flatnonzero(differ)
        raise ValueError(
            f"X has {describe(given, where)} where `columns=` has {describe(named, where)}. "
            "Give them in the same order, or leave `columns=` out."
        )
