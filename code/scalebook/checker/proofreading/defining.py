"""Tell an equation that gives a name its meaning from one that claims something."""

from __future__ import annotations

from collections.abc import Iterator

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.notation import Notation
from scalebook.checker.proofreading.expansion import Expansion
from scalebook.checker.proofreading.facts import Context

_DENSITIES = {*"pqP", r"\Pr", r"\pi"}  # p(x) and p(y) are different functions
_POINTS = {*"abc"}
_INDEX = forms.name("i")


def is_a_name(form: Form, notation: Notation) -> bool:
    """Whether it is something that an equation can define."""
    kind, args = form.kind, form.args
    if kind == "name":
        return (
            not notation.is_constant(form)
            and form not in notation.indices
            and "mathbf{1" not in form.name
            and "mathbf{0" not in form.name
        )
    if kind == "power":
        return (
            args[0].kind == "name"
            and args[1] == forms.TWO
            and (args[0].stem in (r"\sigma", *"sSR", r"\chi") or args[0].is_word)
        )
    if kind in forms.STATISTICS:
        return all(_is_of_one_letter(arg) for arg in args[:-1])
    if kind == "derivative":
        return is_a_name(args[1], notation) and args[0] != args[1]
    is_logarithm = kind == "function" and form.name in ("ln", "log")
    return kind == "call" or (is_logarithm and args[0].kind == "call")


def can_define(subject: Form, value: Form, notation: Notation, context: Context) -> bool:
    return is_a_name(subject, notation) and not is_circular(subject, value, context)


def is_a_calculation(form: Form) -> bool:
    """Whether it is arithmetic on numbers, and more than one number or fraction."""
    numbers = [part for part in form.walk() if part.kind == "number"]
    is_more = len(numbers) > 2 or form.has("plus", "times") or any("." in x.name for x in numbers)
    return (
        len(numbers) > 1
        and is_more
        and not quantities(form) - {forms.name("e"), forms.name(r"\pi")}
    )


def _is_of_one_letter(form: Form) -> bool:
    is_moment = form.kind == "power" and form.args[0].kind == "name"
    is_of_a_function = (
        form.kind in ("function", "call")
        and len(quantities(form)) == 1
        and form.args[-1].kind == "name"
    )
    return form.kind == "name" or is_moment or is_of_a_function


def is_circular(subject: Form, value: Form, context: Context) -> bool:
    """Or about the same unknown thing on both sides, which makes it a claim."""
    value = Expansion(context, 0).fully(value, lambda other: other != subject)
    parts = list(value.walk())
    if subject.kind in forms.STATISTICS:
        own = {x.name for x in subject.letters} - set("ijk")
        averaged = (
            p for p in parts if p.kind in forms.STATISTICS and p.args[-1] == subject.args[-1]
        )
        return any(own & {x.name for x in p.letters} for p in averaged)
    if forms.is_probability(subject):
        own = {x.name for x in subject.letters if x.is_capital}
        return any(forms.is_probability(p) and own & {x.name for x in p.letters} for p in parts)
    if subject.kind == "call":
        head = subject.args[0]
        is_a_factor = head in value.letters and head not in subject.letters and head.stem != "p"
        return is_a_factor or any(p.kind == "call" and p.args[0] == head for p in parts)
    if subject.kind in ("derivative", "function"):
        return subject.args[subject.kind == "derivative"] in parts
    root = subject.args[0] if subject.kind == "power" else subject
    shown = (p for p in _shown(value) if p.kind == "name")
    return (
        root in value.letters
        and root in shown
        or any(forms.blurred(p) == forms.blurred(root) and root.args for p in _shown(value))
    )


def _shown(form: Form) -> Iterator[Form]:
    """Its parts, but not the letters of scripts and labels."""
    yield form
    for part in () if form.kind in ("name", "text") else form.args[form.kind == "call" :]:
        yield from _shown(part)


