"""Everything that must hold on any page of the site."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

from driver import DESKTOP, PHONE

# Only these of axe's rules depend on the colours, so only they run again in the dark.
COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}


class Audit:
    """Looks at one loaded page as a phone and as a desktop. Each fault names its width."""

    def __init__(self, visit, axe):
        self._visit, self._page, self._found = visit, visit.page, []
        self._emulation = visit.context.new_cdp_session(visit.page)
        scripts = [axe, *map(Path(__file__).with_name, ("audit.js", "accessibility.js"))]
        self._page.evaluate(";\n".join(path.read_text("utf-8") for path in scripts) + ";0")
        self._page.evaluate("audit.stopTransitions()")

    def look_at_folded(self):
        for device in (PHONE, DESKTOP):
            self._become(device)
            self._note(self._page.evaluate("audit.sidewaysScroll()"))

    def look_at_unfolded(self, site, address):
        self._page.evaluate("audit.unfold()")
        for device in (DESKTOP, PHONE):
            self._become(device)
            self._note(self._page.evaluate("[...audit.sidewaysScroll(), ...audit.formulas()]"))
            self._note(self._page.evaluate("audit.narrowBoxes()"))
        self._found += _dead_links(self._page, site, address)
        self._page.evaluate("audit.blankFormulas()")
        for device, schemes in ((PHONE, ("light", "dark")), (DESKTOP, ("dark", "light"))):
            self._become(device)
            for scheme in schemes:
                self._run_axe(scheme)

    def faults(self):
        return self._found + self._visit.faults

    def _become(self, device):
        touch = {"enabled": device.get("has_touch", False)}
        self._emulation.send("Emulation.setTouchEmulationEnabled", touch)
        self._page.set_viewport_size(device["viewport"])
        self._page.evaluate("audit.settle()")

    def _run_axe(self, scheme):
        self._page.emulate_media(color_scheme=scheme)
        self._page.wait_for_function(f"document.documentElement.dataset.theme == '{scheme}'")
        serious = self._page.evaluate("accessibility", COLOUR_RULES if scheme == "dark" else {})
        self._note(f"{scheme}: {fault}" for fault in serious)

    def _note(self, faults):
        self._found += [f"{fault} (at {self._page.viewport_size['width']} px)" for fault in faults]


def _dead_links(page, site, address):
    links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    internal = {link for link in links if urlsplit(link).netloc == urlsplit(address).netloc}
    dead = sorted(link for link in internal if not _exists(link, site, address))
    return [f"dead link: {link.removeprefix(address)[:120]}" for link in dead]


def _exists(link, site, address):
    target, fragment = urldefrag(link)
    file = site / unquote(urlsplit(target.removeprefix(address)).path)
    if not (target.startswith(address) and file.is_file()):
        return False
    carries_text = file.name == "checker.html" and fragment.startswith("check=")
    return not fragment or carries_text or unquote(fragment) in _anchors(file)


@cache
def _anchors(file):
    return set(re.findall(r'<[^<>]*?\sid="([^"]*)"', file.read_text("utf-8")))
