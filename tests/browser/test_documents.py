"""Documents in the checker page, and the page that `scalebook check --html` writes."""

import json

import driver
import hosting
import pytest
from driver import CHECKER, PROVED, SERIOUS, check_in, checker_link, verdicts, wait_for_answer

from scalebook import derivations
from scalebook.cli import main

DEVICE = driver.PHONE
NOTES = r"""# Notes

Let $x > 0$. Then we have

$$
\begin{aligned}
\sqrt{x^2} + x &= x + x \\
&= 3x.
\end{aligned}
$$

Cancelling the factor gives $\frac{\cancel{s} \cdot 2}{\cancel{s}} = 2$.
"""
MARKS = [[7, "proved"], [8, "refuted"], [12, "conditional"]]
UNSTATED = r"\frac{2s}{s} = 2"
# Two quick steps, and then some that take longer to check than to typeset.
LONG = "It is easy to see that\n\n$$1 + 1 = 2$$\n\n$$2 + 2 = 4$$\n\n" + "".join(
    f"$$(a+b+c+{k})^9 (a+b+c-{k})^9 = ((a+b+c)^2 - {k}^2)^9$$\n\n" for k in range(2, 62)
)
PLANTED = r"""Here is <img src=absent onerror="document.title=1"> and [a link](absent), so that
$\href{absent}{x} = x$ and $\class{planted}{x}$ and $\style{position:fixed}{x}$ give $1 + 1 = 2$."""
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
# Each verdict renews the time limit, so moving the clock on would race with them.
NO_TIME_LEFT = """() => {
    const wait = setTimeout;
    window.setTimeout = (action, delay, ...rest) => delay === 60000
        ? wait(() => { window.setTimeout = wait; action() }) : wait(action, delay, ...rest);
}"""
SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"


def choose(page, name, content):
    page.set_input_files("#checker-file", {"name": name, "mimeType": "", "buffer": content})


def wait_for_text(page, text):
    page.wait_for_function("t => document.getElementById('checker-text').value === t", arg=text)


def test_the_libraries_come_only_with_a_document_and_after_a_failure(visit, host):
    host.faults["documents.zip"] = hosting.Fault.UNAVAILABLE
    opened = visit(host.address + CHECKER)
    assert check_in(opened.page, "x + x + x = 3x") == PROVED
    assert not any("documents.zip" in response.url for response in opened.responses)
    assert "could not be loaded" in check_in(opened.page, NOTES)
    host.faults.clear()
    assert check_in(opened.page, NOTES) == "Line 8 is refuted."


def test_a_pasted_document_is_typeset_and_marked(page, axe):
    assert check_in(page, NOTES) == "Line 8 is refuted."
    assert verdicts(page) == MARKS
    assert page.inner_text("#checker-gutter [data-verdict=conditional]") == "12"
    assert page.locator("#checker-output .math:not(:has(mjx-container))").count() == 0
    assert page.locator("#checker-output :is(mjx-merror, code)").count() == 0
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    page.add_script_tag(path=axe)
    for theme in ("dark", "light"):
        page.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        assert page.evaluate(SERIOUS, "#checker-form") == []


def test_the_wrong_line_leads_to_its_row_and_on_to_the_editor(page):
    check_in(page, NOTES)
    address = page.url
    page.locator(".check-overview").get_by_role("link", name="line 8").click()
    assert page.locator(":focus .check-step").get_attribute("data-line") == "8"
    assert page.url == address
    page.get_by_role("button", name="line 8").click()
    assert NOTES[page.evaluate("document.activeElement.selectionStart") :].startswith("= 3x")


def test_a_line_below_wrapped_prose_is_scrolled_to_in_the_editor(page):
    prose = ("These words fill more than one row of the editor. " * 3 + "\n\n") * 20
    assert check_in(page, f"{prose}$$1 + 1 = 3$$\n\n{prose}") == "Line 41 is refuted."
    driver.follow_to_editor(page, 41)
    heights = "boxes => boxes.map(box => box.scrollHeight)"
    margin, text = page.eval_on_selector_all("#checker-gutter, #checker-text", heights)
    assert 0 <= margin - text <= 48  # its padding, so each number stands beside its line


