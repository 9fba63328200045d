"""Back, Forward and reload bring back the reader's place and folds. A link opens its fold."""

import re

import driver
import pytest
from hosting import Fault
from pytest import approx

CHAPTER = "chapters/05-mean.html"
SETTLE = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
}"""
FOLDS = """[...document.querySelectorAll("article details, .solution")]
    .map(fold => fold.open ?? !fold.matches(".toggle-hidden"))"""
LINK = "a[href*='.html#result-']"
CITATION = f".solution {LINK}"
FULL_STORAGE = """const set = Storage.prototype.setItem;
Storage.prototype.setItem = function (name, value) {
    if (name.startsWith("scalebook")) throw new DOMException("full", "QuotaExceededError");
    set.call(this, name, value);
}"""


@pytest.fixture
def without_maths(host):
    """The chapter's address, for a test that late typesetting would only slow down."""
    host.faults["tex-chtml.js"] = Fault.UNAVAILABLE
    return host.address + CHAPTER


def view(page, element):
    page.evaluate(SETTLE)
    return element.bounding_box()["y"], page.evaluate(FOLDS)


def near(seen):
    return approx(seen[0], abs=2), seen[1]


def read_a_solution(page):
    """Opens a fold of each kind, and returns a link in the solution to another chapter."""
    page.locator("details.hide > summary").first.click()
    page.locator(".solution", has=page.locator(LINK)).locator(".admonition-title").first.click()
    citation = page.locator(CITATION).first
    page.evaluate(SETTLE)
    citation.evaluate("link => link.scrollIntoView({block: 'center'})")
    return citation


def test_back_forward_and_reload(visit):
    opened = visit(CHAPTER, driver.PHONE)
    page = opened.page
    citation = read_a_solution(page)
    left = near(view(page, citation))
    citation.click()
    page.wait_for_url("**/*.html#result-*")
    result = page.locator(":target")
    page.evaluate(SETTLE)
    assert 0 < result.bounding_box()["y"] < 200
    page.evaluate("scrollBy(0, 300)")
    read_on = near(view(page, result))

    page.go_back()
    assert view(page, citation) == left
    page.go_forward()
    assert view(page, result) == read_on
    page.go_back()
    page.reload()
    assert view(page, citation) == left

    # A link within the page, to a result in a solution that is folded.
    hidden = page.locator(".solution.toggle-hidden .derivation[id]").first.get_attribute("id")
    citation.evaluate("(link, id) => link.href = '#' + id", hidden)
    page.locator(f".solution a[href='#{hidden}']").first.click()
    page.evaluate(SETTLE)
    assert result.is_visible() and 0 < result.bounding_box()["y"] < 200
    page.go_back()
    assert view(page, page.locator(f".solution a[href='#{hidden}']").first)[0] == left[0]
    assert opened.faults == []


def test_back_with_the_back_forward_cache(browser, without_maths):
    cached = browser.browser_type.launch(
        **driver.launch_options(), ignore_default_args=["--disable-back-forward-cache"]
    )
    page = driver.Visit(cached, without_maths, **driver.PHONE).page
    citation = read_a_solution(page)
    left = near(view(page, citation))
    page.evaluate("addEventListener('pageshow', event => window.wasCached = event.persisted)")
    devtools = page.context.new_cdp_session(page)
    citation.click()
    page.wait_for_url("**/*.html#result-*")
    page.go_back(wait_until="commit")

    # Playwright loses track of a page that comes out of the cache, so the browser is asked.
    top = f'document.querySelector("{CITATION}").getBoundingClientRect().top'
    script = f"({SETTLE})().then(() => [window.wasCached, {top}, {FOLDS}])"
    asked = {"expression": script, "awaitPromise": True, "returnByValue": True}
    assert devtools.send("Runtime.evaluate", asked)["result"]["value"] == [True, *left]
    cached.close()


def test_a_link_opens_every_fold_round_its_target_even_if_storage_is_full(
    visit, site, without_maths
):
    page = (site / CHAPTER).read_text("utf-8")
    name = re.search(r'class="solution .*?class="derivation" id="([^"]*)"', page, re.DOTALL)[1]
    opened = visit(f"{without_maths}#{name}", script=FULL_STORAGE)
    page, target = opened.page, opened.page.locator(":target")
    page.evaluate(SETTLE)
    assert target.is_visible() and 0 < target.bounding_box()["y"] < 200
    assert page.evaluate("history.scrollRestoration") == "auto"

    page.locator(".solution:has(:target) > .admonition-title").click()
    page.locator(":target details > :last-child").last.evaluate(
        "e => location.hash = e.id = 'deep'"
    )
    page.evaluate(SETTLE)
    assert target.is_visible() and 0 < target.bounding_box()["y"] < 200
    assert not [fault for fault in opened.faults if fault.startswith("script error")]
