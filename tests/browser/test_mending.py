"""Mending a text in the checker page: the preview, the report that is out of date, and a phone."""

import json
from pathlib import Path
from unicodedata import normalize

import driver
import hosting
import pytest
from driver import verdicts, wait_for_answer

from scalebook import derivations
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.layout import chains
from scalebook.checker.syntax.rows import Rows
from scalebook.site.browser import notation

SCRIPTS = Path(notation.__file__).with_name("page")
CASES = Path(__file__).parents[1] / "cases"
# Each block as its rows, with a bar where the eye sees a gap.
PREVIEW = """() => [...document.querySelectorAll("#checker-output > *")].map(block => {
    const seen = block.querySelector("mjx-assistive-mml mtable")?.cloneNode(true);
    seen?.querySelectorAll("mspace").forEach(gap => gap.replaceWith("|"));
    return seen ? [...seen.children].map(row => row.textContent) : [block.textContent];
})"""


@pytest.fixture(scope="module")
def phone(browser, site):
    """A page whose Python never arrives. The examples have stored reports."""
    with hosting.serve(site) as host:
        host.faults["checker-worker.js"] = hosting.Fault.SILENCE
        opened = driver.Visit(browser, host.address + driver.CHECKER, **driver.PHONE)
        yield opened.page
        assert opened.faults == []
        opened.context.close()


def test_a_phone_shows_check_and_a_wide_editor(phone):
    phone.fill("#checker-text", "x = x\n" * 60)
    phone.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    box = phone.locator("#checker-run").bounding_box()
    assert box["y"] + box["height"] <= driver.PHONE["viewport"]["height"]
    rows = []
    for length in (1, 40, 200):
        phone.fill("#checker-text", "x" * length)
        rows.append(phone.locator("#checker-gutter div").bounding_box()["height"])
        assert phone.eval_on_selector("#checker-text", "e => e.scrollWidth === e.clientWidth")
    assert rows[0] == rows[1] < rows[2]
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("y = x + 1\n2x = x + x", [["y=x+1"], ["2x=x+x"]]),
        ("y = x + 1 % why: so\n-x = 0 - x", [["y=x+1"], ["−x=0−x"]]),
        ("y = x +\n1\n= 1 + x", [["y=x+1", "=1+x"]]),
        ("y\n= x\n+ 1", [["y=x+1"]]),
        ("y = 1\n2", [["y=1", "|2"]]),
        ("y = (x + 1\n2x = 3", [["y=(x+1", "|2x=3"]]),
        ("y = \\frac{1}\n{2} \\left( a\nb \\right)", [["y=12(ab)"]]),
        ("\\[ y = x + 1\n2x = x + x \\]", [["y=x+1|2x=x+x"]]),
        ("\\begin{align} y &= 1 & 2 &= z \\\\ &= w \\end{align}", [["y=1|2=z", "=w"]]),
        ("- $y = 1$\n- $2 = z$", [["y=1"], ["2=z"]]),
        ("y = 2 \\begin{pmatrix} 1 \\\\ 3 \\end{pmatrix}", [["y=2(13)"]]),
    ],
)
def test_the_preview_shows_only_what_was_written(text, blocks, phone):
    phone.evaluate("window['checker-output'].replaceChildren()")
    phone.fill("#checker-text", text)
    phone.wait_for_selector("#checker-output[aria-busy=false] > *")
    shown = [[normalize("NFKC", row) for row in block] for block in phone.evaluate(PREVIEW)]
    assert shown == blocks


def derivations_at_hand():
    texts = [path.read_text("utf-8") for path in derivations.sources()]
    for path in sorted(CASES.glob("*.jsonl")):
        texts += [json.loads(line)["tex"] for line in path.read_text("utf-8").splitlines()]
    return [section.text for text in texts for section in Source(text, "").sections()]


def is_readable(text):
    steps = Source(text, "").sections()[-1].derivation.steps
    return not any(isinstance(step, Unreadable) for step in steps)


def signs_in_each_chain(text):
    tokens = [token for token in Source(text, "").sections()[-1].tokens if token.text[0] != "%"]
    return [len(chain.relations) for chain in chains(Rows(tokens, text).found, text)]


def test_the_preview_finds_the_same_chains_as_the_checker(phone):
    texts = derivations_at_hand()
    script = f"""([tables, texts]) => {{
        {(SCRIPTS / "layout.js").read_text("utf-8")}
        const layout = new CheckerLayout(tables);
        const signs = ({{rows}}) => rows.flatMap(row => row.tokens).filter(t => t.isSign).length;
        return texts.map(text => layout.chains(text).map(signs));
    }}"""
    found = dict(zip(texts, phone.evaluate(script, [notation.for_preview(), texts]), strict=True))
    assert len(found) > 500
    others = [text for text, own in found.items() if own != signs_in_each_chain(text)]
    assert list(filter(is_readable, others)) == []


@pytest.mark.parametrize(("example", "line"), [(0, 3), (4, 9)], ids=["strict", "document"])
def test_typing_keeps_the_report_and_marks_it_as_out_of_date(example, line, phone, axe):
    phone.get_by_role("button", name="Check this one").nth(example).click()
    wait_for_answer(phone)
    text = phone.input_value("#checker-text")
    counterexample = phone.text_content("#checker-output [data-verdict=refuted]")
    phone.press("#checker-text", "Control+Home")
    phone.keyboard.type("\n\n")
    old = phone.get_by_role("region", name="Out of date")
    kept = old.locator("[data-verdict=refuted]")
    assert kept.is_visible() and kept.text_content().replace(" (out of date)", "") == counterexample
    assert all("out of date" in step for step in old.locator(".check-step").all_inner_texts())
    assert phone.inner_text("#checker-status") == "The report is out of date."
    assert verdicts(phone) == [] and phone.locator("#checker-gutter [data-verdict]").count() == 0

    old.get_by_role("button", name=f"line {line}").click()
    cursor = phone.evaluate("document.activeElement.selectionStart")
    assert f"\n\n{text}"[:cursor].count("\n") + 1 == line + 2
    phone.add_script_tag(path=axe)
    for theme in ("dark", "light"):
        phone.evaluate("theme => { document.documentElement.dataset.theme = theme }", theme)
        assert phone.evaluate(driver.SERIOUS, "#checker-outdated") == []

    phone.fill("#checker-text", text)
    phone.press("#checker-run", "Enter")
    assert wait_for_answer(phone) == f"Line {line} is refuted."
    assert phone.is_hidden("#checker-outdated")
    assert phone.evaluate("document.activeElement.id") == "checker-run"


def test_the_line_that_used_up_the_time_is_named_even_if_it_was_finished(phone):
    script = f"""() => {{
        let now = 0;
        const performance = {{now: () => now}};
        {(SCRIPTS / "stopwatch.js").read_text("utf-8")}
        const stopwatch = new CheckerStopwatch();
        for (const [line, seconds] of [[1, 1], [2, 55], [3, 4]]) {{
            stopwatch.begin(line);
            now += 1000 * seconds;
        }}
        return stopwatch.stop();
    }}"""
    assert phone.evaluate(script) == ["It was checking line 3.", "The slowest was line 2."]
