"""Links to the checker page, and the verdicts that need no Python."""

import json

from driver import (
    CHECKER,
    EXAMPLES,
    PROVED,
    check_examples,
    checker_link,
    verdicts,
    wait_for_answer,
)

from scalebook.site.browser import link

TEXT = "% given: σ > 0 - 0\n\\sqrt{σ^2} = σ \\\\\n = σ + 0 + 1"
FOLLOW = """fragments => fragments.map(fragment => {
    history.replaceState(null, "", fragment);
    dispatchEvent(new PopStateEvent("popstate"));
    return ["notice", "text"].map(name => document.getElementById(`checker-${name}`))
        .map(element => element.value ?? element.textContent);
})"""


def test_a_link_that_lost_its_end_gets_a_notice_and_no_verdict(visit, without_python, site):
    stored = dict(json.loads((site / "_static/checker-reports.json").read_text("utf-8")))
    text = next(text for text, reply in stored.items() if reply["verdict"] == "proved")
    page = visit(without_python + checker_link(text)[:-10]).page
    assert "damaged" in page.inner_text("#checker-notice")
    assert verdicts(page) == [] and page.is_enabled("#checker-run")
    page.goto(without_python + checker_link(text))
    assert wait_for_answer(page) == PROVED
    assert page.inner_text("#checker-notice") == ""
    page.goto(without_python + checker_link(text)[:-10])
    assert "damaged" in page.inner_text("#checker-notice")
    assert verdicts(page) == [] and "proved" not in page.inner_text("#checker-form")


def test_damage_is_noticed_wherever_it_is(visit, without_python):
    page = visit(without_python + CHECKER).page
    page.fill("#checker-text", "mine")
    whole = "#" + link.address(TEXT).partition("#")[2]
    damaged = [whole[:length] for length in range(2, len(whole))]
    damaged += [whole + ".", whole[:-1] + "2", "#tex=x%20%3D%20%CF%"]
    for fragment, (notice, text) in zip(damaged, page.evaluate(FOLLOW, damaged), strict=True):
        assert "damaged" in notice and text == "mine", fragment
    assert page.evaluate(FOLLOW, [whole]) == [["", TEXT]]


def test_a_derivation_in_the_book_gets_its_verdict_without_python(visit, without_python):
    page = visit(without_python + "chapters/04-gaussian-integral.html").page
    page.locator("#result-gamma-half a[href^='checker.html#']").click()
    page.wait_for_url("**/checker.html*")
    assert wait_for_answer(page) == PROVED
    assert page.locator(".check-step mjx-container").count() >= 2


def test_the_examples_get_their_verdicts_without_python(visit, without_python):
    page = visit(without_python + CHECKER).page
    answers = check_examples(page)
    assert answers == EXAMPLES


def test_every_link_to_the_checker_has_a_stored_report(site):
    stored = json.loads((site / "_static/checker-reports.json").read_text("utf-8"))
    pages = "".join(path.read_text("utf-8") for path in site.glob("chapters/*.html"))
    answered = sum(pages.count(f'"{link.address(text)}"') for text, _ in stored)
    assert answered == pages.count("checker.html#check=") > 0
    assert "checker.html#tex=" not in pages
