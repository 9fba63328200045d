"""A chapter on a phone, in the dark and on paper. The tests share one visit."""

import driver
import pytest

FRAMES = "async () => { for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame) }"


@pytest.fixture(scope="module")
def page(browser, address):
    chapter = address + "chapters/16-choosing.html"
    opened = driver.Visit(browser, chapter, color_scheme="dark", **driver.PHONE)
    opened.page.evaluate(FRAMES)
    yield opened.page
    opened.context.close()


def style(element, name, pseudo=None):
    return element.evaluate("(e, [name, at]) => getComputedStyle(e, at)[name]", [name, pseudo])


def add_to_article(page, markup):
    script = """(article, markup) => {
        article.insertAdjacentHTML("afterbegin", `<div>${markup}</div>`);
        return MathJax.typesetPromise([article.firstElementChild]);
    }"""
    page.locator("article").evaluate(script, markup)
    page.evaluate(FRAMES)
    return page.locator("article > div").first


def test_a_wide_table_says_on_which_side_there_is_more(page):
    box = page.locator("[data-more]:has(table)").first
    assert "scroll for more →" in style(box, "content", "::before")
    box.evaluate("box => box.scrollLeft = box.scrollWidth")
    page.evaluate(FRAMES)
    assert "← scroll for more" in style(box, "content", "::before")


@pytest.mark.parametrize("terms, scrolls", [(12, False), (40, True)])
def test_a_wide_display_shrinks_and_then_scrolls(terms, scrolls, page):
    added = add_to_article(page, rf'<div class="math">\[{"+".join("x" * terms)}\]</div>')
    box = added.locator("mjx-container")
    assert "em" in added.locator(".math").get_attribute("style")
    assert box.evaluate("box => box.scrollWidth > box.clientWidth + 1") == scrolls
    assert ("scroll for more" in style(box, "content", "::after")) == scrolls


def test_code_that_only_just_fits_does_not_flicker(page):
    line = '<span style="display: inline-block; width: calc(100% + 8px)">x</span>'
    code = add_to_article(page, f'<pre style="padding: 16px">{line}</pre>').locator("pre")
    script = """async code => {
        const heights = new Set();
        for (let frame = 0; frame < 6; frame++) {
            heights.add(code.offsetHeight);
            await new Promise(requestAnimationFrame);
        }
        return heights.size;
    }"""
    assert code.evaluate(script) == 1


def test_an_accent_is_neither_clipped_nor_taken_for_a_wide_formula(page):
    cells = (
        rf'<td><p><span class="math">\({f}\)</span></p></td>' for f in (r"\hat\theta", r"\bar X")
    )
    added = add_to_article(page, f'<table class="table"><tr>{"".join(cells)}</tr></table>')
    script = "all => all.map(box => [box.style.fontSize, box.scrollWidth - box.clientWidth])"
    assert added.locator(".math").evaluate_all(script) == [["", 0], ["", 0]]


def test_the_contents_drawer_closes_after_a_tap(page):
    page.locator(".secondary-toggle").tap()
    page.locator("dialog[open] a[href='#your-own-table']").tap()
    page.evaluate(FRAMES)
    assert page.locator("dialog[open]").count() == 0
    assert 0 < page.locator("#your-own-table").bounding_box()["y"] < 200


def test_back_to_top_stays_in_the_bar(page):
    for height in (3000, 2500):
        page.evaluate("height => scrollTo(0, height)", height)
        page.evaluate(FRAMES)
    button = page.get_by_role("button", name="Back to top")
    box, bar = button.bounding_box(), page.locator(".bd-header-article").bounding_box()
    assert bar["y"] <= box["y"] and box["y"] + box["height"] <= bar["y"] + bar["height"]
    button.tap()
    page.wait_for_function("scrollY === 0")


def test_the_advice_follows_the_dark_page(page):
    panel = page.locator(".text_html:has(.advice)")
    assert style(panel, "color") == style(page.locator("article"), "color")
    assert style(panel.locator("img").first, "padding") == "0px"
    assert page.locator("#your-own-table pre[data-more]").count() == 0


def test_a_dark_page_is_printed_in_the_light_colours(page):
    token = page.locator(".cell_input .highlight .n").last
    dark = style(token, "color")
    note = (
        "token => addEventListener('beforeprint', () => window.ink = getComputedStyle(token).color)"
    )
    token.evaluate(note)
    page.pdf(page_ranges="1")
    page.evaluate(FRAMES)
    assert style(token, "color") == dark
    page.emulate_media(color_scheme="light")
    page.evaluate(FRAMES)
    assert page.evaluate("ink") == style(token, "color") != dark
    page.emulate_media(color_scheme="dark")


def test_a_flag_does_not_break_at_its_hyphens(visit):
    flags = visit("chapters/documents.html").page.locator("p code span.pre", has_text="--")
    script = """all => all.map(flag => {
        flag.closest("p").style.width = "1px";
        return flag.getClientRects().length;
    })"""
    assert set(flags.evaluate_all(script)) == {1}
