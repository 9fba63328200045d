"""The whole website, as `make book` leaves it."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.sparse.csgraph import shortest_path

from scalebook import __version__
from scalebook.checker.theorems import THEOREMS
from scalebook.derivations import results
from scalebook.notebook import running
from scalebook.site import published, sources

LISTED = set(Path(__file__).with_name("published.txt").read_text(encoding="utf-8").split())


@pytest.fixture(scope="module")
def site():
    command = [sys.executable, "-m", "scalebook", "build", str(sources.home())]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return sources.home() / "_build" / "html"


@pytest.fixture(scope="module")
def pages(site):
    return {
        file.stem: BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
        for file in (site / "chapters").glob("*.html")
    }


def test_no_published_address_is_lost_and_each_new_one_is_listed(site):
    present = published.addresses(site)
    assert sorted(LISTED - present) == [], "someone may have cited these; put them back"
    assert sorted(present - LISTED) == [], "run `make anchors` to publish these"


def test_the_front_page_leads_to_the_introduction(site):
    assert "chapters/intro.html" in (site / "index.html").read_text(encoding="utf-8")


def test_every_page_shows_the_version(pages):
    for page in pages.values():
        assert f"Version {__version__}" in page.select_one(".book-version").text


def test_scripts_and_styles_are_files_of_the_site(site, pages):
    for page in pages.values():
        for element in page.select("script[src], link[rel=stylesheet]"):
            address = element.get("src") or element["href"]
            assert (site / "chapters" / address.partition("?")[0]).is_file(), address


def test_a_result_shows_the_latex_that_was_checked(pages):
    for result in results().values():
        box = pages[result.page].find(id=result.anchor)
        assert box.select_one(".derivation-title").text.startswith(f"Result {result.number}.")
        for row, step in zip(box.select(".derivation-step"), result.report.steps, strict=True):
            assert " ".join(step.right_tex.split()) in row.select_one(".derivation-right").text
            linked = [link["href"].partition("#")[2] for link in row.select("a")]
            assert linked == [results()[name].anchor for name in step.cites]


def test_a_result_opens_in_the_checker(pages):
    for result in results().values():
        link = pages[result.page].find(id=result.anchor).select_one("a[href^='checker.html#']")
        assert unquote(link["href"].split("-", 2)[2]) == result.report.source


def test_an_attempt_opens_in_the_checker_and_shows_no_verdict(pages):
    attempts = [box for page in pages.values() for box in page.select(".exercise .attempt")]
    assert len(attempts) >= 16
    for attempt in attempts:
        assert attempt.select_one(".derivation-step") and "refuted" not in attempt.text
        assert attempt.select_one("a[href^='checker.html#check='], a[data-exercise]")


def test_what_is_checked_links_to_every_result(pages):
    links = {link["href"] for link in pages["what-is-checked"].select("article a[href]")}
    assert {f"{result.page}.html#{result.anchor}" for result in results().values()} <= links


def test_every_exercise_is_followed_by_a_folded_solution(pages):
    exercises = [exercise for page in pages.values() for exercise in page.select("div.exercise")]
    assert len(exercises) >= 3 * 16
    for exercise in exercises:
        assert {"solution", "dropdown"} <= set(exercise.find_next_sibling()["class"])


def test_a_download_is_the_plain_notebook(site, pages):
    for notebook in (sources.home() / "chapters").glob("*.ipynb"):
        link = pages[notebook.stem].select_one("a.btn-download-source-button")
        download = site / "chapters" / link["href"]
        if sources.configured_site():  # its links then lead there
            assert code_in(download) == code_in(notebook)
        else:
            assert download.read_bytes() == notebook.read_bytes()


def code_in(notebook):
    return [cell.source for cell in running.read(notebook).cells if cell.cell_type == "code"]


def linked_anchors(element, prefix):
    anchors = (link["href"].partition("#")[2] for link in element.select("a[href]"))
    return [anchor.removeprefix(prefix) for anchor in anchors if anchor.startswith(prefix)]


@pytest.fixture(scope="module")
def chains(site, pages):
    """The entry that each result's own link leads to."""
    lists = {
        f"checked/{file.name}": BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
        for file in (site / "chapters" / "checked").glob("*.html")
    }
    entries = {}
    for name, result in results().items():
        link = pages[result.page].find(id=result.anchor).find("a", string="What it rests on")
        page, anchor = link["href"].split("#")
        entries[name] = lists[page].find(id=anchor)
    return entries


