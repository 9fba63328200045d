"""What the letters of a document are, going by how it uses them anywhere in one part."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, blurred
from scalebook.checker.syntax.tokens import BRACKETS, ONES, Token, group_end

_MATRIX_SIGNS = {r"\top", r"\tr", r"\det", r"\diag", r"\begin{matrix}", r"\lVert", r"\nabla", ONES}
_RANGED = (r"\sum", r"\prod", r"\int")
_FUNCTION_LETTERS = {*"fgFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\ell"}
_USUAL_NUMBERS = {*"nmpkNK", *r"\sigma \tau \lambda \alpha \eta \rho \nu \pi \kappa".split()}
_OF_NUMBERS = ("function", "root", "gamma", "factorial", "binomial")
_OF_ARRAYS = ("transpose", "trace", "det", "norm", "inner", "diag")


def uses_matrices(tokens: Sequence[Token]) -> bool:
    texts = [token.text for token in tokens] + [""] * 5
    bounds = _bounds(tokens)
    for at, token in enumerate(tokens):
        if token.text in _MATRIX_SIGNS or (token.font == "bold" and token.text not in "EP"):
            return True
        script = "".join(text for text in texts[at + 1 : at + 6] if text not in ("{", "}"))
        is_capital = token.is_letter and token.text.lstrip("\\")[0].isupper()
        is_turned = (
            script.startswith("^T")
            and (token.is_letter or token.text in ")}")
            and at + 1 not in bounds
        )
        is_inverse = script.startswith("^-1") and texts[at + 6 : at + 7] not in (["("], ["["])
        is_primed = texts[at + 1] == "'" and texts[at + 2].isalpha() and texts[at + 2] == token.text
        if (is_turned and token.text != "e") or (is_capital and (is_inverse or is_primed)):
            return True
        if token.text == r"\|" and texts.count(r"\|") > 1:
            return True
    return False


def multiplies_capitals(tokens: Sequence[Token]) -> bool:
    """As in W_1 W_2."""
    listed = list(tokens)
    for at, token in enumerate(listed[:-2]):
        end = group_end(listed, at + 2) if listed[at + 1].text == "_" else at + 1
        pair = (token, *listed[end : end + 1])
        if pair[1:] and all(each.text in {*"ABMUVW"} for each in pair):
            return True
    return False


def _bounds(tokens: Sequence[Token]) -> set[int]:
    """Where the scripts of sums and integrals stand."""
    found, listed = set[int](), list(tokens)
    for at, token in enumerate(listed):
        end = at + 1
        while token.text in _RANGED and end < len(listed) and listed[end].text in ("_", "^"):
            end = group_end(listed, end + 1)
        found.update(range(at + 1, end))
    return found


def standing_alone(tokens: Sequence[Token]) -> set[str]:
    """Which of d, E and T are plainly numbers here, and not an operator or a transpose."""
    found = {tokens[at].text for at in _bounds(tokens)} & {"d", "T"}
    for at, token in enumerate(tokens):
        before = "".join(t.text for t in tokens[max(at - 2, 0) : at])
        following = tokens[at + 1] if at + 1 < len(tokens) else Token("", token.end, token.end)
        is_script = before.endswith(("^", "^{", "^-", "{-", "_", "_{"))
        is_free = not (following.is_letter or following.text in (*BRACKETS, "^", "_", "}", r"\hat"))
        if token.text in ("d", "E", "T") and not (token.font or is_script) and is_free:
            found.add(token.text)
    return found


@dataclass
class Notation:
    has_matrices: bool = False
    may_have_matrices: bool = False  # the prose speaks of them
    base: str = ""  # of a bare log, if the text gives one
    alone: frozenset[str] = frozenset()
    functions: set[Form] = field(default_factory=set)
    bare: set[Form] = field(default_factory=set)  # seen with no bracket after them
    arrays: set[Form] = field(default_factory=set)  # vectors or matrices
    inverted: set[Form] = field(default_factory=set)  # capitals with a negative power
    numbers: set[Form] = field(default_factory=set)
    leading: set[Form] = field(default_factory=set)  # small letters before a matrix
    trailing: set[Form] = field(default_factory=set)  # and after one, at the end of a product
    random: set[str] = field(default_factory=set)
    averaged: set[str] = field(default_factory=set)  # the only letter in some expectation
    constants: set[str] = field(default_factory=set)
    letters: set[str] = field(default_factory=set)  # e or π, where it is not the constant
    indices: set[Form] = field(default_factory=lambda: set(map(forms.name, "ij")))
    ranges: dict[Form, tuple[Form, Form]] = field(default_factory=dict)
    lengths: dict[str, set[Form]] = field(default_factory=dict)  # how far each sequence is summed
    parameters: set[Form] = field(default_factory=set)  # of a distribution, but not its centre
    varying: dict[Form, set[Form]] = field(default_factory=dict)  # each name, and what with

    def note_calls(self, sides: Sequence[Form], is_equation: bool) -> None:
        """From a first reading, in which every letter before a bracket is a function."""
        first = sides[0]
        if is_equation and first.kind == "call" and all(a.kind == "name" for a in first.args):
            self.functions.add(first.args[0])
        for side in sides:
            self.bare |= bare_names(side)
            for call in (part for part in side.walk() if part.kind == "call"):
                if call.name or call.args[1].kind in ("text", "relation"):
                    self.functions.add(call.args[0])

    def is_product(self, head: Form, argument: Form, beside: set[Form]) -> bool:
        """`beside` holds the names that stand bare in the same chain."""
        if head.name in ("e", r"\pi") and not head.args and head not in self.functions:
            return argument.kind != "name"
        if head.name.endswith("'") or (head.stem in _FUNCTION_LETTERS and head not in beside):
            return False
        if argument.kind in ("name", "number", "call") and not argument.has("plus", "times"):
            is_usual = head.stem in (*_FUNCTION_LETTERS, *"hpq") or head in self.functions
            return blurred(head) in beside and not is_usual and argument.kind != "name"
        if head in self.functions or head.stem in ("f", "g", r"\sigma"):
            return (blurred(head) in beside and head.stem not in "fg") or head in argument.letters
        return blurred(head) in self.bare or head.stem in _USUAL_NUMBERS - {"p"}

    def note_sorts(self, form: Form) -> None:
        for part in form.walk():
            kind, args = part.kind, part.args
            if kind in forms.SUMS:
                if _subscripts(args[0], args[1]):
                    self.indices.add(args[0])
                if args[3:]:
                    self.ranges.setdefault(args[0], (args[2], args[3]))
                if args[2:3] == (forms.ONE,) and args[3].is_plain:
                    for term in (x for x in args[1].letters if x.args == (args[0],)):
                        self.lengths.setdefault(term.name, set()).add(args[3])
            if kind in forms.BINDERS and kind != "at":
                self._note_numbers(args[2:])
            elif kind in _OF_ARRAYS:
                self.arrays |= {blurred(x) for arg in args for x in _terms(arg) if x.kind == "name"}
            elif kind in _OF_NUMBERS:
                self._note_numbers(args)
            elif kind == "quotient":
                self._note_numbers(args[1:])
            elif (
                kind == "power"
                and args[0].is_capital
                and args[1].kind == "negative"
                and not args[1].letters
            ):
                if args[0].stem != "N":
                    self.inverted.add(blurred(args[0]))
            elif kind == "power":
                self._note_numbers(args if args[1] != forms.negative(forms.ONE) else ())
            elif kind == "times":
                self._note_order(args)
            elif kind in forms.STATISTICS:
                for arg in args[:-1]:
                    own = {x.name for x in arg.letters - self.indices}
                    if len(own) == 1:
                        self.averaged |= own
            elif kind == "derivative" and args[1].kind == "name" and args[0] != args[1]:
                self.varying.setdefault(blurred(args[1]), set()).add(args[0])

    def _note_numbers(self, parts: Iterable[Form]) -> None:
        for term in (term for part in parts for term in _terms(part)):
            factors = term.args if term.kind == "times" else (term,)
            may_have_a_matrix = term.args[1:] and any(f.is_capital for f in factors)
            if not (term.has("transpose") or may_have_a_matrix):
                self.numbers |= {blurred(f) for f in factors if f.kind == "name"}

    def _note_order(self, factors: Sequence[Form]) -> None:
        is_matrix = [any(x.is_capital for x in f.letters if x.stem not in "NK") for f in factors]
        for at, factor in enumerate(factors):
            if factor.kind == "name" and not factor.is_capital:
                is_before_a_matrix = any(is_matrix[at + 1 : at + 2])
                if not at or (is_before_a_matrix and factors[at + 1].kind != "transpose"):
                    self.leading.add(blurred(factor))
                elif at + 1 == len(factors) and is_matrix[at - 1]:
                    self.trailing.add(blurred(factor))

    def sort_of(self, name: Form) -> str:
        """number, vector or matrix. The last two may still turn out to be 1×1."""
        key, wide = blurred(name), "matrix" if name.is_capital else "vector"
        if not self.has_matrices:
            return "number"
        if key in self.arrays or key in self.inverted or name.name.startswith(r"\mathbf"):
            return wide
        is_entry = not self.indices.isdisjoint(x for part in name.args for x in part.letters)
        is_entry &= not name.is_capital or name.stem in "XYZ" or len(name.args) > 1
        if key in self.numbers or name.is_word or is_entry or name.name.startswith(r"\bar"):
            return "number"
        is_usual = (
            name.stem in _USUAL_NUMBERS and key not in self.trailing
        ) or name in self.indices
        return "number" if is_usual or key in self.leading - self.trailing else wide

    def is_vector(self, form: Form) -> bool:
        if form.kind in ("plus", "negative"):
            return any(map(self.is_vector, form.args))
        is_firm = form.kind == "name" and (blurred(form) in self.arrays or "mathbf" in form.name)
        return is_firm and not form.is_capital

    def is_constant(self, name: Form) -> bool:
        """Whether it is e or π."""
        is_letter = name.name in self.letters | self.random or name in self.arrays
        return name.name in ("e", r"\pi") and not name.args and not is_letter


def bare_names(form: Form) -> set[Form]:
    if form.kind == "name":
        return {blurred(form)}
    if form.kind == "text":
        return set()
    parts = form.args[1:] if form.kind == "call" else form.args
    return set().union(*map(bare_names, parts))


def _terms(form: Form) -> list[Form]:
    if form.kind in ("plus", "negative"):
        return [term for arg in form.args for term in _terms(arg)]
    return [form]


def _subscripts(index: Form, body: Form) -> bool:
    scripts = (script for part in body.walk() if part.kind == "name" for script in part.args)
    return any(index in script.letters for script in scripts)
