from pathlib import Path

import pytest
from nbformat import v4

from scalebook.notebook import check
from scalebook.notebook.running import NotebookError
from scalebook.site.cells import adapt_reports, translate
from scalebook.site.citing import bibtex
from scalebook.site.equations import Mark, displays


def text(source, *tags):
    return v4.new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags, outputs=()):
    return v4.new_code_cell(source, metadata={"tags": list(tags)}, outputs=list(outputs))


def translated(*cells):
    return translate(v4.new_notebook(cells=list(cells)), Path("03-page.ipynb")).cells


def test_an_attempt_is_typeset_and_keeps_its_verdict_to_itself():
    verdict = v4.new_output("stream", name="stdout", text="refuted")
    cells = translated(
        text("### Exercise: A slip\n\nMend it.", "exercise"),
        code(
            'check(r"""\na &< "b" % by: algebra\n""")',
            "attempt",
            "remove-output",
            outputs=[verdict],
        ),
        text("Like this.", "solution"),
    )
    assert ":label: exercise-3-a-slip" in cells[0].source
    assert "{attempt}" in cells[1].source and 'a &< "b" % by: algebra' in cells[1].source
    assert cells[2].outputs == []
    assert "{exercise-end}" in cells[3].source and "{solution-start}" in cells[4].source


def test_a_report_links_to_a_notebook_in_jupyterlab_and_to_a_page_on_the_site(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "chapters")
    html = check(r"\Gamma(1/2) = \sqrt{\pi} % by: lemma gamma-half")._repr_html_()
    assert 'href="04-gaussian-integral.ipynb#result-gamma-half"' in html
    output = v4.new_output("display_data", data={"text/html": html})
    notebook = v4.new_notebook(cells=[code("check()", outputs=[output])])
    adapt_reports(notebook, for_print=False)
    assert notebook.cells[0].outputs[0].data["text/html"] == html.replace(".ipynb", ".html")


def test_output_before_and_after_a_derivation_keeps_its_place():
    printed = v4.new_output("stream", name="stdout", text="text")
    role = {"scalebook": {"role": "derivation", "name": "a-name"}}
    shown = v4.new_output("display_data", data={"text/plain": ""}, metadata=role)
    before, result, after = translated(code("show()", outputs=[printed, shown, printed]))
    assert (before.source, before.outputs) == ("show()", [printed])
    assert "{derivation} a-name" in result.source
    assert (after.metadata.tags, after.outputs) == (["remove-input"], [printed])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(text("Do it.", "exercise"), "### Exercise: Title"), (text("So.", "solution"), "no exercise")],
)
def test_a_malformed_exercise_names_its_notebook(cell, cause):
    with pytest.raises(NotebookError, match=f"03-page.ipynb.*{cause}"):
        translated(cell)


@pytest.mark.parametrize(
    ("markdown", "marks"),
    [
        ("$$\n% definition\na = b\n$$", [Mark.DEFINITION]),
        ("- Item\n\n  $$\n  % argued in prose\n  a = b\n  $$", [Mark.PROSE]),
        ("$$\na = b % definition\n$$", [None]),
        ("So $$a = b$$ holds.", [None]),
        ("\\begin{align}\na &= b\n\\end{align}", [None]),
        ("```{math}\na = b\n```", [None]),
        ("$a = b$ and `$$c$$`\n\n```latex\n$$a = b$$\n```", []),
    ],
)
def test_every_way_to_type_a_display_is_counted(tmp_path, markdown, marks):
    page = tmp_path / "page.md"
    page.write_text(markdown)
    assert [display.mark for display in displays(page)] == marks


def test_bibtex_has_an_address_only_when_the_site_does():
    citation = {"title": "T", "authors": [{"name": "N"}], "date-released": "2026", "version": "1"}
    assert "url" not in bibtex(citation, "")
    assert "url    = {https://example.org/}" in bibtex(citation, "https://example.org/")
