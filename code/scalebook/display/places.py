"""Lines, columns and notebook cells of a document."""

import re
from bisect import bisect_right

from scalebook.checker.report import Report


class Places:
    def __init__(self, report: Report) -> None:
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", report.text))]
        self._cells = sorted((self.of(p.start), p.cell) for p in report.pieces if p.cell)

    def of(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def cell(self, line: int, column: int | None = None) -> int:
        """0 outside a notebook, and for a line that several cells share."""
        if column is not None:
            before = bisect_right(self._cells, (line, column), key=lambda entry: entry[0])
            return self._cells[before - 1][1] if before else 0
        first, end = (bisect_right(self._cells, n, key=lambda e: e[0][0]) for n in (line - 1, line))
        if not end or (first < end and self._cells[first][1] != self._cells[end - 1][1]):
            return 0
        return self._cells[end - 1][1]

    def name(self, line: int, column: int | None = None) -> str:
        cell = self.cell(line, column)
        return f"cell {cell}, line {line}" if cell else f"line {line}"
