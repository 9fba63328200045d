"""The conditions that a formula needs in order to have a meaning. None is an equation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import ONE, ZERO, Form

Need = tuple[Form, str]  # a form, and its sign or "whole"
WHOLE, NONZERO, POSITIVE, NONNEGATIVE = "whole", r"\ne", ">", r"\ge"
SCALES = {*"snN", r"\sigma", r"\tau", r"\lambda", r"\nu"}
_NEVER_NEGATIVE = ("gamma", "factorial", "binomial")


def is_whole_number(form: Form) -> bool:
    form = form.args[0] if form.kind == "negative" else form
    return form.kind == "number" and form.name.isdigit()


@dataclass(frozen=True)
class Needs:
    is_number: Callable[[Form], bool]
    is_whole: Callable[[Form], bool]  # of a name
    is_constant: Callable[[Form], bool]  # e or π

    def of(self, form: Form) -> Iterator[Need]:
        """Of its outermost operation."""
        args = form.args
        match form.kind:
            case "quotient":
                yield args[1], NONZERO
            case "power":
                yield from self._of_power(*args)
            case "root" if not args[1:] or args[1].name not in ("3", "5", "7"):
                yield args[0], NONNEGATIVE
            case "function" if form.name in ("ln", "log"):
                yield from ((arg, POSITIVE) for arg in args)
                yield from ((forms.minus(base, ONE), NONZERO) for base in args[1:])
            case "function" if form.name == "tan":
                yield Form("function", args, "cos"), NONZERO
            case "function" if form.name == "arcsin":
                yield forms.minus(ONE, forms.power(args[0], forms.TWO)), POSITIVE
            case "gamma":
                yield args[0], POSITIVE
            case "factorial" | "binomial":
                yield from ((arg, WHOLE) for arg in args)
                yield args[-1], NONNEGATIVE
                yield from ((forms.minus(args[0], arg), NONNEGATIVE) for arg in args[1:])
            case "sum" | "product" | "largest" | "smallest":
                ends = [end for end in args[2:] if not forms.is_infinite(end)]
                yield from ((end, WHOLE) for end in ends)
                if ends[1:]:
                    yield forms.minus(ends[1], ends[0]), NONNEGATIVE

    def _of_power(self, base: Form, exponent: Form) -> Iterator[Need]:
        if not self.is_number(base):
            if exponent.kind == "negative":
                yield (Form("det", (base,)), NONZERO)
        elif is_whole_number(exponent):
            if exponent.kind == "negative":
                yield (base, NONZERO)
        elif base.kind == "negative":
            yield from ((exponent, WHOLE), (base, NONZERO))
        else:
            yield base, NONZERO if self._counts(exponent) else POSITIVE

    def _counts(self, form: Form) -> bool:
        if form.kind in ("plus", "negative", "times"):
            return all(map(self._counts, form.args))
        return is_whole_number(form) or (form.kind == "name" and self.is_whole(form))

    def split(self, form: Form, sign: str) -> Iterator[Need]:
        """Into conditions on its parts, where those say the same or are taken as read."""
        kind, args = form.kind, form.args
        if not form.has("call", "text") and all(map(self.is_constant, form.letters)):
            return
        if sign == WHOLE:
            parts = args if kind in ("plus", "negative", "times") else ()
            yield from (need for part in parts for need in self.split(part, sign))
            if kind == "name":
                yield (form, sign)
        elif kind in _NEVER_NEGATIVE or (kind == "function" and form.name == "exp"):
            return
        elif kind == "product" and sign == POSITIVE:
            return  # each factor is asked to be
        elif kind == "negative" and sign == NONZERO:
            yield from self.split(args[0], sign)
        elif kind == "root" and not args[1:]:
            yield from self.split(args[0], POSITIVE) if sign != NONNEGATIVE else ()
        elif kind == "absolute" and self.is_number(args[0]):
            yield from self.split(args[0], NONZERO) if sign != NONNEGATIVE else ()
        elif kind == "power":
            is_even = (
                is_whole_number(args[1])
                and args[1].kind == "number"
                and args[1].name[-1] in "02468"
            )
            if not (is_even and sign == NONNEGATIVE):
                yield from self.split(args[0], NONZERO if is_even else sign)
        elif kind in ("times", "quotient") and all(map(self.is_number, args)):
            yield from self._of_factors(form, sign)
        else:
            yield form, sign

    def _of_factors(self, form: Form, sign: str) -> Iterator[Need]:
        factors = _factors(form)
        unsure = [factor for factor in factors if not self._is_usually_positive(factor)]
        has_one_sign = len(unsure) < 2 and not any(f.kind == "negative" for f in unsure)
        if sign == NONZERO or has_one_sign:
            for factor in factors:
                yield from self.split(factor, sign)
        else:
            yield form, sign

    def _is_usually_positive(self, form: Form) -> bool:
        if form.kind == "name":
            return (
                form.stem in SCALES or form.is_word or self.is_constant(form) or self.is_whole(form)
            )
        if form.kind == "power":
            return (
                not is_whole_number(form.args[1])
                or form.args[1] == forms.TWO
                or self._is_usually_positive(form.args[0])
            )
        kinds = (*_NEVER_NEGATIVE, "number", "call", "absolute", "det", "root", "product", "text")
        return form.kind in kinds or form.name == "exp"


def _factors(form: Form) -> list[Form]:
    if form.kind in ("times", "quotient"):
        return [factor for arg in form.args for factor in _factors(arg)]
    return [form]


def for_convergence(binder: Form) -> Iterator[Need]:
    """What an integral, a series or a limit may need of its parameters."""
    variable, body = binder.args[:2]
    is_endless = any(map(forms.is_infinite, binder.args[2:]))
    for part in (part for part in body.walk() if variable in part.letters):
        is_exponential = part.kind == "power" and part.args[0] == forms.name("e")
        if is_endless and (is_exponential or part.name == "exp"):
            exponent = part.args[-1].args[0] if part.args[-1].kind == "negative" else part.args[-1]
            rates = (f.args[0] if f.kind == "negative" else f for f in _factors(exponent))
            yield from ((rate, POSITIVE) for rate in rates if variable not in rate.letters)
        elif part.kind == "power" and variable not in part.args[1].letters:
            if binder.kind == "integral":
                yield (forms.plus(part.args[1], ONE), POSITIVE)
        elif part.kind == "power" and is_endless and not body.has("factorial"):
            base = part.args[0]
            if variable not in base.letters and base != ZERO:
                yield forms.minus(ONE, Form("absolute", part.args[:1])), POSITIVE
