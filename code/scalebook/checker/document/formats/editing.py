"""Changes to a text that keep each character's place in the file."""

import re
from collections.abc import Callable

from scalebook.checker.document.text import Text


def stripped(text: Text) -> Text:
    start = len(text.string) - len(text.string.lstrip())
    return text[start : max(start, len(text.string.rstrip()))]


def substituted(pattern: re.Pattern[str], new: Callable[[re.Match[str]], str], text: Text) -> Text:
    parts, position = [], 0
    for match in pattern.finditer(text.string):
        replacement = new(match)
        if replacement != match[0]:
            origin = text.origin(match.start())
            parts += [text[position : match.start()], Text.at(replacement, origin)]
            position = match.end()
    return Text.joined([*parts, text[position:]]) if parts else text


def without(pattern: re.Pattern[str], text: Text) -> Text:
    return substituted(pattern, lambda _: "", text)


def line_end(string: str, position: int) -> int:
    end = string.find("\n", position)
    return len(string) if end < 0 else end


def line_starts(string: str) -> list[int]:
    """The text's length comes last, as the start of a line that is not there."""
    return [0, *(match.end() for match in re.finditer("\n", string)), len(string)]
