"""Cut a formula into tokens, keeping the words, labels and gaps that `tokenize` passes over."""

import re
from dataclasses import replace

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.symbols import (
    CITATION,
    COLUMN,
    GAP,
    LABEL,
    PHRASE,
    ROW_END,
    added,
)
from scalebook.checker.syntax.tokens import SPACING, Token, tokenize

_SPELLINGS = {
    r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \dotso \hdots … ⋯",
    ":=": r"\coloneqq \coloneq \triangleq \defeq \eqdef ≔ ≜ ≝",
    "=:": r"\eqqcolon ≕",
    r"\equiv": "≡",
    r"\approx": r"\doteq \simeq \approxeq \thickapprox ≈ ≃ ≐",
    r"\propto": r"\varpropto ∝",
    r"\le": r"\leqq ≦",
    r"\ge": r"\geqq ≧",
    r"\notin": "∉",
    r"\mid": "∣",
    r"\leftarrow": r"\gets ←",
    r"\impliedby": r"\Leftarrow \Longleftarrow ⇐",
    r"\implies": r"\Downarrow",
    r"\iff": r"\Updownarrow \leftrightarrow \longleftrightarrow",
    r"\therefore": "∴",
    r"\forall": "∀",
    r"\exists": r"\nexists ∃",
    r"\frac": r"\nicefrac \sfrac",
    r"\overset": r"\stackrel",
    r"\cancel": r"\bcancel \xcancel \sout",
    r"\smash": r"\mathclap \mathllap \mathrlap \mathrel \mathbin \mathord \lefteqn \ensuremath"
    r" \shoveleft \shoveright \mathinner \mathopen \mathclose \mathnormal",
    r"\boxed": r"\Aboxed",
    r"\underbrace": r"\underbracket",
    r"\overbrace": r"\overbracket",
    r"\mathcal": r"\mathscr",
    r"\mathbb": r"\mathds \mathbbm \Bbb",
    r"\mathbf": r"\bold \symbf \mathbfit \overrightarrow",
    r"\mathrm": r"\mathtt \mathup",
    r"\tr": r"\Tr \trace",
    r"\Var": r"\var",
    r"\Cov": r"\cov",
    ";": "；",
    ":": "：",
    ",": "、",
    PHRASE + "because}": r"\because ∵",
}
_CANONICAL = {other: text for text, others in _SPELLINGS.items() for other in others.split()}
_UNSEEN = (SPACING - {r"\boxed"}) | set(
    r"""\qed \blacksquare \QED \checkmark ∎ ■ ✓ \scriptstyle \scriptscriptstyle \small \large
    \Large \normalsize \footnotesize \allowbreak \displaybreak \nobreak \strut \mathstrut \hline
    \medspace \thickspace \negthinspace \space \relax \IEEEnonumber \IEEEyesnumber""".split()
)
_GROUP = r"\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
_OPTION = r"(?:\[[^\][]*\])?"
_END = "(?![a-zA-Z])"
_SPECIAL = re.compile(
    rf"""(?P<comment>%[^\n]*)
    | (?P<words>\\(?P<command>text(?:rm|normal|up|it|bf|sf|tt|sc)?|[mhf]box|emph|tag\*?
        | (?:short)?intertext)\s*\{{)
    | \\mathrm\s*\{{(?P<upright>[a-z. ]{{2,12}})\}}
    | \\label\s*\{{(?P<label>[^{{}}]*)\}} | \\(?:eq|c|C|auto)?ref\s*\{{(?P<cited>[^{{}}]*)\}}
    | (?P<colour>\\(?:(?:text)?color|colorbox){_OPTION}{_GROUP} | \\fcolorbox{_GROUP}{_GROUP}
        | \\(?:bbox|smash){_END}{_OPTION})
    | \\begin\s*\{{(?P<columned>array|subarray|IEEEeqnarray(?:box)?|alignat|alignedat)\*?\}}
        \s*{_OPTION}{_GROUP}
    | \\begin\s*\{{(?P<begin>[a-zA-Z]+)\*?\}}(?:\[[tbclr]\](?!\s*[_^]))?
    | \\end\s*\{{(?P<end>[a-zA-Z]+)\*?\}}
    | (?P<number>(?<![0-9.^_])[1-9][0-9]{{0,2}}(?:(?:\{{,\}}|\\,|,\\!)[0-9]{{3}}(?![0-9]))+
        (?:\.[0-9]+)?)
    | (?P<decimal>(?<![0-9.^_])[0-9]+\{{[,.]\}}[0-9]+)
    | (?P<chinese>{wording.CHINESE}+)
    | (?P<fixed>:= | =: | \.\.\. | \\operatorname\* | \\perp(?:\s*\\!)+\s*\\perp{_END})
    | (?P<unseen>\\m?kern\s*-?[0-9.]+(?:mu|pt|em|ex) | \\(?:square|Box)(?=[\s.]*+(?:\\end|\Z)))
    | \\.""",
    re.VERBOSE | re.DOTALL,
)
_FIXED = {":=": ":=", "=:": "=:", "...": r"\dots", r"\operatorname*": r"\operatorname"}
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_IN_WORDS = re.compile(
    r"\$(?P<dollars>[^$]*)\$|\\\((?P<round>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\(?:eq|c|C|auto)?ref\s*\{(?P<cited>[^{}]*)\}"
)
_TEXT_MARKUP = re.compile(r"\\(?:text[a-z]*|emph|q?quad|rm|it|bf)\b|\\[ ,;:!]|[{}~]")
_WORD = re.compile(rf"(?<![\\a-zA-Z])[a-zA-Z](?:[a-zA-Z]|\.[a-zA-Z])|{wording.CHINESE}")
_WORDS_THEN_SYMBOLS = re.compile(r"[\s(,]*+(?:[a-zA-Z]{2,}\s+)++(?=[^<>=≤≥≠]{1,9}[<>=≤≥≠])")
_NUMBERING = re.compile(r"[\s$(]*+([A-Za-z]?[-.\d]*+[a-z']?|[ivx]+|\*+|\\[a-z]+)[\s$)]*+")
_REASON = re.compile(r"%+\s*by\s*[:：]\s*(?P<reason>\S.*)", re.IGNORECASE)


