"""Keep what a chain shows of its first side, as far as its steps are sound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import quantities, relation
from scalebook.checker.proofreading import defining
from scalebook.checker.proofreading.facts import Definition, Fact, Scope
from scalebook.checker.proofreading.lines import Line
from scalebook.checker.proofreading.outcomes import Outcome
from scalebook.checker.proofreading.record import Record

Run = Sequence[tuple[Line, Outcome]]


def keep(run: Run, scope: Scope, record: Record) -> None:
    sound, first, final = _sound_start(run), run[0][0], run[-1][0]
    if not first.left:
        return
    is_whole = len(sound) == len(run)
    has_doubts = not all(outcome.is_sound for _, outcome in run)
    if has_doubts and final.right and all(line.link.sign == "=" for line, _ in run):
        said = relation(first.left, "=", final.right)
        record.unsound[first.left] = record.fact(said, final.number, scope)
    if not any(outcome.is_accepted for _, outcome in sound) and not sound[1:]:
        return
    if first.is_solved and first.left.name == first.left.stem:
        return  # x = 2 holds at the solution, and x goes on being a variable
    last = sound[-1][0]
    assert last.right
    used = [fact for _, outcome in sound for fact in outcome.used]
    fact = Fact(
        relation(first.left, "=", last.right),
        last.number,
        next((f.scope for f in used if f.scope[0] in ("point", "sentence")), scope),
        record.context.section,
        is_proved=any(outcome.is_accepted for _, outcome in sound),
        unstated=tuple(dict.fromkeys(text for _, outcome in sound for text in outcome.unstated)),
        rests_on=tuple(dict.fromkeys(each for f in used for each in f.assumptions)),
    )
    if is_whole:
        record.labels.add(first.statement.chain.label)
    _add(fact, first, record)


def _sound_start(run: Run) -> Run:
    for position, (line, outcome) in enumerate(run):
        is_in_a_margin = any(fact.scope[0] == "margin" for fact in outcome.used)
        is_in_a_margin |= bool(line.link.conditions) and not outcome.is_accepted
        is_to_be_solved = line.is_solved and not line.premise
        is_equation = line.form is not None and line.form.name == "="
        is_sound = outcome.is_sound and line.is_sound
        if not (is_sound and is_equation) or is_in_a_margin or is_to_be_solved:
            return run[:position]
    return run


def _add(fact: Fact, first: Line, record: Record) -> None:
    context, (subject, value) = record.context, fact.form.args
    found = context.definition(subject)
    is_definable = defining.can_define(subject, value, record.part.notation, context)
    if is_definable and found and found[0].subject == subject:
        context.define(replace(found[0], values=(found[0].values[0], fact)))
        if subject.kind in forms.STATISTICS:
            context.add(fact)
    elif is_definable and first.is_solved:
        context.define(Definition(subject, frozenset(), (fact,)))
    elif fact.is_proved and quantities(subject):
        context.add(fact)
