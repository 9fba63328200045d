"""Read Markdown. Formulas and code are lifted out first, and the parser sees what is left."""

import re
from collections import deque

from markdown_it import MarkdownIt
from markdown_it.token import Token

from scalebook.checker.document.formats.collector import Collector
from scalebook.checker.document.formats.editing import line_starts, substituted
from scalebook.checker.document.formats.markdown_blocks import Blocks
from scalebook.checker.document.formats.markdown_spans import Span, Spans
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.text import Text

_MAX_NESTING = 8  # of directives
_MAX_MARKUP = 2_000  # signs in one paragraph; the parser is slow on more

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.disable(["code", "fence", "text_join", "backticks", "inline"])
_INLINE_PARSER = MarkdownIt("commonmark", {"html": False}).disable(["text_join", "backticks"])

# A span's stand-in is punctuation to the parser, so that emphasis around it works.
_STAND_IN = re.compile("\u2e20([0-9]+)\u2e21")
_RESERVED = re.compile("[\u2e20\u2e21\0]")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(.*?\n)(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_TITLE = re.compile(r"""^title ?[:=][ \t]*+["']?(.*[^"'\s])""", re.M)
# CommonMark leaves this as it is if it ends in punctuation and no space follows, as in Chinese.
_BOLD = re.compile(r"\*\*([^*\s][^*]*+)\*\*")
_STYLES = {"strong": "strong", "em": "emphasis"}


def read_markdown(text: Text, found: Collector) -> None:
    text = substituted(_RESERVED, lambda _: "\ufffd", text)
    if front := _FRONT_MATTER.match(text.string):
        if title := _TITLE.search(text.string, *front.span(2)):
            found.mark(Kind.HEADING, text.origin(title.start(1)), "1")
            found.prose(text[title.start(1) : title.end(1)])
        text = text[front.end() :]
    _read(text, found, 0)


def _read(text: Text, found: Collector, depth: int) -> None:
    if depth > _MAX_NESTING:
        found.refuse(text, f"blocks are nested over {_MAX_NESTING} deep here; move this one out")
    elif text.string.strip():
        blocks = Blocks(text, found, lambda inside: _read(inside, found, depth + 1)).spans()
        _Reader(text, list(Spans(text, found).around(blocks)), found).read()


class _Reader:
    def __init__(self, text: Text, spans: list[Span], found: Collector) -> None:
        parts, position = [], 0
        for number, span in enumerate(spans):
            stand_in = Text.at(f"\u2e20{number}\u2e21", text.origin(span.start))
            parts += [text[position : span.start], stand_in]
            position = span.end
        self._text = Text.joined([*parts, text[position:]])
        self._spans, self._found = deque(enumerate(spans)), found
        self._position = self._limit = 0  # the part of the text that the next words are in

    def read(self) -> None:
        starts = line_starts(self._text.string)
        for token in _PARSER.parse(self._text.string):
            if token.map:
                self._position = max(self._position, starts[token.map[0]])
                self._limit = starts[token.map[1]]
            place = self._text.origin(self._position)
            if token.type == "heading_open":
                self._found.mark(Kind.HEADING, place, token.tag[1])
            elif token.type == "list_item_open":
                self._found.mark(Kind.PARAGRAPH, place, "item")
            elif token.type in ("paragraph_open", "td_open", "th_open"):
                self._found.mark(Kind.PARAGRAPH, place)
            elif token.type == "inline":
                self._paragraph(token.content)
        self._emit_through(None)

    def _paragraph(self, content: str) -> None:
        if len(re.findall(r"[][*_&<\\]", content)) > _MAX_MARKUP:
            for line in content.split("\n"):
                self._words(line.strip(), "")
                self._say(" ", "")
        else:
            self._inline(_INLINE_PARSER.parseInline(content)[0].children or [])

    def _inline(self, tokens: list[Token]) -> None:
        depths = dict.fromkeys(_STYLES, 0)
        for token in tokens:
            style = next((_STYLES[tag] for tag, depth in depths.items() if depth), "")
            if token.tag in depths:
                depths[token.tag] += token.nesting
            elif token.type == "text":
                for number, words in enumerate(_BOLD.split(token.content)):
                    self._words(words, "strong" if number % 2 else style)
            elif token.type == "text_special":
                self._found.prose(
                    Text.at(token.content, self._locate(token.markup).origin()), style
                )
            elif token.type in ("softbreak", "hardbreak"):
                self._say(" ", style)
            elif token.type == "link_close":
                self._pass_address()
            elif token.type == "image":
                self._locate(token.content)
                self._pass_address()

    def _pass_address(self) -> None:
        bracket = self._text.string.find("](", self._position, self._position + 5)
        if bracket >= 0:
            end = self._text.string.find(")", bracket, self._limit)
            self._position = max(self._position, end)

    def _locate(self, words: str) -> Text:
        """The parser gives lines only, so words are looked for from where the last ones ended."""
        start = self._text.string.find(words, self._position, self._limit)
        if start < 0:
            return Text.at(words, self._text.origin(self._position))
        self._position = start + len(words)
        return self._text[start : self._position]

    def _words(self, words: str, style: str) -> None:
        text, position = self._locate(words), 0
        for stand_in in _STAND_IN.finditer(words):
            self._found.prose(text[position : stand_in.start()], style)
            self._emit_through(int(stand_in[1]))
            position = stand_in.end()
        self._found.prose(text[position:], style)

    def _say(self, words: str, style: str) -> None:
        self._found.prose(Text.at(words, self._text.origin(self._position)), style)

    def _emit_through(self, last: int | None) -> None:
        """Also the spans that the parser passed over, as in a caption, so that none is lost."""
        while self._spans and (last is None or self._spans[0][0] <= last):
            self._spans.popleft()[1].emit()
