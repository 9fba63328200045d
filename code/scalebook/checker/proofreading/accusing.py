"""Decide whether a counterexample shows a line to be wrong, or only raises a question."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.lowering import Condition
from scalebook.checker.document.meaning.needs import POSITIVE
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.kernel.work import NotShown, metered
from scalebook.checker.proofreading import chance, repairs
from scalebook.checker.proofreading.facts import Fact
from scalebook.checker.proofreading.problems import Claim, Problem
from scalebook.checker.proofreading.proving import UNPOSED, WORK, Outcome, Search, Version
from scalebook.checker.proofreading.sampling import Sample, sampled
from scalebook.checker.refute.counterexample import counterexample
from scalebook.checker.report.judging import Judge, printer_for, unless_stuck
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax.tree import Hypothesis
from scalebook.checker.tactics.search import Contradiction

_COUNTS, _FRACTIONS = "nmkN", ("p", "q", r"\rho")
_INDICES = set("ijk")


@dataclass(frozen=True)
class Suspect:
    problem: Problem
    conditions: list[Condition]
    sample: Sample
    is_at_an_edge: bool = False  # it holds where each letter has its usual sign


def accused(claim: Claim, search: Search, doubt: str, failure: Outcome) -> Outcome:
    """`doubt` is a reason, from the line's own text, why it may be meant otherwise."""
    version = search.fullest(claim)
    for suspect in _suspects(version, search):
        problem = suspect.problem
        repair = repairs.found(problem.step, suspect.sample) if suspect.sample.holds is False else ""
        own = "" if repair and doubt.startswith("it was read") else doubt
        own = own or next(_rescues(claim, version, suspect, search, bool(repair)), "")
        if own and (problem.lowering.atoms.unknowns or problem.lowering.stand_ins) and not repair:
            return replace(failure, message=_lacking(version.claim, search) or failure.message)
        if not (fault := _counterexample(problem, suspect.conditions, search)):
            continue
        if "has no value" in fault and all(side.has(*forms.BINDERS) for side in version.claim.parts[:2]):
            own = own or "a range may be meant loosely"
        message = f"{own}. Is it meant to hold {fault}?" if own else f"{fault}."
        verdict = Verdict.NOT_SHOWN if own else Verdict.REFUTED
        return Outcome(verdict, f"{message} {repair}".strip(" ."), problem=problem, used=version.used)
    return failure


def _lacking(claim: Claim, search: Search) -> str:
    left, right = (_made_of(side, search) for side in (claim.left, claim.right))
    unknown = sorted((tex(x) for x in left ^ right if x.kind != "name" or x.name != x.stem or x.is_word), key=len)
    return f"nothing that was read says what ${unknown[0]}$ is; give a formula for it" if unknown else ""


def _suspects(version: Version, search: Search) -> Iterator[Suspect]:
    """First with each letter's usual sign, so that no sign that was taken as read can rescue it."""
    for is_finite in (False, True):
        with suppress(*UNPOSED, Contradiction):
            problem = search.pose(version, is_finite)
            lowering = problem.lowering
            if not is_finite and any(x.kind in (*forms.STATISTICS, "integral") for x in lowering.atoms.unknowns):
                continue
            usual, conditions = _with_usual_sorts(problem), [*problem.conditions, *_usual_signs(problem)]
            sample = sampled(usual.derivation(conditions), usual.step)
            if not sample.holds:
                yield Suspect(usual, conditions, sample)
            is_signed = problem.claim.sign != "=" or problem.claim.premises or any(side.has("root", "absolute", "extreme", "function", "power") for side in problem.claim.parts)
            if is_signed and sample.holds is not False and not (lowering.atoms.unknowns or lowering.stand_ins):
                yield Suspect(problem, problem.conditions, Sample(), True)
        return


def _counterexample(problem: Problem, conditions: list[Condition], search: Search) -> str:
    judge = Judge(problem.derivation(conditions), search.citable, False, WORK)
    ((case, setting),) = judge.replay.cases[0]
    with suppress(*UNPOSED, Contradiction), metered():
        attempt = judge.prover.begin(case, setting, can_be_met=True)
        if fault := unless_stuck(lambda: counterexample(attempt, setting, None, _POINTS)):
            return printer_for(attempt, spelled=False).words(*fault).replace("$$", "")
    return ""


_POINTS = 12


def _plain_letters(problem: Problem) -> Iterator[Form]:
    lowering = problem.lowering
    for name in sorted(frozenset().union(*(side.letters for side in problem.claim.parts)), key=tex):
        is_number = tex(name) in lowering.atoms.names.numbers - lowering.atoms.random.keys()
        if is_number and not lowering.notation.is_constant(name):
            yield name


