"""What a description, a membership or a distribution says, as forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scalebook.checker.document.layout import side_of
from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import NOTHING, ONE, ZERO, Form, relation
from scalebook.checker.document.meaning.names import split
from scalebook.checker.document.meaning.needs import WHOLE
from scalebook.checker.document.passages import Description, Formula
from scalebook.checker.proofreading import chance
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.statements import is_normal, shape_in
from scalebook.checker.syntax.tokens import Token

_SIGNS = {"positive": ">", "nonnegative": r"\ge", "negative": "<", "nonzero": r"\ne", "scale": ">"}
_OF_FUNCTIONS = ("differentiable", "increasing", "decreasing", "convex", "concave")
_OF_SORTS = (
    "real",
    "constant",
    "random",
    "random vector",
    "random matrix",
    "vector",
    "matrix",
    "square",
    "function",
)
_IDENTITY = forms.name("I")


def doubt(*about: Form) -> Form:
    return Form("doubt", about)


def _mean(form: Form) -> Form:
    return Form("expectation", (form, NOTHING))


def _variance(form: Form) -> Form:
    return Form("variance", (form, NOTHING))


def _symmetric(matrix: Form) -> Form:
    return relation(Form("transpose", (matrix,)), "=", matrix)


def described(description: Description, part: Part) -> Iterator[Form]:
    subjects = [form for text in description.subjects for form in part.subjects(text)]
    values = [form for text in description.values if (form := part.form(text))]
    trait = description.trait
    if len(values) < len(description.values) and trait not in _OF_SORTS:
        yield doubt(*subjects)
    elif trait in ("independent", "iid") and subjects and all(x.kind == "name" for x in subjects):
        yield Form("trait", tuple(subjects), trait)
    elif trait in ("covariance", "uncorrelated") and len(subjects) == 2:
        yield relation(Form("covariance", (*subjects, NOTHING)), "=", values[0] if values else ZERO)
    else:
        for subject in subjects:
            yield from _of_one(subject, trait, values, part)


def _of_one(subject: Form, trait: str, values: list[Form], part: Part) -> Iterator[Form]:
    turned = Form("transpose", (subject,))
    match trait:
        case _ if trait in _SIGNS:
            yield relation(subject, _SIGNS[trait], ZERO)
        case "integer" | "natural":
            yield Form("trait", (subject,), WHOLE)
            if trait == "natural":
                yield relation(subject, r"\ge", ONE)
        case "probability":
            yield from (relation(ZERO, r"\le", subject), relation(subject, r"\le", ONE))
        case "symmetric" | "covariance matrix" | "diagonal":
            yield _symmetric(subject)
            if trait == "diagonal":
                yield doubt(subject)
        case "positive definite" | "positive semidefinite":
            yield _symmetric(subject)
            yield relation(subject, r"\succ" if trait == "positive definite" else r"\succeq", ZERO)
        case "orthogonal" if subject.is_capital:
            products = forms.times(turned, subject), forms.times(subject, turned)
            yield from (relation(product, "=", _IDENTITY) for product in products)
        case "invertible" if subject.is_capital:
            yield relation(Form("det", (subject,)), r"\ne", ZERO)
        case "idempotent":
            yield relation(forms.times(subject, subject), "=", subject)
        case "identity matrix" if not part.sizes.is_special(subject):
            yield relation(subject, "=", _IDENTITY)
        case "mean" if values:
            yield relation(_mean(subject), "=", values[0])
        case "variance" | "covariance" if values:
            yield relation(_variance(subject), "=", values[0])
            yield from _covariances(values[0], part)
        case "standard deviation" if values:
            yield relation(_variance(subject), "=", forms.power(values[0], forms.TWO))
            yield relation(values[0], r"\ge", ZERO)
        case "law" if values:
            yield from distributed(subject, values[0], part)
        case _ if trait in _OF_FUNCTIONS:
            yield Form("trait", (subject.args[0] if subject.kind == "call" else subject,), trait)
        case "sample mean" if subject.name.startswith(r"\bar"):
            pass  # which is how a bar is read in any case
        case _ if trait not in (*_OF_SORTS, "identity matrix") and subject.kind != "plus":
            yield doubt(subject)


def distributed(subject: Form, written: Form, part: Part) -> Iterator[Form]:
    law = chance.law_of(subject, written) if subject.kind == "name" else None
    is_plain = (
        law
        and all(part.sizes.is_number(x) for x in law.args)
        and not any(not p.letters.isdisjoint(part.notation.indices) for p in law.args[1:])
    )
    if law and is_plain:
        yield law
    is_mixed = any(x.name in part.notation.random for x in written.letters - subject.letters)
    if is_normal(written) and subject.kind == "name" and not is_mixed:
        yield relation(_mean(subject), "=", written.args[1])
        yield relation(_variance(subject), "=", written.args[2])
    if written.kind == "call" and written.args[0].stem in ("N", "MN", "W"):
        for spread in written.args[2:]:
            yield from _covariances(spread, part)
    if not is_plain:
        yield doubt(subject)


def _covariances(spread: Form, part: Part) -> Iterator[Form]:
    """A multiple of a covariance matrix is symmetric, and so is its inverse."""
    while spread.kind == "power" and spread.args[1] == forms.negative(ONE):
        spread = spread.args[0]
    factors = spread.args if spread.kind == "times" else (spread,)
    matrices = [
        x
        for x in factors
        if x.letters and any(part.notation.sort_of(y) != "number" for y in x.letters)
    ]
    if len(matrices) == 1 and matrices[0].kind == "power" and matrices[0] != spread:
        yield from _covariances(matrices[0], part)
    elif (
        len(matrices) == 1 and matrices[0].kind == "name" and not part.sizes.is_special(matrices[0])
    ):
        yield _symmetric(matrices[0])


def member(subject: Form, tokens: Sequence[Token], part: Part) -> Iterator[Form]:
    texts = [token.text for token in tokens]
    spelled = "".join(text for text in texts if text not in ("{", "}", "^", "_"))
    items = [part.form(each) for each in split(list(tokens[1:-1]), {","})[0]] if texts[2:] else []
    ends = [each for each in items if each]
    if shape_in(tokens) or spelled == "R":
        return
    if spelled in ("Z", "N", "N0", "N+", "Z+", "Z>0", "N>0", r"Z\ge0"):
        yield Form("trait", (subject,), WHOLE)
        if spelled != "Z":
            yield relation(subject, ">" if spelled[-1] == "+" or ">" in spelled else r"\ge", ZERO)
    elif spelled in ("R+", "R>0", "R++", r"R\ge0"):
        yield relation(
            subject, r"\ge" if r"\ge" in spelled or "_" in texts and spelled == "R+" else ">", ZERO
        )
    elif len(ends) == len(items) == 2 and texts[0] in "([" and texts[-1] in ")]":
        bounds = ((ends[0], texts[0] == "(", subject), (subject, texts[-1] == ")", ends[1]))
        yield from (
            relation(a, "<" if is_open else r"\le", b)
            for a, is_open, b in bounds
            if not (a.has("infinity") or b.has("infinity"))
        )
    elif texts[:1] == [r"\{"] and ends == [ZERO, ONE] == items:
        yield Form("trait", (subject,), WHOLE)
        yield from (relation(ZERO, r"\le", subject), relation(subject, r"\le", ONE))
        yield relation(forms.times(subject, subject), "=", subject)
    elif (
        texts[:1] == [r"\{"]
        and forms.DOTS in ends[1:-1]
        and len(ends) == len(items)
        and ends[0] in (ZERO, ONE)
        and ends[1] in (forms.DOTS, forms.number(int(ends[0].name) + 1))
    ):
        yield Form("trait", (subject,), WHOLE)
        yield from (relation(ends[0], r"\le", subject), relation(subject, r"\le", ends[-1]))
    else:
        yield doubt(subject)


def range_of(variable: Form, formula: Formula, part: Part) -> list[Form]:
    """What a bare interval, or an inequality, says of a function's variable."""
    statements = part.statements(formula)
    tokens = side_of(formula.text.string).tokens
    if not any(each.chain.links for each in statements):
        is_interval = tokens and tokens[0].text in "([" and "," in (token.text for token in tokens)
        return list(member(variable, tokens, part)) if is_interval else []
    return [
        relation(left.form, link.sign, right.form)
        for each in statements
        for left, link, right in zip(each.sides, each.chain.links, each.sides[1:], strict=False)
        if left.form and right.form
    ]
