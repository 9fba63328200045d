"""Look for a counterexample, and say whether it refutes a line or only raises a question."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.conditions import Condition
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.needs import POSITIVE
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.kernel.work import metered
from scalebook.checker.proofreading import repairs
from scalebook.checker.proofreading.outcomes import Outcome
from scalebook.checker.proofreading.problems import Claim, Problem
from scalebook.checker.proofreading.proving import UNPOSED, WORK, Search
from scalebook.checker.proofreading.rescues import Rescues
from scalebook.checker.proofreading.sampling import Sample, sampled
from scalebook.checker.proofreading.versions import Version
from scalebook.checker.refute.counterexample import counterexample
from scalebook.checker.report.judging import Judge, printer_for
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax.tree import Hypothesis

_COUNTS, _FRACTIONS = ("n", "m", "k", "N"), ("p", "q", r"\rho")
_SIGNED = ("root", "absolute", "extreme", "function", "power")
_VALUES = re.compile(r", ((?:in row|the left side|the right side|both sides).*)")
_POINTS = 12


@dataclass(frozen=True)
class _Suspect:
    problem: Problem
    conditions: list[Condition]
    sample: Sample
    is_at_an_edge: bool = False  # it holds where each letter has its usual sign


def accused(claim: Claim, search: Search, doubt: str, failure: Outcome) -> Outcome:
    """`doubt` is a reason, from the line's own text, why it may be meant otherwise."""
    version = search.fullest(claim)
    for suspect in _suspects(version, search):
        problem, lowering = suspect.problem, suspect.problem.lowering
        repair = repairs.found(problem.step, suspect.sample)
        rescues = Rescues(claim, version, problem, search)
        own = "" if repair and doubt.startswith("it was read") else doubt
        own = own or rescues.first(suspect.sample, bool(repair), suspect.is_at_an_edge)
        if own and not repair and (lowering.atoms.unknowns or lowering.stand_ins):
            return replace(failure, message=rescues.missing or failure.message)
        if not (fault := _counterexample(problem, suspect.conditions, search)):
            continue
        is_of_ranges = all(side.has(*forms.BINDERS) for side in version.claim.parts[:2])
        if not own and is_of_ranges and "has no value" in fault:
            own = "a range may be meant loosely"
        message = f"is it wrong? As it was read, {fault}; but {own}" if own else fault
        verdict = Verdict.NOT_SHOWN if own else Verdict.REFUTED
        message = f"{message}. {repair}" if repair else message
        return Outcome(
            verdict, message, problem=problem, used=version.used, has_counterexample=True
        )
    return failure


def _suspects(version: Version, search: Search) -> Iterator[_Suspect]:
    """First with each letter's usual sign, so that no sign that was taken as read can rescue it."""
    with suppress(*UNPOSED):
        problem = search.pose(version, False)
        if any(x.kind in (*forms.STATISTICS, "integral") for x in problem.lowering.atoms.unknowns):
            problem = search.pose(version, True)
        claim, lowering = problem.claim, problem.lowering
        usual = _with_usual_sorts(problem)
        conditions = [*problem.conditions, *_usual_signs(problem)]
        sample = sampled(usual.derivation(conditions), usual.step)
        if not sample.holds:
            yield _Suspect(usual, conditions, sample)
        is_signed = claim.sign != "=" or claim.premises or forms.plus(*claim.parts).has(*_SIGNED)
        is_explicit = not (lowering.atoms.unknowns or lowering.stand_ins)
        if is_signed and is_explicit and sample.holds is not False:
            yield _Suspect(problem, problem.conditions, Sample(), is_at_an_edge=True)


def _counterexample(problem: Problem, conditions: list[Condition], search: Search) -> str:
    with suppress(*UNPOSED), metered():
        judge = Judge(problem.derivation(conditions), search.citable, False, WORK)
        ((case, setting),) = judge.replay.cases[0]
        attempt = judge.prover.begin(case, setting, can_be_met=True)
        if fault := counterexample(attempt, setting, None, _POINTS):
            words = printer_for(attempt, spelled=False).words(*fault).replace("$$", "")
            return _without_stand_ins(words) if problem.lowering.atoms.whole_letters else words
    return ""


def _without_stand_ins(words: str) -> str:
    """The points and weights that stand for an integral are not the writer's symbols."""
    values = _VALUES.search(words)
    return f"for some values of its letters and functions, {values[1]}" if values else words


def _plain_letters(problem: Problem) -> Iterator[Form]:
    lowering = problem.lowering
    numbers = lowering.atoms.names.numbers - lowering.atoms.random.keys()
    for name in sorted(forms.plus(*problem.claim.parts).letters, key=tex):
        if tex(name) in numbers and not lowering.notation.is_constant(name):
            yield name


def _usual_signs(problem: Problem) -> Iterator[Condition]:
    whole = {each.args[0].name for each in problem.stated if each.kind == "whole"}
    for name in _plain_letters(problem):
        yield Condition(name, POSITIVE, problem.lowering.tree(name))
        if name.stem in _FRACTIONS and tex(name) not in whole:
            rest = forms.minus(forms.ONE, name)
            yield Condition(rest, POSITIVE, problem.lowering.tree(rest))


def _with_usual_sorts(problem: Problem) -> Problem:
    lowering = problem.lowering
    counts = (
        x for x in _plain_letters(problem) if x.name in _COUNTS and x not in lowering.atoms.varied
    )
    whole = [Hypothesis("whole", (lowering.tree(count),), "") for count in counts]
    return replace(problem, stated=[*problem.stated, *whole])