def test_each_result_leads_to_its_whole_chain(chains, pages):
    names = list(results())
    cites = [[other in results()[name].report.cites for other in names] for name in names]
    distances = shortest_path(np.array(cites, dtype=float))
    assert distances[np.isfinite(distances)].max() >= 3
    for name, row in zip(names, distances, strict=True):
        reached = [names[n] for n in np.flatnonzero(np.isfinite(row))]
        trusted = {key for other in reached for key in results()[other].report.trusts}
        assert sorted(linked_anchors(chains[name], "result-")) == sorted(reached)
        listed = [
            pages["what-is-checked"].find(id=f"theorem-{anchor}").strong.text
            for anchor in linked_anchors(chains[name], "theorem-")
        ]
        assert sorted(map(letters, listed)) == sorted(letters(THEOREMS[k].name) for k in trusted)


def test_result_6_3_rests_on_the_theorems_of_the_results_that_it_cites(chains):
    (result,) = (result for result in results().values() if result.number == "6.3")
    entry = chains[result.name]
    cited = [link.text for link in entry.select("li a[href*='#result-']")]
    assert cited == ["4.9", "5.3", "5.4", "6.1", "6.2", "4.2", "4.3", "4.4", "5.1"]
    assert len(linked_anchors(entry, "theorem-")) == 14 > len(result.report.trusts)
    assert "Polar coordinates" in entry.text


def test_a_hypothesis_links_to_the_result_that_has_it(pages):
    count = 0
    for result in results().values():
        box = pages[result.page].find(id=result.anchor).select_one(".derivation-conditions")
        linked = linked_anchors(box, "result-")
        assert len(linked) == box.text.count("holds here") and "its hypothesis" not in box.text
        assert set(linked) <= set(result.report.cites)
        count += len(linked)
    assert count > 50


def letters(words):
    return re.sub(r"[\W_]", "", words).lower()


def passage(link, pages):
    """The paragraph of a term in bold, or a section without its subsections."""
    page, _, anchor = link["href"].partition(".html#")
    assert anchor, f"{link.text} links to the top of a page"
    target = pages[page].find(id=anchor)
    assert not target.h1, f"{link.text} links to the top of a page"
    if target.name == "span":
        return target.parent.text
    return " ".join(part.text for part in target.children if part.name != "section")


# The chapter's own word, where it is not the glossary's.
SAID_AS = {
    "even function": "even",
    "normal distribution": "normal density",
    "orthogonal matrix": "orthogonal",
    "principal component analysis, PCA": "principal component",
    "saturation": "saturated",
    "square root of a matrix": "square root",
    "substitution": "substitute",
    "uniform distribution": "uniform",
}


def test_each_glossary_entry_leads_to_a_passage_with_its_term(pages):
    links = pages["notation"].select("#glossary li a:first-child")
    assert len(links) > 150
    astray = [
        link.text
        for link in links
        if not any(
            letters(name) in letters(passage(link, pages))
            for name in SAID_AS.get(link.text, link.text).split(",")
        )
    ]
    assert astray == []


def test_each_symbol_leads_to_a_passage_below_the_top_of_its_chapter(pages):
    links = pages["notation"].select("#symbols td a")
    assert len(links) > 60 and all(passage(link, pages) for link in links)


def test_no_page_links_to_a_source_file_beside_it(pages):
    addresses = {link["href"] for page in pages.values() for link in page.select("article a[href]")}
    assert [a for a in addresses if re.match(r"[\w-]+\.(ipynb|md)(#|$)", a)] == []
    assert pages["16-choosing"].select(".advice a[href^='02-z-score.html#']")
