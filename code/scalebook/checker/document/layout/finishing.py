"""Turn drafts into chains."""

from bisect import bisect_right
from dataclasses import replace

from scalebook.checker.document.chains import Chain, Link, Side
from scalebook.checker.document.layout.chaining import margin_of
from scalebook.checker.document.layout.decorations import Annotation, numbers_cited
from scalebook.checker.document.layout.drafts import Draft, Margin, Step
from scalebook.checker.document.layout.notation import side_from
from scalebook.checker.syntax.errors import Unreadable

_MODULI = {r"\mod", r"\pmod", r"\bmod", r"\text{mod}"}
_MAX_CONDITIONS = 100  # on one step


def give_reasons(drafts: list[Draft], reasons: list[tuple[int, int]]) -> None:
    """A comment belongs to the last step whose right side starts before it."""
    steps = [
        (side[0].start, step)
        for draft in drafts
        for step, side in zip(draft.steps, draft.sides[1:], strict=True)
        if side
    ]
    steps.sort(key=lambda pair: pair[0])
    for reason in reasons:
        if count := bisect_right(steps, reason[0], key=lambda pair: pair[0]):
            steps[count - 1][1].reason = reason


class Finishing:
    def __init__(self, formula: str, annotations: dict[int, list[Annotation]]) -> None:
        self._formula, self._annotations = formula, annotations
        self._conditions: dict[Margin, list[Chain]] = {}  # since steps share a margin

    def chain(self, draft: Draft) -> Chain:
        places = [step.sign.start for step in draft.steps]
        places = [places[0] if places else 0, *places]
        sides = [
            side_from(tokens, self._formula, place)
            for tokens, place in zip(draft.sides, places, strict=True)
        ]
        is_modular = any(token.text in _MODULI for side in draft.sides for token in side)
        links = [self._link(step, draft.closing, is_modular) for step in draft.steps]
        for number, link in enumerate(links, start=1):
            if len(link.conditions) > _MAX_CONDITIONS:
                message = f"a step passes the limit of {_MAX_CONDITIONS} conditions; split it up"
                sides[number] = _refused(sides[number], message)
            elif not sides[number].tokens and not sides[number].refusal:
                message = f"nothing follows this {link.sign}; add its right side, or remove it"
                sides[number] = _refused(sides[number], message)
        return Chain(tuple(sides), tuple(links), draft.arrow, draft.words, draft.label)

    def _link(self, step: Step, closing: list[Margin], is_modular: bool) -> Link:
        own = [*self._over(step), *step.margins]
        qualifying = dict.fromkeys((*own, *closing))
        conditions: list[Chain] = []
        for margin in qualifying:
            conditions += self._conditions_in(margin)[: _MAX_CONDITIONS + 1]
        sign = step.sign.text
        if sign == r"\equiv" and not is_modular:
            sign = ":="
        return Link(
            r"\notin" if sign == r"\not\in" else sign,
            step.sign.start,
            tuple(dict.fromkeys(cited for margin in own for cited in margin.cites)),
            tuple(conditions),
            " ".join(remark for margin in own for remark in margin.remarks),
            step.reason,
        )

    def _over(self, step: Step) -> list[Margin]:
        margins = []
        for annotation in self._annotations.get(step.sign.start, []):
            if cites := numbers_cited(annotation.written):
                margins.append(Margin(cites=cites))
            elif annotation.written:
                margins.append(Margin(remarks=[annotation.written]))
            else:
                margins.append(margin_of(annotation.tokens, self._formula))
        return margins

    def _conditions_in(self, margin: Margin) -> list[Chain]:
        if margin not in self._conditions:
            self._conditions[margin] = [self.chain(draft) for draft in margin.conditions]
        return self._conditions[margin]


def _refused(side: Side, message: str) -> Side:
    return replace(side, tokens=(), refusal=Unreadable(message, side.start))
