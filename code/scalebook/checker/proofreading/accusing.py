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
from scalebook.checker.refute.counterexample import counterexample
from scalebook.checker.report.judging import Judge, printer_for, unless_stuck
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax.tree import Hypothesis
from scalebook.checker.tactics.search import Contradiction

_COUNTS, _FRACTIONS = "nmkN", ("p", "q", r"\rho")
_INDICES = set("ijk")


@dataclass(frozen=True)
class Fault:
    words: str
    problem: Problem
    is_at_an_edge: bool  # none was found where each letter has its usual sign


def accused(claim: Claim, search: Search, doubt: str, failure: Outcome) -> Outcome:
    """`doubt` is a reason, from the line's own text, why it may be meant otherwise."""
    version = search.fullest(claim)
    fault = _fault(version, search)
    if not fault:
        return failure
    repair = repairs.found(claim, version, search)
    doubt = doubt or next(_rescues(claim, version, fault, search, bool(repair)), "")
    if doubt:
        question = f"{doubt}. Is it meant to hold here: {fault.words}?"
        return Outcome(Verdict.NOT_SHOWN, f"{question} {repair}".strip(), problem=fault.problem, used=version.used)
    return Outcome(Verdict.REFUTED, f"{fault.words}. {repair}".strip(" ."), problem=fault.problem, used=version.used)


def _fault(version: Version, search: Search) -> Fault | None:
    every = [part for side in version.claim.parts for part in side.walk()]
    has_statistics = any(part.kind in forms.STATISTICS for part in every)
    for is_finite in (False, True):
        with suppress(*UNPOSED, Contradiction):
            problem = search.pose(version, is_finite)
            is_blind = any(x.kind in (*forms.STATISTICS, "integral") for x in problem.lowering.atoms.unknowns)
            if is_blind and not is_finite:
                continue
            needed = search.lacking(problem)
            if words := _counterexample(_with_usual_sorts(problem), [*needed, *_usual_signs(problem)], search):
                return Fault(words, problem, False)
            if not problem.lowering.atoms.unknowns and (words := _counterexample(problem, needed, search)):
                return Fault(words, problem, True)
        if not (has_statistics or any(part.kind == "integral" or part.args[3:] == (forms.INFINITY,) for part in every)):
            break
    return None


def _counterexample(problem: Problem, conditions: list[Condition], search: Search) -> str:
    judge = Judge(problem.derivation(conditions), search.citable, False, WORK)
    ((case, setting),) = judge.replay.cases[0]
    with suppress(NotShown, Contradiction), metered():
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


def _rescues(claim: Claim, version: Version, fault: Fault, search: Search, is_a_slip: bool) -> Iterator[str]:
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
    if "has no value" in fault.words and all(side.has(*forms.BINDERS) for side in (own.left, own.right)):
        yield "a range may be meant loosely"
    if fault.is_at_an_edge and any(x.name in search.mentioned for x in left | right):
        yield "the text may take a sign as read"
    if not is_a_slip:
        yield from _of_unknowns(own, problem, lone, left, right, search)


def _of_unknowns(claim: Claim, problem: Problem, lone: set[Form], left: set[Form], right: set[Form], search: Search) -> Iterator[str]:
    lowering = problem.lowering
    for form in (*lowering.atoms.unknowns, *lowering.stand_ins):
        yield f"${tex(form)}$ may have properties that the checker does not know"
    for name in sorted(lone, key=tex):
        is_indexed = bool(name.args) and all(x.name in _INDICES or x.kind == "number" for x in name.args)
        is_plain = name.name == name.stem and not name.is_word and (is_indexed or not name.args)
        if not is_plain or (left - right and right - left) or not lowering.sizes.is_number(name):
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
