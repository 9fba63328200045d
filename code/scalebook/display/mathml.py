"""LaTeX as MathML, which a browser typesets with no script and no download.

The converter's own serializer undoes all escaping, so its tree is written out here, with only the
elements and attributes that draw. What browsers leave out of MathML is made up for on the way.
"""

import re
import unicodedata
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_ELEMENTS = frozenset(
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle mpadded mphantom "
    "msub msup msubsup munder mover munderover mtable mtr mtd".split()
)
_ATTRIBUTES = frozenset(
    "accent accentunder columnalign displaystyle fence form largeop linethickness lspace rspace "
    "maxsize minsize movablelimits notation scriptlevel stretchy width".split()
)
_CHARACTER = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_ALIGNED = re.compile(r"\\(begin|end)\{(aligned|gathered)\}")
_SIMILAR = re.compile(r"\\sim(?![a-zA-Z])")
_UPRIGHT_LETTER = re.compile(r"\\mathrm\{([a-zA-Z])\}")
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_TAKES_LIMITS = frozenset([*"∑∏⋃⋂", "lim", "max", "min", "sup", "inf"])
_TIGHT = frozenset("/|‖∂∇∞′⌊⌋⌈⌉⟨⟩")
_CLOSING = frozenset(")]}|‖⌋⌉⟩!∞…⋯′⊤")
_FONTS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "script": "SCRIPT",
    "fraktur": "FRAKTUR",
    "sans-serif": "SANS-SERIF",
    "monospace": "MONOSPACE",
}
_FUNCTIONS = frozenset(
    "exp ln log lg sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth".split()
)


def mathml(tex: str) -> str | None:
    """A formula that `safe_tex` has passed, or None if it cannot be converted."""
    display = "block" if tex.startswith(r"\displaystyle") else "inline"
    tex = tex.removeprefix(r"\displaystyle")
    tex = _SIMILAR.sub("∼", tex)
    tex = _UPRIGHT_LETTER.sub(r"\\text{\1}", tex)
    tex = _ALIGNED.sub(lambda e: rf"\{e[1]}{{{'split' if e[2] == 'aligned' else 'matrix'}}}", tex)
    try:
        tree = convert_to_element(tex, display=display)
    except Exception:  # the converter has many errors, with no common base
        return None
    tree.attrib = {"displaystyle": "true"} if display == "block" else {}
    for element in tree.iter():
        element.text = _CHARACTER.sub(lambda code: chr(int(code[1], 16)), element.text or "")
    for element in tree.iter():
        _set_as_in_tex(element)
    return _written(tree)


def _set_as_in_tex(element: Element) -> None:
    """Mend the places where the converter's spacing and sizes differ from TeX's."""
    words = element.text or ""
    if element.tag in _LIMITS and len(element) and element[0].text in _TAKES_LIMITS:
        element.tag = _LIMITS[element.tag]
        element[0].set("movablelimits", "true")
    elif element.tag == "msup" and len(element) == 2 and set(element[1].text or " ") == {"′"}:
        element.tag = "mrow"  # a prime is already raised
    elif element.tag != "mtext" and words == "∼":
        element.tag = "mo"
    elif (element.tag == "mi" and words in _FUNCTIONS) or (element.tag == "mo" and words.isalpha()):
        element.tag = "mo"
        element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
    elif words in _TIGHT and not element.get("form") and not element.get("minsize"):
        element.attrib |= {"lspace": "0", "rspace": "0", "stretchy": "false"}
    for before, sign in pairwise(element):
        is_operand = (
            before.tag != "mo" or before.text in _CLOSING or before.get("form") == "postfix"
        )
        if sign.text in ("−", "+", "±") and not is_operand:
            sign.set("form", "prefix")


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    words = "".join(c for c in element.text or "" if c.isprintable() or c.isspace())
    variant = element.get("mathvariant", "")
    if variant in _FONTS and tag != "mtext":
        words = "".join(_in_font(letter, _FONTS[variant]) for letter in words)
    elif variant == "normal":
        attributes["mathvariant"] = variant
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(words)}{''.join(map(_written, element))}</{tag}>"


def _in_font(letter: str, font: str) -> str:
    """Browsers ignore `mathvariant`, but Unicode has each alphabet."""
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ")
    name = name.replace("LETTER ", "")
    for candidate in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
