"""Keep what the text introduces and what it has shown, for later steps to use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Role
from scalebook.checker.proofreading import defining, saying
from scalebook.checker.proofreading.expansion import Expansion
from scalebook.checker.proofreading.facts import Context, Definition, Fact, Scope
from scalebook.checker.proofreading.lines import Line
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Outcome
from scalebook.checker.proofreading.statements import Part
from scalebook.checker.report.verdicts import Taken, Verdict

_ORDERS = ("<", ">", r"\le", r"\ge", r"\ne")
_MAX_VALUES = 6


@dataclass
class Record:
    """Of one part of a document."""

    context: Context
    part: Part
    taken: list[Taken]
    scope: Scope  # of the whole part
    sample_moments: list[Form] = field(default_factory=list)  # as the prose calls them
    goals: set[Form] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)  # of the equations that can be used
    seen: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # letters that are said to be any number
    _conditioned: set[Scope] = field(default_factory=set)
    _unsound: dict[Form, Fact] = field(default_factory=dict)

    def _fact(self, form: Form, line: int, scope: Scope) -> Fact:
        return Fact(form, line, scope, self.context.section)

    def has_conditions(self, scope: Scope) -> bool:
        return scope in self._conditioned

    def take(self, form: Form, line: int, scope: Scope, label: str = "", is_silent: bool = False) -> None:
        fact = self._fact(form, line, scope)
        if form in self.goals:
            return
        if form.kind == "relation" and not form.letters <= self.part.notation.indices | {forms.name("n")}:
            self._conditioned.add(scope)
        if form.kind == "relation" and form.name == "=" and defining.is_a_name(form.args[0], self.part.notation):
            subject, value = form.args
            if not defining.is_circular(subject, value, self.context):
                own = defining.parameters(subject, value, self.part.notation, self.context)
                self.context.define(Definition(subject, own, (fact,)))
                if subject.kind not in forms.STATISTICS:
                    return
        self._make_room_for(fact)
        self.context.add(fact)

    def _make_room_for(self, fact: Fact) -> None:
        """A second law for X, or x < 0 after x > 0, starts afresh with that letter."""
        form = fact.form
        for earlier in self.context.about([form]) if fact.scope[0] in ("part", "document", "case") else ():
            if form.kind == earlier.form.kind == "law" and form.args[0] == earlier.form.args[0] and form != earlier.form:
                self.context.forget(form.args[0], fact.line)
            elif (bounds := _bound(form)) and (others := _bound(earlier.form)) and bounds[0] == others[0]:
                (_, _, low), (_, _, high) = sorted((bounds, others), key=lambda each: each[1], reverse=True)
                if bounds[1] != others[1] and low >= high:
                    self.context.forget(bounds[0], fact.line)

    def doubt(self, line: Line, scope: Scope) -> None:
        """Something was said of these letters, and is not used."""
        names = [forms.name(t.text) for each in line.sides if not each.form for t in each.side.tokens if t.is_letter]
        parts = [each.form for each in line.sides if each.form]
        self.context.add(self._fact(saying.doubt(*parts, *names), line.number, scope))

    def is_known(self, subject: Form) -> bool:
        """Whether the text has already said what it is, so that an equation for it is a claim."""
        if self.context.definition(subject) or subject in self._unsound:
            return True
        if subject.kind == "name":
            return subject.stem in ("s", r"\sigma") and bool(self.context.definition(forms.power(subject, forms.TWO)))
        if subject.kind == "power":
            return bool(self.context.definition(subject.args[0]))
        if subject.kind == "call" and subject.args[0].name.endswith("'"):
            head = subject.args[0].name.rstrip("'")
            return any(self.context.definitions(("call", head)))
        if subject.kind == "derivative":
            body = subject.args[1]
            return self.is_known(body) or any(self.context.definitions(("call", body.name)))
        if subject.kind in forms.STATISTICS or forms.is_probability(subject):
            laws = {f.form.args[0].name for f in self.context.about([subject]) if f.form.kind == "law"}
            names = [x for x in subject.letters if x.name in self.part.notation.random or self.context.definition(x)]
            return bool(names) and all(x.name in laws or self.context.definition(x) for x in names)
        return False

    def define(self, subject: Form, value: Form, line: Line, scope: Scope, margin: Scope, is_again: bool) -> None:
        context, notation = self.context, self.part.notation
        if is_again and scope[0] not in ("sentence", "margin", "case"):
            context.forget(subject, line.number)
        self._unsound.pop(subject, None)
        own = defining.parameters(subject, value, notation, context) if line.role is not Role.CONDITION else frozenset()
        passing = [f for f in context.about([subject]) if f.scope[0] in ("sentence", "margin")]
        guards = tuple(f.form for f in passing if f.form.kind == "relation" and f.form.name in _ORDERS and not f.form.letters.isdisjoint(subject.letters - notation.indices - {subject}))
        if len(guards) < sum(f.form.kind != "trait" and f.form.letters.isdisjoint(notation.indices) for f in passing):
            own = frozenset(own & notation.indices)
        fact = self._fact(relation(subject, "=", value), line.number, scope)
        context.define(Definition(subject, own, (fact,), guards))
        if subject.kind in forms.STATISTICS:
            context.add(fact)
        self.labels.add(line.statement.chain.label)
        self.taken.append(Taken(line.number, f"${tex(subject)}$ stands for ${tex(value)}$"))
        if line.role is Role.CONDITION:
            self._conditioned.add(scope)

    def read_bars(self, line: Line) -> None:
        """Also those in what its names stand for."""
        expanded = Expansion(self.context, 0).fully(line.form) if line.form else forms.ZERO
        for name in sorted(expanded.letters, key=tex):
            if name != line.left and (mean := defining.mean_of(name, self.part.notation)):
                self._convention(name, mean, line)

    def _convention(self, subject: Form, value: Form, line: Line) -> None:
        if not self.context.definition(subject):
            fact = self._fact(relation(subject, "=", value), line.number, self.scope)
            self.context.define(Definition(subject, frozenset(), (fact,)))
            self.taken.append(Taken(line.number, f"${tex(subject)}$ is read as ${tex(value)}$"))

    def settle_divisor(self, line: Line, holds: Callable[[], Outcome]) -> Outcome | None:
        """A sample variance divides by n - 1 or by n. The first step that tells which settles it."""
        notation = self.part.notation
        parts = set(line.form.walk()) if line.form else set()
        options = {x: own for x in self.sample_moments if not self.context.definition(x) and (own := defining.sample_moments(x, notation))}
        if not any(x in parts or x.args[:1] and x.args[0] in parts and x.kind == "power" for x in options):
            return None
        for choice in range(2):
            lasting, self.scope, count = self.scope, ("trial", line.number * 2 + choice), len(self.taken)
            self.context.open.add(self.scope)
            for subject, values in options.items():
                self._convention(subject, values[choice], line)
            self.read_bars(line)
            trial, self.scope, outcome = self.scope, lasting, holds()
            if outcome.is_accepted:
                return outcome
            self.context.open.discard(trial)
            del self.taken[count:]
        return None

    def spelled_out(self, line: Line, claim: Claim, scope: Scope) -> Outcome | None:
        """`assumed`, if the step does no more than put in what the checker was not told."""
        if claim.sign != "=" or line.form in self.goals:
            return None
        found = self.context.definition(claim.left) if not line.position and not line.goes_on else None
        if found and claim.left not in self._unsound:
            unknown = {x for x in quantities(found[0].values[-1].form.args[1]) if x.kind != "name"}
            if unknown - quantities(claim.right) and not defining.is_circular(claim.left, claim.right, self.context):
                self.define(claim.left, claim.right, line, scope, scope, False)
                return Outcome(Verdict.ASSUMED, "this puts in a formula that the checker does not have")
        if put := defining.put_in(claim.left, claim.right, self.part.notation, self.context):
            if not self.is_known(put[0]):
                self.taken.append(Taken(line.number, f"${tex(put[0])}$ stands for ${tex(put[1])}$"))
                return Outcome(Verdict.ASSUMED, f"this puts in a formula for ${tex(put[0])}$ that the checker does not have")
        return None

    def unsound(self, subject: Form) -> Fact | None:
        """What a chain that was not all shown last said that it equals."""
        return self._unsound.get(subject)

    def withdraw(self, line: Line, scope: Scope) -> None:
        """The text says something new of this, which may replace what it said before."""
        self.doubt(line, scope)
        if line.left and line.link.sign == "=" and line.left not in self._unsound:
            found = self.context.definition(line.left)
            if found and line.left.kind in ("name", "call", "power") and found[0].subject == line.left:
                self.context.define(replace(found[0], values=(replace(found[0].values[0], scope=scope),), is_withdrawn=True))

    def results(self, run: Sequence[tuple[Line, Outcome]], scope: Scope) -> None:
        """The first side of a chain equals each later one that sound equations lead to."""
        first, unstated, last, is_proved = run[0][0], list[str](), None, False
        for line, outcome in run:
            is_sound = (outcome.is_accepted or outcome.verdict is Verdict.ASSUMED) and line.is_sound
            is_local = any(f.scope[0] == "margin" for f in outcome.used) or (line.link.conditions and not outcome.is_accepted)
            if not is_sound or not line.form or line.form.name != "=" or is_local or (line.is_solved and not line.premise):
                break
            unstated += outcome.unstated
            last, is_proved = line, is_proved or outcome.is_accepted
            if any(f.scope[0] == "sentence" for f in outcome.used):
                scope = next(f.scope for f in outcome.used if f.scope[0] == "sentence")
        final = run[-1][0]
        if first.left and final.right and last is not final and not final.is_solved and all(line.link.sign == "=" for line, _ in run):
            self._unsound[first.left] = self._fact(relation(first.left, "=", final.right), final.number, scope)
        if not (last and last.right and first.left) or (last is first and not is_proved):
            return
        if first.is_solved and first.left.name == first.left.stem:
            return  # x = 2 holds at the solution, and x goes on being a variable
        fact = Fact(relation(first.left, "=", last.right), last.number, scope, self.context.section, is_proved, tuple(dict.fromkeys(unstated)))
        self.labels |= {first.statement.chain.label} if last is final else set()
        found = self.context.definition(first.left)
        is_definable = defining.is_a_name(first.left, self.part.notation) and not defining.is_circular(first.left, last.right, self.context)
        if is_definable and found and found[0].subject == first.left:
            values = found[0].values
            self.context.define(replace(found[0], values=(values[0], *values[1:][-_MAX_VALUES:], fact)))
        elif is_definable and first.is_solved:
            self.context.define(Definition(first.left, frozenset(), (fact,)))
        elif is_proved and quantities(first.left):
            self.context.add(fact)


def _bound(form: Form) -> tuple[Form, bool, Fraction] | None:
    """The letter of x > 0, whether that bounds it from below, and the number."""
    if form.kind != "relation" or form.name not in _ORDERS[:4]:
        return None
    for letter, number, is_below in ((*form.args, form.name in (">", r"\ge")), (*form.args[::-1], form.name in ("<", r"\le"))):
        if letter.kind == "name" and number.kind == "number":
            return letter, is_below, Fraction(number.name)
    return None
