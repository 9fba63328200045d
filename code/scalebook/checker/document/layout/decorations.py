"""Remove boxes, colours, strokes and annotations, and keep what they were put on."""

import re
from dataclasses import dataclass, replace

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.groups import Braces, outermost
from scalebook.checker.document.layout.symbols import (
    ARROWS,
    BLANKS,
    CITATION,
    CLOSER_OF,
    CLOSERS,
    PUNCTUATION,
    SCRIPTS,
    SIGNS,
    added,
    content,
    is_phrase,
    text_at,
)
from scalebook.checker.syntax import limits
from scalebook.checker.syntax.tokens import SIZES, Token

_WRAPPERS = {r"\boxed", r"\cancel", r"\smash", r"\underline"}
_BRACES = {r"\underbrace": "_", r"\overbrace": "^"}
_STACKS = {r"\underset": "_", r"\overset": "^"}
_BEFORE_A_TERM = {"", "+", r"\left", *CLOSER_OF, *SIGNS, *ARROWS, *PUNCTUATION}
_AFTER_A_TERM = {"", "+", "-", r"\right", *CLOSERS, *SIGNS, *ARROWS, *PUNCTUATION, *BLANKS}
_DEFINING = {"def", "df", "defn", "definition", r"\Delta", r"\triangle", r"\vartriangle"}
_NUMBERED = re.compile(r"\(\s*([A-Z]?\.?\d[\d.]*[a-z]?|\*+|\\(?:star|ast|dagger))\s*\)")


@dataclass(frozen=True)
class Annotation:
    """What is written over or under a sign."""

    tokens: list[Token]
    written: str


def numbers_cited(written: str) -> list[str]:
    return _NUMBERED.findall(written)


