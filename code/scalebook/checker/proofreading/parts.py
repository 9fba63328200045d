"""Parse the formulas of one part of a document, once its notation is known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from scalebook.checker.document.chains import Chain, Side
from scalebook.checker.document.layout import chains_of, side_of
from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, blurred
from scalebook.checker.document.meaning.functions import to_the_base
from scalebook.checker.document.meaning.names import Choices, split
from scalebook.checker.document.meaning.notation import (
    Notation,
    bare_names,
    multiplies_capitals,
    standing_alone,
    uses_matrices,
)
from scalebook.checker.document.meaning.parser import parse
from scalebook.checker.document.meaning.sizes import Misfit, Sizes
from scalebook.checker.document.passages import Description, Formula, Passage, Role
from scalebook.checker.document.text import Text
from scalebook.checker.proofreading.statements import Parsed, Statement, is_normal, shape_in
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import Token

_OF_MATRICES = (
    "matrix", "random matrix", "square", "symmetric", "orthogonal", "invertible", "diagonal",
    "idempotent", "positive definite", "positive semidefinite", "covariance matrix",
    "identity matrix",
)  # fmt: skip
_OF_VECTORS = ("vector", "random vector")
_OF_ARRAYS = (*_OF_MATRICES, *_OF_VECTORS)
_OF_CHANCE = (
    "random", "random vector", "random matrix", "independent", "iid", "uncorrelated", "mean",
    "variance", "standard deviation", "covariance", "law",
)  # fmt: skip
_OF_NUMBERS = ("positive", "nonnegative", "negative", "integer", "natural", "probability", "scale")
_LAWS_OF_ANY_SIGN = ("N", "U", r"\mathrm{Normal}", r"\mathrm{Uniform}", r"\mathrm{Unif}")
_MAX_DEPTH = 150


@dataclass
class Part:
    """A problem or a theorem with all that belongs to it, or what comes before the first."""

    passages: Sequence[Passage]
    inherited: Notation = field(default_factory=Notation)

    def __post_init__(self) -> None:
        self.notation = deepcopy(self.inherited)
        self.sizes = Sizes(self.notation)
        self.declared_sizes = Sizes(self.notation)  # for a step that uses a letter in its own way
        formulas = [each for each in self.passages if isinstance(each, Formula)]
        descriptions = [each for each in self.passages if isinstance(each, Description)]
        self._chains = {text: chains_of(text) for text in (f.text.string for f in formulas)}
        self._statements: dict[Chain, Statement] = {}
        chains = [c for own in self._chains.values() for chain in own for c in _with_margins(chain)]
        self._survey_tokens([side.tokens for chain in chains for side in chain.sides], descriptions)
        for chain in chains:
            sides = [each.form for each in self._read(chain, is_first=True).sides if each.form]
            if sides:
                self.notation.note_calls(
                    sides, bool(sides[1:]) and chain.links[0].sign in ("=", ":=")
                )
        for each in descriptions:
            self._note_description(each)
        statements = list(map(self.statement, chains))
        for statement in statements:
            self._note_statement(statement)
        self._fit(descriptions, statements)

    def statements(self, formula: Formula) -> list[Statement]:
        found = list(map(self.statement, self._chains[formula.text.string]))
        return (
            found
            if formula.role is not Role.MENTION
            else [each for each in found if each.chain.links]
        )

    def statement(self, chain: Chain) -> Statement:
        if chain not in self._statements:
            self._statements[chain] = self._read(chain)
        return self._statements[chain]

    def form(self, text: Text | Sequence[Token]) -> Form | None:
        side = side_of(text.string) if isinstance(text, Text) else Side(tuple(text), "", 0, 0)
        return self._parsed(side, self._choices(set())).form

    def subjects(self, written: Text | Sequence[Token]) -> list[Form]:
        """`X_1, …, X_n` is X_i."""
        tokens = list(side_of(written.string).tokens if isinstance(written, Text) else written)
        found = [form for part in split(tokens, {","})[0] if (form := self.form(part))]
        if forms.DOTS in found and found[0].kind == "name" and found[0].args:
            return [forms.name(found[0].name, *found[0].args[:-1], forms.name("i"))]
        return found

    def _choices(self, beside: set[Form] | None) -> Choices:
        notation = self.notation
        if beside is None:
            return Choices(has_matrices=notation.has_matrices, numbers=notation.alone)
        is_product = partial(notation.is_product, beside=beside)
        return Choices(is_product, notation.is_vector, notation.has_matrices, notation.alone)

    def _read(self, chain: Chain, is_first: bool = False) -> Statement:
        sides = [self._parsed(side, self._choices(None)) for side in chain.sides]
        if not is_first:
            beside = set().union(*(bare_names(each.form) for each in sides if each.form))
            sides = [self._parsed(side, self._choices(beside)) for side in chain.sides]
        return Statement(chain, tuple(sides))

    def _parsed(self, side: Side, choices: Choices) -> Parsed:
        if side.refusal:
            return Parsed(side, None, side.refusal)
        try:
            form = parse(side.tokens, side.start, choices)
            if _depth(form) > _MAX_DEPTH:
                raise Unreadable("this passes the limit on nesting; split it up", side.start)
        except Unreadable as refusal:
            return Parsed(side, None, refusal.with_traceback(None))
        form = to_the_base(form, self.notation.base) if self.notation.base else form
        notes, doubts = (tuple(dict.fromkeys(each)) for each in (choices.notes, choices.doubts))
        return Parsed(side, form, None, notes, doubts)

    def _survey_tokens(
        self, sides: list[tuple[Token, ...]], descriptions: list[Description]
    ) -> None:
        notation = self.notation
        notation.alone = notation.alone.union(*map(standing_alone, sides))
        notation.has_matrices |= any(map(uses_matrices, sides)) or any(map(shape_in, sides))
        notation.has_matrices |= notation.may_have_matrices and any(map(multiplies_capitals, sides))
        notation.has_matrices |= any(d.trait in _OF_ARRAYS for d in descriptions)

    def _note_description(self, description: Description) -> None:
        notation, trait = self.notation, description.trait
        for subject in (form for text in description.subjects for form in self.subjects(text)):
            if trait == "function":
                notation.functions.add(subject.args[0] if subject.kind == "call" else subject)
            if trait == "sample variance":
                notation.random |= {x.name for x in subject.letters if not x.args}
            if subject.kind != "name":
                continue
            if trait in _OF_CHANCE:
                notation.random.add(subject.name)
            if trait == "constant":
                notation.constants.add(subject.name)
            if trait in _OF_ARRAYS:
                notation.arrays.add(blurred(subject))
            if trait in _OF_NUMBERS:
                notation.numbers.add(blurred(subject))
            if trait in ("probability", "random"):
                notation.letters.add(subject.name)

    def _note_statement(self, statement: Statement) -> None:
        notation, first = self.notation, statement.sides[0].form
        for each in statement.sides:
            if each.form:
                notation.note_sorts(each.form)
        signs = [link.sign for link in statement.chain.links]
        if signs[:1] == [r"\sim"]:
            notation.random |= {
                x.name for x in self.subjects(statement.sides[0].side.tokens) if x.kind == "name"
            }
            law = statement.sides[1].form
            if law and law.kind == "call" and law.args[0].stem not in _LAWS_OF_ANY_SIGN:
                names = (x for x in law.args[1:] if x.kind == "name")
                notation.parameters |= {x for x in names if x.stem not in (r"\mu", "m")}
        if first and first.kind == "name" and signs[:1] == [r"\in"]:
            is_array = shape_in(statement.sides[1].side.tokens)
            (notation.arrays if is_array else notation.numbers).add(blurred(first))
            notation.letters.add(first.name)
        if first and first.is_plain and signs[:1] in (["="], [":="]):
            second = statement.sides[1].form
            if second and second.letters and not second.has(*forms.BINDERS):
                notation.letters.add(first.name)
        is_in_unit_range = (
            len(signs) == 2 and first == forms.ZERO and statement.sides[2].form == forms.ONE
        )
        if is_in_unit_range and (middle := statement.sides[1].form):
            notation.letters.add(middle.name)

    def _fit(self, descriptions: list[Description], statements: list[Statement]) -> None:
        """Declared shapes first. A line that does not fit teaches nothing."""
        sizes = self.sizes
        if not self.notation.has_matrices:
            return
        for name, rows, columns in self._declared(descriptions, statements):
            for table in (sizes, self.declared_sizes):
                with suppress(Misfit), table.trial(keeps=True):
                    table.declare(name, rows, columns)
        for statement in statements:
            pairs = zip(statement.sides, statement.chain.links, statement.sides[1:], strict=False)
            for left, link, right in pairs:
                own = [sizes.numbered(each.form) for each in (left, right) if each.form]
                with suppress(Misfit), sizes.trial(keeps=True):
                    if link.sign in ("=", ":=", "=:"):
                        sizes.alike(*own)
                    elif link.sign == r"\sim" and own[1:] and is_normal(own[1]):
                        length, _ = sizes.alike(own[0], own[1].args[1])
                        sizes.match(sizes.of(own[1].args[2]), (length, length), own[1])
                    sizes.require_arrays(forms.plus(*own))

    def _declared(
        self, descriptions: list[Description], statements: list[Statement]
    ) -> Iterator[tuple[Form, Form | None, Form | None]]:
        for each in (each for each in descriptions if each.trait in _OF_ARRAYS):
            rows, columns = [*map(self.form, each.values), None, None][:2]
            columns = forms.ONE if each.trait in _OF_VECTORS else columns
            subjects = (form for text in each.subjects for form in self.subjects(text))
            yield from ((x, rows, columns) for x in subjects if x.kind == "name")
        for statement in statements:
            first = statement.sides[0].form
            is_membership = [link.sign for link in statement.chain.links] == [r"\in"]
            written = shape_in(statement.sides[1].side.tokens) if is_membership else []
            if first and first.kind == "name" and written:
                rows, columns = [*map(self.form, written), forms.ONE][:2]
                yield first, rows, columns


def _with_margins(chain: Chain) -> list[Chain]:
    return [chain, *dict.fromkeys(each for link in chain.links for each in link.conditions)]


def _depth(form: Form) -> int:
    level, depth = [form], 0
    while level:
        level, depth = [arg for each in level for arg in each.args], depth + 1
    return depth
