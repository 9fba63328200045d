"""A formula as it was written, before its letters have sorts. Equal forms compare equal."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

# The first argument of each is its variable, and the second its body. A range follows.
INEQUALITIES = ("<", ">", r"\le", r"\ge")
SUMS = ("sum", "product", "largest", "smallest", "sum over", "product over")
INTEGRALS = ("integral", "integral over")
BINDERS = (*SUMS, *INTEGRALS, "limit", "change", "at")
STATISTICS = ("expectation", "variance", "covariance")  # the last argument names the distribution
PROBABILITIES = (r"\Pr", "P")
_DECORATION = re.compile(r"\\(?:bar|hat|tilde|mathbf|mathcal)\{|\}|'|\^\{\*")


@dataclass(frozen=True)
class Form:
    r"""A `name` has the parts of its scripts as arguments. A `call` has its head and then its
    arguments, and its `name` holds the signs between them. A `text` is not understood: its `name`
    is its LaTeX, and its arguments are the letters in it."""

    kind: str
    args: tuple[Form, ...] = ()
    name: str = ""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.args, self.name))

    @cached_property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset([self.kind]).union(*(arg.kinds for arg in self.args))

    @cached_property
    def letters(self) -> frozenset[Form]:
        """Its free names, with those in their scripts. A function's name is not one."""
        if self.kind == "call":
            parts = (*self.args[0].args, *self.args[1:])
        elif self.kind in BINDERS:
            rest = (arg.letters for arg in self.args[2:] if arg.kind != "text")
            inside = (x for x in self.args[1].letters if x != self.args[0])
            return frozenset(inside).union(*rest)
        else:
            parts = self.args
        own = frozenset([self] if self.kind == "name" else [])
        return own.union(*(part.letters for part in parts))

    @property
    def stem(self) -> str:
        """Of a name: its letter, without accent, font or scripts."""
        return self.name if self.is_word else _DECORATION.sub("", self.name)

    @property
    def is_word(self) -> bool:
        return self.name.startswith(r"\mathrm{")

    @property
    def is_plain(self) -> bool:
        return self.kind == "name" and not self.args and self.name == self.stem

    @property
    def is_capital(self) -> bool:
        return not self.is_word and self.stem.lstrip("\\")[:1].isupper()

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def walk(self) -> Iterator[Form]:
        waiting = [self]
        while waiting:
            yield (form := waiting.pop())
            waiting += form.args[::-1]

    def mapped(self, change: Callable[[Form], Form]) -> Form:
        """With each immediate part changed."""
        args = tuple(map(change, self.args))
        return self if args == self.args else Form(self.kind, args, self.name)


def name(text: str, *scripts: Form) -> Form:
    return Form("name", scripts, text)


def number(value: int | str) -> Form:
    return Form("number", (), str(value))


ZERO, ONE, TWO = map(number, range(3))
INFINITY, DOTS, NOTHING = Form("infinity"), Form("dots"), Form("text")


def plus(*terms: Form) -> Form:
    return terms[0] if len(terms) == 1 else Form("plus", terms) if terms else ZERO


def times(*factors: Form) -> Form:
    return factors[0] if len(factors) == 1 else Form("times", factors) if factors else ONE


def negative(form: Form) -> Form:
    return Form("negative", (form,))


def minus(left: Form, right: Form) -> Form:
    return left if right == ZERO else plus(left, negative(right))


def over(top: Form, bottom: Form) -> Form:
    return Form("quotient", (top, bottom))


def power(base: Form, exponent: Form) -> Form:
    return Form("power", (base, exponent))


def relation(left: Form, sign: str, right: Form) -> Form:
    return Form("relation", (left, right), sign)


def is_infinite(form: Form) -> bool:
    return form in (INFINITY, negative(INFINITY))


def has_totals(form: Form) -> bool:
    """Whether it has an expectation, an integral between bounds or a series."""
    is_endless = any(part.args[3:] == (INFINITY,) for part in form.walk())
    return is_endless or form.has(*STATISTICS, "integral")


def is_probability(form: Form) -> bool:
    return form.kind == "call" and form.args[0].name in PROBABILITIES


def substituted(form: Form, values: Mapping[Form, Form]) -> Form:
    """All at once. A bound letter is renamed where it would capture a letter that is put in."""
    if form in values:
        return values[form]
    if form.kind == "call":
        head = form.args[0].mapped(lambda script: substituted(script, values))
        return Form("call", (head, *(substituted(a, values) for a in form.args[1:])), form.name)
    if form.kind == "derivative" and form.args[0] in values:
        variable = form.args[0]
        rest = {key: value for key, value in values.items() if key != variable}
        inner, variable = _renamed(form, variable, rest)
        return Form("at", (variable, substituted(inner, rest), values[form.args[0]]))
    if form.kind not in BINDERS:
        return form.mapped(lambda part: substituted(part, values))
    rest = {key: value for key, value in values.items() if form.args[0] not in key.letters}
    body, variable = _renamed(form.args[1], form.args[0], rest)
    ends = (substituted(end, values) for end in form.args[2:])
    return Form(form.kind, (variable, substituted(body, rest), *ends), form.name)


def _renamed(body: Form, variable: Form, values: Mapping[Form, Form]) -> tuple[Form, Form]:
    incoming = [value for key, value in values.items() if key.letters <= body.letters]
    taken = body.letters.union(*(value.letters for value in incoming))
    if not any(variable in value.letters for value in incoming):
        return body, variable
    fresh = variable
    while fresh in taken:
        fresh = Form("name", fresh.args, fresh.name + "'")
    return renamed(body, variable, fresh), fresh


def renamed(form: Form, old: Form, new: Form) -> Form:
    """Bound or free."""
    return new if form == old else form.mapped(lambda part: renamed(part, old, new))


def quantities(form: Form) -> set[Form]:
    """The names and the unknown things that its value is made of. x_i and x_j are one quantity."""
    if form.kind == "name":
        return {Form("name", tuple(map(blurred, form.args)), form.name)}
    if form.kind in ("call", "text", "matrix"):
        return {blurred(form)}
    if form.kind in BINDERS:
        ends = (end for end in form.args[2:] if end.kind != "text")
        return (quantities(form.args[1]) - {form.args[0]}).union(*map(quantities, ends))
    parts = form.args[:-1] if form.kind in STATISTICS else form.args
    return set().union(*map(quantities, parts))


def blurred(form: Form) -> Form:
    return name("i") if form.is_plain and form.name.rstrip("'") in "ijkl" else form.mapped(blurred)


def is_average(form: Form) -> bool:
    """Whether its value no longer changes with the random variables in it."""
    return form.kind in STATISTICS or is_probability(form)
