"""Shows a reader what the checker said. Only `as_page` needs more than the standard library."""

from scalebook.display.as_html import html
from scalebook.display.as_text import Detail, terminal

__all__ = ["Detail", "html", "terminal"]
