"""What the checker page asks of Python. This module runs in the browser, not in Sphinx."""

import json
from collections.abc import Callable

from scalebook.checker import check
from scalebook.derivations import library, reads_as_document
from scalebook.site.browser.reply import as_json, reply, reply_to_document, step_by_step

# sympy imports some of itself only when it is first asked for factors or for a sum.
WARM_UP = (
    r"(a + b)^2 = a^2 + b^2",
    r"\int_0^\infty x e^{-2x}\,dx = \frac{1}{4}",
    r"\sum_{k=1}^\infty \frac{1}{k^2 + k} = 1",
)
# One of each format, so that the build sees which modules a document needs.
DOCUMENTS = {
    "text.md": "# Sums\n\nLet $x > 0$ &amp; *small*.\n\n$$\\frac{x + x}{x} = 2$$\n",
    "text.tex": "\\newcommand{\\half}{\\frac12}\nLet $x > 0$. Then \\[ \\half x = x. \\]\n",
}
_SWITCH = {"auto": None, "on": True, "off": False}


def answer(text: str, post: Callable[[str], None] = lambda _: None) -> str:
    """The reply to a text in the strict format. `post` gets the news on the way. All is JSON."""
    watcher = step_by_step(text, as_json(post))
    return json.dumps(reply(check(text, library=library(), watcher=watcher)))


def is_document(text: str, file: str, switch: str) -> bool:
    return reads_as_document(text, file, _SWITCH[switch])


def answer_to_document(text: str, file: str, post: Callable[[str], None] = lambda _: None) -> str:
    return json.dumps(reply_to_document(text, file, as_json(post)))
