"""A claim as it stands, and then with more and more of what the text has said put into it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.proofreading.expansion import Expansion
from scalebook.checker.proofreading.facts import Context, Fact
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.splitting import by_joint_chances

_MAX_ROUNDS, _MAX_EQUATIONS = 4, 6
_LATEST, _GIVEN = -1, 0  # of a definition's values


@dataclass(frozen=True)
class Version:
    claim: Claim
    used: tuple[Fact, ...] = ()  # what was put into it
    facts: tuple[Fact, ...] = ()  # for the kernel to use as it can


@dataclass(frozen=True)
class Versions:
    context: Context

    def of(self, claim: Claim) -> Iterator[Version]:
        seen = set()
        for version in self._every(claim):
            if (key := (version.claim, version.facts)) not in seen:
                seen.add(key)
                yield version

    def _every(self, claim: Claim) -> Iterator[Version]:
        """The definitions that only one side uses come first."""
        for which in (_LATEST, _GIVEN):
            chosen = self._with_values(claim)
            for _ in range(_MAX_ROUNDS):
                yield (version := self.chosen(claim, chosen.__contains__, which))
                if not (more := self._one_sided(version.claim, which) - chosen):
                    break
                chosen |= more
            yield from self._rewritten(version)
            yield self.chosen(claim, chosen.__contains__, which, with_equations=True)
            yield self.fullest(claim, which)
            if any(r"\mid" in part.name for side in claim.parts for part in side.walk()):
                left, right = map(by_joint_chances, (claim.left, claim.right))
                yield Version(replace(claim, left=left, right=right))

    def fullest(self, claim: Claim, which: int = _LATEST) -> Version:
        """A model such as y = βx + ε leaves y free, unless the claim averages over the noise."""
        averages = any(side.has(*forms.STATISTICS) for side in claim.parts)
        return self.chosen(claim, lambda x: averages or not self.context.is_a_model(x), which, True)

    def chosen(
        self,
        claim: Claim,
        is_chosen: Callable[[Form], bool],
        which: int = _LATEST,
        with_equations: bool = False,
    ) -> Version:
        expansion = Expansion(self.context, which)

        def put(form: Form) -> Form:
            return expansion.fully(form, is_chosen)

        left, right, *premises = map(put, claim.parts)
        own, used = Claim(left, claim.sign, right, tuple(premises)), tuple(expansion.used)
        parts = (*own.parts, *claim.parts)
        about = [fact for fact in self.context.about(parts) if fact.form.kind != "doubt"]
        about += [replace(used[0], form=guard) for guard in expansion.guards]
        facts = [
            replace(fact, form=put(fact.form)) if fact.form.kind == "relation" else fact
            for fact in about
            if not _is_equation(fact)
        ]
        equations = [
            f for f in about if _is_equation(f) and _bears_on(f, own, claim, with_equations)
        ]
        for fact in equations[-_MAX_EQUATIONS:]:
            first, second = fact.form.args
            first, second = first if first.kind in forms.STATISTICS else put(first), put(second)
            if first != second:
                facts.append(replace(fact, form=forms.relation(first, "=", second)))
        return Version(own, used, tuple(facts))

    def _with_values(self, claim: Claim) -> set[Form]:
        """A letter with a value gets it at once, so that no condition can contradict that."""
        subjects = Expansion(self.context).defined_in(Form("row", claim.parts))
        return {s for s in subjects if s.kind == "name" and not quantities(self.value(s))}

    def value(self, subject: Form, which: int = _LATEST) -> Form:
        found = self.context.definition(subject)
        return found[0].values[which].form.args[1] if found else subject

    def _one_sided(self, claim: Claim, which: int) -> set[Form]:
        defined_in = Expansion(self.context, which).defined_in
        left, right = (set(defined_in(side)) for side in (claim.left, claim.right))
        own = left ^ right or (left if claim.premises else set())
        # Where one is defined by another, the other may be what both sides come to.
        inner = {other for subject in own for other in defined_in(self.value(subject, which))}
        return own - inner or own

    def _rewritten(self, version: Version) -> Iterator[Version]:
        """With a proved equation's right side wherever its left side stands."""
        claim, used = version.claim, list[Fact]()
        for fact in reversed(self.context.about(claim.parts)):
            if _is_equation(fact) and fact.is_proved and fact.form.args[0].letters:
                values = {fact.form.args[0]: fact.form.args[1]}
                left, right = (
                    forms.substituted(side, values) for side in (claim.left, claim.right)
                )
                if (left, right) != (claim.left, claim.right):
                    claim, used = replace(claim, left=left, right=right), [*used, fact]
        if used:
            yield Version(claim, (*version.used, *used), version.facts)


def _is_equation(fact: Fact) -> bool:
    return fact.form.kind == "relation" and fact.form.name == "="


def _bears_on(equation: Fact, claim: Claim, written: Claim, with_equations: bool) -> bool:
    """Moments and properties of matrices always do."""
    left, right = equation.form.args
    every = [part for side in claim.parts for part in side.walk()]
    if left.kind in forms.STATISTICS and not right.has(*forms.BINDERS, "call"):
        averaged = (
            part for part in every if part.kind in forms.STATISTICS or forms.is_probability(part)
        )
        names = {
            x.name for statistic in averaged for part in statistic.walk() for x in part.letters
        }
        return {x.name for x in left.letters} - set("ijk") <= names
    present = set().union(*map(quantities, (*claim.parts, *written.parts)))
    own = [quantities(left), quantities(right) - {forms.name("I")}]
    if len(own[0] | own[1]) == 1 and left.has("transpose"):
        return own[0] <= present
    # An identity of plain algebra adds nothing, but would bring its conditions with it.
    is_news = not equation.is_proved or bool(equation.rests_on) or left.has(*forms.BINDERS)
    return with_equations and is_news and any(side and side <= present for side in own)
