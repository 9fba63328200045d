"""Look for a proof of one plain claim, and say under which conditions it holds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import Inexpressible
from scalebook.checker.document.meaning.conditions import Condition
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.sizes import Misfit, Sizes
from scalebook.checker.kernel import terms, theory
from scalebook.checker.kernel.meaning import Place
from scalebook.checker.kernel.scope import Scope
from scalebook.checker.kernel.signs import ANY, OF_RELATION
from scalebook.checker.kernel.work import NotShown, TooMuchWork, metered
from scalebook.checker.proofreading import problems, sampling
from scalebook.checker.proofreading.facts import Context
from scalebook.checker.proofreading.outcomes import Outcome, not_shown
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.problems import Claim, Problem
from scalebook.checker.proofreading.sampling import Sample
from scalebook.checker.proofreading.versions import Version, Versions
from scalebook.checker.refute.examples import example
from scalebook.checker.report.judging import Judge
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax import shapes
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.tactics.goals import Citable
from scalebook.checker.tactics.prover import Prover, require_defined
from scalebook.checker.tactics.search import Contradiction

WORK = 40_000  # for a search that numbers do not speak for
UNPOSED = (Misfit, Inexpressible, Unreadable, NotShown, TooMuchWork, RecursionError, Contradiction)
_MAX_TRIES, _DRAWS, _SHORT = 2, 24, 50
_UNMET = "no values were found that meet the conditions that it needs, together with the text's"


@dataclass
class Search:
    context: Context
    part: Part
    citable: Citable
    any_number: set[str]  # letters that the text says may be any real number
    is_complex: bool
    mentioned: set[str] = field(default_factory=set)  # letters that the prose speaks of
    plain: set[str] = field(default_factory=set)  # and those that it calls real or constant
    quantified: dict[str, str] = field(default_factory=dict)  # by "for all", in this sentence
    speaks_of_independence: bool = False

    @property
    def sizes(self) -> Sizes:
        return self.part.sizes

    def prove(self, claim: Claim) -> Outcome:
        """The kernel is asked about the first few versions that numbers do not speak against."""
        failure, tries = not_shown(), 0
        for version in Versions(self.context).of(claim):
            for is_finite in _models(version.claim):
                try:
                    problem = self.pose(version, is_finite)
                    sample = problem_sample(problem)
                    if sample.holds is False or (tries >= _MAX_TRIES and not sample.holds):
                        continue
                    tries += 1
                    outcome = self._attempt(version, problem, sample, is_first=tries == 1)
                    tries -= outcome.message == _UNMET
                except UNPOSED as error:
                    outcome = not_shown(str(error) if isinstance(error, Misfit) else "")
                if outcome.is_accepted:
                    return outcome
                failure = failure if failure.message else outcome
                if tries > _MAX_TRIES:
                    return failure
        return failure

    def fullest(self, claim: Claim) -> Version:
        return Versions(self.context).fullest(claim)

    def with_entries(self, claim: Claim) -> Version | None:
        """With the names of matrices that were typed entry by entry put in, if it has any."""
        versions = Versions(self.context)

        def is_typed(subject: Form) -> bool:
            value = versions.value(subject)
            return value.kind == "matrix" and not value.has("dots")

        found = versions.chosen(claim, is_typed)
        return found if found.used else None

    def pose(self, version: Version, is_finite: bool) -> Problem:
        claim, facts, ties = version.claim, version.facts, self.context.varies_with
        with suppress(Misfit):
            return problems.posed(claim, facts, self.sizes, ties, is_finite)
        return problems.posed(claim, facts, self.part.declared_sizes, ties, is_finite)

    def needs(self, claim: Claim) -> set[str]:
        """The conditions under which it has a meaning."""
        with suppress(*UNPOSED):
            conditions = self.pose(Version(claim), False).conditions
            return {problems.words(each) for each in conditions if not each.is_optional}
        return set()

    def is_number(self, form: Form) -> bool:
        with suppress(Misfit), self.sizes.trial():
            return self.sizes.is_number(self.sizes.numbered(form))
        return False

    def lacks_values(self, side: Form) -> bool:
        """Whether its value depends on letters that the text gives no value for."""
        version = Versions(self.context).chosen(Claim(side, "=", forms.ZERO), lambda subject: True)
        has_moments = any(
            fact.form.has(*forms.STATISTICS) or fact.form.kind == "law" for fact in version.facts
        )
        is_calculus = version.claim.left.has("integral", "limit", "change", "derivative")
        if has_moments or (is_calculus and not version.used):
            return False
        with suppress(*UNPOSED):
            problem = self.pose(version, False)
            return sampling.varies(problem.step.left, problem_sample(problem))
        return False

    # One attempt.

    def _attempt(
        self, version: Version, problem: Problem, sample: Sample, is_first: bool
    ) -> Outcome:
        """Optional conditions are left out again if the proof can do without them."""
        is_short = is_first and version.claim.left.size + version.claim.right.size < _SHORT
        work = WORK * (5 if sample.holds or is_short else 1)
        wanted = self._lacking(problem)
        outcome = self._judged(version, problem, wanted, sample.is_complete, work)
        needed = [each for each in wanted if not each.is_optional]
        spare = set(map(problems.words, wanted)) - set(map(problems.words, needed))
        if (outcome.message == _UNMET and spare) or not spare.isdisjoint(outcome.unstated):
            plainer = self._judged(version, problem, needed, sample.is_complete, WORK // 4)
            outcome = plainer if plainer.is_accepted else outcome
        if outcome.is_accepted and not all(map(self._may_converge, problem.lowering.stand_ins)):
            return not_shown("a sum or an integral here may not converge")
        return outcome

    def _may_converge(self, total: Form) -> bool:
        """One that is fully written out is taken to converge only if it seems to."""
        is_explicit = not total.has("call", "text") and not any(
            part.kind == "name" and total.args[0] in part.args for part in total.walk()
        )
        if (
            total.kind not in ("sum", "integral")
            or not is_explicit
            or total.args[1].has(*forms.INTEGRALS)
        ):
            return True
        return bool(problem_sample(self.pose(Version(Claim(total, "=", total)), False)).holds)

    def _lacking(self, problem: Problem) -> list[Condition]:
        """The conditions that do not follow from what the text says."""
        if not (conditions := problem.conditions):
            return []
        setting = theory.settings(problem.derivation())[0]
        try:
            scope = Prover(self.citable).root(setting, can_be_met=True)
        except NotShown:
            return conditions
        return [each for each in conditions if not _is_settled(each, scope, setting)]

    def _judged(
        self,
        version: Version,
        problem: Problem,
        conditions: Sequence[Condition],
        is_met: bool,
        work: int,
    ) -> Outcome:
        judge = Judge(problem.derivation(conditions), self.citable, False, work)
        judge.take_as_met()
        try:
            judgement = judge.judge(0, problem.step)
        except Contradiction:
            return not_shown(_UNMET)
        if judgement.verdict is not Verdict.PROVED:
            return replace(not_shown(judgement.message), problem=problem)
        if not (is_met or all(self._can_be_met(own) for _, own in judge.replay.cases[0])):
            return replace(not_shown(_UNMET), problem=problem)
        taken = set(judgement.hypotheses)
        sources = problem.sources.items()
        used = (
            *version.used,
            *(f for text, f in sources if text in taken or f.form.kind != "relation"),
        )
        unstated = [text for text in map(problems.words, conditions) if text in taken]
        unstated += [*problem.unstated, *(text for fact in used for text in fact.unstated)]
        verdict = Verdict.CONDITIONAL if unstated else Verdict.PROVED
        return Outcome(verdict, "", judgement, problem, tuple(dict.fromkeys(unstated)), used)

    def _can_be_met(self, setting: theory.Setting) -> bool:
        with suppress(*UNPOSED), metered():
            return example(setting, self.citable, _DRAWS) is not None
        return False


def problem_sample(problem: Problem) -> Sample:
    return sampling.sampled(problem.derivation(problem.conditions), problem.step)


def _is_settled(condition: Condition, scope: Scope, setting: theory.Setting) -> bool:
    """Whether it follows, or is optional and goes against the text."""
    with suppress(*UNPOSED), metered(WORK // 10):
        tree = shapes.number(condition.tree, setting.names)
        indices = setting.names.indices & tree.free_letters()
        free = {index: terms.letter(index, terms.Sort.WHOLE) for index in indices}
        term = setting.meaning.value(tree, Place(free, is_random=True))
        require_defined(scope, term)
        wanted = OF_RELATION[condition.sign]
        return scope.shows(term, wanted) or (
            condition.is_optional and scope.shows(term, ANY - wanted)
        )
    return False


def _models(claim: Claim) -> tuple[bool, ...]:
    """The kernel's own integrals and expectations first, and then finite sums in their place."""
    is_closed = claim.sign in (
        "=",
        r"\le",
        r"\ge",
    )  # a limit of strict inequalities need not be one
    return (False, True) if is_closed and any(map(forms.has_totals, claim.parts)) else (False,)
