"""Read integrals, limits and derivatives."""

from __future__ import annotations

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import INFINITY, Form
from scalebook.checker.document.meaning.names import split
from scalebook.checker.document.meaning.needs import SCALES
from scalebook.checker.document.meaning.operators import OperatorReader
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import BRACKETS, Token, group_end

INTEGRAL_SIGNS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
_D = ("d", r"\partial")
_VARIABLES = "xztysuvw"


class CalculusReader(OperatorReader):
    open_integrals = 0
    differential: Form | None = None  # one met in a numerator, as in \frac{dx}{x}

    # Integrals.

    def at_differential(self) -> bool:
        follower = self.peek(1)
        is_of_a_formula = follower.text in BRACKETS and "d" not in self.choices.numbers
        is_named = (follower.is_letter and follower.text != "d") or follower.text == r"\hat"
        return self.at("d") and (is_named or is_of_a_formula)

    def integral(self) -> Form:
        sign = self.take()
        scripts = self.scripts()
        ends: tuple[Form, ...]
        if len(scripts) == 2:
            ends = tuple(_as_a_bound(self.whole(split(scripts[m], {"="})[0][-1])) for m in "_^")
        elif [token.text for token in scripts.get("_", [])] == ["R"]:
            ends = forms.negative(INFINITY), INFINITY
        else:
            ends = (self.text(scripts.get("_", [])),)
        self.open_integrals += 1
        body = forms.ONE if self.at_differential() else self.expression()
        for _ in range(INTEGRAL_SIGNS[sign.text]):
            variable, weight = self._differential()
            if body == forms.ONE and self.at_operand() and not self.at(*INTEGRAL_SIGNS):
                raise self.refuse(f"write $d{tex(variable)}$ at the end of its integral")
            body = forms.times(body, *weight)
            body = Form("integral" if ends[1:] else "integral over", (variable, body, *ends))
        self.open_integrals -= 1
        return body

    def _differential(self) -> tuple[Form, list[Form]]:
        """The variable, and the derivative that d(2x) stands for."""
        if variable := self.differential:
            self.differential = None
            return variable, []
        if not self.at_differential():
            raise self.unexpected("the integral's differential, such as dx,")
        self.take()
        if not self.at(*BRACKETS):
            variable, exponent = self.name()
            if exponent or (self.at("(") and self.peek(-1).end == self.peek().start):
                raise self.refuse(f"write the derivative of ${tex(variable)}$ times $dx$")
            return variable, []
        inside = self.whole(self.enclosed())
        for variable in map(forms.name, _VARIABLES):
            if variable in inside.letters:
                note = f"in $d({tex(inside)})$ the variable is ${variable.name}$"
                self.choices.doubts.append(note)
                return variable, [Form("derivative", (variable, inside))]
        raise self.refuse(f"write the derivative of ${tex(inside)}$ times $dx$")

    def between_bounds(self, body: Form) -> Form:
        """`[F]_a^b` or `F|_{x=a}`. A variable that is not named is the likeliest letter."""
        offset, scripts = self.peek().start, self.scripts()
        parts, signs = split(scripts.get("_", []), {"="})
        if signs == ["="] and "^" not in scripts:
            return Form("at", (self._variable(parts[0]), body, self.whole(parts[1])))
        if len(scripts) < 2:
            raise Unreadable("write both bounds here, or the letter, as in |_{x=a}", offset)
        ends = [self.whole(parts[-1]), self.whole(split(scripts["^"], {"="})[0][-1])]
        if signs:
            return Form("change", (self._variable(parts[0]), body, *ends))
        letters = body.letters - ends[0].letters - ends[1].letters or body.letters
        usual = [x for x in map(forms.name, [*_VARIABLES, r"\theta", "r"]) if x in letters]
        if not usual:
            raise Unreadable("say which letter runs here, as in [ F ]_{x=a}^{b}", offset)
        if usual[1:]:
            self.choices.doubts.append(f"the bounds are those of ${usual[0].name}$")
        return Form("change", (usual[0], body, *ends))

    # Limits and derivatives.

    def limit(self) -> Form:
        self.expect("_")
        start, (parts, signs) = self.peek().start, split(self.argument_tokens(), {r"\to"})
        if len(signs) != 1:
            raise Unreadable(r"write a limit as \lim_{x \to a}", start)
        point, side = parts[1], "0"
        for ending in ("^ { + }", "^ +", "+", "^ { - }", "^ -", "-"):
            marks = ending.split()
            if [token.text for token in point[-len(marks) :]] == marks and side == "0":
                side, point = "1" if "+" in marks else "-1", point[: -len(marks)]
        if [token.text for token in point] in (["+", "0"], ["-", "0"]):
            side = "1" if point[0].text == "+" else "-1"
        return Form("limit", (self._variable(parts[0]), self.term(), self.whole(point)), side)

    def derivative(self, top: list[Token], bottom: list[Token]) -> Form | None:
        if not (top and bottom[1:] and top[0].text in _D and bottom[0].text in _D):
            return None
        if "_" in (bottom[1].text, *(token.text for token in top[1:2])):
            return None
        order, top = 1, top[1:]
        if top and top[0].text == "^":
            end = group_end(top, 1)
            order, top = _order(self.whole(top[1:end]), top[0]), top[end:]
        variables = [self.whole(part) for part in split(bottom, set(_D))[0][1:]]
        if len(variables) == 1 and variables[0].kind == "power" and order > 1:
            variables = [variables[0].args[0]] * _order(variables[0].args[1], bottom[0])
        is_named = all((x.args[0] if x.kind == "power" else x).kind == "name" for x in variables)
        if len(variables) != order or not is_named:
            raise Unreadable(
                r"write a derivative as \frac{d}{dx} or \frac{d^2}{dx^2}", bottom[0].start
            )
        body = self.whole(top) if top else self.operand_of_derivative()
        if top and self.at("(") and self.peek(2).text == ")":
            return Form(
                "at", (variables[0], Form("derivative", (variables[0], body)), self.factor())
            )
        manner = "total" if bottom[0].text == "d" else ""
        for variable in reversed(variables):
            body = Form("derivative", (variable, body), manner)
        return body

    def operand_of_derivative(self) -> Form:
        """A bracket, or else the whole term up to the next derivative."""
        if self.at("-"):
            return self.term()
        is_closed, factors = self.at(*BRACKETS), [self.factor()]
        while self.at_operand() and not is_closed and not self._at_derivative():
            factors.append(self.factor())
        if self.at_operand() or self.at(r"\cdot", "/"):
            self.choices.doubts.append(f"the derivative is of ${tex(forms.times(*factors))}$")
        return forms.times(*factors)

    def _at_derivative(self) -> bool:
        return self.at(r"\nabla") or (self.at(r"\frac") and self.peek(2).text in _D)

    def gradient(self) -> Form:
        sign, scripts = self.peek(-1), self.scripts()
        order = _order(self.whole(scripts["^"]), sign) if "^" in scripts else 1
        body = self.operand_of_derivative()
        if "_" in scripts:
            variable = self._variable(scripts["_"])
        elif body.kind == "call" and [arg.kind for arg in body.args[1:]] == ["name"]:
            variable = body.args[1]
        else:
            raise Unreadable(r"say what the gradient is taken by, as in \nabla_w", sign.start)
        for _ in range(order):
            body = Form("derivative", (variable, body), "gradient")
        return body


def _order(order: Form, beside: Token) -> int:
    if order.kind != "number" or order.name not in list("123456789"):
        raise Unreadable("write the order of a derivative as a digit from 1 to 9", beside.start)
    return int(order.name)


def _as_a_bound(bound: Form) -> Form:
    """After a shift, writers leave (∞ - μ)/σ for ∞."""
    parts = [_as_a_bound(part) for part in bound.args if part.has("infinity")]
    if len(parts) != 1 or not forms.is_infinite(parts[0]):
        return bound
    if bound.kind == "negative":
        return forms.negative(INFINITY) if parts[0] == INFINITY else INFINITY
    scales = [x for part in bound.args if not part.has("infinity") for x in part.walk()]
    is_scaled = bound.kind == "times" or (
        bound.kind == "quotient" and bound.args[0].has("infinity")
    )
    is_scaled &= all(x.kind in ("number", "root", "times") or x.stem in SCALES for x in scales)
    return parts[0] if bound.kind == "plus" or is_scaled else bound
