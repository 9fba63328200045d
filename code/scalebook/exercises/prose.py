"""Write out the relations of a document as steps of the strict format."""

from __future__ import annotations

import re

from scalebook.checker.document.chains import Chain
from scalebook.checker.document.formats import pieces_of
from scalebook.checker.document.layout import chains_of
from scalebook.checker.document.passages import Formula, Role
from scalebook.checker.document.prose import passages_of
from scalebook.checker.syntax.document import Source
from scalebook.exercises.question import Question
from scalebook.exercises.written import Answer

_SIGNS = ("=", ":=", "<", ">", r"\le", r"\ge", r"\ne")
_SUPPOSING = (Role.INTRODUCED, Role.CONDITION, Role.EQUATION, Role.SUBSTITUTION)


def rewrite(source: Source, question: Question, answer: Answer) -> None:
    answer.is_rewritten = True
    last, taken = "", set(question.letters)
    for formula in passages_of(list(pieces_of(source.text, source.file))):
        if not isinstance(formula, Formula) or formula.role in (Role.GOAL, Role.MENTION):
            continue
        for chain in chains_of(formula.text.string):
            sides = [chain.sides[0].tex or last, *(side.tex for side in chain.sides[1:])]
            last = sides[-1] if formula.is_display or chain.links else last
            for position, link in enumerate(chain.links):
                if link.sign not in _SIGNS:
                    continue
                origin = source.place(formula.text.origin(chain.sides[position + 1].last))[0]
                left, right = sides[position : position + 2]
                is_supposed = formula.role in _SUPPOSING and not position
                may_define = link.sign == ":=" or (link.sign == "=" and is_supposed)
                if may_define and (name := question.name_in(f"{left} = 0")) and name not in taken:
                    taken.add(name)
                    answer.add(f"% let: {left} = {right}", origin)
                    continue
                if is_supposed:
                    answer.supposed.add(len(answer.lines))
                step = rf"\[ {left} {link.sign.lstrip(':')} {right} \]"
                answer.add(step + _reason(formula, chain, position), origin)


def _reason(formula: Formula, chain: Chain, position: int) -> str:
    span = chain.links[position].reason
    return " % by: " + re.sub(r"\s+", " ", formula.text.string[slice(*span)]) if span else ""
