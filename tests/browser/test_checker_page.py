"""The checker page with Python running."""

import json
import re
from pathlib import Path

import driver
import pytest
from driver import CHECKER, PROVED, SLOW, check_in, verdicts, wait_for_answer

from scalebook import derivations
from scalebook.site.browser import link

RIGHT = "(a+b)^2 = a^2 + 2ab + b^2"
WRONG = "(a+b)^2\n &= (a+b)(a+b) \\\\\n &= a^2 + b^2 \\\\\n &= b^2 + a^2"
DEVICE = driver.DESKTOP
NAME = re.compile(r"(?m)^% derivation: *(\S+)")
CLAIMS = Path(__file__).parents[1] / "cases" / "claims.jsonl"


def test_a_right_derivation_is_typeset_and_proved(page):
    assert check_in(page, RIGHT) == PROVED
    assert page.locator(".check-step mjx-container").count() >= 2


def test_it_points_at_the_wrong_line(page):
    assert check_in(page, WRONG) == "Line 3 is refuted."
    assert verdicts(page) == [[2, "proved"], [3, "refuted"], [4, "proved"]]
    assert page.inner_text("#checker-gutter [data-verdict=refuted]") == "3"
    page.get_by_role("button", name="line 3").click()
    cursor = page.evaluate("document.activeElement.selectionStart")
    assert WRONG[:cursor].count("\n") + 1 == 3


def test_typing_shows_a_preview(page):
    page.fill("#checker-text", "% given: x > 0\n\\[ \\sqrt{x^2} = x \\]")
    page.wait_for_selector("[data-shows=preview] mjx-msqrt")
    assert verdicts(page) == []


def check_each(page, texts):
    """What the page says of each text. One script does it all, to save a round trip per action."""
    script = """async texts => {
        const [area, run, status] = ["text", "run", "status"].map(
            name => document.getElementById(`checker-${name}`));
        const answers = [];
        for (const text of texts) {
            area.value = text;
            area.dispatchEvent(new Event("input"));
            run.click();
            await new Promise(done => new MutationObserver((_, observer) => {
                if (!run.disabled) done(observer.disconnect());
            }).observe(run, {attributes: true}));
            const steps = [...document.querySelectorAll("#checker-output .check-step")];
            const verdicts = steps.map(({dataset}) => [Number(dataset.line), dataset.verdict]);
            answers.push({status: status.textContent, verdicts});
        }
        return answers;
    }"""
    return dict(zip(texts, page.evaluate(script, texts), strict=True))


def test_the_claims_get_the_same_verdicts_as_in_a_terminal(page):
    texts = [json.loads(line)["tex"] for line in CLAIMS.read_text("utf-8").splitlines()]
    for text, answer in check_each(page, texts).items():
        expected = [[step.line, step.verdict] for step in derivations.check(text).steps]
        assert answer["verdicts"] == expected, text


def test_every_result_of_the_book_is_proved_here_too(page, site):
    pages = [path.read_text("utf-8") for path in sorted(site.glob("chapters/*.html"))]
    linked = [text for html in pages for text in link.linked_texts(html)]
    named = {found[1]: text for text in linked if (found := NAME.search(text))}
    answers = check_each(page, [named[name] for name in derivations.results()])
    assert answers
    assert {text: said for text, said in answers.items() if said["status"] != PROVED} == {}


def test_the_examples_do_what_the_page_says(page):
    answers = driver.check_examples(page)
    assert answers == driver.EXAMPLES
    page.get_by_role("button", name="Check this one").nth(3).click()
    wait_for_answer(page)
    assert page.locator("#checker-output a[href$='#result-gamma-half']").count() == 1


