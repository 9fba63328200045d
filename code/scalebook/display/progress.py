"""A line that tells how far a long run has come. It shows only in a terminal."""

import shutil
import sys
from time import monotonic

from scalebook.display.wording import printable

QUIET_SECONDS = 1.0
_ERASE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._starts = monotonic() + QUIET_SECONDS
        self._shown = False

    def show(self, fraction: float, subject: str) -> None:
        if sys.stderr.isatty() and monotonic() >= self._starts:
            line = f"{fraction:4.0%} checking {printable(subject)}"
            width = shutil.get_terminal_size().columns - 1
            print(_ERASE + line[:width], end="", file=sys.stderr, flush=True)
            self._shown = True

    def clear(self) -> None:
        if self._shown:
            print(_ERASE, end="", file=sys.stderr, flush=True)
            self._shown = False
