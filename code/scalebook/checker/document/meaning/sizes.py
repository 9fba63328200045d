"""Find the most general shapes with which a document's products and sums fit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, blurred
from scalebook.checker.document.meaning.notation import Notation
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tokens import ONES

Size = str | int  # a letter or a number as written, or else the serial number of an unknown
Shape = tuple[Size, Size]
NUMBER: Shape = ("1", "1")
ZEROS = r"\mathbf{0}"
_SIZE = re.compile(r"(?:\\[a-zA-Z]+|[a-zA-Z])(?:_\{?\w\}?)?|\d+")
_NUMERIC_HEADS = {*"pqPfhHL", r"\Pr", r"\psi", r"\ell"}


class Misfit(Exception):
    """Its argument says which shapes do not fit."""


class Sizes:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self._same: dict[Size, Size] = {}
        self._shapes: dict[Form, Shape] = {}
        self._serial = count()
        self._declared: set[Form] = set()
        self._matrices: set[Form] = set()
        self._sums: list[tuple[Form, Form]] = []  # each index in force, and how far it runs

    @contextmanager
    def trial(self, keeps: bool = False) -> Iterator[None]:
        """What is learnt inside is forgotten, unless it is to be kept and it all fits."""
        same_count, shape_count = len(self._same), len(self._shapes)
        try:
            yield
        except Misfit:
            keeps = False
            raise
        finally:
            self._sums.clear()
            while not keeps and len(self._same) > same_count:
                self._same.popitem()
            while not keeps and len(self._shapes) > shape_count:
                self._shapes.popitem()

    @property
    def written(self) -> set[Size]:
        return {self.known(size) for shape in self._shapes.values() for size in shape}

    def known(self, size: Size) -> Size:
        while size in self._same:
            size = self._same[size]
        return size

    def resolved(self, shape: Shape) -> Shape:
        return self.known(shape[0]), self.known(shape[1])

    def is_number(self, form: Form) -> bool:
        return self.resolved(self.of(form)) == NUMBER

    def _unify(self, first: Size, second: Size, form: Form) -> None:
        first, second = sorted(map(self.known, (first, second)), key=lambda s: isinstance(s, str))
        if isinstance(first, int) and first != second:
            self._same[first] = second
        elif first != second:
            raise Misfit(f"the shapes do not fit in ${tex(form)}$: ${first}$ meets ${second}$")

    def match(self, first: Shape, second: Shape, form: Form) -> Shape:
        for a, b in zip(first, second, strict=True):
            self._unify(a, b, form)
        return first

    def declare(self, name: Form, rows: Form | None, columns: Form | None) -> None:
        written = (
            tex(size) if size and size.kind in ("name", "number") else None
            for size in (rows, columns)
        )
        shape = [size or next(self._serial) for size in written]
        self.match(
            self._shapes.setdefault(blurred(name), (shape[0], shape[1])), (shape[0], shape[1]), name
        )
        self._matrices.add(blurred(name))
        if rows and columns:
            self._declared.add(blurred(name))

    def is_guessed(self, name: Form) -> bool:
        """Whether it has a shape that the text does not give."""
        is_given = blurred(name) in self._declared or self.is_special(name)
        return not (is_given or self.is_number(name))

    def make_columns(self, names: Iterable[Form]) -> None:
        """A random capital is a vector, unless the text calls it a matrix or uses it as one."""
        for name in sorted(names, key=tex):
            rows, columns = self.resolved(self.of(name))
            others = {
                size
                for key, own in self._shapes.items()
                if key != blurred(name)
                for size in self.resolved(own)[:1]
            }
            if (
                isinstance(columns, int)
                and columns not in {rows, *others}
                and blurred(name) not in self._matrices
            ):
                self._same[columns] = "1"

    def require_arrays(self, form: Form) -> None:
        """What is plainly a vector or a matrix must not be made to fit by having one entry."""
        for name in form.letters if self.notation.has_matrices else ():
            is_firm = blurred(name) in self.notation.arrays or name.name.startswith(r"\mathbf")
            if is_firm and not self.is_special(name) and self.is_number(name):
                raise Misfit(f"the shapes fit only if ${tex(name)}$ is a number")

    def square(self, form: Form) -> Shape:
        shape = self.of(form)
        self._unify(*shape, form)
        return shape

    def alike(self, *parts: Form) -> Shape:
        """A 0 has whatever shape is needed."""
        shapes = [self.of(part) for part in parts if part != forms.ZERO] or [NUMBER]
        for shape in shapes[1:]:
            self.match(shapes[0], shape, forms.plus(*parts))
        return shapes[0]

    def numbered(self, form: Form) -> Form:
        """Each I, 1 or 0 that does not give its size may have another than the rest."""
        if form.kind == "name" and not form.args and self.is_special(form):
            return forms.name(form.name, Form("label", (), f"?{next(self._serial)}"))
        return form if form.kind in ("call", "text") else form.mapped(self.numbered)

    def is_special(self, name: Form) -> bool:
        is_identity = (
            name.name in ("I", r"\mathbf{I}") and blurred(name) not in self.notation.numbers
        )
        return self.notation.has_matrices and (is_identity or name.name in (ONES, ZEROS))

    def of(self, form: Form) -> Shape:
        if not self.notation.has_matrices:
            return NUMBER
        kind, args = form.kind, form.args
        match kind:
            case "name":
                return self._name(form)
            case "call" | "text" | "matrix":
                return self._unknown(form)
            case "plus":
                return self.alike(*args)
            case "negative" | "either" | "expectation":
                return self.of(args[0])
            case "times":
                return self._product(form)
            case "transpose":
                return self.of(args[0])[::-1]
            case "quotient" | "power":
                self.match(self.of(args[1]), NUMBER, form)
                return self.square(args[0]) if kind == "power" else self.of(args[0])
            case "variance" | "covariance":
                shapes = [self.of(arg) for arg in args[:-1]]
                for shape in shapes:
                    self._unify(shape[1], "1", form)
                return shapes[0][0], shapes[-1][0]
            case "diag":
                self._unify((shape := self.of(args[0]))[1], "1", form)
                return shape[0], shape[0]
            case "derivative":
                shape = self.of(args[1])
                is_hessian = args[1].kind == "derivative" and args[1].args[0] == args[0]
                if self.is_number(args[0]):
                    return shape
                self.match(shape, self.of(args[0]) if is_hessian else NUMBER, form)
                return (shape[0], shape[0]) if is_hessian else self.of(args[0])
            case "trace" | "det" | "absolute":
                self.square(args[0])
            case "inner":
                self._unify(self.alike(*args)[1], "1", form)
            case "norm" | "entry":
                self.of(args[0])
            case "cases":
                return self.alike(*(row.args[0] for row in args))
            case _ if kind in forms.BINDERS:
                self._sums.append(
                    (args[0], args[3] if args[2:3] == (forms.ONE,) else forms.INFINITY)
                )
                shape = self.of(args[1])
                self._sums.pop()
                return shape
            case _:
                for arg in args:
                    self.match(self.of(arg), NUMBER, form)
        return NUMBER

    def _name(self, name: Form) -> Shape:
        key = blurred(name)
        if key not in self._shapes:
            sort = self.notation.sort_of(name)
            if self.is_special(name):
                self._shapes[key] = self._special(name)
            elif sort != "number":
                self._shapes[key] = (
                    next(self._serial),
                    "1" if sort == "vector" else next(self._serial),
                )
        if key not in self._shapes and (array := self.array_of(name)):
            for index, size in zip(name.args, self.of(array), strict=False):
                end = dict(self._sums).get(index, forms.INFINITY)
                if end.kind == "name" and isinstance(self.known(size), int):
                    self._unify(size, tex(end), name)
        return self._shapes.get(key, NUMBER)

    def array_of(self, name: Form) -> Form | None:
        """The vector or matrix of which this may be an entry."""
        for stem in (name.name, rf"\mathbf{{{name.name}}}") if name.args else ():
            whole = forms.name(stem)
            if self.is_array(whole):
                is_matrix = self.known(self._shapes[whole][1]) != "1"
                return whole if len(name.args) == 1 + is_matrix else None
        return None

    def is_array(self, name: Form) -> bool:
        """Whether it has been met as a vector or a matrix."""
        return self.resolved(self._shapes.get(name, NUMBER)) != NUMBER

    def _special(self, name: Form) -> Shape:
        written = " ".join(map(tex, name.args)).replace(r"\cdot", " ")
        sizes: list[Size] = [] if "?" in written else [*_SIZE.findall(written)]
        sizes = [re.sub(r"_(\w)", r"_{\1}", str(size)) for size in sizes]
        rows = sizes[0] if sizes else next(self._serial)
        if name.name == ZEROS and len(sizes) != 1:
            return rows, sizes[1] if sizes else next(self._serial)
        return rows, "1" if name.name in (ONES, ZEROS) else rows

    def _unknown(self, form: Form) -> Shape:
        key = blurred(form)
        if form.kind == "matrix" and key not in self._shapes:
            is_plain = not form.has("dots") and all(
                self.notation.sort_of(x) == "number" for x in form.letters
            )
            if is_plain and not form.name:
                return str(len(form.args)), str(len(form.args[0].args))
        elif key not in self._shapes and form.kind == "call":
            head = form.args[0]
            is_numeric = head.stem in _NUMERIC_HEADS or head.name.startswith(r"\mathcal")
            is_numeric |= head.is_word and head.name[8:-1] not in ("vec", "softmax", "ReLU", "adj")
            if is_numeric or all(self.notation.sort_of(x) == "number" for x in form.letters):
                return NUMBER
        elif form.kind == "text":
            return NUMBER
        return self._shapes.setdefault(key, (next(self._serial), next(self._serial)))

    def _product(self, form: Form) -> Shape:
        """A stretch from a row to a column is a number, wherever it stands."""
        stretches: list[Shape] = []
        for rows, columns in (self.resolved(self.of(factor)) for factor in form.args):
            if (rows, columns) == NUMBER:
                continue
            if stretches and (rows != "1" or self.known(stretches[-1][1]) == "1"):
                first, last = stretches.pop()
                self._unify(last, rows, form)
                rows = first
            if self.resolved((rows, columns)) != NUMBER:
                stretches.append((rows, columns))
        for before, after in zip(stretches, stretches[1:], strict=False):
            self._unify(before[1], after[0], form)
        return (stretches[0][0], stretches[-1][1]) if stretches else NUMBER
