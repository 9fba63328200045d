"""Read sums, integrals, limits, derivatives and expectations."""

from __future__ import annotations

from abc import abstractmethod

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import INFINITY, NOTHING, Form
from scalebook.checker.document.meaning.names import NameReader, split
from scalebook.checker.document.meaning.needs import SCALES
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import BRACKETS, CLOSERS, Token, group_end

INTEGRAL_SIGNS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
_D = ("d", r"\partial")
_VARIABLES = "xztysuvw"


class OperatorReader(NameReader):
    open_integrals = 0
    differential: Form | None = None  # one met in a numerator, as in \frac{dx}{x}

    @abstractmethod
    def expression(self) -> Form: ...

    @abstractmethod
    def term(self) -> Form: ...

    @abstractmethod
    def factor(self) -> Form: ...

    @abstractmethod
    def at_operand(self) -> bool: ...

    def scripts(self) -> dict[str, list[Token]]:
        found: dict[str, list[Token]] = {}
        while self.at("_", "^") and self.peek().text not in found:
            mark = self.take().text
            found[mark] = self.script_tokens()
        return found

    def enclosed(self) -> list[Token]:
        """What the bracket that comes next holds."""
        start, self.position = self.position, group_end(self.tokens, self.position)
        return self.tokens[start + 1 : self.position - 1]

    def _variable(self, tokens: list[Token]) -> Form:
        variable = self.whole(tokens)
        if variable.kind != "name":
            raise Unreadable(
                f"${tex(variable)}$ cannot be a variable; use a letter", tokens[0].start
            )
        return variable

    # Sums and products.

    def over_indices(self, kind: str) -> Form:
        sign, scripts = self.peek(-1), self.scripts()
        below, above = scripts.get("_", []), scripts.get("^")
        parts, signs = split(below, {"=", r"\le", r"\in", r"\ne", "<", ">", r"\ge", ":"})
        ends: tuple[Form, ...]
        if signs == ["="] and above:
            named, ends = parts[0], (self.whole(parts[1]), self.whole(above))
        elif signs == [r"\le"] * 2 and not above:
            named, ends = parts[1], (self.whole(parts[0]), self.whole(parts[2]))
        elif signs == [r"\ge"] and not above and kind == "sum":
            named, ends = parts[0], (self.whole(parts[1]), INFINITY)
        elif above and len(below) < 2 and all(token.is_letter for token in below):
            named, ends = below, (forms.ONE, self.whole(above))
            self.choices.doubts.append("a sum with no lower bound starts at 1")
        elif kind in ("sum", "product") and not above:
            named, ends, kind = parts[0], (self.text(below[len(parts[0]) :]),), f"{kind} over"
        else:
            remedy = rf"write {sign.text}_{{i=1}}^{{n}}"
            raise Unreadable(f"this range cannot be read; {remedy}", sign.start)
        indices = [self._variable(part) for part in split(named, {","})[0] if part]
        outside, self.bound = self.bound, (*self.bound, *indices)
        body = self._summand(indices, outside) if "sum" in kind else self._multiplicand(indices)
        self.bound = outside
        for index in reversed(indices or [_only_index(body, sign)]):
            body = Form(kind, (index, body, *ends))
        return body

    def _summand(self, indices: list[Form], outside: tuple[Form, ...]) -> Form:
        """Later terms belong to it if its index would otherwise be left free in them."""
        terms, own = [self.term()], {x.name for x in indices if x not in outside}
        while self.at("+", "-") and self._next_term_has(own):
            terms.append(self.term())
        if terms[1:]:
            self.choices.doubts.append(f"the sum reaches over ${tex(forms.plus(*terms))}$")
        return forms.plus(*terms)

    def _next_term_has(self, indices: set[str]) -> bool:
        end = self.position + 1
        while end < len(self.tokens) and self.tokens[end].text not in ("+", "-", *CLOSERS):
            end = group_end(self.tokens, end)
        term = self.tokens[self.position : end]
        scripts = (
            term[at + 1 : group_end(term, at + 1)] for at, t in enumerate(term) if t.text in "_^"
        )
        is_summed = any(token.text in (r"\sum", r"\prod", r"\max", r"\min") for token in term)
        return not is_summed and any(t.text in indices for script in scripts for t in script)

    def _multiplicand(self, indices: list[Form]) -> Form:
        """It ends after its last factor with the index, or at the first dot or bracket after that."""
        factors, ends = [self.factor()], [self.position]
        while self.at_operand() or self.at(r"\cdot", "/"):
            is_divisor = self.at("/")
            self.accept(r"\cdot", "/")
            if self.at(r"\prod") and any(self.peek(3).text == index.name for index in indices):
                break
            factors.append(forms.over(forms.ONE, self.factor()) if is_divisor else self.factor())
            ends.append(self.position)
        having = (
            n for n, each in enumerate(factors) if not each.letters.isdisjoint(indices or [each])
        )
        last = max(having, default=0)
        if last + 1 < len(factors):
            first = self.tokens[: ends[0]][-1]
            is_closed = not last and first.text == ")" and factors[0].kind != "function"
            while last + 1 < len(factors) and not is_closed:
                if self.tokens[ends[last]].text == r"\cdot":
                    break
                last += 1
            body = tex(forms.times(*factors[: last + 1]))
            self.choices.doubts.append(f"the product is of ${body}$")
        self.position = ends[last]
        return forms.times(*factors[: last + 1])

    # Integrals.

    def at_differential(self) -> bool:
        follower = self.peek(1)
        is_of_a_formula = follower.text in BRACKETS and "d" not in self.choices.numbers
        is_named = follower.is_letter and follower.text != "d" or follower.text == r"\hat"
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
        for variable in reversed(variables):
            body = Form("derivative", (variable, body), "total" * (bottom[0].text == "d"))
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

    # Expectations.

    def statistic(self, kind: str) -> Form:
        sign, scripts = self.peek(-1), self.scripts()
        measure = self.text(scripts.get("_", []))
        is_round = self.at("(")
        if self.at(*BRACKETS):
            items, signs = self.arguments(self.enclosed())
        else:
            items, signs = [self.factor()], ""
            self.choices.doubts += [f"the operator acts on ${tex(items[0])}$"] * self.at_operand()
        if self.accept("_"):
            measure = self.text(self.script_tokens())
        count = [*signs.split(), r"\mid"].index(r"\mid") + 1
        if given := items[count:]:
            letters = tuple(x for item in given for x in item.walk() if x.kind == "name")
            words = rf"{measure.name} \mid {', '.join(map(tex, given))}"
            measure = Form("text", (*measure.args, *letters), words.strip())
        items = items[:count]
        if count > 1 + (kind == "covariance") or any(i.kind in ("text", "relation") for i in items):
            raise Unreadable(f"what {sign.text} acts on cannot be read", sign.start)
        if kind == "expectation" and is_round and items[0].kind == "plus" and self.accept("^"):
            items[0] = forms.power(items[0], self.whole(self.script_tokens()))
            self.choices.doubts.append(f"the expectation is of ${tex(items[0])}$")
        found = Form("variance" if kind == "covariance" and count == 1 else kind, (*items, measure))
        return forms.power(found, self.whole(scripts["^"])) if "^" in scripts else found

    def angles(self) -> Form:
        """An inner product, or the physicist's mean."""
        start, (items, signs) = self.peek().start, self.arguments(self.enclosed())
        if any(item.kind in ("text", "relation") for item in items) or signs not in ("", ","):
            raise Unreadable("what these angles hold cannot be read", start)
        if signs:
            return Form("inner", tuple(items))
        measure = self.text(self.script_tokens()) if self.accept("_") else NOTHING
        return Form("expectation", (items[0], measure))


def _only_index(body: Form, sign: Token) -> Form:
    indices = [x for x in map(forms.name, "ijk") if x in body.letters]
    if len(indices) != 1:
        raise Unreadable(rf"say what this runs over, as in {sign.text}_{{i=1}}^{{n}}", sign.start)
    return indices[0]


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
