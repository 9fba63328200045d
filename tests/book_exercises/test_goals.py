"""The book's goals, held against the chapters that set the exercises and show their solutions."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

import pytest

from scalebook.derivations import check, sources
from scalebook.exercises import Exercise, Status, book
from scalebook.notebook import running
from scalebook.site.cells import attempted_derivation, translate

CHAPTERS = Path(__file__).parents[2] / "chapters"
GOALS = book.exercises()

# The solution names the mistake, and links to the result in the text that has the mended steps.
SOLVED_IN_THE_TEXT = {
    "04-gaussian-integral#exercise-4-a-hill-of-the-wrong-volume": "gaussian-squared",
    "07-standardizing#exercise-7-a-density-with-the-wrong-area": "standardized-density",
}
SOLVED_IN_PROSE = {"14-pipelines#exercise-14-an-error-in-dollars"}
# What the chapter shows is no answer as it stands. The file's steps must still be the chapter's.
NOT_SHOWN_AS_AN_ANSWER = {
    "06-variance#exercise-6-a-negative-variance": "leaves out the sound first step",
    "08-covariance#exercise-8-a-scale-that-runs-backwards": "proves more, with other hypotheses",
    "11-pca-lda#exercise-11-more-than-all-of-the-variance": "has a wider hypothesis",
    "15-floating-point#exercise-15-a-simpler-update": "leaves out the sound first step",
}
WITHOUT_A_LIMIT = {
    "10-distances#exercise-10-the-tipping-point": "the work is to find the value",
    "13-trees#exercise-13-bits-or-natural-logarithms": "its first step only spells out log_2",
}


@dataclass(frozen=True)
class InChapter:
    start: str
    solutions: tuple[str, ...]


@cache
def result_texts():
    parts = (re.split(r"(?m)^% derivation: *(\S+).*\n", p.read_text("utf-8")) for p in sources())
    return {name: text for part in parts for name, text in zip(part[1::2], part[2::2], strict=True)}


def shown_by(cell):
    if text := attempted_derivation(cell):
        return [text]
    return [result_texts()[name] for name in re.findall(r'derivation\("(.+?)"\)', cell.source)]


def derive_exercises(path):
    notebook = running.read(path)
    page = "\n".join(cell.source for cell in translate(notebook, path).cells)
    anchors = re.findall(r"(?m)^:label: (exercise-.+)", page)
    places = [i for i, cell in enumerate(notebook.cells) if "exercise" in running.tags(cell)]
    for anchor, place in zip(anchors, places, strict=True):
        attempt, *rest = notebook.cells[place + 1 :]
        if start := attempted_derivation(attempt):
            key = f"{path.stem}#{anchor}"
            cells = takewhile(lambda cell: "solution" in running.tags(cell), rest)
            shown = [text for cell in cells if cell.cell_type == "code" for text in shown_by(cell)]
            if key in SOLVED_IN_THE_TEXT:
                shown = [result_texts()[SOLVED_IN_THE_TEXT[key]]]
            yield key, InChapter(start, tuple(shown))


@cache
def in_chapters():
    return dict(pair for path in CHAPTERS.glob("*.ipynb") for pair in derive_exercises(path))


@cache
def exercise(key):
    return Exercise(GOALS[key].text, key)


def steps(text):
    """What each step arrives at."""
    return [(step.relation_tex, step.right_tex) for step in check(text).steps]


def each(keys):
    return pytest.mark.parametrize("key", sorted(keys))


def test_every_derive_exercise_has_a_file_and_every_file_an_exercise():
    assert sorted(GOALS) == sorted(in_chapters())


@each(GOALS)
def test_the_solution_in_the_file_is_done(key):
    mark = exercise(key).mark(GOALS[key].solution)
    assert mark.status is Status.DONE, mark.reason


@each(GOALS.keys() - SOLVED_IN_PROSE - NOT_SHOWN_AS_AN_ANSWER.keys())
def test_the_solution_that_the_chapter_shows_is_done(key):
    first, *others = in_chapters()[key].solutions
    # Each goal has a result of its own. Any further result is an aside.
    goals = GOALS[key].text.count("% goal:")
    mark = exercise(key).mark("\n".join([first, *others[: goals - 1]]))
    assert mark.status is Status.DONE, mark.reason


@each(GOALS.keys() - SOLVED_IN_PROSE)
def test_the_file_has_the_steps_of_the_chapter(key):
    chapter = in_chapters()[key]
    shown = {step for text in (chapter.start, *chapter.solutions) for step in steps(text)}
    header = "".join(re.findall(r"(?m)^% (?:given|let):.*\n", GOALS[key].text))
    own = steps(header + GOALS[key].solution)
    assert own and set(own) <= shown


@each(GOALS)
def test_the_starting_text_is_read_and_is_not_done(key):
    mark = exercise(key).mark(in_chapters()[key].start)
    assert mark.status in (Status.UNFINISHED, Status.WRONG), mark.reason


@each(key for key in GOALS.keys() - WITHOUT_A_LIMIT if GOALS[key].solution.count("% by:") > 1)
def test_the_goal_alone_is_not_done_where_the_solution_takes_several_steps(key):
    assert "% limit:" in GOALS[key].text
    mark = exercise(key).mark("\n\n".join(re.findall(r"% goal: (.+)", GOALS[key].text)))
    assert mark.status is Status.UNFINISHED, mark.reason


@each(key for key in GOALS if "% limit:" in GOALS[key].text)
def test_a_side_in_disguise_is_no_step(key):
    for disguise in (r"e^0 \left({}\right)", r"\ln 1 + {}", r"\frac{{\sqrt{{4}}}}{{2}} ({})"):
        text = "\n\n".join(
            f"{goal.left_tex} {goal.relation_tex} {disguise.format(goal.right_tex)}"
            f" = {goal.right_tex}"
            for goal in check(exercise(key).opening).steps
        )
        assert exercise(key).mark(text).status is not Status.DONE, text


def test_a_file_is_parted_at_its_solution():
    assert GOALS["check-your-own#exercise-check-the-missing-hypothesis"] == book.BookExercise(
        page="check-your-own",
        anchor="exercise-check-the-missing-hypothesis",
        text="% given: x \\ne 0\n% goal: \\ln(x^2) = 2 \\ln \\lvert x \\rvert\n",
        solution="\\ln(x^2) = 2 \\ln \\lvert x \\rvert\n",
    )


def test_a_file_without_a_solution_is_named(tmp_path, monkeypatch):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "bare.tex").write_text("% goal: 1 + 1 = 2\n")
    monkeypatch.setattr(book, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match="bare.tex: the goal needs a line '% solution'"):
        book.exercises()
