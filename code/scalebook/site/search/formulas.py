"""Writes a formula on one line of text, for an excerpt."""

import re
from functools import cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

# Private characters around a subscript or superscript. `static/search-page.js` draws them.
SUB, SUP, END = "\ue000", "\ue001", "\ue002"
UNREADABLE = "(formula)"

_SCRIPT = re.compile(f"[{SUB}{SUP}][^{SUB}{SUP}{END}]*{END}")
_ONE_FACTOR = re.compile(r"√?(?:[\d.]+|∂?[^\W\d][\u0300-\u036f]?|d[a-z]|\([^()]*\))")
_SPACED = set("=<>≤≥≠≈∼∈→⟹⟺⇒⇔≻⪰≽⊥+−±×·⋅")
_ACCENTS = {"¯": "\u0304", "―": "\u0304", "^": "\u0302", "~": "\u0303", "˙": "\u0307"}
_SCRIPTED = {
    **dict.fromkeys(("msub", "munder"), SUB),
    **dict.fromkeys(("msup", "mover"), SUP),
    **dict.fromkeys(("msubsup", "munderover"), SUB + SUP),
}


@cache
def as_text(tex: str) -> str:
    tex = re.sub(r"\\(?:begin|end)\{(?:split|aligned|align\*?|equation\*?|gathered)\}", "", tex)
    if r"\begin" not in tex:
        tex = tex.replace("&", "").replace("\\\\", r"\quad ")
    try:
        text = _write(convert_to_element(tex))
    except Exception:  # latex2mathml's errors have no common base, and MathJax may still cope
        return UNREADABLE
    return " ".join(re.sub(r"\\(?=[A-Za-z])", "", text).split())


def _write(node: Element) -> str:
    parts = [_write(child) for child in node]
    if node.tag in _SCRIPTED and parts:
        return _with_scripts(node.tag, *parts)
    if node.tag in ("mrow", "mstyle", "mtd"):
        parts = _fence_fractions(node, parts)
    match node.tag, parts:
        case "mfrac", [above, below]:
            return f" {_factor(above)}/{_factor(below)} "
        case "msqrt", _:
            return "√" + _factor(_row(parts))
        case "mroot", [base, degree]:
            return f"{SUP}{degree}{END}√{_factor(base)}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
        case "mspace", _:
            return " "
        case "mphantom", _:
            return ""
    return _row(parts) if parts else _symbol(unescape(node.text or ""))


def _fence_fractions(row: Element, parts: list[str]) -> list[str]:
    """`a/b c` could be read as a over bc."""
    fenced = []
    for place, (child, part) in enumerate(zip(row, parts, strict=True)):
        after = "".join(parts[place + 1 :]).lstrip()[:1]
        has_factor = after.isalnum() or after in tuple("([∑∫√")
        fenced.append(f"({part.strip()})" if child.tag == "mfrac" and has_factor else part)
    return fenced


def _symbol(text: str) -> str:
    if text in _SPACED or (len(text) > 1 and text.isalpha()):
        return f" {text} "
    return f"{text} " if text in (",", ";") else text


def _row(parts: list[str]) -> str:
    text = re.sub(" +", " ", "".join(parts))
    text = re.sub(r"(^|[(\[=,<>≤≥→]) ?− ", r"\1 −", text)  # a sign, not a subtraction
    return re.sub(r"(?<=[(\[]) | (?=[)\],])", "", text)


def _factor(text: str) -> str:
    """In brackets, unless it reads as one thing beside a slash or a root."""
    bare, count = text.strip(), 1
    while count:
        bare, count = _SCRIPT.subn("", bare)
    return text.strip() if _ONE_FACTOR.fullmatch(bare.strip()) else f"({text.strip()})"


def _with_scripts(tag: str, base: str, *scripts: str) -> str:
    if tag == "mover" and scripts and scripts[0].strip() in _ACCENTS:
        return _factor(base) + _ACCENTS[scripts[0].strip()]
    # An excerpt is cut at spaces, so a script has none.
    written = "".join(
        opening + "".join(script.split()) + END
        for opening, script in zip(_SCRIPTED[tag], scripts, strict=False)
    )
    is_operator = base.strip() in ("∑", "∏", "∫", "lim", "log")
    return base.rstrip() + written + (" " if is_operator else "")
