"""What the build writes for the checker page, and when it writes it again."""

import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest
from driver import CHECKER

from scalebook.site.browser import link, npm, runtime


@pytest.fixture
def book(tmp_path):
    (tmp_path / "chapters").mkdir()
    (tmp_path / "index.md").write_text("# Book\n```{toctree}\nchapters/checker\nchapters/one\n```")
    (tmp_path / "chapters/checker.md").write_text("# Checker")
    (tmp_path / "chapters/one.md").write_text("# One")
    (tmp_path / "conf.py").write_text("extensions = ['myst_parser', 'scalebook.site.browser']")
    return tmp_path


def build_without_npm(book):
    command = [sys.executable, "-m", "sphinx", "-W", book, book / "_build/html"]
    built = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return built.stdout, (book / "_build/html" / CHECKER).read_text("utf-8")


@pytest.fixture
def downloads(monkeypatch):
    """Stands in for npm and Node.js, and lists the packages asked for."""
    asked = []

    def fetch(package, names, folder):
        asked.append(package)
        folder.mkdir()
        for name in names:
            (folder / name).write_text(name)

    monkeypatch.setattr(npm, "fetch", fetch)
    monkeypatch.setattr(npm, "run", lambda *_, folder: None)
    return asked


def test_a_build_says_when_it_has_no_python_and_the_next_takes_it_from_the_cache(book, downloads):
    printed, page = build_without_npm(book)
    assert "Left out: the checker in the browser, because npm is not installed" in printed
    assert '"runtime": null' in page

    runtime.install(book / "_build/elsewhere", cache=book / "_build/cache/python")
    (book / "chapters/one.md").write_text(f'# One\n<a href="{link.address("1 = 2")}">Try</a>')
    printed, page = build_without_npm(book)
    assert "Left out" not in printed
    assert '"runtime": "../_static/python/"' in page
    ((text, reply),) = json.loads((book / "_build/html/_static/checker-reports.json").read_text())
    assert (text, reply["verdict"]) == ("1 = 2", "refuted")


@pytest.fixture
def module(tmp_path, monkeypatch):
    """The only library file that goes into the archive."""
    path = tmp_path / "library.py"
    path.write_text("first")
    monkeypatch.setattr(runtime, "_library_files", lambda _: [(path, path.name)])
    return path


def test_python_is_made_again_only_when_an_input_changes(tmp_path, downloads, module, monkeypatch):
    site, cache = tmp_path / "site", tmp_path / "cache"
    runtime.install(site, cache)
    module.touch()
    runtime.install(site, cache)
    assert len(downloads) == 1
    module.write_text("other")
    runtime.install(site, cache)
    with ZipFile(site / runtime.ARCHIVE) as archive:
        assert archive.read(module.name) == b"other"
    monkeypatch.setattr(runtime, "PYODIDE", "pyodide@next")
    runtime.install(site, cache)
    assert downloads[2:] == ["pyodide@next"]
    assert len(list(cache.iterdir())) == 1


def test_a_failed_step_leaves_no_python_to_be_reused(tmp_path, downloads, module, monkeypatch):
    def fail(*_, folder):
        raise npm.Unavailable("node failed")

    monkeypatch.setattr(npm, "run", fail)
    for _ in range(2):
        with pytest.raises(npm.Unavailable):
            runtime.install(tmp_path / "site", tmp_path / "cache")
    assert not (tmp_path / "site").exists()
