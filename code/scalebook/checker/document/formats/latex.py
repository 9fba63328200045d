"""Read LaTeX token by token, so that a missing brace costs one paragraph and no more."""

import re

from scalebook.checker.document.formats import delimiters
from scalebook.checker.document.formats import latex_names as names
from scalebook.checker.document.formats.bare import bare_run
from scalebook.checker.document.formats.collector import Collector, block_named
from scalebook.checker.document.formats.definitions import DEFINERS
from scalebook.checker.document.formats.editing import line_end
from scalebook.checker.document.formats.latex_preamble import (
    GROUP,
    OPTION,
    THEOREM,
    body_start,
    read_preamble,
    skipped_end,
)
from scalebook.checker.document.formats.latex_symbols import printed
from scalebook.checker.document.formats.macros import MAX_DEPTH, endless
from scalebook.checker.document.formats.stream import Refused
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.text import Text

_PLAIN = re.compile(r"[^\\{}$%~&\n`\]]+")
_EMPTY_LINES = re.compile(r"\n(?:[^\S\n]*+\n)++")
_OPENER = re.compile(delimiters.OPENER)
_FENCE = re.compile(r"```(?:latex|tex|math)?")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([\w* -]+)\}")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
_ACCENTED = re.compile(r"""\\['"`^~=.](?:[a-zA-Z]|\{[a-zA-Z]\})|\\[cvuH]\{[a-zA-Z]\}""")
_BRACE = re.compile(r"\s*\{")
_BRACKET = re.compile(r"[ \t]*\[")
_VERBATIM = re.compile(r"\*?([^a-zA-Z\s{]).{0,500}?\1|\{[^{}\n]*\}")


def read_latex(text: Text, found: Collector, is_strict: bool = False) -> None:
    theorems: dict[str, str] = {}
    start = body_start(text.string)
    read_preamble(text[:start], found, theorems)
    found.mark(Kind.PARAGRAPH, text.origin(start))
    _Reader(text[start:], found, theorems, is_strict).read()


