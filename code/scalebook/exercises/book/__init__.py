"""The goals of the book's derive exercises, each in `<page>/<anchor>.tex` with its solution."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
_DIVIDER = "% solution"


@dataclass(frozen=True)
class BookExercise:
    page: str  # the notebook that sets it, without folder or suffix
    anchor: str  # its id on that page
    text: str  # what `Exercise` reads
    solution: str  # an answer that is done, from which hints are taken


def exercises() -> dict[str, BookExercise]:
    """Every exercise that has a goal, by `<page>#<anchor>`."""
    found = (_read(path) for path in sorted(FOLDER.glob("*/*.tex")))
    return {f"{exercise.page}#{exercise.anchor}": exercise for exercise in found}


def _read(path: Path) -> BookExercise:
    text, _, solution = path.read_text(encoding="utf-8").partition(f"\n{_DIVIDER}\n")
    if not solution.strip():
        raise ValueError(f"{path}: the goal needs a line '{_DIVIDER}' after it, and then the steps")
    return BookExercise(path.parent.name, path.stem, text + "\n", solution)