@pytest.mark.parametrize(
    "trick",
    [
        "<img src=absent onerror='document.title=1'>",
        r"\href{absent}{x} = x",
        r"\class{planted}{x} = \style{position:fixed}{x}",
        r"\require{html} \def\pi{3} x = x",
        r"% title: <img src=absent> $\href{absent}{x}$ \(\class{planted}{x}\)" + "\nx + x = 2x",
        r"x + x = 2x % why: <a href=absent>$\class{planted}{x}$</a>",
    ],
)
def test_the_text_stays_text(trick, page):
    planted = page.locator("#checker-output :is(img, a, .planted, [style*=fixed])")
    page.fill("#checker-text", trick)
    page.wait_for_selector("[data-shows=preview]")
    assert planted.count() == 0
    check_in(page, trick)
    assert verdicts(page)
    assert planted.count() == 0


def test_a_line_far_down_is_scrolled_to_in_the_editor(page):
    check_in(page, "1 + 1 = 3\n" + "% a remark\n" * 80 + "1 + 1 = 4\n" + "% a remark\n" * 40)
    driver.follow_to_editor(page, 82)
    driver.follow_to_editor(page, 1)


def start_slow_check(page):
    page.fill("#checker-text", "1 + 1 = 2\n1 + 1 = 3\n" + SLOW)
    page.press("#checker-run", "Enter")
    page.keyboard.press("Enter")  # which must not stop it
    page.wait_for_selector("#checker-output .check-step[data-line='3']")
    assert page.is_visible("#checker-progress")


def expect_verdicts_so_far(page, cause):
    said, found = wait_for_answer(page), verdicts(page)
    assert said.startswith(cause) and said.endswith("The verdicts so far are below.")
    assert found[:2] == [[1, "proved"], [2, "refuted"]]
    assert [line for line, _ in found] == list(range(1, len(found) + 1))
    assert driver.named_line(said) - len(found) in (0, 1)
    assert "has not reached the end" in page.inner_text("#checker-output")
    driver.follow_to_editor(page, 2)


def test_stop_keeps_the_verdicts_of_a_long_check_and_the_next_one_works(page):
    start_slow_check(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")  # which must not start it again
    expect_verdicts_so_far(page, "Stopped. ")
    assert check_in(page, RIGHT) == PROVED


def test_the_time_limit_keeps_the_verdicts_and_the_next_check_works(page):
    page.clock.install()
    start_slow_check(page)
    page.clock.fast_forward("01:01")
    expect_verdicts_so_far(page, "Stopped after 60 seconds. ")
    assert check_in(page, RIGHT) == PROVED


def test_a_reload_keeps_the_checked_text_and_checks_it_again(page):
    check_in(page, WRONG)
    page.reload()
    assert wait_for_answer(page) == "Line 3 is refuted."


def test_a_copied_link_opens_the_same_text_and_checks_it(page, visit):
    text = "% given: σ > 0\n% title: 100% #1 & (a+b) <b>\n\\sqrt{σ^2} = σ"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.fill("#checker-text", text)
    page.click("#checker-share")
    page.wait_for_selector("text=Link copied")
    friend = visit(page.evaluate("navigator.clipboard.readText()"))
    assert wait_for_answer(friend.page) == PROVED
    assert friend.page.input_value("#checker-text") == text
    assert friend.faults == []


def test_a_link_without_a_seal_is_still_checked(page):
    page.evaluate("location.hash = '#tex=x%20%2B%20x%20%3D%203x'")
    assert wait_for_answer(page) == "Line 1 is refuted."
    assert page.input_value("#checker-text") == "x + x = 3x"
    assert "older kind of link" in page.inner_text("#checker-notice")


def test_from_a_file_the_page_says_to_serve_it(visit, site):
    opened = visit((site / CHECKER).as_uri())
    assert "scalebook serve" in opened.page.inner_text("#checker-status")
    assert opened.page.is_disabled("#checker-run")
    assert opened.faults == []


def test_a_copy_built_without_npm_says_so(visit, site, address):
    without = re.sub(r'"runtime": ".*?"', '"runtime": null', (site / CHECKER).read_text("utf-8"))
    page = visit("search.html").page
    page.route(
        address + CHECKER, lambda route: route.fulfill(body=without, content_type="text/html")
    )
    page.goto(address + CHECKER)
    assert "built without npm" in page.inner_text("#checker-status")
    assert page.is_disabled("#checker-run")
