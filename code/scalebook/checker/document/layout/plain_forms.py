r"""Write \over, \overset and the commands of the physics package in their plain forms."""

from dataclasses import replace

from scalebook.checker.document.layout.groups import Braces, group_end, outermost
from scalebook.checker.document.layout.symbols import text_at
from scalebook.checker.syntax import limits
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token

_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
_FENCES = {r"\abs": (r"\lvert", r"\rvert"), r"\norm": (r"\lVert", r"\rVert")}
_STACKS = {r"\underset": "_", r"\overset": "^"}
_TAKE_LIMITS = set(r"\lim \sum \prod \int \max \min \sup \inf \arg \operatorname \mathrm".split())
_TAKE_LIMITS |= {r"\mathbb", r"\E", r"\argmax", r"\argmin"}


def in_plain_forms(tokens: list[Token]) -> list[Token]:
    infixes = [position for position in outermost(tokens) if tokens[position].text in _INFIXES]
    if infixes:
        infix = tokens[infixes[0]]
        if len(infixes) > 1:
            raise Unreadable(rf"{infix.text} stands twice in one group; use \frac", infix.start)
        parts = tokens[: infixes[0]], tokens[infixes[0] + 1 :]
        top, bottom = (_braced(infix, in_plain_forms(part)) for part in parts)
        return [infix.reading(_INFIXES[infix.text]), *top, *bottom]
    braces = Braces(tokens)
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        read, position = _form_at(tokens, braces, position)
        kept += read
        if len(kept) > 4 * limits.MAX_SYMBOLS:  # the order of a derivative is written twice
            raise Unreadable("these derivatives nest too deeply; name a part", tokens[0].start)
    return kept


def _form_at(tokens: list[Token], braces: Braces, position: int) -> tuple[list[Token], int]:
    token, after = tokens[position], position + 1
    if token.text == "{":
        inside, end = braces.inside(position), braces.end(position)
        is_infix = any(inside[n].text in _INFIXES for n in outermost(inside))
        is_needed = position in braces.arguments or text_at(tokens, end) in ("^", "_")
        if is_infix and not is_needed:
            return in_plain_forms(inside), end
        return [token, *in_plain_forms(inside), tokens[end - 1]], end
    if token.text in _FENCES:
        after += text_at(tokens, after) == r"\cdot"  # the starred form
        opener, closer = (token.reading(text) for text in _FENCES[token.text])
        return [opener, *_argument(token, braces, after), closer], braces.end(after)
    if token.text in (r"\dv", r"\pdv"):
        return _derivative(tokens, braces, position)
    if token.text == r"\dd":
        d = replace(token, text="d", font="upright")
        if text_at(tokens, after) == "{":
            return [d, *_argument(token, braces, after)], braces.end(after)
        return [d], after
    if token.text in _STACKS:
        base = braces.end(after)
        script, operator = _argument(token, braces, after), _argument(token, braces, base)
        if token.text == r"\overset" and [part.text for part in script] == ["-"]:
            return [token.reading(r"\bar"), *_braced(token, operator)], braces.end(base)
        if operator[0].text not in _TAKE_LIMITS and not operator[0].text.startswith(r"\text{arg"):
            message = f"{token.text} is read only on a sign, a limit or a sum; remove it"
            raise Unreadable(message, token.start)
        mark = token.reading(_STACKS[token.text])
        return [*operator, mark, *_braced(token, script)], braces.end(base)
    return [token], after


def _derivative(tokens: list[Token], braces: Braces, position: int) -> tuple[list[Token], int]:
    command = tokens[position]
    position += 1
    order: list[Token] = []
    if text_at(tokens, position) == "[":
        end = group_end(tokens, position)
        order = [command.reading("^"), *_braced(command, tokens[position + 1 : end - 1])]
        position = end
    arguments = [_argument(command, braces, position)]
    position = braces.end(position)
    while text_at(tokens, position) == "{" and len(arguments) < 2 + (command.text == r"\pdv"):
        arguments.append(_argument(command, braces, position))
        position = braces.end(position)
    d = Token("d", command.start, command.end, font="upright")
    if command.text == r"\pdv":
        d = Token(r"\partial", command.start, command.end)
    function = arguments.pop(0) if len(arguments) > 1 else []
    if any(function[n].text in ("+", "-") for n in outermost(function)):
        function = [d.reading("("), *function, d.reading(")")]
    bottom = [token for variable in arguments for token in (d, *variable, *order)]
    if len(arguments) == 2:
        order = [d.reading("^"), d.reading("2")]
    top = [d, *order, *function]
    return [command.reading(r"\frac"), *_braced(d, top), *_braced(d, bottom)], position


def _argument(command: Token, braces: Braces, position: int) -> list[Token]:
    inside = braces.inside(position)
    is_one_symbol = len(inside) == 1 and (
        inside[0].is_letter or inside[0].text[0] in "\\0123456789"
    )
    if not inside or not (position in braces.closer or is_one_symbol):
        raise Unreadable(f"{command.text} lacks an argument; put it in braces", command.start)
    return in_plain_forms(inside)


def _braced(place: Token, tokens: list[Token]) -> list[Token]:
    return [Token("{", place.start, place.end), *tokens, Token("}", place.start, place.end)]