class _Reader:
    def __init__(
        self,
        text: Text,
        found: Collector,
        theorems: dict[str, str],
        is_strict: bool = False,
        depth: int = 0,
    ) -> None:
        self._text, self._string, self._found = text, text.string, found
        self._theorems, self._is_strict, self._depth = theorems, is_strict, depth
        self._style = ""
        # For each open group: its closer, the style around it, and whether it ends a paragraph.
        self._groups: list[tuple[str, str, bool]] = []

    def read(self) -> None:
        position = 0
        while position < len(self._string):
            position = self._bare(position) or self._step(position)

    def _bare(self, start: int) -> int | None:
        is_line_start = start == 0 or self._string[start - 1] == "\n"
        may_be_bare = self._is_strict or not (self._found.is_in_sentence or self._groups)
        if self._depth or not is_line_start or not may_be_bare:
            return None
        run = bare_run(self._text, start, self._is_strict)
        if run:
            self._found.formula(Kind.DISPLAY, run[0])
        return run[1] if run else None

    def _step(self, start: int) -> int:
        string = self._string
        if match := _PLAIN.match(string, start):
            self._found.prose(self._text[start : match.end()], self._style)
        elif match := _EMPTY_LINES.match(string, start):
            self._style, self._groups = "", []
            self._mark(Kind.PARAGRAPH, match.end())
        elif match := _OPENER.match(string, start):
            return self._formula(match[0], start, match.end())
        elif match := _ENVIRONMENT.match(string, start):
            take = self._begin if match[1] == "begin" else self._end
            return take(match[2], start, match.end())
        elif match := _ACCENTED.match(string, start):
            self._say(printed(match[0]), start)
        elif not (match := _FENCE.match(string, start)):
            return self._token(start)
        return match.end()

    def _token(self, start: int) -> int:
        character = self._string[start]
        if character in "\n~&":
            self._say(" ", start)
        elif character == "%":
            end = line_end(self._string, start)
            self._found.notes(self._text[start:end], self._is_strict)
            return end
        elif character == "{":
            self._groups.append(("}", self._style, False))
        elif self._groups and character == self._groups[-1][0]:
            _, self._style, ends_paragraph = self._groups.pop()
            if ends_paragraph:
                self._mark(Kind.PARAGRAPH, start)
            elif character == "]":
                self._say(" ", start)
        elif character == "\\":
            return self._escape(start)
        elif character != "}":
            self._say(character, start)
        return start + 1

    def _escape(self, start: int) -> int:
        match = _COMMAND.match(self._string, start)
        if not match:
            return start + 1
        command, end = match[0], match.end()
        try:
            if command in DEFINERS:
                return self._found.macros.define_at(command, self._text, end)
            if command in self._found.macros.shortcuts:
                opener = self._found.macros.shortcuts[command]
                if _OPENER.fullmatch(opener):
                    return self._formula(opener, start, end)
            if command == r"\ensuremath" and (group := GROUP.match(self._string, end)):
                self._found.formula(Kind.INLINE, self._text[slice(*group.span(1))])
                return group.end()
            if command in self._found.macros and command[1:] not in names.HEADING_LEVELS:
                return self._own_macro(command, start, end)
        except Refused as refusal:
            if self._depth:
                raise
            self._found.refuse(self._text[start:end], str(refusal))
            return end
        return self._command(command[1:], start, end)

    def _own_macro(self, command: str, start: int, end: int) -> int:
        if self._depth >= MAX_DEPTH:
            raise Refused(endless(command))
        text, end = self._found.macros.call_at(command, self._text, start, end)
        _Reader(text, self._found, self._theorems, depth=self._depth + 1).read()
        return end

    def _command(self, name: str, start: int, end: int) -> int:
        string = self._string
        if name in names.HEADING_LEVELS and (brace := _BRACE.match(string, self._skip(end))):
            self._mark(Kind.HEADING, start, names.HEADING_LEVELS[name])
            self._groups.append(("}", self._style, True))
            return brace.end()
        if name in names.STYLES and (brace := _BRACE.match(string, end)):
            self._groups.append(("}", self._style, False))
            self._style = names.STYLES[name]
            return brace.end()
        if name in names.ITEMS:
            self._mark(Kind.PARAGRAPH, start, "item")
            return self._label(end, ends_paragraph=False) if name == "item" else self._skip(end)
        if name in names.REFERENCES and (group := GROUP.match(string, end)):
            self._say(r"\ref" if name == "ref" else r"\eqref", start)
            self._found.prose(self._text[group.start(1) - 1 : group.end()], self._style)
            return group.end()
        if name in names.INCLUSIONS:
            end = self._skip(end, 1)
            message = "no other file is read; check that file by itself, or paste its text here"
            self._found.refuse(self._text[start:end], message)
        elif name in ("verb", "lstinline", "url") and (code := _VERBATIM.match(string, end)):
            self._found.add(Kind.CODE, self._text[end + 1 : code.end() - 1])
            end = code.end()
        elif name == "iffalse":
            end = skipped_end(string, end)
        elif theorem := THEOREM.match(string, start):
            self._theorems[theorem[1]] = theorem[2].strip().lower()
            end = theorem.end()
        elif name in names.COMMAND_SETTINGS:
            end = self._skip(end, names.COMMAND_SETTINGS[name])
        elif name in names.STYLE_SWITCHES:
            self._style = names.STYLE_SWITCHES[name]
        elif name in names.BREAKS:
            self._mark(Kind.PARAGRAPH, start)
        elif name in ("\\", "footnote", "newline"):
            self._say(" ", start)
            end = self._skip(end)
        elif name in ("]", ")"):
            self._found.refuse(self._text[start:end], f"\\{name} closes nothing; remove or open it")
        else:
            self._say(printed(f"\\{name}"), start)
        return end

    def _begin(self, environment: str, start: int, end: int) -> int:
        name = environment.removesuffix("*")
        if name in names.CODE_ENVIRONMENTS or name == "comment":
            closer = rf"\end{{{environment}}}"
            stop = self._string.find(closer, end)
            if stop < 0:
                self._found.refuse(
                    self._text[start:], delimiters.never_closed(self._string[start:end])
                )
                return len(self._string)
            if name != "comment":
                self._found.add(Kind.CODE, self._text[end:stop], start=self._text.origin(start))
            return stop + len(closer)
        if block := self._block(environment):
            self._mark(Kind.BEGIN, start, block)
            self._mark(Kind.PARAGRAPH, start)
            if title := _BRACE.match(self._string, end, end + 1):
                self._groups.append(("}", self._style, True))
                return title.end()
            return self._label(end, ends_paragraph=True)
        if name not in ("subequations", "center"):
            self._mark(Kind.PARAGRAPH, start)
        return self._skip(end, names.ENVIRONMENT_SETTINGS.get(name, 0))

    def _end(self, environment: str, start: int, end: int) -> int:
        if environment == "document" and not self._is_strict:
            return len(self._string)
        if block := self._block(environment):
            self._mark(Kind.END, start, block)
        if environment not in ("subequations", "center"):
            self._mark(Kind.PARAGRAPH, end)
        return end

    def _block(self, environment: str) -> str:
        return self._theorems.get(environment) or block_named(environment)

    def _formula(self, opener: str, start: int, inside: int) -> int:
        found, text = self._found, self._text
        ending = delimiters.ending(self._string, inside, opener, True, found.macros.shortcuts)
        body = text[inside : ending.start]
        # A lone dollar would pair with the one that opens the next formula.
        is_stray = opener == "$" and body.string[-1:].isspace() and delimiters.words_in(body.string)
        if is_stray or not ending.is_closed:
            found.refuse(text[start : ending.start], delimiters.never_closed(opener))
            return ending.start
        if delimiters.is_inline(opener):
            found.formula(Kind.INLINE, body)
        elif opener.startswith(r"\begin"):
            is_spelled_out = self._string.startswith(opener, start)
            first = text[start:inside] if is_spelled_out else Text.at(opener, text.origin(start))
            last = Text.at(delimiters.closer_of(opener), text.origin(ending.start))
            if self._string.startswith(last.string, ending.start):
                last = text[ending.start : ending.end]
            found.formula(Kind.DISPLAY, Text.joined([first, body, last]))
        else:
            found.formula(Kind.DISPLAY, body)
        return ending.end

    def _label(self, position: int, ends_paragraph: bool) -> int:
        """Words in brackets after \\item or \\begin are prose."""
        bracket = _BRACKET.match(self._string, position)
        if bracket:
            self._groups.append(("]", self._style, ends_paragraph))
        return bracket.end() if bracket else position

    def _skip(self, position: int, count: int = 0) -> int:
        """Pass a star, options in brackets, and so many arguments in braces."""
        position += self._string.startswith("*", position)
        while True:
            if option := OPTION.match(self._string, position):
                position = option.end()
            elif count and (group := GROUP.match(self._string, position)):
                position, count = group.end(), count - 1
                if not count:
                    return position
            else:
                return position

    def _say(self, words: str, start: int) -> None:
        self._found.prose(Text.at(words, self._text.origin(start)), self._style)

    def _mark(self, kind: Kind, start: int, name: str = "") -> None:
        self._found.mark(kind, self._text.origin(start), name)
