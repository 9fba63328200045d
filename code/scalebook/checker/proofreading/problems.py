"""Put one claim to the kernel, with the facts that bear on it and the conditions that it needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import Inexpressible, letter, node
from scalebook.checker.document.meaning.conditions import Condition
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.frames import Ties
from scalebook.checker.document.meaning.lowering import Lowering
from scalebook.checker.document.meaning.needs import NONZERO, POSITIVE, SCALES, WHOLE
from scalebook.checker.document.meaning.sizes import Misfit, Sizes
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading import chance
from scalebook.checker.proofreading.facts import Fact
from scalebook.checker.proofreading.sorts import add_sorts
from scalebook.checker.report import reading
from scalebook.checker.syntax import shapes, traits
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token
from scalebook.checker.syntax.tree import Derivation, Hypothesis, Node, Step

_SIGNED = ("root", "absolute", "function", "integral", "limit", "call", "norm")


@dataclass(frozen=True)
class Claim:
    left: Form
    sign: str
    right: Form
    premises: tuple[Form, ...] = ()  # of an implication

    @property
    def parts(self) -> tuple[Form, ...]:
        return self.left, self.right, *self.premises


@dataclass
class Problem:
    """A derivation of one step. `sources` says which fact each hypothesis came from."""

    claim: Claim
    lowering: Lowering
    step: Step
    stated: list[Hypothesis]
    sources: dict[str, Fact]
    unused: list[Fact]  # facts that the kernel could not be given
    unstated: list[str] = field(default_factory=list)  # listed whether or not the proof uses them

    @property
    def conditions(self) -> list[Condition]:
        """Without those that a stronger one on the same form implies."""
        every = [each for each in self.lowering.conditions.found.values() if each.sign != WHOLE]
        positive = {
            each.subject for each in every if each.sign == POSITIVE and not each.is_optional
        }
        return [each for each in every if each.sign == POSITIVE or each.subject not in positive]

    @property
    def readings(self) -> list[str]:
        atoms, notation = self.lowering.atoms, self.lowering.notation
        outside: set[Form] = set()
        for mean in _statistics(self.claim.parts):
            averaged = self.lowering.dependence.averaged_over(mean)
            outside |= mean.letters - averaged - mean.args[-1].letters - notation.indices
        fixed = [
            x for x in outside if not (x.name in notation.constants or notation.is_constant(x))
        ]
        notes = [f"${tex(x)}$ is not random" for x in sorted(fixed, key=tex)]
        return notes + [
            f"nothing is assumed of ${tex(form)}$"
            for form in atoms.unknowns
            if form.kind != "name" and "weight" not in form.name
        ]

    @property
    def sorts(self) -> list[tuple[str, str]]:
        atoms = self.lowering.atoms
        found = []
        for name in sorted(atoms.names.declared - {tex(form) for form in atoms.unknowns}):
            random = "random " if name in atoms.random else ""
            kind = f"{random}number"
            if shape := atoms.names.shapes.get(name):
                kind = f"{'×'.join(shape)} {random}{'vector' if shape[1] == '1' else 'matrix'}"
            if "vphantom" not in name:
                found.append((reading.spelled(name), kind))
        return found

    def derivation(self, conditions: Sequence[Condition] = ()) -> Derivation:
        names = self.lowering.atoms.names
        added = [
            h
            for each in conditions
            for h in _relation(each.tree, each.sign, letter("0"), words(each), self)
        ]
        return Derivation(names, [*self.stated, *added], steps=[self.step])


def words(condition: Condition) -> str:
    form, sign = condition.form, condition.sign
    if form.kind == "det" and sign == NONZERO:
        return f"${tex(form.args[0])}$ is invertible"
    left, right = form, forms.ZERO
    if form.kind == "plus" and len(form.args) == 2 and form.args[1].kind == "negative":
        left, right = form.args[0], form.args[1].args[0]
    return f"${tex(left)} {sign} {tex(right)}$"


def _relation(left: Node, sign: str, right: Node, text: str, problem: Problem) -> list[Hypothesis]:
    return shapes.hypotheses(left, Token(sign, 0, 0), right, problem.lowering.atoms.names, text)


def posed(
    claim: Claim, facts: Sequence[Fact], sizes: Sizes, ties: Ties, is_finite: bool
) -> Problem:
    """Raises `Misfit`, `Inexpressible` or `Unreadable` if the kernel cannot be asked."""
    with sizes.trial():
        left, right, *premises = map(sizes.numbered, claim.parts)
        sizes.alike(left, right)
        for premise in premises:
            sizes.alike(*premise.args)
        sizes.require_arrays(forms.plus(left, right))
        for part in _statistics((left, right)):
            sizes.make_columns(
                x for x in part.letters if x.name in sizes.notation.random | sizes.notation.averaged
            )
        fitting = list(_fitting(facts, sizes))
        lowering = Lowering(
            [left, right, *premises, *(form for _, form in fitting)], sizes, ties, is_finite
        )
        sign = Token(claim.sign, 0, 0)
        step = Step(lowering.tree(left), sign, lowering.tree(right), "", claim.sign, "", 0, True)
        step.names = lowering.atoms.names
        kept = {fact for fact, _ in fitting}
        problem = Problem(claim, lowering, step, [], {}, [f for f in facts if f not in kept])
        assumed = [h for p in premises for h in _stated(p, tex(p), problem)]
        _suggest_signs(problem)
        ranges = _ranges(problem)
        for fact, form in fitting:
            _add(fact, form, problem, ranges)
        sorts = add_sorts(claim.parts, lowering, problem.stated)
        problem.unstated = list(dict.fromkeys([*problem.unstated, *sorts]))
        step = shapes.fitted(step, problem.derivation())
        step = replace(
            step, ranges=tuple({(h.kind, h.tex): h for h in (*step.ranges, *ranges)}.values())
        )
        problem.step = replace(step, cases=((tuple(assumed), step),)) if assumed else step
        return problem


def _statistics(sides: Sequence[Form]) -> Iterator[Form]:
    return (part for side in sides for part in side.walk() if part.kind in forms.STATISTICS)


def _fitting(facts: Sequence[Fact], sizes: Sizes) -> Iterator[tuple[Fact, Form]]:
    for fact in facts:
        form = sizes.numbered(fact.form)
        with suppress(Misfit), sizes.trial(keeps=True):
            if form.kind == "relation":
                sizes.alike(*form.args)
            yield fact, form


def _stated(
    relation: Form, text: str, problem: Problem, is_general: bool = False
) -> list[Hypothesis]:
    lowering = problem.lowering
    is_bound = relation.name != "=" and any(
        x.name in lowering.atoms.random for x in relation.letters
    )
    left, right = (
        lowering.at_random(relation.args, ())
        if is_bound
        else map(lowering.generally if is_general else lowering.tree, relation.args)
    )
    return _relation(left, relation.name, right, text, problem)


def _add(fact: Fact, form: Form, problem: Problem, ranges: list[Hypothesis]) -> None:
    lowering, text = problem.lowering, tex(fact.form)
    is_of_an_index = any(side in lowering.notation.indices for side in form.args)
    try:
        if form.kind == "relation":
            found = _stated(form, text, problem, not is_of_an_index and form.name != "=")
        elif form.name == WHOLE:
            whole = Hypothesis("whole", (lowering.generally(form.args[0]),), text)
            found = [] if is_of_an_index else [whole]
        elif form.name in traits.OF_FUNCTIONS:
            name = f"{{{tex(form.args[0])}}}"
            own = traits.OF_FUNCTIONS[form.name] if name in lowering.atoms.names.unknown else ()
            found = [Hypothesis("trait", (node("letter", name=name),), text, each) for each in own]
        else:
            found = chance.hypotheses(form, text, lowering)
    except (Inexpressible, Unreadable, Misfit):
        problem.unused.append(fact)
        return
    if found:
        problem.sources[text] = fact
    (ranges if is_of_an_index and form.kind == "relation" else problem.stated).extend(found)


def _suggest_signs(problem: Problem) -> None:
    claim, lowering = problem.claim, problem.lowering
    every = [part for side in claim.parts for part in side.walk()]
    has_roots = any(p.kind == "power" and p.args[1].kind != "number" for p in every)
    if has_roots or claim.sign != "=" or any(side.has(*_SIGNED) for side in claim.parts):
        for name in sorted(frozenset().union(*(side.letters for side in claim.parts)), key=tex):
            is_scale = name.stem in SCALES or name in lowering.notation.parameters
            is_number = tex(name) in lowering.atoms.names.numbers
            is_random = tex(name) in lowering.atoms.random
            is_in_question = claim.sign != "=" and name in claim.parts
            if is_scale and is_number and not (is_random or is_in_question):
                lowering.suggest(name)


def _ranges(problem: Problem) -> list[Hypothesis]:
    """Beside a sum over j, the i of x_i is one of those j."""
    sides = problem.claim.parts
    every = [part for side in sides for part in side.walk()]
    found: dict[Form, tuple[Form, ...]] = {}
    for index in sorted(
        frozenset().union(*(s.letters for s in sides)) & {*map(forms.name, "ijk")}, key=tex
    ):
        own = {p.name for p in every if p.kind == "name" and index in p.args}
        for total in (p for p in every if p.kind == "sum" and not p.args[3].has("infinity")):
            summed = {
                p.name for p in total.args[1].walk() if p.kind == "name" and total.args[0] in p.args
            }
            low, high = total.args[2:]
            ends_plainly = high.kind in ("name", "number") and not high.args and high != index
            if own & summed and not low.letters and ends_plainly:
                found.setdefault(index, total.args[2:])
    ranges = []
    for index, (low, high) in found.items():
        text = rf"{tex(low)} \le {tex(index)} \le {tex(high)}"
        problem.unstated.append(f"${text}$")
        ranges += _stated(forms.relation(low, r"\le", index), text + " ", problem)
        ranges += _stated(forms.relation(index, r"\le", high), text, problem)
    return ranges
