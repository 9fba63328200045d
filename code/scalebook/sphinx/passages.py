"""Text for the checker, with the place in the author's sources of each of its lines."""

from __future__ import annotations

import linecache
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from docutils.parsers.rst.states import RSTState
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from scalebook.checker.report import StepReport, Verdict
from scalebook.checker_files import FileError, read
from scalebook.display.wording import printable

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Passage:
    text: str
    file: str
    first_line: int = 1

    @classmethod
    def of_file(cls, path: Path) -> Passage:
        """Raises `Unusable` if the file cannot be read."""
        try:
            return cls(read(str(path)), str(path.resolve()))
        except FileError as error:
            line, _, message = error.args
            raise Unusable(f"{path}:{line}: {message}") from None

    @classmethod
    def of_content(cls, directive: SphinxDirective) -> Passage:
        text = "\n".join(directive.content) + "\n"
        if isinstance(directive.state, RSTState):
            file, offset = directive.content.items[0]
            return cls(text, file, offset + 1)
        # MyST counts the offset from the directive, and not from the top of the file.
        file, line = directive.get_source_info()
        line += directive.content_offset + 1
        # It counts one too many when there are options and the content ends in a blank line.
        linecache.checkcache(file)
        opening = directive.content[0].strip()
        before, at = (linecache.getline(file, n).strip() for n in (line - 1, line))
        return cls(text, file, line - 1 if before == opening != at else line)

    def warn(self, line: int, message: str) -> None:
        warn(f"{self.file}:{self.first_line + line - 1}", message)

    def warn_of_unproved(self, steps: Iterable[StepReport]) -> None:
        for step in steps:
            if step.verdict is not Verdict.PROVED:
                self.warn(step.line, f"{step.verdict}: {step.message}")


class Unusable(Exception):
    """What a directive or a setting asks for cannot be had."""


def warn(place: str | None, message: str) -> None:
    logger.warning("%s", printable(message), location=place, type="scalebook", subtype="check")
