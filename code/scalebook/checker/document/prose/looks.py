"""What a formula looks like from outside, which is all that the prose needs of it."""

import re

from scalebook.checker.document.text import Text

# A formula stands among the lower-case words of its sentence as one of these capitals.
DISPLAY, RELATION, SYMBOL, NUMBER, SHAPE, LAW, EXPRESSION = "DRSNHLE"

_LONGEST_NAME = 120
_SIGN = re.compile(
    r":?=|[<>≤≥≠≈∈∼]|\\(?:[lg]eq?(?:slant|q)?|[lg]t|neq?|approx|sim|simeq|equiv|in|notin|propto"
    r"|coloneqq|triangleq|subset|subseteq|perp|succ|succeq|to|rightarrow|ll|gg)(?![a-zA-Z])"
)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_TIMES = re.compile(r"\\times(?![a-zA-Z])|×")
_DOTS = re.compile(r"\\[lc]?dots[cb]?|\.\.\.|…")
_DRESS = re.compile(
    r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|bf|rm|pmb|(?:wide)?(?:hat|tilde)"
    r"|bar|overline|vec|left|right)(?![a-zA-Z])|\\[,;:! ]|\s"
)
_SCRIPT = re.compile(r"[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.)|'")
_NAME = re.compile(r"(?:\\[a-zA-Z]+|[^\W\d])(?:\([^()]*\))?")
_LAW = re.compile(
    r"(?:N|U|Normal|Unif(?:orm)?|Bern?(?:oulli)?|Bin(?:om(?:ial)?)?|Poi(?:s|ss|sson)?"
    r"|Exp(?:onential)?|Geo(?:m(?:etric)?)?|Gam(?:ma)?|Beta?)[(\[].*[)\]]"
)
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_CLOSING = re.compile(r"\\end\{[a-zA-Z*]+\}|\\(?:label|tag\*?)\{[^{}]*\}|\\[a-z]*(?:quad|number)")
_ZERO_SIDE = re.compile(r"=\}?\s*&?\s*0(?!\.?\d)|(?<![\w.^=+{-])0\s*&?\s*(?:=|\\overset)")


def look_of(formula: Text) -> str:
    if len(_split(formula, _SIGN)) > 1:
        return RELATION
    if len(formula.string) > _LONGEST_NAME:
        return EXPRESSION
    bare = _DRESS.sub("", formula.string)
    if _NUMBER.fullmatch(bare):
        return NUMBER
    if len(sizes_of(formula)) == 2:
        return SHAPE
    if _LAW.fullmatch(re.sub("[{}]", "", bare)):
        return LAW
    return SYMBOL if _is_names(formula) else EXPRESSION


def sizes_of(shape: Text) -> list[Text]:
    if shape.string.startswith("(") and shape.string.find(")") == len(shape.string) - 1:
        shape = shape[1:-1]
    return _split(shape, _TIMES)


def named_by(formula: Text) -> Text | None:
    """The formula itself, or the symbol that a relation such as `0 < p < 1` is about."""
    sides = _split(formula, _SIGN)
    if len(sides) == 1:
        return sides[0] if sides[0].string else None
    side = sides[1] if _NUMBER.fullmatch(sides[0].string) else sides[0]
    return side if _is_names(side) else None


def members_of(names: Text) -> list[Text]:
    """`a, b` is two subjects. A list with dots is one."""
    return [names] if _DOTS.search(names.string) else _split(names, re.compile(","))


def is_lone(relation: Text) -> bool:
    """Whether it only gives a symbol a number, as `x = 0` does."""
    sides = _split(relation, _SIGN)
    is_pair = len(sides) == 2 and not re.search(r"[(^']", relation.string)
    return is_pair and _is_names(sides[0]) and look_of(sides[1]) in (NUMBER, SYMBOL)


def is_equation(relation: Text) -> bool:
    return len(_split(relation, re.compile(r"=|≈|\\approx"))) > 1


def has_zero_side(relation: Text) -> bool:
    first_row = re.split(r"\\\\|\\Rightarrow|\\implies", relation.string, maxsplit=1)[0]
    return bool(_ZERO_SIDE.search(re.sub(r"[_^]\{[^{}]*\}", "", first_row)))


def has_full_stop(formula: Text) -> bool:
    end = _CLOSING.sub("", formula.string[-_LONGEST_NAME:]).rstrip(" \t\r\n\\}")
    return end.endswith((".", "。")) and not end.endswith(("..", r"\right."))


def _is_names(formula: Text) -> bool:
    if len(formula.string) > _LONGEST_NAME:
        return False
    parts = _split(formula, re.compile(","))
    bare = (_SCRIPT.sub("", _DRESS.sub("", _DOTS.sub("x", part.string))) for part in parts)
    return all(_NAME.fullmatch(re.sub("[{}]", "", name)) for name in bare)


def _split(formula: Text, separator: re.Pattern[str]) -> list[Text]:
    """The parts between separators that stand outside all brackets."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(formula.string):
        if token[0] in ("(", "[", "{", r"\{", r"\lbrace"):
            depth += 1
        elif token[0] in (")", "]", "}", r"\}", r"\rbrace"):
            depth = max(depth - 1, 0)
        elif depth == 0 and token.start() >= start:
            found = separator.match(formula.string, token.start())
            if found:
                parts.append(formula[start : found.start()])
                start = found.end()
    return [_trimmed(part) for part in [*parts, formula[start:]]]


def _trimmed(text: Text) -> Text:
    start = len(text.string) - len(text.string.lstrip())
    return text[start : len(text.string.rstrip(" \t\r\n.,"))]
