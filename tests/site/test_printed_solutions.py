"""The LaTeX of a small book, whose solutions must stand at its end."""

import re
import shutil

import nbformat
import pytest
from nbformat import v4

from scalebook.site import execution, sources
from scalebook.site.build import build

TOC = """format: jb-book
root: chapters/intro
parts:
- caption: All
  numbered: 1
  chapters:
  - file: chapters/01-first
  - file: chapters/02-second
    sections:
    - file: chapters/last
"""


@pytest.fixture
def latex(tmp_path, monkeypatch):
    monkeypatch.setattr(execution, "sources", list)  # the real book's derivations go unchecked
    shutil.copy(sources.home() / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text(TOC)
    (tmp_path / "chapters").mkdir()
    for page in ("intro", "last"):
        (tmp_path / f"chapters/{page}.md").write_text(f"# The {page} page")
    for page in ("01-first", "02-second"):
        cells = [
            v4.new_markdown_cell(f"# {page}"),
            v4.new_markdown_cell(
                f"### Exercise: Why\n\nAsk{page}", metadata={"tags": ["exercise"]}
            ),
            v4.new_markdown_cell(f"Answer{page}", metadata={"tags": ["solution"]}),
        ]
        language = {"language_info": {"name": "python", "file_extension": ".py"}}
        notebook = v4.new_notebook(cells=cells, metadata=language)
        nbformat.write(notebook, tmp_path / f"chapters/{page}.ipynb")
    assert build(tmp_path, "latex", stored_outputs=True)
    return (tmp_path / "_build/latex/feature-scaling-verified.tex").read_text(encoding="utf-8")


def test_solutions_come_last_and_are_linked_with_their_exercises_both_ways(latex):
    order = re.findall(r"Ask0\d|Answer0\d|The last page|chapter\{Solutions\}", latex)
    assert order == [
        "Ask01",
        "Ask02",
        "The last page",
        "chapter{Solutions}",
        "Answer01",
        "Answer02",
    ]
    links = re.findall(r"(?s)\\headinglabel\{(.*?)\}.*?\\headingpointer\{\w+\}\{(.*?)\}", latex)
    pairs = [(f"exercise-{n}-why", f"solution-{n}-why") for n in (1, 2)]
    assert links == pairs + [pair[::-1] for pair in pairs]
    assert r"\label{chapters/01-first:exercise-1-why}" in latex
    assert re.search(r"Solution to Exercise 2\.1 \(Why\)", latex)
