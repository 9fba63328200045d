"""What runs where a part of a formula stands, and which letters run with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import NOTHING, Form, blurred
from scalebook.checker.document.meaning.notation import Notation

Ties = Callable[[Form], frozenset[Form]]  # the letters that the text defines a name by

_GIVEN = re.compile(r"\\mid|\|")
_LETTER = re.compile(r"\\[a-zA-Z]+|[a-zA-Z]")
_USUAL_VARIABLES = {*"euvwxyz", r"\epsilon", r"\varepsilon", r"\xi"}
_LABELLED = {*"fFsSM", r"\sigma", r"\mu", r"\Sigma", r"\rho"}  # the x of σ_x is only a label


@dataclass(frozen=True)
class Frame:
    """`kind` says how the kernel sees the variable.

    index: as the index of a sum
    real: as the variable of an integral or a limit
    point: as one term of a sequence of points, which `indices` pick; `region` names the sequence
    """

    kind: str
    variables: frozenset[Form]
    indices: tuple[str, ...] = ()
    region: str = ""
    ends: tuple[Form, ...] = ()


class Dependence:
    def __init__(self, notation: Notation, ties: Ties, sides: Sequence[Form]) -> None:
        self.notation, self._ties = notation, ties
        self._outside = {x.name for side in sides for x in outside_statistics(side)}

    def letters(self, form: Form) -> frozenset[Form]:
        """All that its value may change with."""
        found = set(self._shown(form))
        for name in list(found):
            found |= self._ties(name)
            found |= self.notation.varying.get(blurred(name), set())
            if name.name.startswith(r"\bar{"):
                found.add(forms.name(name.name[5:-1], forms.name("i")))
        return frozenset(found | (self._ties(form) if form.kind == "call" else set()))

    def _shown(self, form: Form) -> frozenset[Form]:
        name = form.args[0] if form.kind == "call" else form
        if name.kind != "name" or name.stem not in _LABELLED:
            return form.letters
        scripts = name.letters & self.notation.indices
        rest = (arg.letters for arg in form.args[1:]) if form.kind == "call" else ({form},)
        return scripts.union(*rest)

    def is_random(self, name: Form) -> bool:
        """To take a constant for random loses proofs, and the reverse would make false ones."""
        notation, text = self.notation, name.name
        if text in notation.random:
            return True
        if text in notation.constants or notation.is_constant(name) or name in notation.indices:
            return False
        if any(x.name in notation.random for x in self.letters(name)):
            return True
        is_estimate = text.startswith(r"\hat") and text in notation.averaged
        is_firm = name.is_capital and (text in notation.averaged or name.stem in "XYZ" and not notation.has_matrices)
        if is_firm or is_estimate or name.stem in (r"\epsilon", r"\varepsilon") and text in notation.averaged:
            return True
        is_usual = name.stem in _USUAL_VARIABLES or name.is_word or text.startswith(r"\hat")
        is_usual |= name.is_capital and name.stem not in "ABCDKMN" and not notation.has_matrices
        return text not in self._outside and (is_usual or text in notation.averaged)

    def averaged_over(self, statistic: Form) -> frozenset[Form]:
        """The letters that vary in an expectation, and not those that it is given."""
        named, _, given = _GIVEN.sub("|", statistic.args[-1].name).partition("|")
        named_letters, fixed = (set(_LETTER.findall(part)) for part in (named, given))
        letters = frozenset().union(*map(self._shown, statistic.args[:-1]))
        return frozenset(
            x
            for x in letters
            if x.stem not in fixed
            and (self.is_random(x) or (x.is_plain and x.name in named_letters - self._outside))
        )


def outside_statistics(form: Form) -> Iterator[Form]:
    if form.kind == "name":
        yield form
    elif form.kind not in (*forms.STATISTICS, "text") and not forms.is_probability(form):
        bound = form.args[:1] if form.kind in forms.BINDERS else ()
        parts = form.args[form.kind == "call" :]
        yield from (x for part in parts for x in outside_statistics(part) if x not in bound)


def has_one_measure(parts: Sequence[Form]) -> bool:
    found = {p.args[-1] for part in parts for p in part.walk() if p.kind in forms.STATISTICS}
    return found <= {NOTHING} or (len(found) == 1 and not _GIVEN.search(found.pop().name))
