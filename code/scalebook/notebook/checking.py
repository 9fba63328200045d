"""A reader's own derivation or document, checked in a notebook."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scalebook.checker.report import Report, StepReport, Verdict


@dataclass(frozen=True, repr=False)
class Checked:
    """A report that shows itself when it is the last value of a cell."""

    report: Report

    @property
    def verdict(self) -> Verdict:
        return self.report.verdict

    @property
    def steps(self) -> tuple[StepReport, ...]:
        return self.report.steps

    def __repr__(self) -> str:
        from scalebook.display import terminal

        return terminal(self.report)

    def _repr_html_(self) -> str:
        from scalebook.display import html
        from scalebook.notebook.results import result_links

        return html(self.report, result_links())


def check(text: str | os.PathLike[str], *, assume: bool | None = None) -> Checked:
    r"""Check a derivation or a document, with the book's results available to cite.

    A wrong or unreadable text gets a report, not an exception. Pass a raw string, so that Python
    leaves the backslashes alone: `check(r"\frac{2x}{2} = x")`. Pass a file as a path:
    `check(Path("homework.md"))`. `assume` is that of `scalebook.derivations.check`.
    """
    from scalebook import checker_files, derivations

    if isinstance(text, os.PathLike):
        return Checked(checker_files.check_file(os.fspath(text), assume))
    if not isinstance(text, str):
        kind = type(text).__name__
        raise TypeError(f"check takes LaTeX as a string, or a file as a Path, not {kind}")
    return Checked(derivations.check(text, "<cell>", assume=assume))


def load_ipython_extension(shell: Any) -> None:
    """After `%load_ext scalebook.notebook`, a cell that starts with `%%check` is checked."""
    shell.register_magic_function(_check_cell, "cell", "check")


def _check_cell(flags: str, cell: str) -> Checked:
    """Check the rest of the cell. `--assume` or `--no-assume` may follow `%%check`."""
    assume = {"--assume": True, "--no-assume": False}.get(flags.strip())
    # The line that holds `%%check` counts, so that the report's line numbers are the cell's.
    return check("\n" + cell, assume=assume)
