"""The kinds of token that every stage of the layout shares."""

from scalebook.checker.syntax.tokens import Token

COLUMN, GAP, ROW_END = "&", r"\quad", "\\\\"
BLANKS = {COLUMN, GAP, ROW_END}
PHRASE, LABEL, CITATION = r"\text{", r"\label{", r"\eqref{"  # each with its text and a brace
MATRIX, END_MATRIX = r"\begin{matrix}", r"\end{matrix}"
CASES, END_CASES = r"\begin{cases}", r"\end{cases}"

SIGNS = set(
    r"""= < > \le \ge \ne \approx \propto \sim \in \perp \succ \succeq \prec \preceq := =: !=
    \equiv \notin \ni \subset \subseteq \subsetneq \supset \supseteq \ll \gg \cong \asymp \to
    \mapsto \leftarrow \lesssim \gtrsim \nsim \nleq \ngeq \nless \ngtr \nsubseteq \gtrless \lessgtr
    \not\in \not\equiv \not\sim \not\perp \not\approx \not\le \not\ge \not< \not> \not\to
    \not\subset \not\subseteq \not\propto \not\implies \not\iff""".split()
)
ARROWS = {r"\implies": r"\implies", r"\iff": r"\iff", r"\therefore": "so"}
ARROWS[r"\impliedby"] = r"\impliedby"
OPERATORS = {"+", "-", r"\cdot", "/", r"\pm", r"\mp", r"\otimes", r"\odot", r"\circ"}
SCRIPTS = {"^", "_"}
PUNCTUATION = {",", ".", ";"}

CLOSER_OF = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
    r"\left.": r"\rvert",
    MATRIX: END_MATRIX,
    CASES: END_CASES,
}
CLOSERS = set(CLOSER_OF.values())

FONTS = {
    **dict.fromkeys((r"\mathrm", r"\operatorname"), "upright"),
    r"\mathit": "",
    r"\mathbb": "blackboard",
    r"\mathcal": "script",
    r"\mathbf": "bold",
}
_ONE_ARGUMENT = r"""^ _ \sqrt \bar \hat \tilde \dot \ddot \check \breve \underline \substack \pmod
    \abs \norm \boxed \underbrace \overbrace \cancel \smash \xrightarrow \tag \intertext"""
_TWO_ARGUMENTS = r"\frac \binom \overset \underset \cancelto \dv \pdv"
ARGUMENTS = dict.fromkeys((*_ONE_ARGUMENT.split(), *FONTS), 1)
ARGUMENTS |= dict.fromkeys(_TWO_ARGUMENTS.split(), 2)


def content(token: Token) -> str:
    """What a phrase, a label, a citation or the edge of an environment holds in its braces."""
    return token.text.partition("{")[2][:-1]


def is_phrase(token: Token) -> bool:
    return token.text.startswith(PHRASE)


def text_at(tokens: list[Token], position: int) -> str:
    return tokens[position].text if 0 <= position < len(tokens) else ""


def added(text: str, offset: int) -> Token:
    """A token that the formula does not spell out."""
    return Token(text, offset, offset)
