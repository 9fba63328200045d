"""Documents and folders, through the command and through a notebook's `check`."""

import io
import json
import os
import subprocess
import sys

import pytest

from scalebook import checker_files, derivations
from scalebook.cli import main
from scalebook.display import progress
from scalebook.notebook import check

RIGHT = "Let $x > 0$. Then we have\n\n$$\\sqrt{x^2} = x.$$\n"
WRONG = "Expanding the square gives\n\n$$(a + b)^2 = a^2 + 2ab + b^2$$\n\n$$1 + 1 = 3$$\n"
CONDITIONAL = "Cancelling the factor gives\n\n$$\\frac{2s}{s} = 2.$$\n"
ASSUMED = "We define the score by\n\n$$z := 2x + 1.$$\n"


def notebook(*sources, picture=""):
    output = {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [output], "source": ["plot()"]}]
    for source in sources:
        cells.append({"cell_type": "markdown", "metadata": {}, "source": source.splitlines(True)})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write_file


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["check", *arguments])
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "flags", "status", "verdict"),
    [
        (RIGHT, ["--strict"], 0, "proved"),
        (WRONG, [], 1, "refuted"),
        (CONDITIONAL, [], 0, "conditional"),
        (CONDITIONAL, ["--strict"], 1, "conditional"),
        (ASSUMED, [], 1, "assumed"),
    ],
)
def test_the_exit_status_of_a_document(text, flags, status, verdict, write, capsys):
    assert main(["check", *flags, write("hw.md", text)]) == status
    printed = capsys.readouterr().out
    assert printed.splitlines()[-1].startswith(f"hw.md: {verdict} (")
    assert ("Nothing was checked" in printed) == (verdict == "assumed")


def test_the_strict_format_stays_strict_and_points_to_the_switch(write, capsys):
    file = write("hw.tex", r"\frac{2s}{s} = 2")
    assert main(["check", file]) == 1
    assert "--assume" in capsys.readouterr().out
    assert main(["check", "--assume", file]) == 0
    assert "hw.tex: conditional" in capsys.readouterr().out
    assert main(["check", "--no-assume", file]) == 1
    assert "--assume" not in capsys.readouterr().out


def test_the_function_is_strict_unless_it_is_told_otherwise():
    assert derivations.check(RIGHT).pieces == ()
    assert derivations.check(RIGHT, assume=None).verdict == "proved"
    assert derivations.check(r"\frac{2s}{s} = 2", assume=None).verdict == "refuted"
    assert derivations.check(r"\frac{2s}{s} = 2", assume=True).verdict == "conditional"


@pytest.mark.parametrize("processes", [1, 2])
def test_a_folder_gives_its_files_in_order(processes, write, capsys, monkeypatch):
    monkeypatch.setattr(checker_files, "processes", lambda: processes)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1 = 2")))
    texts = {"a.md": WRONG, "b/c.ipynb": notebook(RIGHT), "b.TEX": "1 = 1", "d.md": CONDITIONAL}
    for name, text in texts.items():
        write(f"notes/{name}", text)
    for name in (".git/x.md", ".ipynb_checkpoints/c.ipynb", ".hidden.md", "data.csv"):
        write(f"notes/{name}", WRONG)
    assert main(["check", "--json", "notes", "-"]) == 1
    reports = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [r["file"] for r in reports] == [*(os.path.join("notes", n) for n in texts), "-"]
    verdicts = ["refuted", "proved", "proved", "conditional", "refuted"]
    assert [r["verdict"] for r in reports] == verdicts


def test_a_folder_with_nothing_to_check_is_an_error(write, capsys):
    write("notes/data.csv", "1,2")
    assert "notes holds no .md, .tex or .ipynb file" in refusal(capsys, "notes")


def test_a_notebook_names_its_cell_whatever_the_size_of_its_outputs(write, capsys):
    text = notebook(RIGHT, WRONG, picture="A" * 6_000_000)
    line = text[: text.index("1 + 1")].count("\n") + 1
    assert main(["check", write("hw.ipynb", text)]) == 1
    (wrong,) = [row for row in capsys.readouterr().out.splitlines() if "first wrong line" in row]
    assert wrong.startswith(f"hw.ipynb:{line}:") and "cell 3:" in wrong


def test_the_page_has_every_file(write, tmp_path):
    files = [write("a.md", WRONG), write("b.tex", "x + x = 2x"), "absent.md"]
    assert main(["check", "--html", "report.html", *files]) == 2
    page = (tmp_path / "report.html").read_text("utf-8")
    assert [page.count(f"<h1>{file}</h1>") for file in files] == [1, 1, 1]
    assert "The first wrong line is" in page and "cannot be opened" in page
    assert "<math" in page and "\\(" not in page


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("other.md", "would be overwritten"),
        ("./notes.txt", "is the file to check"),
        ("absent/report.html", "there is no folder absent"),
        (".", "it is a folder"),
    ],
)
def test_the_page_is_refused_a_bad_place(out, cause, write, capsys, tmp_path):
    assert cause in refusal(capsys, "--html", out, write("notes.txt", RIGHT))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("notes.txt", RIGHT)]


def test_a_document_gets_no_certificate(write, capsys, tmp_path):
    said = refusal(capsys, "--certificate", "proof.json", write("hw.md", RIGHT))
    assert "--certificate is for the strict format" in said
    assert not (tmp_path / "proof.json").exists()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_in_a_terminal_and_is_wiped(is_terminal, write, capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    main(["check", write("hw.md", WRONG)])
    printed = capsys.readouterr()
    assert ("% checking hw.md" in printed.err) == printed.err.endswith("\r\x1b[K") == is_terminal
    assert "checking" not in printed.out


def test_a_closed_pipe_ends_the_command_quietly(write):
    command = [sys.executable, "-m", "scalebook", "check", write("hw.md", WRONG)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


def test_a_notebook_checks_a_text_or_a_path(write, tmp_path):
    assert check(RIGHT).verdict == "proved"
    assert check(r"\frac{2s}{s} = 2", assume=True).verdict == "conditional"
    checked = check(tmp_path / write("hw.md", WRONG))
    assert [(step.line, step.verdict) for step in checked.steps] == [(3, "proved"), (5, "refuted")]
    assert "Expanding the square gives" in checked._repr_html_()
    assert "cannot be opened" in repr(check(tmp_path / "absent.md"))
