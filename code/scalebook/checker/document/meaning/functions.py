"""Read a named function, and find how far its argument reaches."""

from __future__ import annotations

from abc import abstractmethod

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.calculus import INTEGRAL_SIGNS
from scalebook.checker.document.meaning.enclosures import EnclosureReader
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tidy import FUNCTIONS
from scalebook.checker.syntax.tokens import BRACKETS, CLOSER_OF

RANGED = {r"\sum": "sum", r"\prod": "product", r"\max": "largest", r"\min": "smallest"}
OF_MATRICES = {r"\tr": "trace", r"\det": "det", r"\diag": "diag"}
STATISTICS = {r"\Var": "variance", r"\Cov": "covariance"}
RATIOS = {r"\sec": ("", "cos"), r"\csc": ("", "sin"), r"\cot": ("cos", "sin")}
UNKNOWN = r"\Pr \arccos \sgn \erf \gcd \dim \ker \rank \lg".split()
OPERATORS = {
    *FUNCTIONS, *RANGED, *OF_MATRICES, *STATISTICS, *RATIOS, *UNKNOWN, *INTEGRAL_SIGNS,
    r"\lim", r"\nabla",
}  # fmt: skip


class FunctionReader(EnclosureReader):
    @abstractmethod
    def _postfixed(self, form: Form) -> Form: ...

    def _is_joined(self) -> bool:
        before, token = self.peek(-1), self.peek()
        needs_a_space = before.text[0] == "\\" and token.text[0] != "\\"  # to end the command
        return token.start - before.end <= (1 if needs_a_space else 0)

    def _function(self, command: str) -> Form:
        scripts = self.scripts()
        base = [self.whole(scripts["_"])] if "_" in scripts and command == r"\log" else []
        exponent = self.whole(scripts["^"]) if "^" in scripts else None
        has_stray_script = len(base) + bool(exponent) < len(scripts)
        if has_stray_script or (exponent and exponent.kind != "number"):
            raise self.refuse(
                rf"the script of {command} is unclear; write ({command} x)^{{-1}} for a power"
            )
        argument = self._argument_of(command)
        if command in OF_MATRICES:
            form = Form(OF_MATRICES[command], (argument,))
        elif command in RATIOS:
            top, bottom = (
                Form("function", (argument,), f) if f else forms.ONE for f in RATIOS[command]
            )
            form = forms.over(top, bottom)
        else:
            form = Form("function", (argument, *base), command[1:])
        return forms.power(form, exponent) if exponent else form

    def _argument_of(self, command: str) -> Form:
        is_logarithm = command in (r"\ln", r"\log")
        if self.at(*BRACKETS):
            argument = self.whole(self.enclosed())
            if self.at("^", "!") and is_logarithm:
                is_square = (
                    "2" in (self.peek(1).text, self.peek(2).text) and argument.kind == "name"
                )
                argument = argument if is_square else self._postfixed(argument)
            if command != r"\exp" and (
                self.at("^", "!") or self.peek(-1).text not in CLOSER_OF.values()
            ):
                self.choices.doubts.append(f"${command}$ acts on ${tex(argument)}$")
            return argument
        factors = [self.factor()]
        while self.at_name() and self.at_operand() and self._is_joined():
            is_spaced = self.peek(-1).end < self.peek().start and factors[0].kind != "number"
            if factors[0].kind not in ("number", "name") or (is_logarithm and is_spaced):
                break
            factors.append(self.factor())
        if factors[1:] or self.at("/") or (self.at_operand() and not self.at(*OPERATORS)):
            self.choices.doubts.append(f"${command}$ acts on ${tex(forms.times(*factors))}$")
        return forms.times(*factors)


def to_the_base(form: Form, base: str) -> Form:
    """With that base for each log that is written without one."""
    form = form.mapped(lambda part: to_the_base(part, base))
    is_bare = form.kind == "function" and form.name == "log" and not form.args[1:]
    return Form(form.kind, (*form.args, forms.number(base)), form.name) if is_bare else form
