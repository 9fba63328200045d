"""Search, as a reader uses it. `pytest -s` also prints the queries that miss."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import driver
import hosting
import pytest

QUERIES = Path(__file__).with_name("search_queries.txt")
HITS = "#search-hits a"
FIELD = "#search-page input"
IS_ON_SHOW = """mark => {
  const box = mark.getBoundingClientRect();
  const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return box.height > 0 && onTop === mark.parentElement;
}"""


@pytest.fixture(scope="module")
def page(browser, address):
    """One search page, for the tests that do not leave it."""
    opened = driver.Visit(browser, address + "search.html", **driver.DESKTOP)
    yield opened.page
    assert opened.faults == []
    opened.context.close()


def search(page, query):
    """The hits, as PAGE#ANCHOR."""
    links = page.eval_on_selector(
        FIELD,
        """(field, [query, hits]) => {
          field.value = query;
          field.form.requestSubmit();
          return [...document.querySelectorAll(hits)].map((link) => link.href);
        }""",
        [query, HITS],
    )
    return [f"{Path(link.path).stem}#{link.fragment}" for link in map(urlsplit, links)]


def open_first_hit(page):
    """Waits until a marked word can be seen on the typeset page, and returns it."""
    page.locator(HITS).first.click()
    page.wait_for_url("**/chapters/**")
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
    mark = page.locator(".search-found mark").first
    page.wait_for_function(IS_ON_SHOW, arg=mark.element_handle(), timeout=15_000)
    return mark


def test_the_first_hit_is_right_for_36_of_40_queries(page):
    cases = [line.split(" | ") for line in QUERIES.read_text("utf-8").splitlines()[2:]]
    first = {query: next(iter(search(page, query)), None) for query, _ in cases}
    misses = {query: first[query] for query, right in cases if first[query] not in right.split()}
    print(misses)
    assert len(cases) == 40
    assert len(misses) <= 4, misses


def test_every_numbered_passage_is_the_first_hit_for_its_number(page, site):
    titles = re.compile(
        r'id="([^"]+)">\s*(?:<span id="[^"]*"></span>)*<[^>]*>(?:<[^>]*>)?'
        r"((?:Result|Exercise) \w+\.\w+|M\d+)"
    )
    wanted = {
        label.removeprefix("Result "): f"chapters/{file.name}#{anchor}"
        for file in site.glob("chapters/*.html")
        for anchor, label in titles.findall(file.read_text("utf-8"))
    }
    found = page.evaluate(
        """labels => {
          const { search } = SearchRanking.prepare(SEARCH_PAGES);
          const first = labels.map((label) => search(label).hits[0]);
          return first.map((hit) => hit && `${hit.page.path}#${hit.anchor}`);
        }""",
        list(wanted),
    )
    assert len(wanted) > 350
    assert dict(zip(wanted, found, strict=True)) == wanted


def test_every_passage_is_readable_and_has_its_anchor(site):
    script = (site / "_static/search-passages.js").read_text("utf-8")
    pages = json.loads(script.partition("=")[2].rstrip(";\n"))
    toolbar = "Show the code|Copy link Open|Run this page as a notebook Download|Click to show"
    unreadable = re.compile(rf"\\[A-Za-z(\[]|\(formula\)|{toolbar}")
    kinds = set()
    for each in pages:
        html = (site / each["path"]).read_text("utf-8")
        for passage in each["passages"]:
            kinds.add(passage["kind"])
            assert f'id="{passage["anchor"]}"' in html
            # The pages on the checker quote LaTeX on purpose.
            if each["passages"][0]["kind"] == "Chapter":
                lines = [passage["title"], *passage.get("text", [])]
                assert [line for line in lines if unreadable.search(line)] == []
    assert kinds >= {"Chapter", "Section", "Result", "Exercise", "Mistake", "Glossary"}


def test_only_the_search_page_loads_an_index(site):
    assert not (site / "searchindex.js").exists()
    scripts = re.compile(r"<script[^>]*(?:search-passages|searchtools|sphinx_highlight)")
    loading = [
        file.name for file in site.rglob("*.html") if scripts.search(file.read_text("utf-8"))
    ]
    assert loading == ["search.html"]


@pytest.mark.parametrize(
    "one, other",
    [("normalise", "normalize"), ("centering", "centring"), ("zscore", "z-score"), ("σ", "sigma")],
)
def test_two_spellings_find_the_same(page, one, other):
    assert search(page, one)[0] == search(page, other)[0]


@pytest.mark.parametrize("query", ["<b>mean</b> & more", "(a+[", "constructor", "the", "x " * 900])
def test_an_odd_query_stays_text(page, query):
    search(page, query)
    assert query.strip() in page.text_content("#search-status")
    assert page.locator("#search-status *").count() == 0


def test_the_magnifier_is_clear_of_the_query(page):
    icon = page.locator("#search-page .fa-magnifying-glass").bounding_box()
    assert icon["x"] + icon["width"] <= page.locator(FIELD).bounding_box()["x"]


def test_the_keyboard_goes_from_a_page_to_a_passage_and_back_to_the_hits(visit):
    opened = visit("chapters/cite.html")
    page = opened.page
    page.keyboard.press("Control+k")
    page.keyboard.type("variance")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Show more").press("Enter")
    page.keyboard.press("ArrowDown")
    chosen = page.locator(HITS).nth(16)
    title, anchor = chosen.text_content(), urlsplit(chosen.get_attribute("href")).fragment
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/*.html#{anchor}")
    page.go_back()
    assert page.input_value(FIELD) == "variance"
    assert page.locator(f"{HITS}:focus").text_content() == title
    page.wait_for_function("scrollY > 500", timeout=15_000)
    assert opened.faults == []


def test_a_hit_in_a_folded_solution_opens_from_a_file(visit, site):
    opened = visit((site / "search.html").as_uri() + "?q=Result+21.17")
    assert open_first_hit(opened.page).text_content() == "21.17"
    assert opened.page.locator(".solution:not(.toggle-hidden) .search-found").count() == 1
    assert opened.faults == []


def test_a_hit_opens_deep_in_a_section_on_a_phone(visit):
    opened = visit("search.html?q=Xavier", driver.PHONE)
    assert open_first_hit(opened.page).text_content() == "Xavier"


def test_a_lost_index_is_reported(visit, host):
    host.faults["search-passages.js"] = hosting.Fault.UNAVAILABLE
    page = visit(host.address + "search.html?q=mean").page
    assert "did not load" in page.inner_text("#search-status")


def test_search_works_in_a_site_built_without_npm(visit, tmp_path):
    (tmp_path / "index.md").write_text("# Book\n## Rulers\nA span.\n## Spans\nHalf of $x_i$.")
    settings = "extensions = ['myst_parser', 'scalebook.site.search']"
    (tmp_path / "conf.py").write_text(f"{settings}\nhtml_theme = 'sphinx_book_theme'")

    def first_hit(query):
        command = [sys.executable, "-m", "sphinx", "-W", tmp_path, tmp_path / "_build"]
        built = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True)
        assert built.returncode == 0, built.stderr
        assert b"Left out: search's ranking" in built.stdout
        page = visit((tmp_path / "_build/search.html").as_uri() + f"?q={query}").page
        assert "built without npm" in page.inner_text("#search-status")
        return page.locator(HITS).first.text_content()

    assert first_hit("span") == "Spans"
    (tmp_path / "index.md").write_text("# Book\n## Rulers\nA span.")
    assert first_hit("span") == "Rulers"
