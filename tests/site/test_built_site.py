"""The whole website, as `make book` leaves it."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from scalebook import __version__
from scalebook.derivations import results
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
        assert (site / "chapters" / link["href"]).read_bytes() == notebook.read_bytes()
