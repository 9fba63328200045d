"""How much a page loads, and how soon the checker in the browser answers.

Run `make book`, then `python benchmarks/browser.py [SITE]`. The site is served from this
machine, so the times leave out the network. The peer is the same checker in this Python.
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))

import driver
import hosting

from scalebook import derivations

VISITS = 3
SECONDS_OF_TYPING = 10
OWN_TEXTS = {
    "algebra": ("a + a = 2a", driver.PROVED),
    "a wrong step": (r"(p - q)^2 = p^2 - q^2", "Line 1 is refuted."),
    "an integral": (r"\int_0^\infty t^2 e^{-3t}\,dt = \frac{2}{27}", driver.PROVED),
}


def first_loads(browser, address, site):
    sizes = {}
    for path in sorted(site.glob("chapters/*.html")):
        if path.stem != "checker":
            visit = driver.Visit(browser, f"{address}chapters/{path.name}", **driver.DESKTOP)
            # The fonts come last. "networkidle" may never fire once a page sets its history entry.
            visit.page.evaluate("async () => { await document.fonts.ready }")
            sizes[path.stem] = visit.bytes_loaded() / 1e6
            visit.context.close()
    largest = max(sizes, key=sizes.get)
    print(f"first load of {len(sizes)} pages, uncompressed (aim: under 3 MB)")
    print(f"  median {statistics.median(sizes.values()):.2f} MB")
    print(f"  largest {sizes[largest]:.2f} MB ({largest})")


def expect(answer, expected=driver.PROVED):
    if answer != expected:
        raise SystemExit(f"The checker page answered: {answer}")


def seconds_to_answer(page, action, expected=driver.PROVED):
    start = time.perf_counter()
    action()
    expect(driver.wait_for_answer(page), expected)
    return time.perf_counter() - start


def from_the_book(browser, address):
    """From the click in a chapter to the typeset report, with Python not yet in the cache."""
    visit = driver.Visit(browser, address + "chapters/04-gaussian-integral.html", **driver.DESKTOP)
    link = visit.page.locator("#result-gamma-half a[href^='checker.html#']")
    link.click(trial=True)
    seconds = seconds_to_answer(visit.page, link.click)
    visit.context.close()
    return f"{seconds:.2f} s"


def after_typing(browser, address, text, expected):
    """From pressing Check, with an empty cache when the page opened."""
    start = time.perf_counter()
    visit = driver.Visit(browser, address + driver.CHECKER, **driver.DESKTOP)
    visit.page.fill("#checker-text", "")
    for left, key in zip(range(len(text), 0, -1), text, strict=True):
        time.sleep(max(start + SECONDS_OF_TYPING - time.perf_counter(), 0) / left)
        visit.page.keyboard.type(key)
    seconds = seconds_to_answer(visit.page, lambda: visit.page.click("#checker-run"), expected)
    visit.context.close()
    return f"{seconds:.2f} s"


def from_a_shared_link(browser, address):
    """From opening a link to a text that the book does not have, with an empty cache."""
    start = time.perf_counter()
    visit = driver.Visit(browser, address + driver.checker_link("a + a = 2a"), **driver.DESKTOP)
    expect(driver.wait_for_answer(visit.page))
    seconds = time.perf_counter() - start
    megabytes = visit.bytes_loaded() / 1e6
    visit.context.close()
    return f"{seconds:.1f} s ({megabytes:.1f} MB)"


def repeat(title, measure, *arguments):
    print(f"{title}\n  {', '.join(measure(*arguments) for _ in range(VISITS))}")


def later_answers(page, texts):
    """Seconds from the click to the typeset report, and for the same check in this Python."""
    here, there = {}, {}
    for name, text in texts.items():
        page.fill("#checker-text", text + "% changed, so that no stored report answers")
        start = time.perf_counter()
        page.click("#checker-run")
        expect(driver.wait_for_answer(page))
        middle = time.perf_counter()
        derivations.check(text)
        there[name], here[name] = middle - start, time.perf_counter() - middle
    slowest = max(there, key=there.get)
    over = sum(seconds > 2 for seconds in there.values())
    print(f"later answers, on the book's {len(texts)} derivations in order (aim: within 2 s)")
    print(f"  median {statistics.median(there.values()):.2f} s, {over} over 2 s")
    print(f"  slowest {there[slowest]:.2f} s ({slowest})")
    print(f"  in all {sum(there.values()) / sum(here.values()):.1f} times native Python's time")


def main(site):
    texts = {name: result.report.source for name, result in derivations.results().items()}
    with hosting.serve(site) as host, driver.chromium() as browser:
        print(f"Chromium {browser.version}")
        where = browser, host.address
        first_loads(*where, site)
        repeat("a derivation opened from the book (aim: within 1 s)", from_the_book, *where)
        for kind, case in OWN_TEXTS.items():
            title = f"{kind}, typed for {SECONDS_OF_TYPING} s (aim: within 1 s)"
            repeat(title, after_typing, *where, *case)
        repeat("a shared link to a reader's text (aim: within 15 s)", from_a_shared_link, *where)
        page = driver.Visit(browser, host.address + driver.CHECKER, **driver.DESKTOP).page
        expect(driver.check_in(page, "a + a = 2a"))
        later_answers(page, texts)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else driver.SITE)
