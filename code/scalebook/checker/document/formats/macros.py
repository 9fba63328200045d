"""The macros that a document has defined so far, and their expansion."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from scalebook.checker.document.formats.definitions import DEFINERS, Macro, define
from scalebook.checker.document.formats.stream import (
    Refused,
    Stream,
    Token,
    spelling,
    text_of,
    tokens_of,
)
from scalebook.checker.document.text import Text

MAX_DEPTH = 40
MAX_FORMULA_WORK = 40_000  # characters read and written
MAX_DOCUMENT_WORK = 400_000  # beyond what each formula may always spend
_WORK_PER_CHARACTER = 20

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
_DELIMITER = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[][()]|\$\$")
_ARITIES = {
    **dict.fromkeys(r"\frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom \overset".split(), 2),
    **dict.fromkeys(r"\sqrt \bar \hat \tilde \vec \dot \overline \widehat \boxed".split(), 1),
}


def endless(name: str) -> str:
    return f"{name} expands without end; define it without using itself"


class Macros:
    def __init__(self) -> None:
        self._defined = {r"\ensuremath": Macro(tokens_of("#1"), 1), r"\xspace": Macro([])}
        self._work_left = MAX_DOCUMENT_WORK
        self.shortcuts: dict[str, str] = {}  # such as \be, each with the delimiter it stands for

    def __contains__(self, name: str) -> bool:
        return name in self._defined

    @contextmanager
    def _reading(self, text: Text, position: int, own_work: int) -> Iterator[Stream]:
        """Each use has some work of its own, so that one wild macro does not cost the others."""
        stream = Stream(text, position, min(MAX_FORMULA_WORK, own_work + self._work_left))
        try:
            yield stream
        finally:
            self._work_left = max(0, self._work_left - max(0, stream.work - own_work))

    def define_at(self, definer: str, text: Text, position: int) -> int:
        """Read the definition that follows a command such as \\newcommand, and give its end."""
        with self._reading(text, position, own_work=200) as stream:
            self._define(definer, stream)
            return stream.position

    def call_at(self, name: str, text: Text, start: int, end: int) -> tuple[Text, int]:
        """One step of the expansion of a macro in prose, and the end of its arguments."""
        with self._reading(text, end, own_work=0) as stream:
            tokens = self._call(Token(name, [text.origin(start)]), stream)
            return text_of(tokens), stream.position

    def expanded(self, formula: Text) -> Text:
        names = _COMMAND.findall(formula.string)
        if not any(name in self._defined or name in DEFINERS for name in names):
            return formula
        with self._reading(formula, 0, _WORK_PER_CHARACTER * len(formula.string)) as stream:
            return text_of(self._expansion(stream))

    def _define(self, definer: str, stream: Stream) -> None:
        name, macro = define(definer, stream, self._defined)
        if definer == r"\providecommand" and name in self._defined:
            return
        self._defined[name] = macro
        self.shortcuts.pop(name, None)
        if not macro.arity and _DELIMITER.fullmatch(body := spelling(macro.body)):
            self.shortcuts[name] = body

    def _expansion(self, stream: Stream) -> Iterator[Token]:
        awaited = [0]  # at each depth of braces, the arguments that a \frac or the like still lacks
        while token := stream.take():
            if token.string in DEFINERS:
                self._define(token.string, stream)
            elif token.string in self._defined and not token.is_final:
                tokens = self._call(token, stream)
                if awaited[-1]:  # in \frac\a\b, all of \a is the numerator
                    place = token.origins[:1]
                    tokens = [Token("{", place), *tokens, Token("}", place)]
                stream.put_back(tokens)
            else:
                yield token
                if token.string == "}" and len(awaited) > 1:
                    awaited.pop()
                elif not token.is_blank:
                    awaited[-1] = _ARITIES.get(token.string, max(0, awaited[-1] - 1))
                    awaited += [0] * (token.string == "{")

    def _call(self, use: Token, stream: Stream) -> list[Token]:
        macro = self._defined[use.string]
        if not macro.is_readable:
            raise Refused(rf"the definition of {use.string} cannot be followed; use \newcommand")
        if use.depth >= MAX_DEPTH:
            raise Refused(endless(use.string))

        def placed(token: Token) -> Token:
            string = "#" if token.string == "##" else token.string
            return Token(string, [use.origins[0]] * len(string), use.depth + 1, token.is_final)

        if macro.is_sized and not stream.accept("*"):
            stream.option()
        arguments: list[list[Token]] = []
        if macro.default is not None:
            option = stream.option()
            stream.spend(len(macro.default))
            arguments.append([placed(t) for t in macro.default] if option is None else option)
        arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
        numbered = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
        tokens: list[Token] = []
        for token in macro.body:
            more = numbered[token.string] if token.string in numbered else [placed(token)]
            stream.spend(1 + sum(len(each.string) for each in more))
            tokens += more
        return tokens
