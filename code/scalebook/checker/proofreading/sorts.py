"""Whole numbers, sizes, moments and derivatives: conditions that no proof is searched for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import letter, node
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.lowering import Lowering
from scalebook.checker.document.meaning.needs import WHOLE
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading import chance
from scalebook.checker.syntax import traits
from scalebook.checker.syntax.tree import Hypothesis

_ANY_INDEX = r"i^{\forall}"


def add_sorts(parts: Sequence[Form], lowering: Lowering, stated: list[Hypothesis]) -> list[str]:
    """Adds them to `stated`, and returns in words those that the text does not give."""
    unstated = _add_whole_numbers(lowering, stated)
    for size in map(letter, sorted(lowering.atoms.size_letters)):
        stated.append(Hypothesis("whole", (size,), ""))
        stated.append(Hypothesis(r"\ge", (letter(size.name), letter("1")), ""))
    if any(lowering.sizes.is_guessed(name) for part in parts for name in part.letters):
        unstated.append("the shapes of the vectors and matrices fit")
    stated += lowering.implicit
    unstated += chance.add_moments(lowering, stated)
    unstated += map(_existence, lowering.stand_ins)
    return unstated + _add_smoothness(max(map(_order, parts)), lowering, stated)


def _add_whole_numbers(lowering: Lowering, stated: list[Hypothesis]) -> list[str]:
    unstated = []
    known = {h.args[0].name for h in stated if h.kind == "whole"}
    for each in lowering.conditions.found.values():
        tree = each.tree
        if each.sign == WHOLE and tree.name not in known and tree.kind in ("letter", "element"):
            known.add(tree.name)
            every = replace(tree, args=(letter(_ANY_INDEX),)) if tree.args else tree
            lowering.atoms.names.indices.add(_ANY_INDEX)
            stated.append(Hypothesis("whole", (every,), ""))
            unstated.append(f"${tex(each.form)}$ is a whole number")
    stated += [Hypothesis("whole", (letter(x),), "") for x in sorted(lowering.atoms.whole_letters)]
    return unstated


def _existence(stand_in: Form) -> str:
    if stand_in.kind in ("sum", "sum over", "product over"):
        return "each sum converges"
    return "each integral exists" if stand_in.kind in forms.INTEGRALS else "each expectation exists"


def _add_smoothness(order: int, lowering: Lowering, stated: list[Hypothesis]) -> list[str]:
    unstated = []
    smooth = {h.args[0].name for h in stated if h.law == "derivative 1"}
    trait = "differentiable"
    if order > 1:
        trait = "twice continuously differentiable" if order == 2 else "smooth"
    for name in sorted(lowering.atoms.names.unknown):
        for law in traits.OF_FUNCTIONS[trait]:
            stated.append(Hypothesis("trait", (node("letter", name=name),), "", law))
        if name not in smooth or order > 1:
            unstated.append(f"${name}$ is {trait}")
    return unstated


def _order(form: Form) -> int:
    own = form.args[0].name.count("'") if form.kind == "call" else int(form.kind == "derivative")
    return own + max(map(_order, form.args), default=0)
