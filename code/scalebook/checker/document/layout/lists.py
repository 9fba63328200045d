r"""Read the commas that part no statements: `a, b > 0` and `i = 1, \dots, n`."""

from dataclasses import replace

from scalebook.checker.document.layout.clauses import Clause
from scalebook.checker.document.layout.groups import parted, signs_in, stripped
from scalebook.checker.document.layout.symbols import BLANKS, added, text_at
from scalebook.checker.syntax.tokens import Token

_DOTS = r"\dots"
_MAX_SUBJECTS = 20


def with_lists_joined(clauses: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    position = 0
    while position < len(clauses):
        clause, end = clauses[position], position + 1
        while end < len(clauses) and _is_listed(clauses[end]) and not clauses[end].has_sign:
            end += 1
        heads_a_list = end < len(clauses) and _is_listed(clauses[end])
        if heads_a_list and not clause.has_sign and clause.tokens:
            end += 1
            while end < len(clauses) and _is_listed(clauses[end]) and not clauses[end].has_sign:
                end += 1
        elif heads_a_list:
            end = _start_of_subjects(clauses, position, end)
        if not clause.tokens:
            end = position + 1
        for other in clauses[position + 1 : end]:
            clause.tokens += [added(",", other.tokens[0].start), *other.tokens]
            clause.has_sign |= other.has_sign
        if joined and _is_listed(clause):
            _share_bounds(joined[-1], clause)
        joined.append(clause)
        position = end
    return joined


def _share_bounds(first: Clause, second: Clause) -> None:
    """`0 < a, b < 1` bounds both letters on both sides."""
    if len(first.tokens) == len(second.tokens) == 3:
        (lower, below, a), (b, above, upper) = first.tokens, second.tokens
        is_rising = {below.text, above.text} <= {"<", r"\le"}
        if is_rising and lower.is_number and a.is_letter and b.is_letter and not upper.is_letter:
            first.tokens += [above, upper]
            second.tokens[:0] = [lower, below]


def _is_listed(clause: Clause) -> bool:
    return "," in clause.before and bool(clause.tokens) and not (clause.words or clause.arrow)


def _start_of_subjects(clauses: list[Clause], first: int, end: int) -> int:
    r"""In `i = 1, \dots, n, a, b > 0`, the values end with n."""
    start = first + 1
    while start < end and (clauses[start].tokens[0].is_number or _is_dots(clauses[start].tokens)):
        is_dots = _is_dots(clauses[start].tokens)
        start += 1
        if is_dots:
            return min(start + 1, end)
    return start


def _is_dots(tokens: list[Token]) -> bool:
    return [token.text for token in tokens] == [_DOTS]


def spelled_out(clause: Clause) -> list[Clause]:
    """One clause for each subject, with a range of whole numbers as its bounds."""
    signs = signs_in(clause.tokens)
    if not signs:
        return [clause]
    sign, rest = clause.tokens[signs[0]], clause.tokens[signs[0] + 1 :]
    subjects = parted(clause.tokens[: signs[0]], {","})
    are_symbols = all(_is_symbol(subject) for subject in subjects)
    if not are_symbols or len(subjects) > _MAX_SUBJECTS:
        return [clause]
    bounds = _bounds(rest) if sign.text == "=" and len(signs) == 1 else None
    if bounds:
        statements = [part for subject in subjects for part in _range(subject, sign, *bounds)]
    elif len(subjects) > 1 and len(parted(rest, {","})) == 1 and sign.text != r"\perp":
        statements = [[*subject, sign, *rest] for subject in subjects]
    else:
        return [clause]
    return [replace(clause, tokens=tokens) for tokens in statements]


def is_range(clause: Clause) -> bool:
    signs = signs_in(clause.tokens)
    return len(signs) == 1 and len(parted(clause.tokens[signs[0] :], {","})) > 1


def _is_symbol(tokens: list[Token]) -> bool:
    return bool(tokens) and not tokens[0].is_number and all(t.text != _DOTS for t in tokens)


def _bounds(tokens: list[Token]) -> tuple[list[Token], list[Token]] | None:
    """The first and last of values that rise by one. The last is empty if they go on for ever."""
    values = [stripped(value, BLANKS, BLANKS) for value in parted(tokens, {","})]
    if len(values) > 1 and text_at(values[-1], 0) == _DOTS and len(values[-1]) > 1:
        values[-1:] = [values[-1][:1], values[-1][1:]]
    dots = [number for number, value in enumerate(values) if _is_dots(value)]
    if len(dots) != 1 or dots[0] == 0 or len(values) - dots[0] > 2 or not all(values):
        return None
    leading = ["".join(token.text for token in value) for value in values[: dots[0]]]
    if any("." in value or "_" in value[:2] and "+" not in value for value in leading):
        return None
    if len(leading) > 1:
        if not all(value.isascii() and value.isdigit() and len(value) < 9 for value in leading):
            return None
        numbers = [int(value) for value in leading]
        if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
            return None
    last = [] if dots[0] == len(values) - 1 or values[-1][0].text == r"\infty" else values[-1]
    counts_down = len(last) == 1 and last[0].text in ("0", "1") and leading[0] != "0"
    return (last, values[0]) if counts_down else (values[0], last)


def _range(
    subject: list[Token], sign: Token, first: list[Token], last: list[Token]
) -> list[list[Token]]:
    at_most = added(r"\le", sign.start)
    integers = Token("Z", sign.start, sign.start, font="blackboard")
    bounds = [*first, at_most, *subject, *([at_most, *last] if last else [])]
    return [bounds, [*subject, added(r"\in", sign.start), integers]]
