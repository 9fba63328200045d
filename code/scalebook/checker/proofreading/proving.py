"""Look for a proof of one claim: as it stands, and then with more and more of what the text said."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import Inexpressible
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.lowering import Condition
from scalebook.checker.document.meaning.sizes import Misfit
from scalebook.checker.kernel import theory
from scalebook.checker.kernel.meaning import Place
from scalebook.checker.kernel.signs import ANY, OF_RELATION
from scalebook.checker.kernel.work import NotShown, TooMuchWork, metered
from scalebook.checker.proofreading import problems
from scalebook.checker.proofreading.expansion import Expansion
from scalebook.checker.proofreading.facts import Context, Fact
from scalebook.checker.proofreading.problems import Claim, Problem
from scalebook.checker.proofreading.sampling import Sample, sampled
from scalebook.checker.proofreading.statements import Part
from scalebook.checker.refute.examples import example
from scalebook.checker.report.judging import Judge, Judgement
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax import shapes
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.tactics.goals import Citable
from scalebook.checker.tactics.prover import Prover, require_defined
from scalebook.checker.tactics.search import Contradiction

WORK = 40_000
UNPOSED = (Misfit, Inexpressible, Unreadable, NotShown, TooMuchWork, RecursionError)
_MAX_ROUNDS, _MAX_EQUATIONS, _MAX_TRIES, _DRAWS = 4, 6, 2, 24
_UNMET = "no values were found that meet the conditions that it needs, together with the text's"


@dataclass(frozen=True)
class Version:
    """A claim with some of the text put into it."""

    claim: Claim
    used: tuple[Fact, ...] = ()
    facts: tuple[Fact, ...] = ()  # for the kernel to use as it can


@dataclass
class Outcome:
    verdict: Verdict
    message: str = ""
    judgement: Judgement | None = None
    problem: Problem | None = None
    unstated: tuple[str, ...] = ()
    used: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = field(default_factory=tuple)

    @property
    def is_accepted(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)


def is_equation(fact: Fact) -> bool:
    return fact.form.kind == "relation" and fact.form.name == "="


class Search:
    def __init__(self, context: Context, part: Part, citable: Citable) -> None:
        self.context, self.part, self.sizes, self.citable = context, part, part.sizes, citable
        self.mentioned: set[str] = set()  # letters that the prose speaks of
        self.speaks_of_independence = False

    def prove(self, claim: Claim) -> Outcome:
        """The kernel is asked only about the first few versions that numbers do not speak against."""
        failure, tries = Outcome(Verdict.NOT_SHOWN), 0
        for version in _distinct(self.versions(claim)):
            for is_finite in _models(version.claim):
                try:
                    problem = self.pose(version, is_finite)
                    sample = sampled(problem.derivation(problem.conditions), problem.step)
                    if sample.holds is False or (tries >= _MAX_TRIES and not sample.holds):
                        continue
                    tries += 1
                    outcome = self._attempt(version, problem, sample)
                except UNPOSED as error:
                    outcome = Outcome(Verdict.NOT_SHOWN, str(error) if isinstance(error, Misfit) else "")
                failure = failure if failure.message else outcome
                if outcome.is_accepted or " is infinite" in outcome.message:
                    return outcome
                if tries > _MAX_TRIES:
                    return failure
        return failure

    # Versions.

    def versions(self, claim: Claim) -> Iterator[Version]:
        """The definitions that only one side uses come first."""
        for which in (-1, 0):
            expansion, chosen = Expansion(self.context, which), set(self._numbers(claim))
            for _ in range(_MAX_ROUNDS):
                version = self._version(claim, expansion, chosen)
                yield version
                if not (more := self._one_sided(version.claim, expansion) - chosen):
                    break
                chosen |= more
            yield from self._rewritten(version)
            if version.facts != (fuller := self._version(claim, expansion, chosen, True)).facts:
                yield fuller
            yield self.fullest(claim, which)

    def fullest(self, claim: Claim, which: int = -1) -> Version:
        """A model such as y = βx + ε leaves y free, so it has no part in a counterexample."""
        return self._version(claim, Expansion(self.context, which), None, True)

    def _numbers(self, claim: Claim) -> Iterator[Form]:
        """A letter with a value gets it at once, so that no condition can contradict that."""
        for subject in (s for part in claim.parts for s in Expansion(self.context).defined_in(part)):
            found = self.context.definition(subject)
            if found and subject.kind == "name" and not quantities(found[0].values[-1].form.args[1]):
                yield subject

    def _one_sided(self, claim: Claim, expansion: Expansion) -> set[Form]:
        left, right = (set(expansion.defined_in(side)) for side in (claim.left, claim.right))
        own = left ^ right or (left if claim.premises else set())
        inner = (self.context.definition(subject) for subject in own)
        # Where one is defined by another, the other may be what both sides come to.
        later = {s for found in inner if found for s in expansion.defined_in(expansion_value(found[0].values[expansion.which]))}
        return own - later or own

    def _version(self, claim: Claim, base: Expansion, chosen: set[Form] | None, with_equations: bool = False) -> Version:
        expansion = Expansion(self.context, base.which)

        def put(form: Form) -> Form:
            return expansion.fully(form, lambda subject: not self.context.is_a_model(subject) if chosen is None else subject in chosen)

        left, right, *premises = map(put, claim.parts)
        own = Claim(left, claim.sign, right, tuple(premises))
        used = tuple(expansion.used)
        guards = [Fact(guard, used[0].line) for guard in expansion.guards]
        present = set().union(*map(quantities, (*own.parts, *claim.parts)))
        about = [f for f in self.context.about((*own.parts, *claim.parts)) if f.form.kind != "doubt"]
        facts = [replace(f, form=put(f.form)) if f.form.kind == "relation" else f for f in (*about, *guards) if not is_equation(f)]
        equations = [f for f in about if is_equation(f) and _bears_on(f, own, present, with_equations)]
        for fact in equations[-_MAX_EQUATIONS:]:
            is_kept = fact.form.args[0].kind in forms.STATISTICS
            sides = (fact.form.args[0] if is_kept else put(fact.form.args[0]), put(fact.form.args[1]))
            facts += [replace(fact, form=Form("relation", sides, "="))] * (sides[0] != sides[1])
        return Version(own, used, tuple(facts))

    def _rewritten(self, version: Version) -> Iterator[Version]:
        """With an earlier equation's right side wherever its left side stands."""
        claim, used = version.claim, list[Fact]()
        for fact in reversed(self.context.about(claim.parts)):
            if is_equation(fact) and fact.is_proved and fact.form.args[0].letters:
                values = {fact.form.args[0]: fact.form.args[1]}
                left, right = (forms.substituted(side, values) for side in (claim.left, claim.right))
                if (left, right) != (claim.left, claim.right):
                    claim, used = replace(claim, left=left, right=right), [*used, fact]
        if used:
            yield Version(claim, (*version.used, *used), version.facts)

    # One attempt.

    def pose(self, version: Version, is_finite: bool) -> Problem:
        with suppress(Misfit):
            return problems.posed(version.claim, version.facts, self.sizes, self.context.ties, is_finite)
        sizes = self.part.declared_sizes
        return problems.posed(version.claim, version.facts, sizes, self.context.ties, is_finite)

    def is_number(self, form: Form) -> bool:
        with suppress(Misfit), self.sizes.trial():
            return self.sizes.is_number(self.sizes.numbered(form))
        return False

    def _attempt(self, version: Version, problem: Problem, sample: Sample) -> Outcome:
        """Conditions that the step has a meaning without are left out again if it can do without."""
        wanted = self.lacking(problem)
        outcome = self._judged(version, problem, wanted, sample.is_complete, WORK * (5 if sample.holds else 1))
        needed = [each for each in wanted if not each.is_optional]
        spare = set(map(problems.words, wanted)) - set(map(problems.words, needed))
        if outcome.message == _UNMET and spare or not spare.isdisjoint(outcome.unstated):
            plainer = self._judged(version, problem, needed, sample.is_complete, WORK // 4)
            outcome = plainer if plainer.is_accepted else outcome
        return outcome

    def lacking(self, problem: Problem) -> list[Condition]:
        """The conditions that do not follow from what the text says."""
        conditions = problem.conditions
        if not conditions:
            return []
        setting = theory.settings(problem.derivation())[0]
        try:
            scope = Prover(self.citable).root(setting, can_be_met=True)
        except NotShown:
            return conditions
        lacking = []
        for each in conditions:
            with suppress(NotShown, TooMuchWork, Contradiction, Unreadable), metered(WORK // 10):
                tree = shapes.number(each.tree, setting.names)
                free = {x: theory.terms.letter(x, theory.Sort.WHOLE) for x in setting.names.indices & tree.free_letters()}
                term = setting.meaning.value(tree, Place(free, is_random=True))
                require_defined(scope, term)
                wanted = OF_RELATION[each.sign]
                if scope.shows(term, wanted) or (each.is_optional and scope.shows(term, ANY - wanted)):
                    continue
            lacking.append(each)
        return lacking

    def _can_be_met(self, setting: theory.Setting) -> bool:
        with suppress(*UNPOSED, Contradiction), metered():
            return example(setting, self.citable, _DRAWS) is not None
        return False

    def _judged(self, version: Version, problem: Problem, conditions: Sequence[Condition], is_met: bool, work: int = WORK) -> Outcome:
        judge = Judge(problem.derivation(conditions), self.citable, False, work)
        judge.take_as_met()
        try:
            judgement = judge.judge(0, problem.step)
        except Contradiction:
            return Outcome(Verdict.NOT_SHOWN, _UNMET)
        if judgement.verdict is not Verdict.PROVED:
            return Outcome(Verdict.NOT_SHOWN, judgement.message, problem=problem)
        taken = set(judgement.hypotheses)
        unstated = [text for text in map(problems.words, conditions) if text in taken]
        facts = [f for text, f in problem.sources.items() if text in taken or f.form.kind != "relation"]
        if not (is_met or all(self._can_be_met(own) for _, own in judge.replay.cases[0])):
            return Outcome(Verdict.NOT_SHOWN, _UNMET, problem=problem)
        used = (*version.used, *facts)
        unstated += [*problem.unstated, *(text for fact in used for text in fact.unstated)]
        verdict = Verdict.CONDITIONAL if unstated else Verdict.PROVED
        return Outcome(verdict, "", judgement, problem, tuple(dict.fromkeys(unstated)), used)


def _distinct(versions: Iterator[Version]) -> Iterator[Version]:
    seen = set()
    for version in versions:
        if (key := (version.claim, version.facts)) not in seen:
            seen.add(key)
            yield version


def expansion_value(fact: Fact) -> Form:
    return fact.form.args[1]


def _bears_on(equation: Fact, claim: Claim, present: set[Form], with_equations: bool) -> bool:
    """Moments and properties of matrices always do."""
    left, right = equation.form.args
    if left.kind in forms.STATISTICS and not right.has(*forms.BINDERS, "call"):
        averaged = (p for side in claim.parts for p in side.walk() if p.kind in forms.STATISTICS or forms.is_probability(p))
        own = {x.name for x in left.letters} - set("ijk")
        return own <= {x.name for statistic in averaged for part in statistic.walk() for x in part.letters}
    sides = [quantities(left), quantities(right)]
    if len(sides[0] | sides[1] - {forms.name("I")}) == 1 and left.has("transpose", "times"):
        return sides[0] <= present
    return with_equations and any(side and side <= present for side in sides)


def _models(claim: Claim) -> tuple[bool, ...]:
    """The kernel's own integrals and expectations first, and then finite sums in their place."""
    every = (part for side in claim.parts for part in side.walk())
    has_totals = any(p.kind in (*forms.STATISTICS, "integral") or p.args[3:] == (forms.INFINITY,) for p in every)
    return (False, True) if has_totals and claim.sign in ("=", r"\le", r"\ge") else (False,)
