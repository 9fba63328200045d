import re
from pathlib import Path

import pytest

QUESTION = "% given: x > 0\n% let: y = 2x\n% goal: \\frac{y}{x} = 2\n"
START = "\\frac{y}{x} = \\frac{2x}{x}\n"
SOLUTION = "\\frac{y}{x} = \\frac{2x}{x} = 2\n"


def page_with(text, *options):
    return (
        "# Notes\n```{scalebook-exercise}\n" + "".join(f"{o}\n" for o in options) + f"{text}```\n"
    )


def test_an_exercise_shows_its_question(project):
    project.write("index.md", page_with(QUESTION, ":title: A ratio"))
    assert project.build() == []
    box = project.page().select_one(".scalebook-exercise")
    assert [paragraph.text for paragraph in box.select("p")] == [
        "A ratio",
        r"Given \(x > 0\).",
        r"Let \(y = 2x\).",
        r"Show that \(\frac{y}{x} = 2\).",
    ]
    assert box.details is None


def test_a_solution_is_folded_on_the_web_and_printed_elsewhere(project):
    project.write("index.md", page_with(QUESTION + "% solution\n" + SOLUTION))
    assert project.build() == []
    fold = project.page().select_one(".scalebook-exercise > details:not([open])")
    assert fold.summary.text == "Solution" and len(fold.select(".scalebook-proved")) == 2
    assert project.build("text") == []
    assert r"\frac{2x}{x}" in project.output("text/index.txt")


@pytest.mark.parametrize(
    ("solution", "start"),
    [
        (START, "index.md:7: the solution is unfinished"),
        ("1 + 1 = 2\n", "index.md:7: the solution is unfinished"),
        (START + "\n\\frac{2x}{x} = 3\n", "index.md:9: refuted"),
        ("", "index.md:7: "),
    ],
)
def test_a_solution_that_is_not_done_is_a_warning_in_every_build(project, solution, start):
    project.write("index.md", page_with(QUESTION + "% solution\n" + solution))
    for _ in range(2):
        (warning,) = project.build()
        assert warning.startswith(start)


def test_a_changed_solution_file_is_marked_again(project):
    directive = ".. scalebook-exercise::\n   :file: ratio.tex\n   :solution: answer.tex\n"
    project.write("index.rst", "Notes\n=====\n\n" + directive)
    project.write("ratio.tex", QUESTION)
    project.write("answer.tex", SOLUTION)
    assert project.build() == []
    project.write("answer.tex", START)
    (warning,) = project.build()
    assert warning.startswith("answer.tex:1: the solution is unfinished")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (page_with("% given: x > 0\n"), "goal"),
        (page_with(QUESTION + "% solution\n" + SOLUTION, ":solution: a.tex"), "not both"),
    ],
)
def test_a_bad_exercise_names_the_cause(project, text, cause):
    project.write("index.md", text)
    (warning,) = project.build()
    assert warning.startswith("index.md:") and cause in warning


def test_an_exercise_may_allow_a_shared_result(project):
    project.configure(scalebook_results=["results.tex"])
    project.write("results.tex", "% derivation: my-square\n(a + b)^2 = a^2 + 2ab + b^2\n")
    goal = "(a + b)^2 - b^2 = a^2 + 2ab"
    text = f"% goal: {goal}\n% allow: my-square\n% solution\n{goal} % by: lemma my-square\n"
    project.write("index.md", page_with(text))
    assert project.build() == []
    assert "Use only: my-square." in project.page().text


def test_the_example_in_the_docs_builds_and_fails_as_they_say(project):
    docs = (Path(__file__).parents[2] / "docs" / "authors.md").read_text(encoding="utf-8")
    project.write("conf.py", re.search(r"(?s)```python\n(.*?)```", docs)[1])
    notes = re.search(r"(?s)````markdown\n(.*?)````", docs)[1]
    project.write("index.md", notes)
    assert project.build() == []
    assert len(project.page().select(".scalebook-proved")) == 4
    project.write("index.md", notes.replace("2ab", "ab", 1))
    assert project.build()[0].startswith("index.md:8: refuted")