def test_a_chosen_notebook_is_checked_without_its_pictures(page):
    output = {"output_type": "display_data", "data": {"image/png": "PICTURE"}}
    cells = [
        {"cell_type": "code", "outputs": [output], "source": ["plot()"]},
        {"cell_type": "markdown", "source": NOTES.splitlines(True)},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    choose(page, "notes.ipynb", text.replace("PICTURE", "A" * 5_000_000).encode())
    wait_for_text(page, text.replace("PICTURE", ""))
    wait_for_answer(page)
    steps = derivations.check(text, "notes.ipynb", assume=None).steps
    assert verdicts(page) == [[step.line, step.verdict] for step in steps]
    assert "first wrong line is cell 2" in page.inner_text(".check-overview")
    assert check_in(page, "1 + 1 = 2") == PROVED  # and no longer as a notebook


def test_a_dropped_file_is_checked(page):
    text = "\\newcommand{\\two}{2}\n\\begin{document}\nWe have \\[ 1 + 1 = \\two. \\]\n"
    text += "\\end{document}\n"
    page.evaluate(DROP, ["Homework.TEX", text.replace("\n", "\r\n")])
    wait_for_text(page, text)
    assert wait_for_answer(page) == PROVED
    assert "#check=auto.tex-" in page.url


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("scan.pdf", b"%PDF", "Give a .md"), ("old.tex", "2 × 3".encode("latin-1"), "not UTF-8")],
)
def test_a_file_that_cannot_be_read_leaves_the_text_alone(name, content, cause, page):
    page.fill("#checker-text", "mine")
    choose(page, name, content)
    page.wait_for_selector(f"#checker-notice:has-text('{cause}')")
    assert page.input_value("#checker-text") == "mine"


def test_a_link_keeps_the_switch_and_one_without_it_is_strict(page):
    assert check_in(page, UNSTATED) == "Line 1 is refuted."
    page.select_option("#checker-assume", "on")
    wait_for_answer(page)
    assert verdicts(page) == [[1, "conditional"]]
    shared = page.url
    page.select_option("#checker-assume", "auto")
    wait_for_answer(page)

    page.evaluate("link => { location.hash = link }", checker_link(NOTES).partition("#")[2])
    wait_for_text(page, NOTES)
    wait_for_answer(page)
    assert page.input_value("#checker-assume") == "off"
    assert verdicts(page) == [[step.line, step.verdict] for step in derivations.check(NOTES).steps]

    page.goto(shared)
    wait_for_text(page, UNSTATED)
    wait_for_answer(page)
    assert (page.input_value("#checker-assume"), verdicts(page)) == ("on", [[1, "conditional"]])
    page.fill("#checker-text", "another text")
    assert page.input_value("#checker-assume") == "auto"


def test_a_document_stays_text(page):
    check_in(page, PLANTED)
    assert [2, "proved"] in verdicts(page)
    planted = "#checker-output :is(img, a:not([href^='#']), .planted, [style*=fixed])"
    assert page.locator(planted).count() == 0


@pytest.mark.parametrize("by_reader", [True, False])
def test_verdicts_come_one_by_one_and_a_stop_keeps_them(by_reader, page):
    page.fill("#checker-text", "")
    page.wait_for_selector("[data-shows=preview]")
    page.evaluate(DROP, ["long.md", LONG])
    page.wait_for_selector(".check-step[data-line='5']")
    assert page.is_visible("#checker-progress")
    if by_reader:
        page.click("#checker-stop")
    else:
        page.evaluate(NO_TIME_LEFT)
    said = wait_for_answer(page)
    assert said.startswith("Stopped." if by_reader else "Stopped after 60 seconds.")
    assert said.endswith("The verdicts so far are below.")
    found = verdicts(page)
    assert found[:2] == [[3, "proved"], [5, "proved"]] and len(found) < 62
    assert driver.named_line(said) - found[-1][0] in (0, 2)
    assert "has not reached the end" in page.inner_text(".check-overview")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_written_page_needs_nothing_else(scheme, tmp_path, visit, axe):
    (tmp_path / "notes.md").write_text(NOTES + "\n" + PLANTED, encoding="utf-8")
    main(["check", "--html", str(tmp_path / "report.html"), str(tmp_path / "notes.md")])
    opened = visit((tmp_path / "report.html").as_uri(), driver.PHONE, color_scheme=scheme)
    page = opened.page
    assert page.locator("msqrt").first.is_visible() and page.locator("img").count() == 0
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    page.locator(".check-overview").get_by_role("link", name="line 8").click()
    assert page.locator(":target .check-step").get_attribute("data-verdict") == "refuted"
    assert opened.faults == [] and len(opened.responses) == 1
    page.evaluate(axe.read_text("utf-8"))
    assert page.evaluate(SERIOUS, "html") == []
