"""What search takes from a finished page."""

import json

import pytest

from scalebook.site.search import formulas, index

SCRIPTS = str.maketrans({formulas.SUB: "_{", formulas.SUP: "^{", formulas.END: "}"})


@pytest.mark.parametrize(
    "tex, text",
    [
        (r"\frac{x_i - x_{\min}}{R}", "(x_{i} − x_{min})/R"),
        (r"\frac{a}{2b} \le -1", "a/(2b) ≤ −1"),
        (r"\frac{1}{n} \sum_i x_i^2", "(1/n)∑_{i} x_{i}^{2}"),
        (r"\sqrt{n - 1}", "√(n − 1)"),
        (r"x^", formulas.UNREADABLE),
    ],
)
def test_a_formula_keeps_its_meaning_on_one_line(tex, text):
    assert formulas.as_text(tex).translate(SCRIPTS) == text


def indexed(site, pages):
    for name, body in pages.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(f'<article><section id="top">{body}</section></article>', "utf-8")
    index.write(site, list(pages), site / "index.js")
    script = (site / "index.js").read_text("utf-8")
    return [page["passages"] for page in json.loads(script.partition("=")[2].rstrip(";\n"))]


@pytest.mark.parametrize("link", ["one.html#gaps", "one.html#inside"])
def test_the_passage_that_defines_a_term_gets_the_glossary_s_names(tmp_path, link):
    chapter = """<h1>1. One</h1><p>A range is wide.</p><section id="gaps"><h2>Gaps</h2>
        <p>This is the <span id="inside"><strong>range</strong></span>.</p></section>"""
    entry = f"""<h1>Glossary</h1><ul><li class="glossary-entry" id="term-range">
        <p><a href="{link}"><strong>range</strong></a> (极差). The width.</p></li></ul>"""
    (top, gaps), (_, term) = indexed(tmp_path, {"one.html": chapter, "terms.html": entry})
    assert "terms" not in top
    assert gaps["terms"] == term["terms"] == ["range", "极差"]
    assert term["text"] == ["The width."]


def test_a_page_of_chains_is_one_hit_and_takes_no_number(tmp_path):
    chains = '<h1>6. Variance</h1><section id="a"><h2>Result 6.3</h2><p>Rests on</p></section>'
    (passages,) = indexed(tmp_path, {"chapters/checked/06.html": chains})
    assert passages == [{"kind": "Section", "anchor": "top", "title": "6. Variance"}]
