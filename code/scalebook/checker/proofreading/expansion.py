"""Put in what names stand for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.needs import SCALES
from scalebook.checker.proofreading.facts import Context, Definition, Fact

Ranges = dict[Form, tuple[Form, ...]]  # each letter that runs here, with its bounds if it has any
_MAX_SIZE, _MAX_ROUNDS = 1_500, 12


@dataclass
class Expansion:
    """`which` picks one of a definition's values: 0 the one given, and -1 the latest."""

    context: Context
    which: int = -1
    used: dict[Fact, None] = field(default_factory=dict)
    guards: dict[Form, None] = field(default_factory=dict)

    def defined_in(self, form: Form) -> list[Form]:
        """The subjects of the definitions that can be put into it."""
        found: dict[Form, None] = {}
        Expansion(self.context).once(form, lambda subject: bool(found.setdefault(subject)))
        return list(found)

    def fully(self, form: Form, is_chosen: Callable[[Form], bool] = lambda subject: True) -> Form:
        for _ in range(_MAX_ROUNDS):
            longer = self.once(form, is_chosen)
            if longer == form or longer.size > _MAX_SIZE:
                break
            form = longer
        return form

    def once(
        self, form: Form, is_chosen: Callable[[Form], bool], running: Ranges | None = None
    ) -> Form:
        running = running or {}

        def inside(part: Form, more: Ranges | None = None) -> Form:
            return self.once(part, is_chosen, running | (more or {}))

        if (value := self._value(form, is_chosen, running)) is not None:
            return value
        kind, args = form.kind, form.args
        if kind in ("name", "text"):
            return form
        if kind == "call":
            return Form(kind, (args[0], *map(inside, args[1:])), form.name)
        if kind == "derivative":
            body = inside(self._applied(args[1]), {args[0]: ()})
            slope = Form(kind, (args[0], body), form.name)
            # The variable gets its value last, when all that is defined by it has been put in.
            point = self._value(args[0], is_chosen, running) if body == args[1] else None
            return slope if point is None else Form("at", (args[0], slope, point))
        if kind in forms.BINDERS:
            ends = tuple(map(inside, args[2:]))
            return Form(kind, (args[0], inside(args[1], {args[0]: args[2:]}), *ends), form.name)
        return form.mapped(inside)

    def _applied(self, form: Form) -> Form:
        """In ∂L/∂w, the function L stands with the letters that it was defined with."""
        if form.kind == "name" and not self.context.definition(form):
            for definition in self.context.definitions(("call", form.name)):
                if definition.subject.args[0] == form:
                    return definition.subject
        return form

    def _value(self, form: Form, is_chosen: Callable[[Form], bool], running: Ranges) -> Form | None:
        if form in running:
            return None
        found = self.context.definition(form)
        if not found:
            return self._derived(form, is_chosen, running)
        definition, values = found
        fact = definition.values[self.which]
        value = fact.form.args[1]
        fixed = definition.subject.letters - definition.parameters - value.letters
        if not fixed.isdisjoint(running) or not _is_within(definition, values, running):
            return None
        is_averaged = any(map(forms.is_average, value.walk()))
        arguments = (x for old, new in values.items() if not old.is_capital for x in new.letters)
        if is_averaged and any(x.is_capital for x in arguments):
            return None  # the X of F(X) is not the X inside F(x) = P(X ≤ x)
        is_varied = () in running.values()
        if (definition.is_a_model and is_varied) or not is_chosen(definition.subject):
            return None
        self.used[fact] = None
        for guard in (forms.substituted(guard, values) for guard in definition.guards):
            if guard.letters.isdisjoint(running):
                self.guards |= {guard: None}
        return forms.substituted(value, values)

    def _derived(
        self, form: Form, is_chosen: Callable[[Form], bool], running: Ranges
    ) -> Form | None:
        """f′ where f is defined, and σ where σ² is."""
        if form.kind == "name" and form.stem in SCALES - {"n", "N"}:
            square = self._value(forms.power(form, forms.TWO), is_chosen, running)
            return square and Form("root", (square,))
        head = form.args[0] if form.kind == "call" and len(form.args) == 2 else form
        if head.kind != "name" or not head.name.endswith("'"):
            return None
        plain = Form("name", head.args, head.name[:-1])
        known = Form("name", head.args, head.name.rstrip("'"))
        subject = self._applied(known)
        letters = (
            subject.args[1:]
            if subject.kind == "call"
            else tuple(self.context.ties(known) & {*map(forms.name, "xt")})
        )
        if len(letters) != 1 or letters[0].kind != "name" or not is_chosen(subject):
            return None
        slope = Form(
            "derivative",
            (letters[0], Form("call", (plain, letters[0])) if subject.kind == "call" else plain),
            "total",
        )
        return (
            slope
            if form.args[1:] in ((), letters) or form is head
            else Form("at", (letters[0], slope, form.args[1]))
        )


def _is_within(definition: Definition, values: dict[Form, Form], running: Ranges) -> bool:
    """A formula given for x ≥ 0 is used at that same x, or between bounds that its guards name."""
    for guard in definition.guards:
        for letter in guard.letters & definition.subject.letters:
            here = values.get(letter, letter)
            if here in running:
                is_low = (guard.args[1] == letter) == (guard.name in ("<", r"\le"))
                other = guard.args[guard.args[0] == letter]
                ends = running[here]
                if len(ends) != 2 or guard.name == r"\ne" or ends[not is_low] != other:
                    return False
            elif here != letter:
                return False
    return True
