"""`scalebook mark` on a folder."""

import csv
import json
from pathlib import Path

import pytest

from scalebook.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("exercise.tex").write_text("% goal: a + a = 2a\n")
    Path("=done.tex").write_text("2a = a + a")
    Path("binary.tex").write_bytes(b"\xff\xfe\x00")
    Path("idle.md").write_text("Clearly $1 + 1 = 2$.")
    Path("slip.tex").write_text("a + a = 3a")


def test_one_bad_file_does_not_stop_the_rest(capsys):
    assert main(["mark", "--json", "exercise.tex", ".", "missing.tex"]) == 1
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert {tuple(row) for row in rows} == {("file", "status", "reason")}
    assert [(Path(row["file"]).name, row["status"]) for row in rows] == [
        ("=done.tex", "done"),
        ("binary.tex", "unreadable"),
        ("idle.md", "unfinished"),
        ("slip.tex", "wrong"),
        ("missing.tex", "unreadable"),
    ]


def test_a_name_stays_text_in_a_spreadsheet(capsys):
    assert main(["mark", "--csv", "exercise.tex", "=done.tex"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["file"], row["status"]) == ("'=done.tex", "done")


def test_the_table_ends_in_a_count(capsys):
    main(["mark", "exercise.tex", "=done.tex", "slip.tex"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["file", "status", "reason"]
    assert lines[-1] == "1 done, 1 wrong"


def test_an_exercise_without_a_goal_is_refused(capsys):
    assert main(["mark", "slip.tex", "idle.md"]) == 2
    assert "slip.tex:1: the exercise cannot be read" in capsys.readouterr().err
