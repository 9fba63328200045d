"""Find what Markdown's own rules must not touch: formulas, code, HTML and annotations."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from scalebook.checker.document.formats import delimiters, web
from scalebook.checker.document.formats.collector import Collector
from scalebook.checker.document.formats.definitions import DEFINERS
from scalebook.checker.document.formats.delimiters import MAX_FORMULA, RELATION, words_in
from scalebook.checker.document.formats.editing import line_end, stripped, without
from scalebook.checker.document.formats.latex_preamble import GROUP
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.text import Text

_TAGS = """a b blockquote br center details div em figcaption figure font h[1-6] hr i iframe img li
    ol p section small span strong sub summary sup svg table tbody td th thead tr u ul""".split()
_START = re.compile(
    r"(?P<note>^[ \t]*%+[ \t]*(?i:given|let|derivation)[ \t]*:.*)"
    r"|(?P<ticks>(?:\{math\}|\{eq\}|\$)?`+)"
    rf"|(?P<formula>\\\\[(\[]|{delimiters.OPENER})"
    r"|(?P<pasted>\{\\(?:display|text)style(?![a-zA-Z]))"
    r"|(?P<comment><!--)"
    r"|(?P<element><(?P<name>math|script|style|pre|code)(?:\s[^<>]*+)?>)"
    rf"|(?P<tag></?(?:{'|'.join(_TAGS)})(?:\s+[\w-]+=[^<>]*+| ?/)?>)"
    r"|(?P<command>\\[a-zA-Z]+)|\\.",
    re.M,
)
_LABEL = re.compile(r"[ \t]*(?:\(([\w:.-]+)\)|\{#([\w:.-]+)\})[ \t]*$", re.M)
_NOTE = re.compile(r"^[ \t%]*+(given|let|derivation)[ \t]*:(.*)", re.I | re.M)
_QUOTES = re.compile(r"(?:[ \t]*>)+")
_DEFINITION_REST = re.compile(r"\*|\s*\\[a-zA-Z]+|#\d|\[[^][\n]*\]")
_SIGNS = re.compile(r"[=\\^_]")
_NEAR = 400  # how far a line is searched for its start


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    emit: Callable[[], None]  # called in reading order, since macros hold from their definition on


class Spans:
    def __init__(self, text: Text, found: Collector) -> None:
        self._text, self._string, self._found = text, text.string, found
        self._missing: set[str] = set()  # closers that the rest of the text is known to lack
        self._last_end = 0

    def around(self, blocks: list[Span]) -> Iterator[Span]:
        """All spans in order. A block counts unless it starts inside another span."""
        position = 0
        for block in [*blocks, None]:
            limit = block.start if block else len(self._string)
            while position < limit and (match := _START.search(self._string, position, limit)):
                span = self._span(match, limit)
                position = span.end if span else match.end()
                if span:
                    self._last_end = position
                    yield span
            if block and position <= block.start:
                position = self._last_end = block.end
                yield block

    def _span(self, match: re.Match[str], limit: int) -> Span | None:
        start, end = match.span()
        match match.lastgroup:
            case "note":
                return Span(start, end, partial(self._found.notes, self._text[start:end]))
            case "ticks":
                return self._ticks(match[0], start, end, limit)
            case "formula":
                return self._delimited(match[0], start, end)
            case "pasted":
                return self._pasted(start, end)
            case "comment" if (stop := self._find("-->", end)) >= 0:
                return Span(start, stop + 3, partial(self._comment, self._text[end:stop]))
            case "element":
                return self._element(match)
            case "tag":
                return self._code(start, end, self._text[start:end])
            case "command" if match[0] in DEFINERS:
                return self._definition(start, end)
        return None

    def _find(self, closer: str, start: int) -> int:
        place = -1 if closer in self._missing else self._string.find(closer, start)
        if place < 0:
            self._missing.add(closer)
        return place

    def _code(self, start: int, end: int, code: Text) -> Span:
        return Span(start, end, partial(self._found.add, Kind.CODE, code))

    def _formula(self, kind: Kind, start: int, end: int, body: Text, label: str = "") -> Span:
        if "\n" in body.string and (quotes := _QUOTES.match(self._line_before(start))):
            depth = quotes[0].count(">")
            body = without(re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}"), body)
        body = web.decoded(body, self._string.startswith("\\\\", start))
        return Span(start, end, partial(self._found.formula, kind, body, label))

    def _refusal(self, start: int, end: int, message: str) -> Span:
        return Span(start, end, partial(self._found.refuse, self._text[start:end], message))

    def _line_before(self, start: int) -> str:
        return self._string[max(0, start - _NEAR) : start].rpartition("\n")[2]

    def _is_among_words(self, start: int, end: int) -> bool:
        after = self._string[end : end + _NEAR].partition("\n")[0]
        return bool(re.search(r"[^\W\d_]", self._line_before(start) + after))

    def _comment(self, comment: Text) -> None:
        for note in _NOTE.finditer(comment.string):
            said = stripped(comment[note.start(2) : note.end()])
            self._found.add(Kind.NOTE, said, note[1].lower(), comment.origin(note.start(1)))

    def _ticks(self, opener: str, start: int, inside: int, limit: int) -> Span | None:
        role = opener.rstrip("`")
        closers = re.compile(rf"(?<!`)`{{{len(opener) - len(role)}}}(?!`)|\n[ \t]*\n")
        closer = closers.search(self._string, inside, min(limit, inside + MAX_FORMULA))
        if not closer or closer[0][0] == "\n":
            return None
        body, end = self._text[inside : closer.start()], closer.end()
        if role == "{eq}":
            reference = Text.at(rf"\eqref{{{body.string}}}", self._text.origin(start))
            return Span(start, end, partial(self._found.prose, reference))
        if role == "{math}" or (role == "$" and self._string.startswith("$", end)):
            return self._formula(Kind.INLINE, start, end + (role == "$"), body)
        return self._code(start + len(role), end, body)

    def _delimited(self, opener: str, start: int, inside: int) -> Span | None:
        ending = delimiters.ending(self._string, inside, opener)
        body, end = self._text[inside : ending.start], ending.end
        if opener == "$" and re.match(r"latex\s", body.string):
            body = without(re.compile(r"(?:&(?:amp;)?(?:s|bg|fg)=-?\w{1,11}){1,3}$"), body[6:])
        elif opener == "$" and ending.is_closed and self._is_price(body.string, end):
            return None
        if not ending.is_closed:
            first_line = body.string.partition("\n")[0]
            is_price = opener == "$" and first_line[:1].isdigit()
            is_certain = opener == "$$" or opener.startswith(r"\begin")
            if is_certain or (_SIGNS.search(first_line) and not is_price):
                return self._refusal(start, end, delimiters.never_closed(opener))
            return None
        if opener.endswith("[") and not _SIGNS.search(body.string):
            is_bracket = body.string.isdigit() or words_in(body.string)
            if is_bracket and not RELATION.search(body.string):  # an escaped one, as in a citation
                return None
        if delimiters.is_inline(opener):
            return self._formula(Kind.INLINE, start, end, body)
        if opener.startswith(r"\begin"):
            body = self._text[start:end]
        elif label := _LABEL.match(self._string, end):
            return self._formula(Kind.DISPLAY, start, label.end(), body, label[1] or label[2])
        elif not re.search(r"[=\n]", body.string) and self._is_among_words(start, end):
            return self._formula(Kind.INLINE, start, end, body)  # Jekyll writes these with $$
        return self._formula(Kind.DISPLAY, start, end, body)

    def _is_price(self, between: str, end: int) -> bool:
        """Whether a dollar is only a sign, judged by what lies between it and the next."""
        is_loose = between[-1:].isspace() or self._string[end : end + 1].isdigit()
        if is_loose and words_in(between):
            return True
        is_amount = between[:1].isdigit() and not _SIGNS.search(between)
        return is_amount and (is_loose or bool(words_in(between)))

    def _pasted(self, start: int, inside: int) -> Span:
        end = web.group_end(self._string, start)
        if end is None:
            stop = max(inside, line_end(self._string, start))
            return self._refusal(
                start, stop, "this { is never closed; add } where the formula ends"
            )
        body = self._text[inside : end - 1]
        before = self._string[max(self._last_end, start - 20 * (end - start)) : start]
        first = start - web.duplicate_length(before, body.string)
        kind = Kind.INLINE if self._is_among_words(first, end) else Kind.DISPLAY
        return self._formula(kind, first, end, body)

    def _element(self, tag: re.Match[str]) -> Span:
        closer, start = f"</{tag['name']}>", tag.start()
        stop = self._find(closer, tag.end())
        if stop < 0:
            return self._code(start, tag.end(), self._text[start : tag.end()])
        body, end = self._text[tag.end() : stop], stop + len(closer)
        is_tex = "math/tex" in tag[0] or (tag["name"] == "math" and "</" not in body.string)
        if not is_tex:
            return self._code(start, end, self._text[start:end])
        is_display = re.search("block|mode=display", tag[0]) or not self._is_among_words(start, end)
        body = without(re.compile(r"% <!\[CDATA\[|%\]\]>"), body)
        return self._formula(Kind.DISPLAY if is_display else Kind.INLINE, start, end, body)

    def _definition(self, start: int, end: int) -> Span | None:
        """Pandoc lets a macro be defined outside any formula."""
        groups = 0
        while part := _DEFINITION_REST.match(self._string, end) or GROUP.match(self._string, end):
            if part[0].strip() in DEFINERS or (groups and part[0][0] == "\n"):
                break
            groups, end = groups + (part.re is GROUP), part.end()
        return self._formula(Kind.INLINE, start, end, self._text[start:end]) if groups else None
