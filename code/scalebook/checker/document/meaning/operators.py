"""Read sums, products and expectations."""

from __future__ import annotations

from abc import abstractmethod

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import INFINITY, NOTHING, Form
from scalebook.checker.document.meaning.names import NameReader, split
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import BRACKETS, CLOSERS, Token, group_end


class OperatorReader(NameReader):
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
        """It ends after its last factor with the index, or at the next dot or bracket."""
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

    # Expectations.

    def statistic(self, kind: str) -> Form:
        sign, scripts = self.peek(-1), self.scripts()
        measure = self.text(scripts.get("_", []))
        is_round = self.at("(")
        if self.at(*BRACKETS):
            items, signs = self.arguments(self.enclosed())
        else:
            items, signs = [self.factor()], ""
            if self.at_operand():
                self.choices.doubts.append(f"the operator acts on ${tex(items[0])}$")
        if self.accept("_"):
            measure = self.text(self.script_tokens())
        count = [*signs.split(), r"\mid"].index(r"\mid") + 1
        if given := items[count:]:
            letters = tuple(x for item in given for x in item.walk() if x.kind == "name")
            words = rf"{measure.name} \mid {', '.join(map(tex, given))}"
            measure = Form("text", (*measure.args, *letters), words.strip())
        items = items[:count]
        most = 2 if kind == "covariance" else 1
        if count > most or any(i.kind in ("text", "relation") for i in items):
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
