"""An exercise of the book on the checker page: its mark, its hints, and the record of it."""

import json
from unicodedata import normalize
from urllib.parse import quote

import hosting
import pytest
from audit import Audit
from driver import CHECKER, DESKTOP, PHONE, SLOW, check_in, named_line, verdicts, wait_for_answer

from scalebook.exercises.book import exercises

KEY = "04-gaussian-integral#exercise-4-climb-the-ladder"
OTHER = "04-gaussian-integral#exercise-4-a-bell-of-any-width"
LADDER = exercises()[KEY]
CHAPTER = f"chapters/{LADDER.page}.html"


def address_of(key):
    return f"{CHECKER}?exercise={quote(key)}"


def opened(page):
    page.wait_for_selector("#checker-question mjx-container")
    return page


def finished_in_chapter(page):
    page.wait_for_load_state()
    script = "boxes => boxes.map(box => box.id)"
    return page.eval_on_selector_all(".exercise:has(.exercise-finished)", script)


def plain(locator):
    """The characters on show, without spaces and without the mathematical italics."""
    return "".join(normalize("NFKC", locator.text_content()).split())


def entry(draft, answer=None, others=()):
    return {"draft": draft, "answer": answer, "others": list(others)}


def record(entries, version=1):
    return json.dumps({"format": "scalebook-exercises", "version": version, "exercises": entries})


def import_into(page, text):
    page.evaluate("document.getElementById('checker-transfer-status').textContent = ''")
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    page.set_input_files("#checker-import-file", file)
    return page.inner_text("#checker-transfer-status:not(:empty)")


def export_from(page):
    with page.expect_download() as download:
        page.click("#checker-export")
    return download.value.path().read_text("utf-8")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_an_exercise_is_finished_and_is_still_finished_after_a_reload(visit, device):
    visitor = visit(CHAPTER, device)
    page = visitor.page
    assert finished_in_chapter(page) == []
    page.click(f"#{LADDER.anchor} >> text=Try it in the checker")
    question = opened(page).inner_text("#checker-question")
    assert "Exercise 4.1 (Climb the ladder)" in question and "without integrating" in question
    assert check_in(page, page.input_value("#checker-text")) == "Not finished yet."
    assert [verdict for _, verdict in verdicts(page)] == ["proved"]
    assert page.locator("#checker-mark mjx-container").count() > 0
    assert check_in(page, "1 + 1 = 2") == "Not finished yet."
    assert check_in(page, "1 + 1 = 3") == "Something is wrong."
    assert page.is_hidden("#checker-finished")

    assert check_in(page, LADDER.solution) == "Finished."
    page.reload()
    assert opened(page).is_visible("#checker-finished")
    assert page.input_value("#checker-text") == LADDER.solution
    page.click("#checker-back")
    page.wait_for_url(f"**/{CHAPTER}#{LADDER.anchor}")
    assert finished_in_chapter(page) == [LADDER.anchor]
    page.reload()
    assert finished_in_chapter(page) == [LADDER.anchor]
    assert visitor.faults == []


def test_hints_come_one_at_a_time_and_follow_the_answer(visit, axe, site, address):
    visitor = visit(address_of(KEY), PHONE)
    page = opened(visitor.page)
    hints = page.locator("#checker-hints p")
    page.click("#checker-hint")
    wait_for_answer(page)
    assert hints.count() == 1 and "with12fors" in plain(hints) and "=" not in plain(hints)
    page.click("#checker-hint")
    hints.nth(1).locator("mjx-container").first.wait_for()
    assert hints.count() == 2 and plain(hints.last).endswith("=34Γ(12)")

    page.fill(
        "#checker-text", LADDER.solution.partition(r"&= \frac{3}{4}\sqrt")[0] + r"\end{align*}"
    )
    page.click("#checker-hint")
    wait_for_answer(page)
    assert hints.count() == 1
    page.click("#checker-hint")
    hints.nth(1).locator("mjx-container").first.wait_for()
    assert plain(hints.last).endswith("=34π")

    page.mouse.move(0, 0)  # or it would hover over the sidebar of the wider page
    audit = Audit(visitor, axe)
    audit.look_at_unfolded(site, address)
    assert audit.faults() == []


def test_a_value_is_found_by_mending_and_a_slow_answer_keeps_its_verdicts(visit):
    key = "10-distances#exercise-10-the-tipping-point"
    visitor = visit(address_of(key), PHONE)
    page = opened(visitor.page)
    assert page.evaluate("window['checker-run'].getBoundingClientRect().bottom <= innerHeight")
    wrong = "% let: c = 80\n0.1^2 + \\frac{100^2}{c^2} = 1^2 + \\frac{50^2}{c^2}"
    assert check_in(page, wrong) == "Something is wrong."
    mark = plain(page.locator("#checker-mark"))
    page.type("#checker-text", " ")
    assert mark in plain(page.locator("#checker-outdated")) and "refuted" in mark
    assert (page.inner_text("#checker-mark"), verdicts(page)) == ("", [])
    assert check_in(page, exercises()[key].solution) == "Finished."
    assert page.is_hidden("#checker-outdated")

    page.clock.install()
    page.fill("#checker-text", "% let: c = 80\n1 + 1 = 2\n" + SLOW)
    page.click("#checker-run")
    page.wait_for_selector("#checker-output .check-step[data-line='3']")
    page.clock.fast_forward("01:01")
    said, found = wait_for_answer(page), verdicts(page)
    assert said.startswith("Stopped after 60 seconds.") and found[0] == [2, "proved"]
    assert named_line(said) - found[-1][0] in (0, 1)
    assert page.inner_text("#checker-mark") == "" and visitor.faults == []


