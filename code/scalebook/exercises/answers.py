"""Bring an answer of any format into the strict one, and take out what it assumes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scalebook.checker.report.reading import bracketed
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.tree import Derivation, Hypothesis, Step
from scalebook.exercises.question import TERMS, Question
from scalebook.exercises.written import Answer

_FLIPPED = {"<": ">", r"\le": r"\ge"}
_WEAKER = {">": (r"\ge", r"\ne"), "=": (r"\ge",)}
# Enough to tell text that is plainly in the strict format, without loading the other readers.
_NOT_PLAIN = re.compile(r"[$#`]|\\[(]|\\(?:section|newcommand|documentclass)|\"cells\"|[^\W\d]{2} ")
_COMMAND_OR_COMMENT = re.compile(r"%.*|\\(?!section|newcommand|documentclass)[a-zA-Z]+")


def read(source: Source, question: Question) -> Answer:
    answer = Answer()
    if _is_a_document(source):
        from scalebook.exercises.prose import rewrite

        rewrite(source, question, answer)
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
        if note.keyword == "let" and question.name_in(written) not in question.letters:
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


def _derivation(text: str) -> Derivation:
    return Source(text, "").sections()[0].derivation


def _repeats_a_name(let: str, question: Question) -> bool:
    """By reading the exercise with this definition in place of its own."""
    name = question.name_in(let)
    for own in (own for own in question.lets_tex if question.name_in(own) == name):
        other = _derivation(question.opening.replace(f"% let: {own}\n", f"% let: {let}\n"))
        if all(isinstance(step, Step) for step in other.steps):
            return _definitions(other) == _definitions(question.goals.derivation)
    return False


def _definitions(derivation: Derivation) -> dict[str, tuple[tuple[str, ...], str]]:
    lets = derivation.names.lets.items()
    return {name: (let.parameters, bracketed(let.body)) for name, let in lets}


def _repeats_a_hypothesis(given: str, question: Question, lets: str) -> bool:
    other = _derivation(f"{question.opening}{lets}% given: {given}\n")
    known = {key for each in question.goals.derivation.hypotheses for key in _implied(each)}
    is_read = all(isinstance(step, Step) for step in other.steps)
    return is_read and all(h.kind == "real" or next(_implied(h)) in known for h in other.hypotheses)


def _implied(given: Hypothesis) -> Iterator[tuple[str, ...]]:
    """Itself first."""
    kind, sides = given.kind, [bracketed(side) for side in given.args]
    if kind in _FLIPPED:
        kind, sides = _FLIPPED[kind], sides[::-1]
    for each in (kind, *_WEAKER.get(kind, ())):
        yield each, given.law, *(sorted(sides) if each in ("=", r"\ne") else sides)
