"""Read what stands in brackets, braces, bars and tables."""

from __future__ import annotations

from abc import abstractmethod

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.calculus import CalculusReader
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.names import split
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token, group_end, spell

TABLES = {r"\begin{matrix}": "matrix", r"\begin{cases}": "cases"}


class EnclosureReader(CalculusReader):
    open_bar = ""

    @abstractmethod
    def _operand(self) -> Form: ...

    def _bracket(self) -> Form:
        start, tokens = self.position, self.enclosed()
        if len(split(tokens, {",", ";"})[0]) > 1:
            return Form("matrix", (Form("row", tuple(self.arguments(tokens)[0])),), "list")
        if self.open_integrals and any(token.text == "d" for token in tokens[-2:-1]):
            raise Unreadable("write the differential after this bracket", self.tokens[start].start)
        inside = self.whole(tokens)
        ahead = group_end(self.tokens, self.position + 1) - self.position
        has_both = {self.peek().text, self.peek(ahead).text} == {"_", "^"}
        is_entry = self.at("_") and self.choices.has_matrices and self.tokens[start].text == "("
        if has_both and not is_entry:
            return self.between_bounds(inside)
        if self.at("_"):
            script = self.tokens[self.position + 1 : self.position + ahead]
            if any(token.text == "=" for token in script):
                return self.between_bounds(inside)
            self.take()
            return Form("entry", (inside, *self._subscript(self.script_tokens())))
        return inside

    def _braces(self) -> Form:
        """They do not show on the page, so they group only what reads the same without them."""
        start, end = self.position, group_end(self.tokens, self.position)
        following = self.peek(end - start).text
        inside = self.tokens[start + 1 : end - 1]
        is_sum = len(split(inside[1:], {"+", "-"})[0]) > 1
        if following == "_" and not is_sum:
            self.tokens[start:end] = inside
            return self._operand()
        form = self.whole(self.enclosed())
        is_exposed = self.at("^", "!") and form.kind == "times"
        is_term = self.peek(start - self.position - 1).text in ("", "+") and self.at("", "+", "-")
        if is_exposed or (is_sum and form.kind == "plus" and not is_term):
            remedy = f"write $({spell(inside)})$"
            raise Unreadable(f"braces do not show on the page; {remedy}", self.tokens[start].start)
        return form

    def _bars(self) -> Form:
        opener = self.take().text
        is_double = opener == "|" and self.at("|") and self.peek().start == self.peek(-1).end
        outside, self.open_bar = self.open_bar, opener
        self.position += is_double
        inside = self.expression()
        self.open_bar = outside
        self.expect(*((r"\|", r"\rVert") if opener in (r"\|", r"\lVert") else ("|", r"\rvert")))
        if opener == r"\left.":
            return self.between_bounds(inside)
        if is_double:
            self.expect("|")
        elif opener in ("|", r"\lvert"):
            return Form("absolute", (inside,))
        scripts = self.scripts()
        norm = Form("norm", (inside,), spell(scripts.get("_", [])))
        return forms.power(norm, self.whole(scripts["^"])) if "^" in scripts else norm

    def _table(self) -> Form:
        kind, rows, depth = TABLES[self.take().text], [[list[Token]()]], 0
        while not (self.at(rf"\end{{{kind}}}") and not depth):
            if self.at(""):
                raise self.unexpected(rf"\end{{{kind}}}")
            token = self.take()
            depth += token.text.startswith(r"\begin") - token.text.startswith(r"\end")
            if token.text == "\\\\" and not depth:
                rows.append([[]])
            elif token.text == "&" and not depth:
                rows[-1].append([])
            else:
                rows[-1][-1].append(token)
        self.take()
        if kind == "matrix":
            cells = (tuple(map(self.formula_or_text, row)) for row in rows)
        else:
            cells = ((self.whole(row[0]), *self._conditions(row[1:])) for row in rows)
        return Form(kind, tuple(Form("row", row) for row in cells))

    def _conditions(self, cells: list[list[Token]]) -> list[Form]:
        parts = (part for cell in cells for part in split(cell, {","})[0])
        return [self.formula_or_text(part) for part in parts if part]
