"""Read a name with its scripts, and a list of arguments that may not all be formulas."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.syntax.cursor import Cursor
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tidy import ACCENTS
from scalebook.checker.syntax.tokens import ONES, Token, group_end, outermost, spell
from scalebook.checker.syntax.words import LABELS

MARKS = {*ACCENTS, r"\dot", r"\ddot", r"\check", r"\breve", r"\underline"}
SIGNS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\sim"}
_STARS = (r"\cdot", r"\star", r"\dagger", "+")


@dataclass
class Choices:
    """How a side is to be read, and what its reader had to decide."""

    is_product: Callable[[Form, Form], bool] = lambda head, argument: False
    is_vector: Callable[[Form], bool] = lambda form: False
    has_matrices: bool = False
    numbers: frozenset[str] = frozenset()  # letters such as d and T that stand alone somewhere
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes on what others may read otherwise
    # Each run of tokens is read once, so that looking ahead does not multiply the work.
    parsed: dict[tuple[Token | Form, ...], Form | Unreadable] = field(default_factory=dict)


class NameReader(Cursor, ABC):
    def __init__(self, tokens: Sequence[Token], end: int, choices: Choices) -> None:
        super().__init__(list(tokens), end)
        self.choices = choices
        self.bound: tuple[Form, ...] = ()

    @abstractmethod
    def whole(self, tokens: Sequence[Token]) -> Form:
        """Other tokens, as one expression."""

    def at_name(self) -> bool:
        token = self.peek()
        return token.is_letter or token.is_word or token.text in (*MARKS, ONES)

    def script_tokens(self) -> list[Token]:
        """TeX takes one digit, or a command with its arguments."""
        start, token = self.position, self.peek()
        if token.is_number and len(token.text) > 1:
            self.argument_tokens()  # which refuses it
        if self.accept(r"\frac"):
            self.argument_tokens(digits_may_follow=True)
        elif not self.accept(r"\sqrt", *MARKS):
            return [self.take()] if self.at("+", "-") else self.argument_tokens()
        self.argument_tokens()
        return self.tokens[start : self.position]

    def name(self) -> tuple[Form, list[Token]]:
        """With the tokens of an exponent that stands among its scripts."""
        stem, scripts = self._stem()
        exponent: list[Token] = []
        above: list[Form] = []
        while self.at("_", "^", "'"):
            mark = self.take().text
            if mark == "'":
                stem += "'"
            elif mark == "_":
                scripts += self._subscript(self._whole_subscript())
            elif exponent:
                self.position -= 1
                break
            elif len(script := self.script_tokens()) == 1 and script[0].text in _STARS:
                stem += "^{*}" if script[0].text in _STARS[:2] else f"^{{{script[0].text}}}"
            elif label := self._superscript(script, stem):
                above.append(Form("above", (label,)))
            else:
                exponent = script
        return forms.name(stem, *scripts, *above), exponent

    def _stem(self) -> tuple[str, list[Form]]:
        token = self.take()
        if token.text in MARKS:
            under = self.argument_tokens()
            inside = self.whole(under)
            if inside.kind == "name":
                return f"{token.text}{{{inside.name}}}", list(inside.args)
            self.choices.doubts.append(f"${token.text}{{{spell(under)}}}$ is only a name")
            return f"{token.text}{{{spell(under)}}}", [self.text(under)]
        is_differential = token.text == "d" and token.font == "upright"
        if token.text == "d" and not is_differential and "d" not in self.choices.numbers:
            is_differential = self.peek().start == token.end
        is_change = token.text == r"\Delta" or is_differential or token.text == r"\partial"
        if is_change and self.at_name():
            stem, scripts = self._stem()
            return rf"\mathrm{{{token.text} {stem}}}", scripts
        return (
            rf"\mathbf{{{token.text}}}" if token.font == "bold" and token.is_letter else token.text,
            [],
        )

    def _whole_subscript(self) -> list[Token]:
        """People type x_max and x_10, and TeX would lower only their first symbols."""
        if self.peek().is_number and len(self.peek().text) > 1:
            self.choices.doubts.append(f"all of ${self.peek().text}$ is a subscript")
            return [self.take()]
        for length in (5, 4, 3):
            run = self.tokens[self.position : self.position + length]
            if "".join(token.text for token in run) in LABELS:
                self.position += len(run)
                return run
        return self.script_tokens()

    def _subscript(self, tokens: list[Token]) -> list[Form]:
        word = "".join(token.text for token in tokens).removeprefix(r"\mathrm{").rstrip("}")
        is_word = word.isalpha() and len(word) > 2 and not set(word) <= set("ijklmn")
        if is_word or word.lstrip("\\") in LABELS:
            return [Form("label", (), rf"\mathrm{{{word.lstrip(chr(92))}}}")]
        items: list[Form] = []
        for part in split(tokens, {","})[0]:
            if all(t.is_letter or t.is_number or t.text in (r"\bullet", r"\cdot") for t in part):
                items += map(_symbol, part)
            else:
                is_sum = all(t.is_letter or t.is_number or t.text in ("+", "-") for t in part)
                items.append(self.formula_or_text(part) if is_sum else self.text(part))
        return items

    def _superscript(self, script: list[Token], stem: str) -> Form | None:
        """The i of x^{(i)}, or a word."""
        texts = [token.text for token in script]
        if len(script) == 1 and script[0].is_word or "".join(texts) in LABELS:
            return self.text(script)
        is_bracketed = texts[:1] in (["("], ["["]) and group_end(script, 0) == len(script)
        is_count = len(script) == 3 or (
            texts[1:2] in (["t"], ["k"], ["l"], ["i"]) and len(script) == 5
        )
        if is_bracketed and is_count and stem != "e":
            return self.formula_or_text(script[1:-1])
        return None

    def text(self, tokens: Sequence[Token]) -> Form:
        letters = (_symbol(token) for token in tokens if token.is_letter)
        return Form("text", tuple(dict.fromkeys(letters)), spell(list(tokens)))

    def formula_or_text(self, tokens: list[Token]) -> Form:
        sides, signs = split(tokens, SIGNS)
        try:
            parts = tuple(map(self.whole, sides))
        except Unreadable:
            return self.text(tokens)
        return Form("relation", parts, " ".join(signs)) if signs else parts[0]

    def arguments(self, tokens: list[Token]) -> tuple[list[Form], str]:
        """Of a function, with the signs that part them."""
        tokens = _with_conditional_bars(tokens)
        parts, signs = split(tokens, {",", ";", r"\mid", r"\parallel"})
        return list(map(self.formula_or_text, parts)), " ".join(signs)


def _symbol(token: Token) -> Form:
    if token.is_number:
        return forms.number(token.text)
    return forms.name(token.text) if token.is_letter else Form("label", (), r"\bullet")


def split(tokens: list[Token], signs: set[str]) -> tuple[list[list[Token]], list[str]]:
    cuts = [position for position in outermost(tokens) if tokens[position].text in signs]
    edges = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [tokens[left + 1 : right] for left, right in edges], [tokens[cut].text for cut in cuts]


def _with_conditional_bars(tokens: list[Token]) -> list[Token]:
    """A bar with no partner is "given", and two together part the halves of a divergence."""
    bars = [at for at in outermost(tokens) if tokens[at].text == "|"]
    doubles = [at for at in outermost(tokens) if tokens[at].text == r"\|"]
    if len(bars) == 1:
        return [*tokens[: bars[0]], tokens[bars[0]].reading(r"\mid"), *tokens[bars[0] + 1 :]]
    if len(bars) == 2 and bars[0] + 1 == bars[1] and bars[0]:
        return [*tokens[: bars[0]], tokens[bars[0]].reading(r"\parallel"), *tokens[bars[1] + 1 :]]
    if len(doubles) == 1:
        return [t.reading(r"\parallel") if n == doubles[0] else t for n, t in enumerate(tokens)]
    return tokens
