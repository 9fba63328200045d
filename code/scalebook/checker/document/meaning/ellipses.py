"""Read `x_1 + … + x_n` as a sum, and likewise a product."""

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import DOTS, Form
from scalebook.checker.document.meaning.names import Choices
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.syntax.errors import Unreadable


def filled(kind: str, parts: list[Form], start: int, choices: Choices) -> Form:
    """The parts beside the dots must differ in one place only, which counts up by one."""
    joined = forms.plus if kind == "sum" else forms.times
    if DOTS not in parts or len(parts) == 1:
        return joined(*parts)
    at = parts.index(DOTS)
    index = next(
        x for x in map(forms.name, ["i", "j", "k", "i'"]) if x not in joined(*parts).letters
    )
    ends: set[tuple[Form, Form]] = set()
    body = _pattern(parts[at - 1], parts[-1], index, ends) if 0 < at < len(parts) - 1 else DOTS
    if len(ends) == 1 and at == len(parts) - 2:
        ((low, high),) = ends
        if low.kind == "number" and low.name.isdigit() and (first := int(low.name) - at + 1) >= 0:
            written = (forms.substituted(body, {index: forms.number(first + n)}) for n in range(at))
            if list(written) == parts[:at] and not body.has("dots"):
                total = Form(kind, (index, body, forms.number(first), high))
                choices.doubts.append(f"the dots stand for ${tex(total)}$")
                return total
    sign = r"\sum" if kind == "sum" else r"\prod"
    raise Unreadable(rf"the pattern of these dots is not plain; write {sign}_{{i=1}}^{{n}}", start)


def _pattern(first: Form, last: Form, index: Form, ends: set[tuple[Form, Form]]) -> Form:
    if first == last:
        return first
    is_alike = (first.kind, first.name, len(first.args)) == (last.kind, last.name, len(last.args))
    if first.kind == "number" or not is_alike:
        ends.add((first, last))
        return index
    args = (_pattern(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True))
    return Form(first.kind, tuple(args), first.name)
