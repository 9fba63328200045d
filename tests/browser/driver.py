"""Drives Chromium, for the tests and the benchmark."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from scalebook.site.browser import link

SITE = Path(__file__).parents[2] / "_build" / "html"
CHECKER = "chapters/checker.html"
PROVED = "Every step is proved."
EXAMPLES = [*(f"Line {line} is refuted." for line in (3, 1, 2)), PROVED, "Line 9 is refuted."]
# Each step is within the checker's limits, but together they take minutes.
SLOW = "".join(f"(a+b+{k})^{{9}} = (a+b+{k})^{{8}} (a+b) \\\\\n" for k in range(1, 400))
SERIOUS = """async selector => (await axe.run(selector)).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact)).map(({id}) => id)"""
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}


def launch_options():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise FileNotFoundError("chromium is not on PATH. On Debian: apt-get install chromium")
    # No name resolves, so a request to another host is recorded but never leaves.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return {"executable_path": program, "args": [offline]}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


class Visit:
    """A fresh browser profile on one page, with a record of what it fetched and what went wrong."""

    def __init__(self, browser, address, script="", **device):
        self.faults, self.responses = [], []
        self._host = urlsplit(address).netloc
        self.context = browser.new_context(**device)
        self.context.set_default_timeout(90_000)
        self.context.on("request", self._on_request)
        self.context.on("response", self._on_response)
        if script:
            self.context.add_init_script(script)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("console", self._on_console)
        self.page.goto(address)
        self.page.evaluate("async () => { await window.MathJax?.startup?.promise }")

    def bytes_loaded(self):
        return sum(int(response.headers.get("content-length", 0)) for response in self.responses)

    def _on_request(self, request):
        if urlsplit(request.url).netloc not in (self._host, ""):
            self.faults.append(f"outside request: {request.url}")

    def _on_response(self, response):
        self.responses.append(response)
        if response.status >= 400:
            self.faults.append(f"missing file: {response.url}")

    def _on_console(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(f"script error: {message.text}")


def checker_link(text):
    return "chapters/" + link.address(text)


def wait_for_answer(page):
    """Wait until the checker page has finished a check, and return what it then says."""
    page.wait_for_function("document.getElementById('checker-run')?.disabled === false")
    return page.inner_text("#checker-status")


def check_in(page, text):
    page.fill("#checker-text", text)
    page.click("#checker-run")
    return wait_for_answer(page)


def check_examples(page):
    answers = []
    for button in page.get_by_role("button", name="Check this one").all():
        button.click()
        answers.append(wait_for_answer(page))
    return answers


def verdicts(page):
    script = "steps => steps.map(step => [Number(step.dataset.line), step.dataset.verdict])"
    return page.eval_on_selector_all("#checker-output .check-step", script)


def follow_to_editor(page, line):
    """Click "line N" in a report, and wait until the editor shows that line on the screen."""
    page.get_by_role("button", name=f"line {line}", exact=True).click()
    is_on_show = """line => {
        const area = document.getElementById("checker-text");
        const row = document.getElementById("checker-gutter").children[line - 1];
        const {top, bottom} = row.getBoundingClientRect();
        const x = area.getBoundingClientRect().left + 20;
        return [top + 2, bottom - 2].every(y => document.elementFromPoint(x, y) === area);
    }"""
    page.wait_for_function(is_on_show, arg=line, timeout=10_000)


def named_line(status):
    return int(re.search(r"It was checking line (\d+)\.", status)[1])