class Scan:
    """The tokens of a formula, and where the text of each `% by:` comment stands."""

    def __init__(self, formula: str) -> None:
        self.tokens: list[Token] = []
        self.reasons: list[tuple[int, int]] = []
        self._formula = formula
        self._mathematics(0, len(formula))

    def _mathematics(self, start: int, end: int) -> None:
        position = start
        while found := _SPECIAL.search(self._formula, position, end):
            position = found.end()
            is_a_name = found["upright"] and not wording.is_connective(found["upright"])
            if found.lastgroup and not is_a_name:
                self._plain(start, found.start())
                start = position = self._special(found, end)
        self._plain(start, end)

    def _plain(self, start: int, end: int) -> None:
        for token in tokenize(self._formula, start, end):
            text = _CANONICAL.get(token.text, token.text)
            if text == COLUMN and self._formula[token.start] != COLUMN:
                text = GAP
            if text in _UNSEEN or text[0] == "%" or text in ("$", "$$", r"\[", r"\]"):
                continue
            if self.tokens and self.tokens[-1].text == r"\not":
                token, text = replace(token, start=self.tokens.pop().start), r"\not" + text
            self.tokens.append(token if text == token.text else replace(token, text=text))

    def _special(self, found: re.Match[str], limit: int) -> int:
        """Take what was found, and return where the formula goes on."""
        kind, written = found.lastgroup, found.group()
        if kind == "words":
            return self._text_command(found, limit)
        if kind == "comment":
            self._plain(*found.span())
            if reason := _REASON.match(self._formula, *found.span()):
                start = reason.start("reason")
                self.reasons.append((start, start + len(reason["reason"].rstrip())))
        elif kind == "colour" and re.match(r"\\(?:text)?color\s*\{white", written):
            message = "white type does not show on the page; remove it, or give it a colour"
            self.tokens.append(Token("?", *found.span()).refused(message))
        elif kind != "unseen":
            self.tokens.append(Token(_text_of(found), *found.span()))
        return found.end()

    def _text_command(self, found: re.Match[str], limit: int) -> int:
        command, start = found["command"], found.end()
        end = self._closing_brace(start, limit)
        if end is None:
            message = f"this \\{command}{{ is never closed; add }}"
            self.tokens.append(Token("?", *found.span()).refused(message))
            return limit
        opening, closing = Token("{", start - 1, start), Token("}", end, end + 1)
        inside = self._formula[start:end]
        if command.startswith("tag") and (number := _NUMBERING.fullmatch(inside)):
            self.tokens.append(Token(f"{LABEL}{number[1]}}}", found.start(), end + 1))
        elif command.startswith("tag") or command.endswith("intertext"):
            name = r"\tag" if command.startswith("tag") else r"\intertext"
            self.tokens += [Token(name, found.start(), start - 1), opening]
            self._words(start, end)
            self.tokens.append(closing)
        elif re.fullmatch(r"\s*[a-zA-Z]\s*", inside) or (
            command == "textbf" and inside.isalnum() and not wording.is_connective(inside)
        ):
            font = r"\mathbf" if command == "textbf" else r"\mathrm"
            self.tokens += [Token(font, found.start(), start - 1), opening]
            self._plain(start, end)
            self.tokens.append(closing)
        else:
            is_a_script = bool(self.tokens) and self.tokens[-1].text in ("_", "^")
            self.tokens += [opening] * is_a_script
            self._words(start, end)
            self.tokens += [closing] * is_a_script
        return end + 1

    def _closing_brace(self, start: int, limit: int) -> int | None:
        depth = 1
        for brace in _BRACE.finditer(self._formula, start, limit):
            depth += (brace.group() == "{") - (brace.group() == "}")
            if depth == 0:
                return brace.start()
        return None

    def _words(self, start: int, end: int) -> None:
        first = len(self.tokens)
        for found in _IN_WORDS.finditer(self._formula, start, end):
            self._phrase(start, found.start())
            if found["cited"] is not None:
                self.tokens.append(Token(f"{CITATION}{found['cited']}}}", *found.span()))
            else:
                self._mathematics(*found.span(found.lastgroup or 0))
            start = found.end()
        self._phrase(start, end)
        self.tokens[first:] = [
            added(GAP, token.start) if token.text == ROW_END else token
            for token in self.tokens[first:]
        ]

    def _phrase(self, start: int, end: int) -> None:
        written = self._formula[start:end]
        if not _WORD.search(written):
            self._plain(start, end)
            return
        leading = _WORDS_THEN_SYMBOLS.match(written)
        if leading and not _WORD.search(written, leading.end()):  # \text{for x > 0}
            self._phrase(start, start + leading.end())
            self._plain(start + leading.end(), end)
            return
        # Brackets stay tokens, since their partners may stand beyond a formula in the text.
        words = " ".join(_TEXT_MARKUP.sub(" ", written).split())
        unclosed = words.count("(") - words.count(")")
        opens = words.startswith("(") and unclosed > 0
        closes = words.endswith(")") and unclosed < 0
        self.tokens += [added("(", start)] * opens
        self.tokens.append(Token(f"{PHRASE}{words[opens : len(words) - closes]}}}", start, end))
        self.tokens += [added(")", end - 1)] * closes


def _text_of(found: re.Match[str]) -> str:
    kind = found.lastgroup or ""
    written = found[kind]
    if kind in ("upright", "chinese"):
        return f"{PHRASE}{written.strip()}}}"
    if kind in ("label", "cited"):
        return f"{LABEL if kind == 'label' else CITATION}{written.strip()}}}"
    if kind in ("columned", "begin"):
        return rf"\begin{{{written}}}"
    if kind == "end":
        return rf"\end{{{written}}}"
    if kind == "number":
        return re.sub(r"[^0-9.]", "", written)
    if kind == "decimal":
        return re.sub(r"\{.\}", ".", written)
    if kind == "colour":
        return r"\color" if re.match(r"\\color\b", written) else r"\smash"
    return _FIXED.get(written, r"\perp")
