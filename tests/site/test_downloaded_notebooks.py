"""A notebook's links, once it is away from the other chapters."""

import nbformat
import pytest
from nbformat import v4
from sphinx.cmd.build import build_main

from scalebook.notebook import check
from scalebook.site import sources

SITE = "https://example.org/book"
SETTINGS = """
from scalebook.site.notebook_links import register as setup

extensions, nb_execution_mode, root_doc = ["myst_nb"], "off", "chapters/first"
html_sourcelink_suffix, exclude_patterns, myst_heading_anchors = "", ["_build"], 2
"""
MOVED = {
    "[a](other.md)": f"[a]({SITE}/chapters/other.html)",
    "[b](other.md#the-kernels-rules)": f"[b]({SITE}/chapters/other.html#the-kernel-s-rules)",
    '[c](<./first.ipynb> "title")': f'[c](<{SITE}/chapters/first.html> "title")',
    "[d]: ../chapters/other.md": f"[d]: {SITE}/chapters/other.html",
    '<a id="e" href="first.ipynb#x">e</a>': f'<a id="e" href="{SITE}/chapters/first.html#x">e</a>',
}
KEPT = [
    "`[a](other.md)`",
    "```\n[a](other.md)\n```",
    "[a](https://example.net/other.md)",
    '<a href="homework.md">mine</a>',
    "[a](#first)",
]


def downloaded(book, address):
    texts = ["# First", *MOVED, *KEPT]
    data = {"text/markdown": "[a](other.md)", "text/html": '<a href="other.md">a</a>'}
    cell = v4.new_code_cell("'[a](other.md)'", outputs=[v4.new_output("display_data", data=data)])
    notebook = v4.new_notebook(
        cells=[*map(v4.new_markdown_cell, texts), cell],
        metadata={"language_info": {"name": "python", "file_extension": ".py"}},
    )
    (book / "chapters").mkdir()
    nbformat.write(notebook, book / "chapters/first.ipynb")
    (book / "chapters/other.md").write_text("# Other\n\n## The kernel's rules")
    (book / "conf.py").write_text(f"{SETTINGS}html_baseurl = {address!r}")
    assert build_main(["-q", str(book), str(book / "_build")]) == 0
    return notebook, nbformat.read(book / "_build/_sources/chapters/first.ipynb", as_version=4)


def test_links_in_text_and_outputs_lead_to_the_site(tmp_path):
    original, download = downloaded(tmp_path, SITE + "/")
    *texts, code = download.cells
    assert [cell.source for cell in texts] == ["# First", *MOVED.values(), *KEPT]
    assert code.source == original.cells[-1].source
    assert all(f"{SITE}/chapters/other.html" in text for text in code.outputs[0].data.values())
    assert nbformat.read(tmp_path / "chapters/first.ipynb", as_version=4) == original


def test_without_an_address_nothing_changes(tmp_path):
    original, download = downloaded(tmp_path, "")
    assert download == original


@pytest.mark.parametrize("is_beside", [False, True])
def test_a_new_run_links_to_the_site_unless_the_chapter_is_at_hand(
    is_beside, tmp_path, monkeypatch
):
    (tmp_path / "_config.yml").write_text(f"html:\n  baseurl: {SITE}\n")
    monkeypatch.setattr(sources, "home", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    page = f"{SITE}/chapters/04-gaussian-integral.html"
    if is_beside:
        (tmp_path / (page := "04-gaussian-integral.ipynb")).touch()
    html = check(r"\Gamma(4) = 3\Gamma(3) % by: lemma gamma-recurrence with s = 3")._repr_html_()
    assert f'of <a href="{page}#result-gamma-recurrence">gamma-recurrence</a> holds here' in html
