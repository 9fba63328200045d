"""Bring an answer of any format into the strict one, and take out what it assumes."""

from __future__ import annotations

import re

from scalebook.checker import Verdict, check
from scalebook.checker.kernel.signs import OF_RELATION
from scalebook.checker.report.reading import bracketed
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.tree import Hypothesis, Step
from scalebook.exercises.question import TERMS, Question
from scalebook.exercises.written import Answer

# Enough to tell text that is plainly in the strict format, without loading the other readers.
_NOT_PLAIN = re.compile(r"[$#`]|\\[(]|\\(?:section|newcommand|documentclass)|\"cells\"|[^\W\d]{2} ")
_COMMAND_OR_COMMENT = re.compile(r"%.*|\\(?!section|newcommand|documentclass)[a-zA-Z]+")


def read(source: Source, question: Question, respell: bool = False) -> Answer:
    answer = Answer()
    if _is_a_document(source):
        from scalebook.exercises.prose import rewrite

        rewrite(source, question, answer, respell)
    else:
        for number, line in enumerate(TERMS.sub("", source.text).split("\n"), 1):
            answer.add(line, number)
    _take_out_the_header(answer, question)
    return answer


def _is_a_document(source: Source) -> bool:
    if not _NOT_PLAIN.search(_COMMAND_OR_COMMENT.sub("+", source.text)):
        return False
    from scalebook.checker.document.formats import is_document

    return is_document(source.text, source.file)


def _take_out_the_header(answer: Answer, question: Question) -> None:
    """Only new names stay, so nothing that the answer assumes can enter a proof."""
    source = Source("\n".join(answer.lines), "")
    kept = ""
    for note in source.notes:
        if note.refusal or note.keyword not in ("given", "let", "derivation", "title"):
            continue
        line, column = source.place(note.mark)
        written = source.text[note.start : note.end].strip()
        name = question.name_in(written) if note.keyword == "let" else None
        missing = question.sought.keys() - answer.found.keys()
        if missing and name and (name in missing or name not in question.letters):
            answer.found.setdefault(name, written)
        if name is not None and name not in question.letters:
            if f"% let: {written}\n" not in kept:
                kept += f"% let: {written}\n"
                continue
        elif note.keyword == "let" and not _repeats_a_name(written, question):
            foul = f"${written}$ gives a new meaning to a name of the exercise"
            answer.fouls.append((answer.origins[line - 1], foul))
        elif note.keyword == "given" and not _repeats_a_hypothesis(written, question, kept):
            foul = f"${written}$ is not a hypothesis of the exercise, and none may be added"
            answer.fouls.append((answer.origins[line - 1], foul))
        answer.lines[line - 1] = answer.lines[line - 1][: column - 1]


def _repeats_a_name(let: str, question: Question) -> bool:
    is_defined = question.name_in(let) in map(question.name_in, question.lets_tex)
    return is_defined and (let in question.lets_tex or _follows(let.replace(":=", "="), question))


def _follows(relation: str, question: Question) -> bool:
    return check(question.header + relation, diagnose=False).verdict is Verdict.PROVED


def _repeats_a_hypothesis(given: str, question: Question, lets: str) -> bool:
    """Or says what follows from them, short of the goal."""
    other = Source(f"{question.opening}{lets}% given: {given}\n", "").sections()[0].derivation
    known = set(map(_key, question.goals.derivation.hypotheses))
    goals = [{bracketed(step.left), bracketed(step.right)} for step in question.steps]

    def is_harmless(own: Hypothesis) -> bool:
        if own.kind == "real" or _key(own) in known:
            return True
        if own.kind not in OF_RELATION or set(map(bracketed, own.args)) in goals:
            return False
        return _follows(f"{lets}{own.args[0].tex} {own.kind} {own.args[1].tex}", question)

    is_read = all(isinstance(step, Step) for step in other.steps)
    return is_read and all(map(is_harmless, other.hypotheses))


def _key(given: Hypothesis) -> tuple[str, ...]:
    return given.kind, given.law, *map(bracketed, given.args)
