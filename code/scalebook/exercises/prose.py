"""Write out the relations of a document as steps of the strict format."""

from __future__ import annotations

import re

from scalebook.checker.document.chains import Chain
from scalebook.checker.document.formats import pieces_of
from scalebook.checker.document.layout import chains_of
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Formula, Role
from scalebook.checker.document.pieces import Kind
from scalebook.checker.document.prose import passages_of
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.splitting import with_ranges
from scalebook.checker.syntax.document import Source
from scalebook.exercises.question import Question
from scalebook.exercises.written import Answer

_SIGNS = ("=", ":=", "<", ">", r"\le", r"\ge", r"\ne")
_NAMING = (Role.INTRODUCED, Role.SUBSTITUTION)
_SUPPOSING = (*_NAMING, Role.CONDITION, Role.EQUATION)


def rewrite(source: Source, question: Question, answer: Answer, respell: bool) -> None:
    """With `respell`, a side is read by a document's conventions, and written out in full."""
    answer.is_rewritten = True
    last, taken, supposed = "", question.letters - question.sought.keys(), []
    pieces = list(pieces_of(source.text, source.file))
    passages = passages_of(pieces)
    part = Part(passages) if respell else None
    for formula in passages:
        if not isinstance(formula, Formula) or formula.role in (Role.GOAL, Role.MENTION):
            continue
        if (piece := pieces[formula.piece]).kind is Kind.NOTE:
            answer.add(f"% {piece.name}: {piece.text.string}", source.place(piece.start)[0])
            taken.add(question.name_in(piece.text.string) if piece.name == "let" else "")
            continue
        for chain in chains_of(formula.text.string):
            sides = _respelled(chain, part) if part else [side.tex for side in chain.sides]
            sides[0] = sides[0] or last
            last = sides[-1] if formula.is_display or chain.links else last
            for position, link in enumerate(chain.links):
                if link.sign not in _SIGNS:
                    continue
                origin = source.place(formula.text.origin(chain.sides[position + 1].last))[0]
                left, right = sides[position : position + 2]
                is_supposed = formula.role in _SUPPOSING and not (position and formula.is_display)
                may_define = link.sign == "=" and is_supposed and formula.role in _NAMING
                if may_define and question.name_in(f"{left} = 0") in ("", *taken):
                    left, right = right, left  # "write E[X] = μ"
                name = question.name_in(f"{left} = 0") if may_define or link.sign == ":=" else ""
                step = rf"\[ {left} {link.sign.lstrip(':')} {right} \]"
                if name and name not in taken and not _is_integrated(name, source):
                    taken.add(name)
                    answer.add(f"% let: {left} = {right}", origin)
                elif is_supposed:
                    supposed.append((step, origin))
                else:
                    answer.add(step + _reason(formula, chain, position), origin)
    for step, origin in supposed:  # last, so that they change the reading of no other line
        answer.supposed.add(len(answer.lines))
        answer.add(step, origin)


def _respelled(chain: Chain, part: Part) -> list[str]:
    sides = part.statement(chain).sides
    whole = Form("row", tuple(each.form for each in sides if each.form))
    return [
        tex(with_ranges(each.form, part.notation, whole, [])) if each.form else each.side.tex
        for each in sides
    ]


def _is_integrated(name: str, source: Source) -> bool:
    """The u of a substitution is a variable, and not a name."""
    return r"\int" in source.text and bool(
        re.search(rf"(?<![a-z])d\}}? ?{re.escape(name)}\b", source.text)
    )


def _reason(formula: Formula, chain: Chain, position: int) -> str:
    span = chain.links[position].reason
    return " % by: " + re.sub(r"\s+", " ", formula.text.string[slice(*span)]) if span else ""
