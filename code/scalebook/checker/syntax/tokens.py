"""Cut LaTeX into tokens, giving every spelling of a symbol the same text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from scalebook.checker.syntax.errors import Unreadable

GREEK = {
    "\\" + name
    for name in """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa
    lambda mu nu xi pi rho varrho sigma tau upsilon phi varphi chi psi omega Delta Theta Lambda Xi
    Pi Sigma Phi Psi Omega ell""".split()  # noqa: SIM905
}
ARROWS, CONNECTIVES = {r"\implies", r"\iff"}, {r"\land", r"\lor"}
DEFINITE = {r"\succ": ">", r"\succeq": r"\ge", r"\prec": "<", r"\preceq": r"\le"}
# All that parts a row into sides.
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", *DEFINITE, *ARROWS, *CONNECTIVES}
ONES = r"\mathbf{1}"
BRACKETS = ("(", "[", r"\{")
CLOSER_OF = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
CLOSERS = set(CLOSER_OF.values())
GAP, ROW_END = "&", "\\\\"
JOINERS = {"+", "-", r"\cdot", "/"}
WORDS = {r"\text", r"\tag", r"\intertext"}  # the argument of these is text

# All that is known to carry no meaning. Any other token is understood, or refused by name.
SPACING = {
    *r"\, \; \: \! \> ~ \thinspace \enspace \displaystyle \textstyle \limits \nolimits".split(),
    *("\\ ", "\\\n", r"\mathop", r"\boxed"),
}
SIZES = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_GROUP = r"\s*\{(?:[^{}%]|\{[^{}%]*\})*\}"
_INVISIBLE = rf"""[\s\u200b-\u200d\u2060-\u2062\ufeff]+
    | \\(?:label|vspace\*?|vphantom){_GROUP} | \\(?:text)?color\s*\{{(?!white)[a-zA-Z]+\}}
    | \\(?:nonumber|notag|noindent|qedhere)(?![a-zA-Z])
    | \\(?:documentclass|usepackage)(?:\[[^\]\\\n]*\])?\{{[^{{}}%]*\}}
    | \\(?:begin|end)\{{(?:document|subequations)\}} | ```(?:latex|tex|math)?(?![a-z]{{2}})"""
BLANK = SPACING | {GAP}

_SPELLINGS = {
    r"\le": r"\leq \leqslant ≤ ⩽ <=",
    r"\ge": r"\geq \geqslant ≥ ⩾ >=",
    r"\ne": r"\neq ≠ !=",
    "<": r"\lt",
    ">": r"\gt",
    "=": "＝",
    "-": "− –",
    "(": "（",
    ")": "）",
    ",": "，",
    ".": "。",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "|": r"\vert",
    "'": "′ ’",
    r"\cdot": r"\times \ast * · ⋅ ×",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\infty": "∞",
    r"\int": r"∫ \intop",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\partial": "∂",
    r"\in": "∈",
    r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    r"\land": r"\wedge ∧",
    r"\lor": r"\vee ∨",
    r"\pm": "±",
    r"\succ": "≻",
    r"\succeq": r"\succcurlyeq ⪰ ≽",
    r"\perp": r"\bot ⊥ ⟂",
    r"\top": r"\intercal ⊤",
    r"\nabla": "∇",
    r"\|": r"\Vert ‖",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\mathbf": r"\boldsymbol \bm \pmb \vec",
    r"\mathrm": r"\mathsf",
    ":": r"\colon",
    r"\sim": "∼",
    r"\Gamma": r"\varGamma",
    r"\lambda": r"\lamda",
    r"\Lambda": r"\Lamda",
    r"\mu": "µ",
    r"\ell": "ℓ",
    r"\epsilon": "ϵ",
    r"\varepsilon": "ε",
    r"\vartheta": "ϑ",
    r"\varrho": "ϱ",
    r"\phi": "ϕ",
    r"\varphi": "φ",
    r"\Delta": "∆",
    r"\text": r"\textrm \textnormal \textup \mbox",
    r"\tag": r"\tag*",
    r"\intertext": r"\shortintertext",
    GAP: r"\quad \qquad \hfill",
    ROW_END: r"\newline \cr",
}
CANONICAL = {other: text for text, others in _SPELLINGS.items() for other in others.split()}
_TEXT_OF = {"row": ROW_END, "gap": GAP}
_BLACKBOARD = dict(zip("ℝℤℕ𝔼ℙ", "RZNEP", strict=True))
_SCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", "0123456789-0123456789")

_TOKEN = re.compile(
    rf"""(?P<space>{_INVISIBLE}) | (?P<gap>\\(?:hspace\*?|h?phantom){_GROUP})"""
    r"""| (?P<percent>(?:(?<=[0-9])%(?!%*[^\S\n]*\w+[^\S\n]*[:：])
        | (?<=[0-9][ ])%(?=[ ]*(?:[0-9]+[ ]*)?(?:[.,;][ ]*)?(?:[=\n]|\Z)))[^\n]*)
    | (?P<comment>%[^\n]*)
    | (?P<environment>\\begin\s*\{(?:array|alignat\*?|alignedat)\}
            \s*(?:\[[tbc]\]\s*)?\{[lcr|\s0-9]*\}
        | \\begin\s*\{(?:aligned|gathered)\}[ ]*\[[tbc]\](?!\s*[_^])
        | \\(?:begin|end)\s*\{[a-zA-Z]*\*?\})
    | (?P<angle>\\(?:left|right|[bB]igg?[lr]?)\s*[<>])
    | (?P<row>\\\\\*?(?:\[\s*-?[0-9.]+\s*(?:pt|mm|cm|in|em|ex)\s*\])?)
    | [0-9]+(?:\.[0-9]+)? | \.[0-9]+ | \\not\s*= | \\tag\* | \\[a-zA-Z]+ | \\. | \$\$ | [<>]=
    | (?<=\s)!= | \{,\}
    | (?P<primes>\^\s*(?:\\prime\b|\{(?:\s*(?:\\prime|'))+\s*\}))
    | (?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+) | (?P<subscript>[₀-₉]+) | .""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int
    after_gap: bool = False  # a column break or wide space stands before it
    font: str = ""  # upright, blackboard or bold, which tell what a letter is; or dot, and not ×
    refusal: Unreadable | None = None  # of the side that holds it
    is_obelus: bool = False  # ÷, which binds more loosely than a slash

    @property
    def is_number(self) -> bool:
        return self.text.isascii() and self.text.replace(".", "").isdigit()

    @property
    def is_letter(self) -> bool:
        text = self.text
        return text in GREEK or (text.isascii() and text.isalpha()) or text[:9] == r"\mathcal{"

    @property
    def is_word(self) -> bool:
        return self.text.startswith(r"\mathrm{")

    def reading(self, text: str) -> "Token":
        """Another token at the same place."""
        return Token(text, self.start, self.end, self.after_gap)

    def refused(self, message: str) -> "Token":
        """What stands in for text that cannot be read. It neither opens a bracket nor is a sign."""
        return Token("?", self.start, self.end, refusal=Unreadable(message, self.start))


def tokenize(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _TOKEN.finditer(text, start, end):
        found, kind, place = match.group(), match.lastgroup, match.span()
        if kind in ("power", "subscript"):
            script = re.findall("-|[0-9]+", found.translate(_SCRIPTS))
            parts = ("^" if kind == "power" else "_", "{", *script, "}")
            yield from (Token(part, *place) for part in parts)
        elif kind == "primes":
            yield from [Token("'", *place)] * (found.count("prime") + found.count("'"))
        elif kind == "angle":
            yield Token(r"\langle" if found.endswith("<") else r"\rangle", *place)
        elif found == "ᵀ":
            yield from (Token("^", *place), Token(r"\top", *place))
        elif found in (r"\cdot", "·", "⋅"):
            yield Token(r"\cdot", *place, font="dot")
        elif kind in _TEXT_OF:
            yield Token(_TEXT_OF[kind], *place)
        elif kind == "percent":
            message = "this % starts a comment; write a percentage as a fraction"
            yield Token(r"\%", *place).refused(
                f"{message}, or put a space and words after a number"
            )
        elif kind == "comment":
            yield Token(found, *place)
        elif found in (r"\div", "÷"):
            yield Token("/", *place, is_obelus=True)
        elif found in _BLACKBOARD:
            yield Token(_BLACKBOARD[found], *place, font="blackboard")
        elif kind != "space":
            yield Token(_canonical(found), *place)


def _canonical(found: str) -> str:
    if found.startswith(r"\not") and found.endswith("="):
        return r"\ne"
    if len(found) == 1 and not found.isascii():
        # Word's equation editor types italics. Any other variant, such as bold, means something.
        if unicodedata.name(found, "").startswith("MATHEMATICAL ITALIC") or found == "ℎ":
            found = chr(int(unicodedata.decomposition(found).split()[-1], 16))
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(found, ""))
        if greek and found not in CANONICAL:
            found = "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize())
    return CANONICAL.get(found, found)


def group_end(tokens: list[Token], start: int) -> int:
    """The position after the token, or the bracketed group, that begins at `start`."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text in CLOSER_OF) - (tokens[position].text in CLOSERS)
        if depth <= 0:
            return position + 1
    return len(tokens)


def brace_end(tokens: list[Token], start: int) -> int | None:
    """Likewise for text, in which only braces pair up. None if they do not."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text == "{") - (tokens[position].text == "}")
        if depth <= 0:
            return position + 1
    return None


def outermost(tokens: list[Token]) -> list[int]:
    """The positions of the tokens that no bracket encloses."""
    positions, position = [], 0
    while position < len(tokens):
        positions.append(position)
        position = group_end(tokens, position)
    return positions


_SET = re.compile(r"\\in ([RZN])(\^\{[^{}]*\})?")


def spell(tokens: list[Token]) -> str:
    """Tidied tokens as LaTeX again, for messages."""
    parts: list[str] = []
    for token in tokens:
        text = {r"\left.": "[", r"\lvert": "|", r"\rvert": "|"}.get(token.text, token.text)
        after_command = parts and re.fullmatch(r"\\[a-zA-Z]+", parts[-1])
        if (after_command and text[0].isalnum()) or (parts and text == "d" and parts[-1] != "{"):
            parts.append(" ")
        spaced = text in RELATIONS or (text == "," and bool(parts))
        parts.append(f" {text} ".replace(" ,", ",") if spaced else text)
    return _SET.sub(_as_a_set, "".join(parts))


def _as_a_set(found: re.Match[str]) -> str:
    return rf"\in \mathbb{{{found[1]}}}" + (found[2] or "").replace(r"\cdot", r"\times")