def parameters(subject: Form, value: Form, notation: Notation) -> frozenset[Form]:
    """The letters of a subject that stand for any value."""
    scripts = (s for part in subject.walk() if part.kind == "name" for s in part.args)
    indices = {
        x for script in scripts for x in script.letters if script == x or script.args == (x,)
    }
    found = {
        x
        for x in indices & (notation.indices | {forms.name("k")})
        if x in value.letters or x.name in "ij" and len(indices) > 1 or x.name == "i"
    }
    if subject.kind == "call" and subject.args[0].name not in _DENSITIES:
        arguments = [
            a.args[0] if a.kind == "power" and a.args[1] == forms.TWO else a
            for a in subject.args[1:]
        ]
        for argument in arguments if all(a in subject.args for a in arguments) else ():
            is_general = argument.kind == "name" and (
                argument.name == argument.stem or "mathbf" in argument.name
            )
            is_general &= bool(arguments[1:]) or not (argument.args or argument.name in _POINTS)
            is_random = argument.name in notation.random or (
                argument.is_capital and not notation.has_matrices
            )
            if is_general and argument in value.letters and not is_random:
                found.add(argument)
    return frozenset(found)


def put_in(
    left: Form, right: Form, notation: Notation, context: Context
) -> tuple[Form, Form] | None:
    """The one unknown thing that the right side spells out, and what it puts for it."""
    found = set(_differences(left, right))
    if len(found) != 1:
        return None
    ((subject, value),) = found
    is_unknown = subject.kind in ("call", *forms.STATISTICS) or subject.is_word
    if is_unknown and is_a_name(subject, notation) and not context.definition(subject):
        return None if is_circular(subject, value, context) else (subject, value)
    return None


def _differences(left: Form, right: Form) -> Iterator[tuple[Form, Form]]:
    if left == right:
        return
    is_alike = (left.kind, left.name) == (right.kind, right.name) and left.kind not in (
        "call",
        "name",
        *forms.STATISTICS,
    )
    if is_alike and len(left.args) == len(right.args) and left.args:
        for pair in zip(left.args, right.args, strict=True):
            yield from _differences(*pair)
    elif is_alike and left.kind in ("times", "plus") and len(left.args) < len(right.args):
        extra = len(right.args) - len(left.args)
        at = next(
            (
                n
                for n, pair in enumerate(zip(left.args, right.args, strict=False))
                if pair[0] != pair[1]
            ),
            0,
        )
        merged = (
            *right.args[:at],
            Form(left.kind, right.args[at : at + extra + 1]),
            *right.args[at + extra + 1 :],
        )
        yield from _differences(left, Form(left.kind, merged))
    else:
        yield left, right


def mean_of(name: Form, notation: Notation) -> Form | None:
    """A bar is the mean of the terms that the document sums over."""
    stem = name.name[5:-1]
    counts = notation.lengths.get(stem, set())
    if not name.name.startswith(r"\bar{") or name.args or len(counts) != 1:
        return None
    (count,) = counts
    return forms.times(forms.over(forms.ONE, count), _total(forms.name(stem, _INDEX), count))


def sample_moments(subject: Form, notation: Notation) -> list[Form]:
    """What s_x², s² or s_xy may be: with n - 1, and then with n."""
    name = subject.args[0] if subject.kind == "power" else subject
    stems = [script.name for script in name.args] or [x for x in "xXyY" if x in notation.lengths][
        :1
    ]
    counts = set().union(*(notation.lengths.get(stem, set()) for stem in stems))
    if name.kind != "name" or len(counts) != 1 or len(stems) + (subject.kind == "power") != 2:
        return []
    (count,) = counts
    deviations = [forms.minus(forms.name(x, _INDEX), forms.name(rf"\bar{{{x}}}")) for x in stems]
    total = _total(forms.times(deviations[0], deviations[-1]), count)
    return [forms.over(total, forms.minus(count, forms.ONE)), forms.over(total, count)]


def _total(term: Form, count: Form) -> Form:
    return Form("sum", (_INDEX, term, forms.ONE, count))
