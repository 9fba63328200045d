"""The grammar of a side. Where people read in two ways, it takes the usual one and says so."""

from __future__ import annotations

import re
from collections.abc import Sequence

from scalebook.checker.document.meaning import ellipses, forms
from scalebook.checker.document.meaning.calculus import INTEGRAL_SIGNS
from scalebook.checker.document.meaning.enclosures import TABLES
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.functions import (
    OF_MATRICES,
    OPERATORS,
    RANGED,
    RATIOS,
    STATISTICS,
    UNKNOWN,
    FunctionReader,
)
from scalebook.checker.document.meaning.names import MARKS, Choices
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax import limits
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tidy import FUNCTIONS
from scalebook.checker.syntax.tokens import BRACKETS, CLOSER_OF, ONES, Token, group_end

_STARTS = {
    *CLOSER_OF, *MARKS, *OPERATORS, *TABLES, ONES,
    *r"\frac \binom \sqrt \Gamma \infty \lvert \lVert \left. \dots \lfloor \lceil".split(),
}  # fmt: skip
_SCIENTIFIC = re.compile(r"(?:1|\d+\.\d+)[eE][-+]\d+|\d+[eE][-+]\d\d+")  # but 2e - 1 is a number
_LOOKALIKES = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_SIGNS = ("+", "-", r"\pm", r"\mp")


