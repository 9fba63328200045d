"""Read the commands that define a macro."""

import re
from dataclasses import dataclass

from scalebook.checker.document.formats.stream import Refused, Stream, Token, spelling, tokens_of

DEFINERS = frozenset(
    r"""\newcommand \renewcommand \providecommand \DeclareRobustCommand \def \gdef \edef \let
    \DeclareMathOperator \DeclarePairedDelimiter \NewDocumentCommand \RenewDocumentCommand
    \DeclareDocumentCommand""".split()
)


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None  # of the first argument, if that is optional
    is_sized: bool = False  # a star or a size may follow its name
    is_readable: bool = True


def define(definer: str, stream: Stream, macros: dict[str, Macro]) -> tuple[str, Macro]:
    is_starred = stream.accept("*")
    name = spelling(stream.argument())
    if not re.fullmatch(r"\\(?:[a-zA-Z@]+|.)", name):
        raise Refused(rf"{definer} needs the name of a macro, such as \R")
    if definer == r"\let":
        stream.accept("=")
        meaning = stream.take_visible()
        macro = macros.get(meaning.string) or Macro([meaning._replace(is_final=True)])
    elif definer == r"\DeclareMathOperator":
        command = Token(r"\operatorname", (), is_final=True)
        opening = tokens_of("*{" if is_starred else "{")
        macro = Macro([command, *opening, *_body(stream), *tokens_of("}")])
    elif definer == r"\DeclarePairedDelimiter":
        left, right = spelling(_body(stream)), spelling(_body(stream))
        macro = Macro(tokens_of(rf"\left{left} #1 \right{right}"), 1, is_sized=True)
    elif definer.endswith("DocumentCommand"):
        kinds = spelling(stream.argument()).replace(" ", "")
        macro = Macro(_body(stream), len(kinds), is_readable=not kinds.strip("m"))
    elif definer.endswith("def"):
        macro = _plain_definition(stream, is_readable=definer != r"\edef")
    else:
        macro = _command(stream)
    return name, macro


def _body(stream: Stream) -> list[Token]:
    return [token for token in stream.argument() if token.string[0] != "%"]


def _command(stream: Stream) -> Macro:
    count = spelling(stream.option() or []) or "0"
    if not re.fullmatch("[0-9]", count):
        raise Refused("a macro takes from 0 to 9 arguments; correct the number in brackets")
    default = stream.option()
    return Macro(_body(stream), int(count), default)


def _plain_definition(stream: Stream, is_readable: bool) -> Macro:
    parameters = []
    while (token := stream.take_visible()).string != "{":
        parameters.append(token.string)
    is_plain = parameters == [f"#{number + 1}" for number in range(len(parameters))]
    body = [token for token in stream.until("}") if token.string[0] != "%"]
    return Macro(body, len(parameters), is_readable=is_readable and is_plain)
