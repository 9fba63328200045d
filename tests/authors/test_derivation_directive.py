import shlex
from pathlib import Path

import pytest
import yaml

from scalebook import cli

SQUARE = "% derivation: my-square\n(a + b)^2 = a^2 + 2ab + b^2\n"
CITING = "(a + b)^2 - b^2 = a^2 + 2ab % by: lemma my-square\n"


def fenced(text, *options):
    return "```{scalebook-derivation}\n" + "".join(f"{o}\n" for o in options) + f"{text}```\n\n"


def places(warnings):
    return [": ".join(warning.split(": ")[:2]) for warning in warnings]


def test_a_proved_derivation_is_shown_with_its_hypotheses(project):
    project.write(
        "index.md", "# Notes\n" + fenced("% title: <b>Root</b>\n% given: x > 0\n\\sqrt{x^2} = x\n")
    )
    assert project.build() == []
    box = project.page().select_one(".scalebook-derivation")
    assert box.strong.text == "<b>Root</b>"
    assert [math.text for math in box.select(".math")[:3]] == [
        r"\(x > 0\)",
        r"\(\displaystyle \sqrt{x^2}\)",
        r"\(\displaystyle {}= x\)",
    ]
    assert box.select_one(".scalebook-verdict strong").text == "proved"
    assert ".scalebook-step" in project.output("html/_static/scalebook-directives.css")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "index.rst",
            "Notes\n=====\n\n.. scalebook-derivation::\n\n   x + x = 2x\n\n   1 + 1 = 3\n",
        ),
        (
            "index.rst",
            "Notes\n=====\n\n.. note::\n\n   .. scalebook-derivation::\n\n      1 + 1 = 3\n",
        ),
        ("index.md", "# Notes\n\n```{scalebook-derivation}\nx + x = 2x\n\n1 + 1 = 3\n```\n"),
        ("index.md", "# Notes\n\n```{scalebook-derivation}\n:name: sum\n\n1 + 1 = 3\n```\n"),
        ("index.md", "# Notes\n\n```{scalebook-derivation}\n:name: sum\n\n1 + 1 = 3\n\n```\n"),
        ("index.md", "# Notes\n\n````{note}\n```{scalebook-derivation}\n1 + 1 = 3\n```\n````\n"),
    ],
)
def test_a_false_step_is_a_warning_at_its_line_in_every_build(project, name, text):
    project.write(name, text)
    line = text[: text.index("1 + 1")].count("\n") + 1
    assert places(project.build()) == places(project.build()) == [f"{name}:{line}: refuted"]


def test_a_changed_file_is_checked_again(project):
    project.write("index.md", "# Notes\n" + fenced("", ":file: square.tex"))
    project.write("square.tex", SQUARE)
    assert project.build() == []
    project.write("square.tex", SQUARE.replace("2ab", "ab"))
    assert places(project.build()) == ["square.tex:2: refuted"]


def test_an_earlier_result_is_cited_and_linked(project):
    project.write("index.md", "# Notes\n" + fenced(SQUARE) + fenced(CITING))
    assert project.build() == []
    page = project.page()
    assert page.select_one(".scalebook-verdict a")["href"] == "#result-my-square"
    assert page.select_one("#result-my-square strong").text == "my-square"


def test_a_later_result_cannot_be_cited(project):
    project.write("index.md", "# Notes\n" + fenced(CITING) + fenced(SQUARE))
    (warning,) = project.build()
    assert warning.startswith("index.md:3: not shown") and "my-square" in warning


def test_shared_results_serve_every_page_of_a_parallel_build(project):
    project.configure(scalebook_results=["results.tex"])
    project.write("results.tex", SQUARE + "% derivation: double\nx + x = 2x\n")
    shown = fenced("", ":file: results.tex", ":only: double")
    project.write("index.md", "# Notes\n```{toctree}\n:glob:\npage*\n```\n" + shown)
    for number in range(6):
        project.write(f"page{number}.md", "# Page\n" + fenced(CITING))
    assert project.build(parallel=2) == []
    assert [box["id"] for box in project.page().select(".scalebook-box")] == ["result-double"]

    project.write("results.tex", SQUARE.replace("2ab", "ab") + "% derivation: double\nx + x = 2x\n")
    pages = [f"page{number}.md:3: not shown" for number in range(6)]
    for _ in range(2):
        assert sorted(places(project.build(parallel=2))) == [*pages, "results.tex:2: refuted"]


def test_a_file_is_shown_piece_by_piece(project):
    project.write("two.tex", SQUARE + "% derivation: less\n" + CITING)
    pieces = [fenced("", ":file: two.tex", f":only: {name}") for name in ("my-square", "less")]
    project.write("index.md", "# Notes\n" + "".join(pieces))
    assert project.build() == []
    assert len(project.page().select(".scalebook-proved")) == 2


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        (fenced(""), "give either content or the option :file:"),
        (fenced("x = x\n", ":file: a.tex"), "give either content or the option :file:"),
        (fenced("", ":file: absent.tex"), "absent.tex:1: The file cannot be opened"),
        (fenced(SQUARE, ":only: cube"), "called 'cube'; the names are: my-square"),
    ],
)
def test_a_misused_directive_names_the_cause(project, directive, cause):
    project.write("index.md", "# Notes\n" + directive)
    (warning,) = project.build()
    assert warning.startswith("index.md:2: ") and cause in warning


@pytest.mark.parametrize(
    ("setting", "cause"), [("a.tex", "must be a list"), (["a.tex"], "cannot be opened")]
)
def test_a_bad_list_of_results_names_the_cause(project, setting, cause):
    project.configure(scalebook_results=setting)
    project.write("index.md", "# Notes\n")
    with pytest.raises(RuntimeError, match=f"Configuration error:\n.*{cause}"):
        project.build()


@pytest.mark.parametrize(
    ("builder", "file"),
    [("text", "index.txt"), ("latex", "notes.tex"), ("man", "notes.1"), ("texinfo", "notes.texi")],
)
def test_other_builders_print_the_steps_and_what_is_folded(project, builder, file):
    project.configure(project="notes")
    project.write("index.md", "# Notes\n" + fenced(SQUARE) + fenced(CITING))
    assert project.build(builder) == []
    printed = project.output(f"{builder}/{file}")
    assert "a^2 + 2ab + b^2" in printed and "proved" in printed and "Taken as read" in printed


def test_the_books_extension_gives_another_project_the_directives(project):
    project.configure(["myst_parser", "sphinx_exercise", "scalebook.site"])
    project.write("index.md", "# Notes\n" + fenced("1 + 1 = 3\n"))
    assert places(project.build()) == ["index.md:3: refuted"]


@pytest.mark.parametrize(("text", "status"), [(SQUARE, 0), ("1 + 1 = 3\n", 1)])
def test_the_hooks_command_fails_on_a_false_step(project, text, status):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    project.write("a.tex", text)
    program, *arguments = shlex.split(hook["entry"])
    assert program == "scalebook"
    assert cli.main([*arguments, str(project.folder / "a.tex")]) == status
