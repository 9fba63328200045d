"""Fenced and indented blocks: code, mathematics, and MyST's directives."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from markdown_it import MarkdownIt

from scalebook.checker.document.formats import web
from scalebook.checker.document.formats.collector import Collector, block_named
from scalebook.checker.document.formats.delimiters import OPENER
from scalebook.checker.document.formats.editing import line_starts
from scalebook.checker.document.formats.markdown_spans import Span
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.text import Text

_PARSER = MarkdownIt("commonmark", {"html": False}).disable("inline")
_NAME = re.compile(r"[ \t]*\{?[ \t]*[.#]?(?:prf:)?([a-zA-Z]*)([^{}\n]*\})?")
_OPTIONS = re.compile(r"(?:[ \t]*:[\w-]+:.*\n?)*")
_LABEL = re.compile(r":(?:label|name):[ \t]*(\S+)")
_COLONS = re.compile(r"^[ \t]*:{3,}(.*)", re.M)
_NOT_CODE = re.compile(rf"\s*(?:<|{OPENER}|\\\\[(\[])|[^`]*\{{\\displaystyle")
_ASIDES = """admonition attention caution danger dropdown hint important margin note seealso sidebar
    tip toggle warning""".split()


class Blocks:
    def __init__(self, text: Text, found: Collector, read_inside: Callable[[Text], None]) -> None:
        self._text, self._found, self._read_inside = text, found, read_inside
        self._starts = line_starts(text.string)

    def spans(self) -> list[Span]:
        return sorted([*self._fenced(), *self._colons()], key=lambda span: span.start)

    def _fenced(self) -> Iterator[Span]:
        string, starts = self._text.string, self._starts
        is_pasted = r"{\displaystyle" in string  # such text is indented at random
        for token in _PARSER.parse(string):
            if token.type not in ("fence", "code_block") or not token.map:
                continue
            first, last = token.map
            end = starts[last] - (string[starts[last] - 1] == "\n")
            if token.type == "fence":
                start = string.index(token.markup, starts[first])
                body = self._content(token.content, first + 1)
                after = start + len(token.markup)
                info = self._text[after : after + len(token.info)]
                yield Span(start, end, partial(self._fence, info, body, self._text.origin(start)))
            elif not is_pasted and not _NOT_CODE.match(token.content):
                code = self._content(token.content, first)
                yield Span(starts[first], end, partial(self._found.add, Kind.CODE, code))

    def _content(self, content: str, first: int) -> Text:
        """The parser takes indents and quote marks off the front of each line."""
        parts = []
        for number, line in enumerate(re.findall(r".*\n|.+", content), first):
            start, end = self._starts[number : number + 2]
            parts.append(self._text[max(start, end - len(line)) : end])
        return Text.joined(parts)

    def _fence(self, info: Text, body: Text, start: int) -> None:
        heading, options = _NAME.match(info.string), _OPTIONS.match(body.string)
        assert heading and options
        name, content = heading[1].lower(), body[options.end() :]
        block = block_named(name)
        if name == "math":
            label = _LABEL.search(options[0])
            formula = Text.joined([info[heading.end() :], Text.at(" ", start), content])
            self._found.formula(Kind.DISPLAY, web.decoded(formula), label[1] if label else "")
        elif heading[2] and (block or name in _ASIDES):
            if block:
                self._found.mark(Kind.BEGIN, start, block)
            if name != "solution":  # which is followed by the label of its exercise
                self._read_inside(info[heading.end() :])
            self._read_inside(content)
            if block:
                self._found.mark(Kind.END, max(start, body.origin(len(body.string))), block)
        else:
            self._found.add(Kind.CODE, body, start=start)

    def _colons(self) -> Iterator[Span]:
        """What stands between colon fences is ordinary Markdown, unless it is one formula."""
        text, opened = self._text, []
        for fence in _COLONS.finditer(text.string):
            start, end = fence.span()
            if fence[1].strip():
                heading = _NAME.match(text.string, fence.start(1), end)
                options = _OPTIONS.match(text.string, min(end + 1, len(text.string)))
                assert heading and options
                opened.append((heading[1], fence))
                if heading[1] != "math":
                    end = max(end, options.end() - 1) if options[0] else end
                    yield Span(start, end, partial(self._edge, Kind.BEGIN, heading[1], start))
            elif opened:
                name, first = opened.pop()
                if name == "math" and text.string.find(":::", first.end(), start) < 0:
                    info, body = text[first.start(1) : first.end()], text[first.end() + 1 : start]
                    emit = partial(self._fence, info, body, text.origin(first.start()))
                    yield Span(first.start(), end, emit)
                else:
                    yield Span(start, end, partial(self._edge, Kind.END, name, start))

    def _edge(self, kind: Kind, name: str, start: int) -> None:
        if block := block_named(name):
            self._found.mark(kind, self._text.origin(start), block)
        self._found.mark(Kind.PARAGRAPH, self._text.origin(start))
