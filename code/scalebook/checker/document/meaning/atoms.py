"""Give the kernel a letter, a sequence or a function for each name and for each unknown thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.frames import Dependence, Frame
from scalebook.checker.document.meaning.sizes import NUMBER, Size, Sizes
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.tokens import Token
from scalebook.checker.syntax.tree import Names, Node

Frames = tuple[Frame, ...]
_HOLE = Form("label", (), r"\cdot")
_STRIDE = "K^{*}"  # so large that i + Kj tells i and j apart
_EVERY = r"^{\forall}"
_SPARE_SIZES = "nmpqrl"


class Inexpressible(Exception):
    """The kernel has no term for this, so what encloses it has to be an unknown."""


def node(kind: str, *args: Node, name: str = "", written: str = "") -> Node:
    return Node(kind, args, name, [Token(written or name or kind, 0, 0)])


def letter(name: str) -> Node:
    return node("number" if name.isdigit() else "letter", name=name)


class Atoms:
    """Two things get one letter only if they are written alike, and stand under the same ranges."""

    def __init__(
        self,
        parts: Sequence[Form],
        sizes: Sizes,
        dependence: Dependence,
        lower: Callable[[Form, Frames], Node],
    ) -> None:
        self.sizes, self.dependence, self._lower = sizes, dependence, lower
        self.names = Names(indices=set(), has_matrices=sizes.notation.has_matrices)
        self.unknowns: dict[Form, None] = {}  # all but plain names
        self.random: dict[str, Node] = {}
        self.whole_letters: set[str] = set()
        self.size_letters: set[str] = set()
        every = [part for each in parts for part in each.walk()]
        self._taken = {part.stem for part in every if part.kind == "name"}
        self._spare: dict[Size, str] = {}
        self._indices = sizes.notation.indices | {p.args[0] for p in every if p.kind in forms.SUMS}
        self._indices |= {p.args[0] for p in every if p.kind == "limit"} | {forms.name("k")}
        indexed = (p for p in every if p.kind == "name" and self._has_index(p.args))
        self._families = sorted(
            set(map(self._family, indexed)), key=lambda f: (-f.args.count(_HOLE), tex(f))
        )
        counted = [end for p in every if p.kind == "sum" for end in p.args[2:]]
        counted += [arg for p in every if p.kind in ("factorial", "binomial") for arg in p.args]
        self._counted = {x.name for count in counted for x in count.letters}
        self.varied = {p.args[0] for p in every if p.kind == "derivative"}
        calls = [p for p in every if p.kind == "call" and len(p.args) == 2]
        self._smooth = {
            call.args[0].name.rstrip("'")
            for call in calls
            if call.args[0].name.endswith("'") or not self.varied.isdisjoint(call.args[1].letters)
        }

    def _has_index(self, scripts: Sequence[Form]) -> bool:
        return any(_is_count(s) and not s.letters.isdisjoint(self._indices) for s in scripts)

    def _family(self, name: Form) -> Form:
        return name.mapped(lambda script: _holed(script) if self._has_index([script]) else script)

    def of(self, form: Form, frames: Frames, is_random: bool) -> Node:
        """`is_random` says whether the kernel's own expectation or probability encloses it."""
        letters = self.dependence.letters(form)
        is_matrix = self.sizes.resolved(self.sizes.of(form))[1] != "1"
        is_a_term = form.kind == "name" and not is_matrix
        key, indices = self._with_holes(form, frames) if is_a_term else (form, [])
        regions, seen = [], set[Form]()
        running = list[tuple[Form, Frame]]()
        for frame in reversed(frames):
            running += [
                (x, frame) for x in frame.variables - seen if self._moves(form, letters, x, frame)
            ]
            seen |= frame.variables
        order = {part: at for at, part in reversed(list(enumerate(key.walk())))}
        for x, frame in sorted(
            running, key=lambda r: (order.get(r[0], len(order)), r[1].region, tex(r[0]))
        ):
            if frame.kind == "real":
                raise Inexpressible
            if frame.kind == "index" and x not in key.letters and x in form.letters:
                continue  # it is in a subscript that has been read
            if len(frame.variables) == 1 and not frame.region.startswith("E"):
                key = forms.renamed(key, x, _HOLE)
            if frame.kind == "index":
                indices.append(letter(frame.indices[0]))
            elif (frame.region, frame.indices) not in regions or not frame.region.startswith("E"):
                indices += map(letter, frame.indices)
            regions.append((frame.region, frame.indices))
        free = (key.letters & self._indices) - seen if form.kind != "name" else ()
        for x in sorted(
            (x for x in free if x.name != "k" or x in self.sizes.notation.indices), key=tex
        ):
            key = forms.renamed(key, x, _HOLE)
            indices.append(self._lower(x, frames))
        text = tex(key) + "".join(f"\\vphantom{{{region}}}" for region, _ in regions if region)
        if form.kind != "name" or regions:
            self.unknowns[form] = None
        varied = sorted((x for x in self.varied if self._moves_by(form, letters, x)), key=tex)
        is_smooth = form.kind == "call" and form.args[0].name.rstrip("'") in self._smooth
        if is_smooth or varied:
            if not indices and self.sizes.is_number(form):
                return self._function(form, varied, frames)
            if varied:
                raise Inexpressible
        is_random = is_random and any(map(self.dependence.is_random, letters))
        return self._letter(form, key, text, indices, is_random)

    def _moves(self, form: Form, letters: frozenset[Form], x: Form, frame: Frame) -> bool:
        if frame.kind == "index" or not frame.region.startswith("E"):
            return x in letters or (
                frame.kind != "index"
                and any(y.name == x.name and y.args and self.sizes.array_of(y) for y in letters)
            )
        return any(y.name == x.name for y in letters)

    def _moves_by(self, form: Form, letters: frozenset[Form], x: Form) -> bool:
        """A term of the same sequence is the kernel's business."""
        if form.kind == "name" and (form.name == x.name or self.sizes.array_of(form) == x):
            return x in letters - {form}
        return any(
            y == x or (y.name == x.name and self._has_index(x.args + y.args)) for y in letters
        )

    def _with_holes(self, name: Form, frames: Frames) -> tuple[Form, list[Node]]:
        points = {x for frame in frames if frame.kind != "index" for x in frame.variables}
        for family in self._families:
            if (family.name, len(family.args)) != (name.name, len(name.args)):
                continue
            pairs = [
                pair for pair in zip(family.args, name.args, strict=True) if pair[0] != pair[1]
            ]
            if all(
                a == _holed(b) and _is_count(b) and points.isdisjoint(b.letters) for a, b in pairs
            ):
                scripts = (b.args[0] if b.kind == "above" else b for _, b in pairs)
                return family, [self._lower(script, frames) for script in scripts]
        return name, []

    def _function(self, form: Form, varied: list[Form], frames: Frames) -> Node:
        self.unknowns[form] = None
        head = form.args[0] if form.kind == "call" else forms.NOTHING
        is_plain = len(form.args) == 2 and head.name.rstrip("'") in self._smooth
        is_plain = (
            is_plain
            and form.args[1].kind not in ("text", "relation")
            and self.sizes.is_number(form.args[1])
        )
        if is_plain and head.letters.isdisjoint(varied):
            stem, argument = head.name.rstrip("'"), form.args[1]
            name, primes = tex(Form("name", head.args, stem)), len(head.name) - len(stem)
        elif len(varied) == 1 and self.sizes.is_number(varied[0]):
            name, primes, argument = tex(form), 0, varied[0]
        else:
            raise Inexpressible
        name = f"{{{name}}}"
        self.names.unknown.add(name)
        found = node("call", self._lower(argument, frames), name=name, written=tex(form))
        for _ in range(primes):
            found = node("prime", found, written=tex(form))
        return found

    def _letter(
        self, form: Form, key: Form, text: str, indices: list[Node], is_random: bool
    ) -> Node:
        shape = self.sizes.resolved(self.sizes.of(form))
        if shape[1] != "1" and (indices or is_random):
            raise Inexpressible
        if indices[1:] and (is_random or shape != NUMBER):
            raise Inexpressible
        if indices:
            text = self._sequence_name(form, key, text, len(indices), shape == NUMBER)
            is_table = len(indices) == 2 and form.name not in self._counted
            text += "__" if is_table else "_"
            index = node("pair", *indices) if is_table else self._packed(indices)
            found = node("element", index, name=text, written=tex(form))
            self.names.sequences.add(text)
            self.names.indices |= index.free_letters() - {_STRIDE} & {tex(x) for x in self._indices}
        else:
            found = node("letter", name=text)
        if shape == NUMBER:
            self.names.numbers.add(text)
        else:
            self.names.shapes[text] = tuple(map(self.size, shape))
        self.names.declared.add(text)
        if is_random:
            self.random[text] = found
        return found

    def _sequence_name(self, form: Form, key: Form, text: str, count: int, is_number: bool) -> str:
        """The kernel takes x_i for an entry of x, if x has a shape."""
        if key.kind != "name" or key.args != (_HOLE,) * count or text != tex(key):
            return f"{{{text}}}"
        if is_number and (array := self.sizes.array_of(form)):
            self._letter(array, array, array.name, [], False)
            return array.name
        return f"{{{key.name}}}" if self.sizes.is_array(forms.name(key.name)) else key.name

    def _packed(self, indices: list[Node]) -> Node:
        if not indices[1:]:
            return indices[0]
        self.whole_letters.add(_STRIDE)
        self.names.numbers.add(_STRIDE)
        later = node("times", letter(_STRIDE), self._packed(indices[1:]))
        return node("plus", indices[0], later, written=",".join(index.tex for index in indices))

    def size(self, size: Size) -> str:
        if isinstance(size, int) and size not in self._spare:
            used = {*self._taken, *self._spare.values(), *self.sizes.written}
            spare = (f"{x}{primes}" for primes in ("", "'", "''", "'''") for x in _SPARE_SIZES)
            self._spare[size] = next((x for x in spare if x not in used), f"n_{{{size}}}")
        text = self._spare.get(size, str(size))
        if not text.isdigit():
            self.names.numbers.add(text)
            self.size_letters.add(text)
        return text

    def universal(self, frames: Frames) -> Frames:
        """The same, with each index free, so that a hypothesis holds for all its values."""
        renamed = {i: i.removesuffix(_EVERY) + _EVERY for frame in frames for i in frame.indices}
        self.names.indices |= set(renamed.values())
        self.names.numbers |= set(renamed.values())
        return tuple(replace(f, indices=tuple(renamed[i] for i in f.indices)) for f in frames)


def for_every_term(tree: Node) -> Node:
    """With a plain index for a packed one, so that the kernel can apply it to each term."""
    packed = {
        x.args[0].tex: x.args[0]
        for x, _ in tree.walk()
        if x.kind == "element" and _STRIDE in x.free_letters()
    }
    if len(packed) != 1 or any(x.kind == "sum" for x, _ in tree.walk()):
        return tree
    (index,) = packed.values()
    if not all(x.endswith(_EVERY) for x in index.free_letters() - {_STRIDE}):
        return tree

    def plain(each: Node) -> Node:
        return (
            index.args[0]
            if each.tex == index.tex
            else replace(each, args=tuple(map(plain, each.args)))
        )

    return plain(tree)


def _is_count(script: Form) -> bool:
    is_small = all((x.is_plain and not x.is_capital) or x.name in "NKMT" for x in script.letters)
    return is_small and script.kinds <= {"name", "number", "plus", "negative", "times", "above"}


def _holed(script: Form) -> Form:
    return Form("above", (_HOLE,)) if script.kind == "above" else _HOLE
