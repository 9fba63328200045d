"""What runs where a part of a formula stands, and which letters run with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import NOTHING, Form, blurred
from scalebook.checker.document.meaning.notation import Notation
from scalebook.checker.document.meaning.spelling import tex

Ties = Callable[[Form], frozenset[Form]]  # the letters that the text defines a name by

_GIVEN = re.compile(r"\\mid|\|")
_LETTER = re.compile(r"\\[a-zA-Z]+|[a-zA-Z]")
_USUAL_CONSTANTS = {
    *"abcdkmnpABCDKMN",
    *r"\alpha \beta \gamma \eta \theta \kappa \lambda \mu \nu \rho \sigma \tau \Sigma".split(),
    "t",
}
_USUAL_ARGUMENTS = frozenset(map(forms.name, "xt"))
_LABELLED = {*"fFsSM", r"\sigma", r"\mu", r"\Sigma", r"\rho"}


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
        every = [part for side in sides for part in side.walk()]
        self._totals = {p.args[0] for p in every if p.kind == "derivative" and p.name == "total"}
        self._totals |= {p.args[0] for p in every if p.kind == "integral"} & {forms.name("t")}
        self._varied = {p.args[0] for p in every if p.kind == "derivative"}
        # Nobody writes an expectation of constants alone, so one of its letters must be random.
        for statistic in (part for part in every if part.kind in forms.STATISTICS):
            letters = forms.plus(*statistic.args[:-1]).letters
            if not any(map(self.is_random, letters)):
                self._outside -= {x.name for x in letters if x.name not in _USUAL_CONSTANTS}

    def letters(self, form: Form) -> frozenset[Form]:
        """All that its value may change with."""
        found = set(_shown(form))
        for name in list(found):
            found |= self._ties(name) | self.notation.varying.get(blurred(name), set())
            if name.name.startswith(r"\bar{"):
                found.add(forms.name(name.name[len(r"\bar{") : -1], forms.name("i")))
            if name.name == r"\hat{y}" and not self._ties(name):
                found |= {x for x in self._varied if x.stem != "y"}  # a prediction, by parameters
            if name.name.endswith("'") or name in self.notation.functions:
                if name.stem not in "xt":
                    found |= _USUAL_ARGUMENTS - {name}
            elif name.name in {*"uvyfg"} - self.notation.constants and not name.args:
                found |= _USUAL_ARGUMENTS & self._totals
        return frozenset(found | (self._ties(form) if form.kind == "call" else set()))

    def is_random(self, name: Form) -> bool:
        """To take a constant for random loses proofs, and the reverse would make false ones."""
        notation, text = self.notation, name.name
        if text in notation.constants - notation.random or notation.is_constant(name):
            return False
        if any(x.name in notation.random for x in self.letters(name)):
            return name not in notation.indices
        is_averaged = text in notation.averaged
        is_noise = name.stem in (r"\epsilon", r"\varepsilon")
        is_capital = name.is_capital and (
            is_averaged or (name.stem in "XYZ" and not notation.has_matrices)
        )
        if is_capital or (is_averaged and (is_noise or text.startswith(r"\hat"))):
            return True
        is_usually_fixed = name.name == name.stem and name.stem in _USUAL_CONSTANTS
        is_usually_fixed |= name in notation.indices or (name.is_capital and notation.has_matrices)
        is_usually_fixed |= text.startswith(r"\bar") and text[len(r"\bar{") : -1] in self._outside
        return text not in self._outside and (is_averaged or not is_usually_fixed)

    def averaged_over(self, statistic: Form) -> frozenset[Form]:
        """The letters that vary in an expectation: not one that it is given, by itself."""
        named, _, given = _GIVEN.sub("|", statistic.args[-1].name).partition("|")
        fixed = {"".join(each.partition("=")[0].rstrip(") ").split()) for each in given.split(",")}
        # The θ of E_θ is a parameter, and the z of E_{q(z)} is not.
        mentioned = set(_LETTER.findall(named)) - (
            self._outside if _LETTER.fullmatch(named) else set()
        )
        letters = frozenset().union(*map(_shown, statistic.args[:-1]))
        own = (x for x in letters if self.is_random(x) or (x.is_plain and x.name in mentioned))
        return frozenset(x for x in own if tex(x).replace(" ", "") not in fixed)


def _shown(form: Form) -> frozenset[Form]:
    """Its letters, but for the x of σ_x, which is only a label."""
    name = form.args[0] if form.kind == "call" else form
    if name.kind != "name" or name.stem not in _LABELLED:
        return form.letters
    scripts = frozenset(x for x in name.letters if x.name not in "xyz" and not x.is_capital) - {
        name
    }
    return scripts.union(
        *((arg.letters for arg in form.args[1:]) if form.kind == "call" else [{form}])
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
