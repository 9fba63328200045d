"""What a document has said so far. A name has one definition at a time, never a circular one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form

Scope = tuple[str, *tuple[int, ...]]  # its kind, and what tells it from others of that kind
EVERYWHERE: Scope = ("document", 0)
_NOISES = ("e", "u", r"\epsilon", r"\varepsilon", "E")
_RECENT = 12  # facts about one letter that a step looks at, so that time grows with length alone


@dataclass(frozen=True)
class Fact:
    """`form` is a relation, a `law` or a `trait` of its arguments, or a `doubt` on its letters."""

    form: Form
    line: int
    scope: Scope = EVERYWHERE
    section: int = 0
    is_proved: bool = False
    unstated: tuple[str, ...] = ()
    # Of one that was proved: what it needs that the text only assumed.
    rests_on: tuple[Fact, ...] = field(default=(), compare=False)
    is_definition: bool = False
    is_convention: bool = False

    @property
    def assumptions(self) -> tuple[Fact, ...]:
        return self.rests_on if self.is_proved else (self,)


@dataclass(frozen=True)
class Definition:
    """`values` are all equal: the one that was given, and those that it was shown to have."""

    subject: Form
    parameters: frozenset[Form]
    values: tuple[Fact, ...]
    guards: tuple[Form, ...] = ()  # relations outside which it says nothing
    is_withdrawn: bool = False

    @property
    def is_a_model(self) -> bool:
        """Data that are a formula plus noise do not change with the formula's parameters."""
        value = self.values[0].form.args[1]
        is_noisy = value.kind == "plus" and value.args[-1].name in _NOISES
        return is_noisy and self.subject.stem in "yY" and self.subject.name == self.subject.stem


def head_of(form: Form) -> tuple[str, str]:
    if form.kind in ("call", "power"):
        return form.kind, form.args[0].name
    is_keyed = form.kind in (*forms.STATISTICS, "derivative", "absolute", "det")
    return form.kind, min((x.name for x in form.letters), default="") if is_keyed else form.name


def match(pattern: Form, form: Form, parameters: frozenset[Form], found: dict[Form, Form]) -> bool:
    if pattern in parameters:
        is_formula = form.kind not in ("text", "label", "relation")
        return is_formula and found.setdefault(pattern, form) == form
    is_alike = (pattern.kind, pattern.name, len(pattern.args)) == (
        form.kind,
        form.name,
        len(form.args),
    )
    pairs = zip(pattern.args, form.args, strict=False)
    return is_alike and all(match(a, b, parameters, found) for a, b in pairs)


class Context:
    def __init__(self) -> None:
        self.open: set[Scope] = {EVERYWHERE}
        self.section = 0
        self._definitions: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        self._substitutions: dict[Form, list[Definition]] = defaultdict(list)  # u = g(x), by x
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        self._retracted: set[Fact] = set()
        self._since: dict[str, int] = {}  # the line from which a letter has its present meaning

    def _holds(self, fact: Fact) -> bool:
        if fact.scope not in self.open or fact in self._retracted:
            return False
        is_stale = any(self._since.get(name, 0) > fact.line for name in _names(fact.form))
        return not is_stale and all(map(self._holds, fact.rests_on))

    def retract(self, fact: Fact) -> None:
        self._retracted.add(fact)

    # Definitions.

    def definitions(self, head: tuple[str, str]) -> Iterator[Definition]:
        """The latest first."""
        recent = self._definitions.get(head, [])[-3 * _RECENT :]
        return (each for each in reversed(recent) if self._holds(each.values[0]))

    def definition(self, form: Form) -> tuple[Definition, dict[Form, Form]] | None:
        """With the values that its parameters take here."""
        for each in self.definitions(head_of(form)):
            if match(each.subject, form, each.parameters, values := dict[Form, Form]()):
                own = replace(each, values=tuple(filter(self._holds, each.values)))
                return None if each.is_withdrawn else (own, values)
        return None

    def is_a_model(self, subject: Form) -> bool:
        found = self.definition(subject)
        return bool(found and found[0].is_a_model)

    def define(self, definition: Definition) -> None:
        self._definitions[head_of(definition.subject)].append(definition)
        letters = forms.quantities(definition.values[0].form.args[1])
        if definition.subject.is_plain and len(letters) == 1:
            self._substitutions[min(letters, key=repr)].append(definition)

    def forget(self, subject: Form, line: int) -> None:
        """A letter is given a new meaning, so what was said with the old one no longer holds."""
        name = subject.args[0] if subject.kind in ("call", "power") else subject
        if subject.kind != "call" or name.name not in (*forms.PROBABILITIES, "p", "q"):
            self._since[name.name] = line

    def ties(self, form: Form) -> frozenset[Form]:
        """The letters that a name changes with, by its definition or by an equation."""
        found, waiting = set[Form](), [form]
        for each in waiting:
            own = set[Form]()
            for definition in self.definitions(head_of(each)):
                if match(
                    definition.subject, each, definition.parameters, values := dict[Form, Form]()
                ):
                    body = forms.substituted(definition.values[0].form, values)
                    noise = body.args[1].args[-1:] if definition.is_a_model else ()
                    own |= {*noise} or free_of_chance(body)
                    break
            for definition in self.definitions(("call", each.name)) if each.kind == "name" else ():
                if definition.subject.args[0] == each:
                    own |= definition.subject.letters
            waiting += own - found
            found |= own
        return frozenset(found - {form})

    def varies_with(self, form: Form) -> frozenset[Form]:
        """Its ties, and the u of a substitution u = g(x), with which x changes in turn."""
        recent = self._substitutions.get(form, [])[-_RECENT:]
        return self.ties(form) | {each.subject for each in recent if self._holds(each.values[0])}

    # Other facts.

    def add(self, fact: Fact) -> None:
        for name in _names(fact.form):
            self._facts[name].append(fact)

    def about(self, parts: Iterable[Form]) -> list[Fact]:
        names = {name for part in parts for name in _names(part)}
        recent = (
            fact for name in sorted(names) for fact in self._facts.get(name, [])[-4 * _RECENT :]
        )
        return sorted(filter(self._holds, dict.fromkeys(recent)), key=lambda fact: fact.line)


@lru_cache(maxsize=4096)
def _names(form: Form) -> frozenset[str]:
    heads = (part.args[0] for part in form.walk() if part.kind == "call")
    return frozenset(name.name for name in (*form.letters, *heads))


def free_of_chance(form: Form) -> set[Form]:
    """Its letters, but for those that an expectation averages over."""
    if forms.is_average(form):
        return {x for x in form.letters if not x.is_capital}
    if form.kind in ("name", "text") or form.kind in forms.BINDERS:
        return set(form.letters)
    own = {form} if form.kind == "call" else set()
    return own.union(*map(free_of_chance, form.args[form.kind == "call" :]))
