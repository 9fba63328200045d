"""Give names their meanings: as the text defines them, or by convention."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import NOTHING, Form, quantities, relation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.document.passages import Role
from scalebook.checker.proofreading import defining
from scalebook.checker.proofreading.expansion import Expansion
from scalebook.checker.proofreading.facts import Definition, Scope
from scalebook.checker.proofreading.lines import ORDERS, Line
from scalebook.checker.proofreading.outcomes import Outcome
from scalebook.checker.proofreading.record import Record
from scalebook.checker.proofreading.scoping import PASSING


class Naming:
    def __init__(self, record: Record) -> None:
        self.record, self.context, self.notation = record, record.context, record.part.notation
        self.sample_moments: list[Form] = []  # names that the prose calls that
        self._latest: tuple[Definition, int] | None = None  # with its sentence

    def is_known(self, subject: Form) -> bool:
        """Whether the text has already said what it is, so that an equation for it is a claim."""
        context = self.context
        if context.definition(subject) or subject in self.record.unsound:
            return True
        if subject.kind in ("power", "derivative"):
            inner = subject.args[subject.kind == "derivative"]
            return self.is_known(inner) or self._is_a_function(inner.name)
        if forms.is_average(subject):
            return self._has_a_law(subject) or self._follows_from_moments(subject)
        head = subject.args[0] if subject.kind == "call" else subject
        if head.name.endswith("'") and head.stem not in "xz":
            plain = replace(head, name=head.name.rstrip("'"))
            return self._is_a_function(plain.name) or bool(context.ties(plain))
        is_partial = bool(head.args) and all(script.name in "xyzt" for script in head.args)
        is_deviation = subject.kind == "name" and subject.stem in ("s", r"\sigma")
        if is_deviation and context.definition(forms.power(subject, forms.TWO)):
            return True
        return is_partial and self._is_a_function(head.name, is_plain=True)

    def _is_a_function(self, name: str, is_plain: bool = False) -> bool:
        found = self.context.definitions(("call", name))
        return any(not (is_plain and each.subject.args[0].args) for each in found)

    def _has_a_law(self, subject: Form) -> bool:
        context = self.context
        laws = {
            fact.form.args[0].name for fact in context.about([subject]) if fact.form.kind == "law"
        }
        names = [
            x for x in subject.letters if x.name in self.notation.random or context.definition(x)
        ]
        return bool(names) and all(x.name in laws or context.definition(x) for x in names)

    def _follows_from_moments(self, subject: Form) -> bool:
        """Any two of E[X], E[X²] and Var(X) but the last two give the third."""
        for x in subject.letters:
            mean, square = (
                Form("expectation", (u, NOTHING)) for u in (x, forms.power(x, forms.TWO))
            )
            others = {square, Form("variance", (x, NOTHING))} - {subject}
            if len(others) == 1 and all(map(self.context.definition, (mean, *others))):
                return True
        return False

    def is_constrained(self, subject: Form) -> bool:
        """Whether an equation that the text assumes already bears on this letter."""
        stated = (fact for fact in self.context.about([subject]) if not fact.is_proved)
        equations = (f.form for f in stated if f.form.kind == "relation" and f.form.name == "=")
        plain = (each for each in equations if not each.has(*forms.STATISTICS, "transpose"))
        return subject.is_plain and any(subject in each.letters for each in plain)

    def define(self, subject: Form, value: Form, line: Line, scope: Scope) -> None:
        context, record = self.context, self.record
        is_a_list = value.kind == "matrix" and value.has("dots")
        if is_a_list and value.args[0].args[0].name == subject.name:
            return  # y = (y_1, …, y_n) only says that y is a vector
        has_a_law = any(
            f.form.kind in ("law", "trait") and subject in f.form.args
            for f in context.about([subject])
        )
        is_new_meaning = line.role is Role.INTRODUCED and (self.is_known(subject) or has_a_law)
        if (
            is_new_meaning
            and scope[0] not in (*PASSING, "case")
            and subject.kind not in forms.STATISTICS
        ):
            context.forget(subject, line.number)
        record.unsound.pop(subject, None)
        passing = [fact.form for fact in context.about([subject]) if fact.scope[0] in PASSING]
        own = defining.parameters(subject, value, self.notation)
        is_unclear = any(
            form.kind == "doubt" and not form.letters.isdisjoint(own) for form in passing
        )
        if line.role is Role.CONDITION or is_unclear:
            own &= self.notation.indices
        fact = replace(
            record.fact(relation(subject, "=", value), line.number, scope), is_definition=True
        )
        definition = Definition(subject, own, (fact,), self._guards(subject, passing))
        context.define(definition)
        self._latest = definition, line.formula.sentence
        if subject.kind in forms.STATISTICS:
            context.add(fact)
        if line.role is Role.CONDITION:
            record.scopes.conditioned.add(scope)
        record.labels.add(line.statement.chain.label)
        record.say(line.number, f"${tex(subject)}$ stands for ${tex(value)}$")

    def _guards(self, subject: Form, conditions: Sequence[Form]) -> tuple[Form, ...]:
        """That i runs from 1 to n goes without saying."""

        def is_usual(guard: Form) -> bool:
            low, high = guard.args[:: -1 if guard.name == r"\ge" else 1]
            is_whole_range = low in (forms.ZERO, forms.ONE) or high.kind == "name"
            is_of_an_index = not self.notation.indices.isdisjoint(guard.args)
            return (
                is_of_an_index
                and guard.name in (r"\le", r"\ge")
                and is_whole_range
                and low.name not in "23456789"
            )

        orders = (form for form in conditions if form.kind == "relation" and form.name in ORDERS)
        own = subject.letters - {subject}
        return tuple(
            form for form in orders if not own.isdisjoint(form.letters) and not is_usual(form)
        )

    def latest_variable(self, sentence: int) -> Form | None:
        """Of a function that this sentence has just defined."""
        if self._latest and self._latest[1] == sentence and self._latest[0].subject.kind == "call":
            return self._latest[0].subject.args[1]
        return None

    def narrow(self, conditions: Sequence[Form]) -> None:
        """A range that stands after a definition, as in "f(x) = 2x on [0, 1]", belongs to it."""
        if self._latest and (guards := self._guards(self._latest[0].subject, conditions)):
            definition = replace(self._latest[0], guards=(*self._latest[0].guards, *guards))
            self.context.define(definition)
            self._latest = definition, self._latest[1]

    def withdraw(self, line: Line, scope: Scope) -> None:
        """The text says something new of a name, which may replace what it said before."""
        self.record.doubt(line, scope)
        if not line.left or line.link.sign != "=" or line.left in self.record.unsound:
            return
        found = self.context.definition(line.left)
        if found and line.left.kind in ("name", "call", "power") and found[0].subject == line.left:
            values = (replace(found[0].values[0], scope=scope),)
            self.context.define(replace(found[0], values=values, is_withdrawn=True))

    def is_made_particular(self, subject: Form, value: Form) -> bool:
        """Whether a general formula, in unknown functions, is now given for the case in hand."""
        found = self.context.definition(subject)
        if not found or subject in self.record.unsound:
            return False
        general = found[0].values[-1].form.args[1]
        unknown = {x for x in quantities(general) if x.kind != "name"} - quantities(value)
        is_general = general.has(*forms.BINDERS, *forms.STATISTICS) or not general.has("plus")
        return (
            bool(unknown) and is_general and not defining.is_circular(subject, value, self.context)
        )

    # Conventions.

    def read_bars(self, line: Line) -> None:
        """Also those in what its names stand for."""
        expanded = Expansion(self.context, 0).fully(line.form) if line.form else forms.ZERO
        for name in sorted(expanded.letters, key=tex):
            if name != line.left and (mean := defining.mean_of(name, self.notation)):
                self._by_convention(name, mean, line, self.record.scopes.part)

    def _by_convention(self, subject: Form, value: Form, line: Line, scope: Scope) -> None:
        if not self.context.definition(subject):
            fact = self.record.fact(relation(subject, "=", value), line.number, scope)
            self.context.define(
                Definition(subject, frozenset(), (replace(fact, is_convention=True),))
            )
            if scope[0] != "trial":
                self.record.say(line.number, f"${tex(subject)}$ is read as ${tex(value)}$")

    def settle_divisor(self, line: Line, judged: Callable[[], Outcome]) -> Outcome | None:
        """A sample variance divides by n - 1 or by n. The first step to tell settles it."""
        undefined = (x for x in self.sample_moments if not self.context.definition(x))
        options = {x: own for x in undefined if (own := defining.sample_moments(x, self.notation))}
        letters = line.form.letters if line.form else frozenset()
        if all(letters.isdisjoint([subject, *subject.args[:1]]) for subject in options):
            return None
        for choice in range(2):
            with self.record.scopes.temporary("trial") as trial:
                for subject, values in options.items():
                    self._by_convention(subject, values[choice], line, trial)
                self.read_bars(line)
                outcome = judged()
            if outcome.is_accepted:
                for subject, values in options.items():
                    self._by_convention(subject, values[choice], line, self.record.scopes.part)
                return outcome
        return None