def test_an_answer_in_a_link_is_marked_but_is_not_the_readers_own(visit):
    author = opened(visit(address_of(KEY)).page)
    author.fill("#checker-text", LADDER.solution)
    author.click("#checker-share")
    shared = author.url
    author.close()
    friend = opened(visit(shared).page)
    assert wait_for_answer(friend) == "Finished."
    assert json.loads(export_from(friend))["exercises"] == {}


def test_each_exercise_keeps_its_own_draft(visit, without_python):
    page = opened(visit(without_python + address_of(KEY)).page)
    start = page.input_value("#checker-text")
    page.fill("#checker-text", "my draft")
    page.goto(without_python + address_of(OTHER))
    assert opened(page).input_value("#checker-text").startswith("% given: a > 0")
    later = page.context.new_page()
    later.goto(without_python + CHAPTER)
    later.click(f"#{LADDER.anchor} >> text=Continue in the checker")
    assert opened(later).input_value("#checker-text") == "my draft"
    later.click("#checker-restart")
    assert later.input_value("#checker-text") == start
    assert "my draft" in later.inner_text("#checker-earlier")


def test_work_moves_to_another_browser_and_overwrites_nothing(visit, without_python):
    home = opened(visit(without_python + address_of(KEY)).page)
    home.fill("#checker-text", "<b>at home</b>")
    import_into(home, record({OTHER: entry("bell", "bell")}))
    file = export_from(home)

    away = opened(visit(without_python + address_of(KEY)).page)
    away.fill("#checker-text", "away")
    for _ in range(2):
        assert import_into(away, file) == "Imported 2 exercises, 1 finished."
    assert json.loads(export_from(away))["exercises"] == {
        KEY: entry("away", others=["<b>at home</b>"]),
        OTHER: entry("bell", "bell"),
    }
    away.click("#checker-versions summary")
    away.click("#checker-versions button")
    assert away.input_value("#checker-text") == "<b>at home</b>"
    assert json.loads(export_from(away))["exercises"][KEY]["others"] == ["away"]
    away.goto(without_python + CHAPTER)
    assert finished_in_chapter(away) == [exercises()[OTHER].anchor]


def test_a_bad_file_is_refused_with_its_cause(visit, without_python):
    page = opened(visit(without_python + address_of(KEY)).page)
    page.fill("#checker-text", "mine")
    causes = {
        record({})[:-5]: "not JSON",
        "null": "not made by",
        record({}, version=2): "version 2",
        record([]): "no list of exercises",
        record({OTHER: entry("whole"), KEY: entry(7)}): f"entry for {KEY} is damaged",
    }
    for text, cause in causes.items():
        said = import_into(page, text)
        assert said.startswith("work.json was not imported.") and cause in said
    assert json.loads(export_from(page))["exercises"] == {KEY: entry("mine")}


def test_a_record_from_a_later_edition_is_left_alone(visit, without_python):
    page = opened(visit(without_python + address_of(KEY)).page)
    name = page.evaluate("new URL('.', location.href).pathname") + " exercises"
    later = record({}, version=2)
    page.evaluate("pair => localStorage.setItem(...pair)", [name, later])
    page.fill("#checker-text", "mine")
    assert page.is_visible("#checker-unstored")
    assert page.evaluate("name => localStorage.getItem(name)", name) == later
    assert json.loads(export_from(page))["exercises"] == {KEY: entry("mine")}


def test_an_exercise_that_cannot_be_opened_says_why(visit, host, without_python):
    page = visit(without_python + address_of("<i>none</i>")).page
    assert "no exercise “<i>none</i>”" in page.inner_text("#checker-no-exercise:not(:empty)")
    host.faults["checker-exercises.json"] = hosting.Fault.CUT
    page.goto(without_python + address_of(KEY))
    assert "could not be loaded" in page.inner_text("#checker-no-exercise:not(:empty)")


def test_every_exercise_with_a_goal_has_its_question_on_the_site(site):
    questions = json.loads((site / "_static/checker-exercises.json").read_text("utf-8"))
    assert questions.keys() == exercises().keys()
    for key, question in questions.items():
        assert question["back"] == key.replace("#", ".html#")
        assert question["start"].strip() and "<b>Goal</b>" in question["html"]
        assert 'href="#' not in question["html"]