class Parser(FunctionReader):
    depth = 0

    def whole(self, tokens: Sequence[Token]) -> Form:
        key: tuple[Token | Form, ...] = (*tokens, *self.bound)
        if key not in self.choices.parsed:
            inner = Parser(tokens, tokens[-1].end if tokens else self.peek(-1).start, self.choices)
            inner.depth, inner.bound = self.depth, self.bound
            try:
                self.choices.parsed[key] = inner.expression()
                inner.expect("")
            except Unreadable as refusal:
                self.choices.parsed[key] = refusal
        if isinstance(found := self.choices.parsed[key], Unreadable):
            raise found
        return found

    def expression(self) -> Form:
        start, terms = self.peek().start, [self.term()]
        while self.at(*_SIGNS) and self.differential is None:
            terms.append(self.term())
        return ellipses.filled("sum", terms, start, self.choices)

    def term(self) -> Form:
        signs = []
        while self.at(*_SIGNS):
            signs.append(self.take().text)
        form = self._product()
        if self._at_evaluation_bar():
            self.take()
            form = self.between_bounds(form)
        if signs.count("-") % 2:
            form = forms.negative(form)
        for sign in (sign for sign in signs if sign not in "+-"):
            form = Form("either", (form,), sign)
        return form

    def _product(self) -> Form:
        start, factors = self.peek().start, [self.factor()]
        while self.differential is None:
            if self.at(r"\cdot"):
                is_dot, following = self.take().font == "dot", self._signed_factor()
                if is_dot and all(map(self.choices.is_vector, (factors[-1], following))):
                    factors[-1] = Form("inner", (factors[-1], following))
                else:
                    factors.append(following)
            elif self.accept("/"):
                factors = [forms.over(forms.times(*factors), self._divisor())]
            elif self.at_operand():
                factors.append(self._next_factor(factors[-1]))
            else:
                break
        return ellipses.filled("product", factors, start, self.choices)

    def _next_factor(self, previous: Form) -> Form:
        token, before = self.peek(), self.peek(-1)
        if token.is_number and before.is_number and self.peek(-2).text not in ("^", "_"):
            raise self.refuse(r"two numbers stand side by side; join them, or write \cdot")
        typed = "".join(self.peek(ahead).text for ahead in range(-1, 3))
        if before.end == token.start and _SCIENTIFIC.fullmatch(typed):
            raise self.refuse(r"write a power of ten as \cdot 10^{n}")
        is_against_a_name = previous.kind == "name" and before.end == token.start
        if token.is_number and is_against_a_name and self.peek(1).text != "^":
            raise self.refuse(f"write ${tex(previous)}_{token.text}$, or the number first")
        factor = self.factor()
        is_fraction = token.text == r"\frac" and factor.kind == "quotient" and not factor.letters
        if is_fraction and all(part.kind == "number" for part in (previous, *factor.args)):
            raise Unreadable(r"this may be a mixed number; write + or \cdot", token.start)
        if token.after_gap or (previous.kind == "number" and token.font == "upright"):
            self.choices.doubts.append(f"${tex(factor)}$ is a factor")
        return factor

    def _divisor(self) -> Form:
        """It takes in what is typed against it, as in 1/2π."""
        factors = [self._signed_factor()]
        if self.at_operand():
            while self.at_name() and self.at_operand() and self._is_joined():
                factors.append(self.factor())
            self.choices.doubts.append(f"the divisor is ${tex(forms.times(*factors))}$")
        return forms.times(*factors)

    def _signed_factor(self) -> Form:
        return forms.negative(self.factor()) if self.accept("-") else self.factor()

    def at_operand(self) -> bool:
        token = self.peek()
        if token.text in ("|", r"\|"):
            return self.open_bar != token.text and not self._at_evaluation_bar()
        if self.open_integrals and self.at_differential():
            return False
        return token.is_letter or token.is_number or token.is_word or token.text in _STARTS

    def _at_evaluation_bar(self) -> bool:
        return self.at("|", r"\rvert") and self.peek(1).text in ("_", "^") and not self.open_bar

    def factor(self) -> Form:
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise self.refuse(f"this passes the limit of {limits.MAX_NESTING} levels of nesting")
        form = self._postfixed(self._operand())
        self.depth -= 1
        return form

    def _postfixed(self, form: Form) -> Form:
        for _ in range(3):
            if self.accept("!"):
                if self.accept("!"):
                    form = Form("call", (forms.name(r"\mathrm{doublefactorial}"), form))
                else:
                    form = Form("factorial", (form,))
            elif self.accept("^"):
                form = self._raised(form, self.script_tokens())
            elif self.accept("'"):
                form = self._primed(form)
            elif self.accept(r"\%"):
                form = forms.over(form, forms.number(100))
        return form

    def _raised(self, base: Form, script: list[Token]) -> Form:
        written = "".join(token.text for token in script)
        is_scalar = base.kind == "number" or (base == forms.name("e") and not self.at_operand())
        is_transpose = (
            self.choices.has_matrices and "T" not in self.choices.numbers and not is_scalar
        )
        mark = written.removeprefix("-")
        if mark == r"\top" or (mark == "T" and is_transpose):
            turned = Form("transpose", (base,))
            return forms.power(turned, forms.negative(forms.ONE)) if written[0] == "-" else turned
        if len(script) == 1 and self.peek(-1) is script[0] and self.at("/") and written == "1":
            raise self.refuse("this power is 1; write ^{1/2} for a root")
        return forms.power(base, self.whole(script))

    def _primed(self, form: Form) -> Form:
        letters = [x for x in form.letters if x.name not in ("e", r"\pi")]
        if self.choices.has_matrices:
            return Form("transpose", (form,))
        variables = [x for x in letters if x.name in ("x", "t", "z") and not x.args]
        if len(variables) != 1:
            raise self.refuse(r"it is unclear which letter this prime is for; write \frac{d}{dx}")
        return Form("derivative", (variables[0], form), "total")

    def _operand(self) -> Form:
        token = self.peek()
        if token.text in ("0", "1") and self.peek(1).text == "_":
            self.take()
            self.take()
            return forms.name(
                ONES if token.text == "1" else r"\mathbf{0}", self.text(self.script_tokens())
            )
        if token.is_number:
            if len(token.text) > limits.MAX_DIGITS:
                raise self.refuse(f"this number passes the limit of {limits.MAX_DIGITS:,} digits")
            return forms.number(self.take().text)
        if self.at(*BRACKETS):
            return self._bracket()
        if self.at("{"):
            return self._braces()
        if self.at("|", r"\|", r"\lvert", r"\lVert", r"\left."):
            return self._bars()
        if self.at(*INTEGRAL_SIGNS):
            return self.integral()
        if self.at(r"\langle"):
            return self.angles()
        if self.at(*TABLES):
            return self._table()
        if self._at_expectation():
            self.take()
            return self.statistic("expectation")
        if self.at_name() or (self.at(r"\Gamma") and self.peek(1).text not in BRACKETS):
            return self._named()
        if token.text in _STARTS:
            return self._command(self.take().text)
        raise self.unexpected("a number, a letter or a bracket")

    def _at_expectation(self) -> bool:
        if not self.at("E") or self.peek().font == "blackboard":
            return self.at("E")
        ahead = self.position + 1
        while ahead < len(self.tokens) and self.tokens[ahead].text in ("_", "^"):
            ahead = group_end(self.tokens, ahead + 1)
        following = self.peek(ahead - self.position).text
        is_number = "E" in self.choices.numbers and following == "(" and not self.peek().font
        return following in BRACKETS and not is_number

    def _command(self, command: str) -> Form:
        match command:
            case r"\frac":
                return self._fraction()
            case r"\binom":
                start = self.position
                top, bottom = self.argument_tokens(True), self.argument_tokens()
                if any(token.text == "," for token in bottom):
                    return self.text(
                        [self.peek(start - self.position - 1), *self.tokens[start : self.position]]
                    )
                return Form("binomial", (self.whole(top), self.whole(bottom)))
            case r"\sqrt":
                degree = [self.whole(self.enclosed())] if self.at("[") else []
                inside = self.enclosed() if self.at("(") else self.script_tokens()
                return Form("root", (self.whole(inside), *degree))
            case r"\infty" | r"\dots":
                return forms.INFINITY if command == r"\infty" else forms.DOTS
            case r"\Gamma":
                return Form("gamma", (self.whole(self.enclosed()),))
            case r"\lim":
                return self.limit()
            case r"\nabla":
                return self.gradient()
            case r"\max" | r"\min" if self.at(*BRACKETS):
                items, signs = self.arguments(self.enclosed())
                is_plain = items[1:] and not any(i.has("text", "dots", "relation") for i in items)
                unknown = Form("call", (forms.name(command), *items), signs)
                return Form("extreme", tuple(items), command[1:]) if is_plain else unknown
        if command in RANGED:
            return self.over_indices(RANGED[command])
        if command in STATISTICS:
            return self.statistic(STATISTICS[command])
        if command in UNKNOWN and self.at(*BRACKETS):
            items, signs = self.arguments(self.enclosed())
            return Form("call", (forms.name(command), *items), signs)
        if command in (*FUNCTIONS, *RATIOS, *OF_MATRICES):
            return self._function(command)
        self.position -= 1
        raise self.unexpected("a number, a letter or a bracket")

    def _fraction(self) -> Form:
        top, bottom = self.argument_tokens(digits_may_follow=True), self.argument_tokens()
        if slope := self.derivative(top, bottom):
            return slope
        if self.open_integrals and len(top) > 1 and top[-2].text == "d" and top[-1].is_letter:
            self.differential = forms.name(top[-1].text)
            top = top[:-2] or [top[0].reading("1")]
        return forms.over(self.whole(top), self.whole(bottom))

    def _named(self) -> Form:
        first = self.peek()
        head, exponent = self.name()
        is_ranged = self.at_operand() and not self.choices.has_matrices
        if is_ranged and (sign := _LOOKALIKES.get(first.text)):
            raise Unreadable(f"{first.text} is only a letter; write {sign}", first.start)
        is_upright = self.peek(-1).font in ("upright", "blackboard") or head.is_word
        written = "".join(token.text for token in exponent)
        is_function_letter = head.stem in "fgFG" or head.stem == r"\Phi"
        if self.at(*BRACKETS) and (not exponent or (is_function_letter and written in ("-1", "2"))):
            start, tokens = self.position, self.enclosed()
            items, signs = self.arguments(tokens)
            is_formula = not signs and items[0].kind not in ("text", "relation")
            is_tuple = self.choices.has_matrices and any(t.text in TABLES for t in tokens)
            is_named = (is_upright and not head.is_word) or head.name.startswith(r"\mathcal")
            may_be_product = is_formula and not is_named
            if is_tuple or (may_be_product and self.choices.is_product(head, items[0])):
                self.choices.notes.append(f"${tex(head)}({tex(items[0])})$ is a product")
                self.position = start
            else:
                head = Form("name", head.args, head.name + "^{-1}") if written == "-1" else head
                call = Form("call", (head, *items), signs)
                return forms.power(call, forms.TWO) if written == "2" else call
        return self._raised(head, exponent) if exponent else head


def parse(tokens: Sequence[Token], end: int, choices: Choices) -> Form:
    if not tokens:
        raise Unreadable("a side is missing here; write it", end)
    return Parser([], end, choices).whole(tokens)