def _usual_signs(problem: Problem) -> Iterator[Condition]:
    for name in _plain_letters(problem):
        yield Condition(name, POSITIVE, problem.lowering.tree(name))
        if name.stem in _FRACTIONS and tex(name) not in {h.args[0].name for h in problem.stated if h.kind == "whole"}:
            rest = forms.minus(forms.ONE, name)
            yield Condition(rest, POSITIVE, problem.lowering.tree(rest))


def _with_usual_sorts(problem: Problem) -> Problem:
    counts = (x for x in _plain_letters(problem) if x.name in _COUNTS and x not in problem.lowering.atoms.varied)
    whole = [Hypothesis("whole", (problem.lowering.tree(x),), "") for x in counts]
    return replace(problem, stated=[*problem.stated, *whole])


def _rescues(claim: Claim, version: Version, fault: Suspect, search: Search, is_a_slip: bool) -> Iterator[str]:
    """Each way in which something that went unread could make the line right."""
    own, problem, context = version.claim, fault.problem, search.context
    left, right = (_made_of(side, search) for side in (own.left, own.right))
    given = set().union(*(_made_of(premise, search) for premise in own.premises))
    lone = (left | right) - given if own.premises else left ^ right
    present = {x.name for side in (*claim.parts, *own.parts) for x in _all_names(side)}
    about = context.about((*claim.parts, *own.parts))
    for fact in (*(f for f in about if f.form.kind == "doubt"), *problem.unused):
        names = {x.name for x in fact.form.letters} - _INDICES
        is_inside = names <= present and not (is_a_slip and fact.form.kind == "doubt")
        if is_inside or (not is_a_slip and names & {x.name for each in lone for x in _all_names(each)}):
            yield f"what line {fact.line} says was not used"
    for fact in (*version.used, *version.facts):
        if fact.section < context.section and not is_a_slip:
            yield f"line {fact.line} may no longer be meant here"
        if fact.form.kind == "law" and (fact.form.name in chance.TWO_WAYS or _may_be_a_deviation(fact)):
            yield f"the distribution on line {fact.line} may be given by other parameters"
    if fault.is_at_an_edge and any(x.name in search.mentioned for x in left | right):
        yield "the text may take a sign as read"
    if left - right and right - left and not own.premises:
        yield f"the text may tie ${tex(min(left - right, key=tex))}$ to ${tex(min(right - left, key=tex))}$"
    defined = {fact.form.args[0].name for fact in version.used}
    for part in sorted(left | right, key=tex):
        if part.kind == "matrix" or (part.kind == "name" and part.name in defined - {""} and search.sizes.array_of(part)):
            yield f"${tex(part)}$ was not written out"
    if not is_a_slip:
        yield from _of_unknowns(own, problem, lone, left, right, search)


def _of_unknowns(claim: Claim, problem: Problem, lone: set[Form], left: set[Form], right: set[Form], search: Search) -> Iterator[str]:
    lowering = problem.lowering
    for form in (*lowering.atoms.unknowns, *lowering.stand_ins):
        yield f"${tex(form)}$ may have properties that the checker does not know"
    for name in sorted(lone, key=tex):
        is_indexed = bool(name.args) and all(x.name in _INDICES or x.kind == "number" for x in name.args)
        is_plain = name.name == name.stem and not name.is_word and (is_indexed or not name.args)
        if not is_plain or not lowering.sizes.is_number(name):
            yield f"${tex(name)}$ may stand for something"
    for name in sorted(left & right, key=tex):
        if name.name != name.stem and "mathbf" not in name.name or name.is_word:
            yield f"${tex(name)}$ may stand for something"
    if claim.sign != "=" and not claim.premises and left | right:
        if any(x.name in search.mentioned for x in left | right) or len(left | right) > 1 and lone:
            yield "this may be a condition and not a claim"
    if search.speaks_of_independence and len(lowering.atoms.random) + any(x.kind == "element" for x in lowering.atoms.random.values()) > 1:
        yield "the text speaks of independence"
    if any(lowering.sizes.is_guessed(x) and x.is_capital and x.stem in (r"\Sigma", r"\Lambda", "V", "S", "W", "P", "Q", "H") for x in left | right):
        yield "a matrix may be meant to be symmetric"


def _made_of(form: Form, search: Search) -> set[Form]:
    return {x for x in quantities(form) if not (x.kind == "name" and (search.sizes.notation.is_constant(x) or search.sizes.is_special(x)))}


def _all_names(form: Form) -> Iterator[Form]:
    return (part for part in form.walk() if part.kind == "name")


def _may_be_a_deviation(law: Fact) -> bool:
    spread = law.form.args[-1]
    return law.form.name == "normal" and spread.kind != "power" and spread != forms.ONE and not spread.has("power")
