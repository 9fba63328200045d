"""The ways in which something that went unread could make a line right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from scalebook.checker.document.meaning.forms import NOTHING, Form, quantities
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading import chance, sampling
from scalebook.checker.proofreading.problems import Claim, Problem
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.proofreading.sampling import Sample
from scalebook.checker.proofreading.versions import Version

_INDICES = set("ijk")
_MOMENTS = (r"\mu", r"\sigma", r"\rho")


class Rescues:
    def __init__(self, claim: Claim, version: Version, problem: Problem, search: Search) -> None:
        self.version, self.problem, self.search = version, problem, search
        self.claim, self._parts = version.claim, (*claim.parts, *version.claim.parts)
        self.left, self.right = (self._made_of(side) for side in version.claim.parts[:2])
        self.every = sorted(self.left | self.right, key=tex)
        given = set().union(*map(self._made_of, self.claim.premises))
        self.lone = set(self.every) - given if self.claim.premises else self.left ^ self.right

    def _made_of(self, form: Form) -> set[Form]:
        sizes = self.search.sizes
        known = (
            x for x in quantities(form) if sizes.notation.is_constant(x) or sizes.is_special(x)
        )
        return quantities(form).difference(known)

    @property
    def missing(self) -> str:
        """What the checker would have to be told."""
        unknown = [tex(x) for x in self.lone if x.kind != "name" or not _is_plain(x)]
        if not unknown:
            return ""
        shortest = min(sorted(unknown), key=len)
        return f"nothing that was read says what ${shortest}$ is; give a formula for it"

    def first(self, sample: Sample, is_a_slip: bool, is_at_an_edge: bool) -> str:
        """Far less can rescue a slip, which is a line that one sign, power or factor mends."""
        found = self._always(sample, is_at_an_edge)
        return next(
            found if is_a_slip else chain(found, self._by_the_text(), self._by_a_name()), ""
        )

    def _is_spoken_of(self, name: Form) -> bool:
        return name.name in self.search.mentioned - self.search.plain

    def _always(self, sample: Sample, is_at_an_edge: bool) -> Iterator[str]:
        problem = self.problem
        only_left, only_right = self.left - self.right, self.right - self.left
        for fact in problem.unused:
            if _names([fact.form]) - _INDICES <= _names(self._parts):
                yield f"what line {fact.line} says was not used"
        for fact in (fact for fact in problem.sources.values() if fact.form.kind == "law"):
            if chance.is_given_in_two_ways(fact.form):
                yield f"the distribution on line {fact.line} may be given by other parameters"
        for fact in self.search.context.about(self._parts):
            if fact.form.kind == "law" and chance.has_an_odd_variance(fact.form):
                yield f"line {fact.line} may give a standard deviation"
        if is_at_an_edge and any(map(self._is_spoken_of, self.every)):
            yield "the text may take a sign as read"
        if only_left and only_right and not self.claim.premises:
            yield f"the text may tie ${min(map(tex, only_left))}$ to ${min(map(tex, only_right))}$"
        defined = {fact.form.args[0].name for fact in self.version.used} - {""}
        for part in self.every:
            is_an_entry = part.kind == "name" and self.search.sizes.array_of(part)
            found = self.search.context.definition(part)
            is_left_out = found and not found[0].is_a_model and found[0].guards
            if part.kind == "matrix" or is_left_out or (is_an_entry and part.name in defined):
                yield f"${tex(part)}$ was not written out"
        if sampling.holds_if_symmetric(problem.step, sample):
            yield "it holds if its matrices are symmetric"

    def _by_the_text(self) -> Iterator[str]:
        context, problem = self.search.context, self.problem
        doubts = (fact for fact in context.about(self._parts) if fact.form.kind == "doubt")
        for fact in (*doubts, *problem.unused):
            names = {x.name for x in fact.form.letters} - _INDICES
            if names <= _names(self._parts) or not names.isdisjoint(_names(self.lone)):
                yield f"what line {fact.line} says was not used"
        for fact in (*self.version.used, *problem.sources.values()):
            if fact.section < context.section:
                yield f"line {fact.line} may no longer be meant here"
        random = problem.lowering.atoms.random.values()
        is_a_sample = len(random) > 1 or any(each.kind == "element" for each in random)
        is_used = any(fact.form.kind == "trait" for fact in problem.sources.values())
        if self.search.speaks_of_independence and is_a_sample and not is_used:
            yield "the text speaks of independence"
        is_loose = any(map(self._is_spoken_of, self.every)) or (self.every[1:] and self.lone)
        if self.claim.sign != "=" and not self.claim.premises and is_loose:
            yield "this may be a condition and not a claim"

    def _by_a_name(self) -> Iterator[str]:
        lowering = self.problem.lowering
        for form in (*lowering.atoms.unknowns, *lowering.stand_ins):
            yield f"${tex(form)}$ may have properties that the checker does not know"
        has_a_constant_side = not all(map(quantities, self._parts[:2]))
        for name in self.every:
            is_array = name in self.lone and not self.search.is_number(name)
            is_given_a_value = has_a_constant_side and self._is_spoken_of(name)
            if not _is_plain(name) or is_array or (is_given_a_value and not self.claim.premises):
                yield f"${tex(name)}$ may stand for something"
        statistics = [form for form, _ in lowering.statistics]
        has_no_moments = statistics and not self.problem.sources
        if any(form.args[-1] != NOTHING for form in statistics):
            yield "the distribution under the expectation was not read"
        for name in (name for name in self.every if has_no_moments and name.stem in _MOMENTS):
            yield f"${tex(name)}$ may be a moment of the random variable"


def _is_plain(name: Form) -> bool:
    """Whether nothing in how it is written suggests that it is made from other quantities."""
    has_label = any(script.kind != "number" and script.name not in _INDICES for script in name.args)
    is_marked = name.name != name.stem and not name.name.startswith(r"\mathbf")
    return name.kind == "name" and not (has_label or is_marked or name.is_word)


def _names(parts: Iterable[Form]) -> set[str]:
    return {each.name for part in parts for each in part.walk() if each.kind == "name"}
