"""Multiply out matrices that are typed entry by entry, by the definitions of the operations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import ONE, Form
from scalebook.checker.proofreading.problems import Claim

Grid = list[list[Form]]
_IDENTITIES = ("I", r"\mathbf{I}")
_LARGEST = 4
_MAX_SIZE = 2_000


class _NoGrid(Exception):
    pass


def by_entries(claim: Claim, is_number: Callable[[Form], bool]) -> list[Claim]:
    """One claim for each entry. The claim itself if it cannot be written out."""
    if not (claim.left.has("matrix") or claim.right.has("matrix")):
        return [claim]
    try:
        left, right = (_Writer(is_number).grid(side) for side in (claim.left, claim.right))
        if claim.right == forms.ZERO:
            right = [[forms.ZERO for _ in row] for row in left]
        elif claim.right.name in _IDENTITIES and not claim.right.args:
            right = [
                [forms.number(int(i == j)) for j in range(len(left))] for i in range(len(left))
            ]
        pairs = _paired(left, right)
    except _NoGrid:
        return [claim]
    if (claim.sign != "=" and len(left) * len(left[0]) > 1) or any(
        a.size + b.size > _MAX_SIZE for row in pairs for a, b in row
    ):
        return [claim]
    return [replace(claim, left=a, right=b) for row in pairs for a, b in row]


def _paired(first: Grid, second: Grid) -> list[list[tuple[Form, Form]]]:
    if (len(first), len(first[0])) != (len(second), len(second[0])):
        raise _NoGrid
    return [list(zip(*rows, strict=True)) for rows in zip(first, second, strict=True)]


class _Writer:
    """An entry may be a block, so products keep their order. Anything else is a single block."""

    def __init__(self, is_number: Callable[[Form], bool]) -> None:
        self._is_number = is_number

    def grid(self, form: Form) -> Grid:
        kind, args = form.kind, form.args
        if not form.has("matrix") or kind == "call":
            return [[form]]
        if sum(part.kind == "matrix" for part in form.walk()) > 3 * _LARGEST:
            raise _NoGrid
        match kind:
            case "matrix":
                rows = [[self._single(cell) for cell in row.args] for row in args]
                is_ragged = len(set(map(len, rows))) > 1 or max(len(rows), len(rows[0])) > _LARGEST
                if is_ragged or form.has("dots", "text", "relation"):
                    raise _NoGrid
                return rows
            case "plus":
                total, *rest = sorted(map(self.grid, args), key=len, reverse=True)
                for term in rest:
                    term = (
                        self._as_identity(term[0][0], len(total))
                        if len(term) < len(total)
                        else term
                    )
                    total = [[forms.plus(*pair) for pair in row] for row in _paired(total, term)]
                return total
            case "negative":
                return _each(self.grid(args[0]), forms.negative)
            case "quotient":
                return _each(
                    self.grid(args[0]), lambda entry: forms.over(entry, self._single(args[1]))
                )
            case "times":
                return self._product([self.grid(factor) for factor in args])
            case "transpose":
                turned = [list(column) for column in zip(*self.grid(args[0]), strict=True)]
                return _each(turned, lambda x: x if self._is_number(x) else Form("transpose", (x,)))
        inside = self.grid(args[0])
        if len(inside) * len(inside[0]) == 1:
            return [[form.mapped(self._single)]]
        return self._of_a_square(form, inside)

    def _as_identity(self, multiple: Form, size: int) -> Grid:
        """The entries of λI."""
        inside = multiple.args[0] if multiple.kind == "negative" else multiple
        *weights, last = inside.args if inside.kind == "times" else (inside,)
        if last.name not in _IDENTITIES or not all(map(self._is_number, weights)):
            raise _NoGrid
        entry = forms.substituted(multiple, {last: ONE})
        return [[entry if i == j else forms.ZERO for j in range(size)] for i in range(size)]

    def _single(self, form: Form) -> Form:
        grid = self.grid(form)
        if len(grid) * len(grid[0]) > 1:
            raise _NoGrid
        return grid[0][0]

    def _product(self, factors: list[Grid]) -> Grid:
        is_weight = [len(f) * len(f[0]) == 1 and self._is_number(f[0][0]) for f in factors]
        weights = [factor[0][0] for factor, own in zip(factors, is_weight, strict=True) if own]
        found, *rest = [
            factor for factor, own in zip(factors, is_weight, strict=True) if not own
        ] or [[[ONE]]]
        for factor in rest:
            if len(found[0]) != len(factor):
                raise _NoGrid
            columns = list(zip(*factor, strict=True))
            found = [
                [forms.plus(*map(forms.times, row, column)) for column in columns] for row in found
            ]
            if sum(entry.size for row in found for entry in row) > _MAX_SIZE:
                raise _NoGrid
        return _each(found, lambda entry: forms.times(*weights, entry))

    def _of_a_square(self, form: Form, grid: Grid) -> Grid:
        size = range(len(grid))
        if len(grid) != len(grid[0]) or not all(self._is_number(x) for row in grid for x in row):
            raise _NoGrid
        if form.kind in ("det", "absolute"):
            return [[_determinant(grid)]]
        if form.kind == "trace":
            return [[forms.plus(*(grid[i][i] for i in size))]]
        if form.kind == "power" and form.args[1] == forms.negative(ONE):
            return [
                [forms.over(_cofactor(grid, j, i), _determinant(grid)) for j in size] for i in size
            ]
        if form.kind == "power" and form.args[1].name in ("2", "3", "4"):
            return self._product([grid] * int(form.args[1].name))
        raise _NoGrid


def _each(grid: Grid, change: Callable[[Form], Form]) -> Grid:
    return [list(map(change, row)) for row in grid]


def _cofactor(grid: Grid, i: int, j: int) -> Form:
    minor = _determinant([row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]])
    return forms.negative(minor) if (i + j) % 2 else minor


def _determinant(grid: Grid) -> Form:
    if len(grid) == 1:
        return grid[0][0]
    return forms.plus(
        *(forms.times(entry, _cofactor(grid, 0, j)) for j, entry in enumerate(grid[0]))
    )