class Undecorated:
    def __init__(self, tokens: list[Token], formula: str) -> None:
        self.annotations: dict[int, list[Annotation]] = {}  # by the offset of the sign
        self._tokens, self._formula = list(tokens), formula
        self._braces = Braces(tokens)
        self._dropped: set[int] = set()
        self._depth = 0
        for position, token in enumerate(tokens):
            self._depth += (token.text == "{") - (token.text == "}")
            if position not in self._dropped and self._depth <= limits.MAX_NESTING:
                self._take(position, token.text)
        self.tokens = [t for n, t in enumerate(self._tokens) if n not in self._dropped]

    def _take(self, position: int, command: str) -> None:
        argument = position + 1
        if command == r"\color":
            self._dropped.add(position)
            if text_at(self._tokens, argument) == "{":
                self._unwrap(position, argument)
            if text_at(self._tokens, position - 1) == "{" and position - 1 not in self._dropped:
                self._unwrap(position - 1, position - 1)
        elif command in _WRAPPERS:
            self._wrapper(position, command)
        elif command == r"\cancelto":
            self._unwrap(position, self._braces.end(argument))
        elif command in _BRACES:
            self._brace(position, _BRACES[command])
        elif command in _STACKS:
            self._stack(position, command)
        elif command in (r"\xrightarrow", r"\xlongequal", r"\xRightarrow"):
            sign = {r"\xrightarrow": r"\to", r"\xlongequal": "="}.get(command, r"\implies")
            self._tokens[position] = self._tokens[position].reading(sign)
            self._annotate(position, argument)
            self._dropped.update(range(argument, self._braces.end(argument)))

    def _wrapper(self, position: int, command: str) -> None:
        inside, end = self._braces.inside(position + 1), self._braces.end(position + 1)
        if command == r"\underline" and len(inside) == 1 and inside[0].is_letter:
            return  # it may name a vector, or a lower bound
        if command == r"\cancel" and text_at(self._tokens, end) in SCRIPTS:
            message = r"a script after \cancel may be a power or what is left; put a power inside"
            self._tokens[position] = self._tokens[position].refused(f"{message} the braces")
        else:
            self._unwrap(position, position + 1)

    def _unwrap(self, command: int, argument: int) -> None:
        """Braces stay where they hold an argument, or the base of a script."""
        self._dropped.update(range(command, argument))
        closer = self._braces.closer.get(argument)
        if closer is None or command in self._braces.arguments:
            return
        is_base = text_at(self._tokens, closer + 1) in SCRIPTS and closer > argument + 2
        is_fraction = any(t.text in (r"\over", r"\choose") for t in self._braces.inside(argument))
        if not (is_base or is_fraction):
            self._dropped.update((argument, closer))

    def _brace(self, position: int, mark: str) -> None:
        argument = position + 1
        end = after = self._braces.end(argument)
        if text_at(self._tokens, end) == mark:
            after = self._braces.end(end + 1)
            while after < len(self._tokens) and self._tokens[after - 1].text.startswith(r"\math"):
                after = self._braces.end(after)
        self._dropped.update(range(end, after))
        self._keep_grouped(position, argument, after)

    def _keep_grouped(self, command: int, argument: int, after: int) -> None:
        """A brace under a sum groups it on the page, so it becomes a pair of brackets."""
        if argument not in self._braces.closer:
            self._unwrap(command, argument)
            return
        inside = self._braces.inside(argument)
        texts = {inside[position].text for position in outermost(inside)}
        before = command - 1
        while before in self._dropped or text_at(self._tokens, before) in BLANKS:
            before -= 1
        following = text_at(self._tokens, after)
        is_a_term = text_at(self._tokens, before) in _BEFORE_A_TERM and (
            following in _AFTER_A_TERM or following.startswith((r"\end", r"\label", r"\tag"))
        )
        is_grouped = bool(texts & {"+", "-", r"\pm"}) and not is_a_term and not texts & SIGNS
        is_grouped |= len(inside) > 1 and (following == "^" or text_at(self._tokens, before) == "/")
        if is_grouped and command not in self._braces.arguments:
            self._dropped.update(range(command, argument))
            for position, bracket in ((argument, "("), (self._braces.closer[argument], ")")):
                self._tokens[position] = added(bracket, self._tokens[position].start)
        else:
            self._unwrap(command, argument)
            if command not in self._braces.arguments:
                self._dropped.update((argument, self._braces.closer[argument]))

    def _stack(self, position: int, command: str) -> None:
        note, base = position + 1, self._braces.end(position + 1)
        core = base  # under further stacks
        for _ in range(limits.MAX_NESTING):
            if text_at(self._tokens, core) != "{" or text_at(self._tokens, core + 1) not in _STACKS:
                break
            core = self._braces.end(core + 2)
        texts = [t.text for t in self._braces.inside(core) if not SIZES.fullmatch(t.text)]
        if len(texts) == 1 and texts[0] in SIGNS | ARROWS.keys():
            sign = next(
                n for n in range(core, self._braces.end(core)) if self._tokens[n].text == texts[0]
            )
            self._annotate(sign, note)
            self._unwrap(position, base)
        elif texts in (["+"], ["-"], [r"\cdot"]) or (texts and texts[0] in _BRACES):
            self._unwrap(position, base)

    def _annotate(self, sign: int, note: int) -> None:
        inside = self._braces.inside(note)
        word = "".join(
            content(token) if is_phrase(token) else token.text
            for token in inside
            if token.text not in ("{", "}", r"\mathrm", r"\rm", r"\smash")
        )
        token = self._tokens[sign]
        if token.text == "=" and word.rstrip(".") in _DEFINING:
            self._tokens[sign] = replace(token, text=":=")
        elif token.text == "=" and (word == "!" or wording.bare(word) == "set"):
            self._tokens[sign] = replace(token, text="!=")
        elif inside:
            is_plain = all(not t.text.startswith(CITATION) and len(t.text) == 1 for t in inside)
            is_words = r"\mathrm" in (t.text for t in inside[:1]) or is_plain
            written = word if is_words and not {t.text for t in inside} & SIGNS else ""
            self.annotations.setdefault(token.start, []).append(Annotation(inside, written))
