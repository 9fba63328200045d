"""From a result to all that it rests on, and from the glossary to a definition."""

import driver
from playwright.sync_api import expect

from scalebook.derivations import results


def test_a_result_leads_to_its_chain_and_on_to_a_theorem(visit):
    (result,) = (result for result in results().values() if result.number == "6.3")
    page = visit(f"chapters/{result.page}.html", driver.PHONE).page
    page.locator(f"#{result.anchor}").get_by_role("link", name="What it rests on").click()
    entry = page.locator("section:target")
    expect(entry.get_by_role("heading", name="Result 6.3")).to_be_in_viewport()
    theorems = entry.locator("a[href*='#theorem-']")
    expect(theorems).to_have_count(14)
    name = theorems.last.inner_text()
    theorems.last.click()
    expect(page.locator("p:target")).to_contain_text(name)
    expect(page.locator("p:target")).to_be_in_viewport()


def test_a_glossary_entry_opens_at_its_definition(visit):
    page = visit("chapters/notation.html", driver.PHONE).page
    page.locator("#glossary").get_by_role("link", name="gain ratio", exact=True).click()
    expect(page.locator(":target")).to_have_text("gain ratio")
    page.wait_for_load_state()
    page.evaluate("MathJax.startup.promise")
    expect(page.locator(":target")).to_be_in_viewport()
