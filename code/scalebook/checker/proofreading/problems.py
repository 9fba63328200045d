"""Put one claim to the kernel, with the facts that bear on it and the conditions that it needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import Inexpressible, letter, node
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.frames import Ties
from scalebook.checker.document.meaning.lowering import Condition, Lowering
from scalebook.checker.document.meaning.needs import NONZERO, POSITIVE, SCALES, WHOLE
from scalebook.checker.document.meaning.sizes import Misfit, Sizes
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading import chance
from scalebook.checker.proofreading.facts import Fact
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
        every = [each for each in self.lowering.conditions.values() if each.sign != WHOLE]
        positive = {
            each.subject for each in every if each.sign == POSITIVE and not each.is_optional
        }
        return [each for each in every if each.sign == POSITIVE or each.subject not in positive]

    @property
    def readings(self) -> list[str]:
        atoms, dependence = self.lowering.atoms, self.lowering.dependence
        averaged = (
            p for side in self.claim.parts for p in side.walk() if p.kind in forms.STATISTICS
        )
        fixed = {
            x
            for p in averaged
            for x in p.letters - dependence.averaged_over(p) - p.args[-1].letters
        }
        fixed = {
            x
            for x in fixed - self.lowering.notation.indices
            if x.name not in self.lowering.notation.constants
            and not self.lowering.notation.is_constant(x)
        }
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
            shape, chance = atoms.names.shapes.get(name), "random " * (name in atoms.random)
            kind = (
                f"{'×'.join(shape)} {chance}{'vector' if shape[1] == '1' else 'matrix'}"
                if shape
                else f"{chance}number"
            )
            found += [(reading.spelled(name), kind)] * ("vphantom" not in name)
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
        for part in (
            p for side in (left, right) for p in side.walk() if p.kind in forms.STATISTICS
        ):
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
        _add_sorts(problem)
        step = shapes.fitted(step, problem.derivation())
        step = replace(
            step, ranges=tuple({(h.kind, h.tex): h for h in (*step.ranges, *ranges)}.values())
        )
        problem.step = replace(step, cases=((tuple(assumed), step),)) if assumed else step
        return problem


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
            found = [Hypothesis("whole", (lowering.generally(form.args[0]),), text)] * (
                not is_of_an_index
            )
        elif form.name in traits.OF_FUNCTIONS:
            name = f"{{{tex(form.args[0])}}}"
            own = traits.OF_FUNCTIONS[form.name] * (name in lowering.atoms.names.unknown)
            found = [Hypothesis("trait", (node("letter", name=name),), text, each) for each in own]
        else:
            found = chance.hypotheses(form, text, lowering)
    except (Inexpressible, Unreadable, Misfit):
        problem.unused.append(fact)
        return
    problem.sources |= {text: fact} if found else {}
    (ranges if is_of_an_index and form.kind == "relation" else problem.stated).extend(found)


def _suggest_signs(problem: Problem) -> None:
    claim, lowering = problem.claim, problem.lowering
    every = [part for side in claim.parts for part in side.walk()]
    has_roots = any(p.kind == "power" and p.args[1].kind != "number" for p in every)
    if has_roots or claim.sign != "=" or any(side.has(*_SIGNED) for side in claim.parts):
        for name in sorted(frozenset().union(*(side.letters for side in claim.parts)), key=tex):
            is_scale = (name.stem in SCALES or name in lowering.notation.parameters) and tex(
                name
            ) in lowering.atoms.names.numbers
            if (
                is_scale
                and tex(name) not in lowering.atoms.random
                and (claim.sign == "=" or name not in claim.parts)
            ):
                lowering.suggest(name)


def _ranges(problem: Problem) -> list[Hypothesis]:
    """Beside a sum over j, the i of x_i is one of those j."""
    sides, lowering = problem.claim.parts, problem.lowering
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
            if (
                own & summed
                and not total.args[2].letters
                and total.args[3].kind in ("name", "number")
                and not total.args[3].args
                and total.args[3] != index
            ):
                found.setdefault(index, total.args[2:])
    ranges = []
    for index, (low, high) in found.items():
        text = rf"{tex(low)} \le {tex(index)} \le {tex(high)}"
        problem.unstated.append(f"${text}$")
        ranges += _stated(forms.relation(low, r"\le", index), text + " ", problem)
        ranges += _stated(forms.relation(index, r"\le", high), text, problem)
    return ranges


def _add_sorts(problem: Problem) -> None:
    """Whole numbers, sizes, moments and derivatives are conditions that no proof is searched for."""
    lowering, stated = problem.lowering, problem.stated
    names = lowering.atoms.names
    known = {h.args[0].name for h in stated if h.kind == "whole"}
    for each in [c for c in lowering.conditions.values() if c.sign == WHOLE]:
        if each.tree.name not in known and each.tree.kind in ("letter", "element"):
            known.add(each.tree.name)
            every = (
                replace(each.tree, args=(letter(r"i^{\forall}"),)) if each.tree.args else each.tree
            )
            names.indices.add(r"i^{\forall}")
            stated.append(Hypothesis("whole", (every,), ""))
            problem.unstated.append(f"${tex(each.form)}$ is a whole number")
    stated += [Hypothesis("whole", (letter(x),), "") for x in sorted(lowering.atoms.whole_letters)]
    for size in sorted(lowering.atoms.size_letters):
        stated += [
            Hypothesis("whole", (letter(size),), ""),
            Hypothesis(r"\ge", (letter(size), letter("1")), ""),
        ]
    if any(
        lowering.sizes.is_guessed(name) for side in problem.claim.parts for name in side.letters
    ):
        problem.unstated.append("the shapes of the vectors and matrices fit")
    stated += lowering.implicit
    problem.unstated += chance.add_moments(lowering, stated)
    for form in lowering.stand_ins:
        is_finite_sum = form.kind.endswith(" over") and form.kind != "integral over"
        problem.unstated.append(
            "each sum converges"
            if is_finite_sum or form.kind == "sum"
            else "each integral exists"
            if form.kind in forms.INTEGRALS
            else "each expectation exists"
        )
    smooth = {h.args[0].name for h in stated if h.law == "derivative 1"}
    order = max(map(_order, problem.claim.parts))
    for name in sorted(names.unknown):
        trait = (
            "differentiable"
            if order < 2
            else "twice continuously differentiable"
            if order == 2
            else "smooth"
        )
        stated += [
            Hypothesis("trait", (node("letter", name=name),), "", t)
            for t in traits.OF_FUNCTIONS[trait]
        ]
        problem.unstated += [f"${name}$ is {trait}"] * (name not in smooth or order > 1)
    problem.unstated = list(dict.fromkeys(problem.unstated))


def _order(form: Form) -> int:
    own = form.args[0].name.count("'") if form.kind == "call" else int(form.kind == "derivative")
    return own + max(map(_order, form.args), default=0)
