"""Tell the environments that lay out equations from those that are a matrix or cases."""

from dataclasses import replace

from scalebook.checker.document.layout.symbols import (
    ARROWS,
    BLANKS,
    CASES,
    END_CASES,
    END_MATRIX,
    GAP,
    LABEL,
    MATRIX,
    PUNCTUATION,
    ROW_END,
    SIGNS,
    added,
    content,
    is_phrase,
    text_at,
)
from scalebook.checker.syntax.tokens import Token

_DISPLAYS = set(
    """align alignat displaymath eqnarray equation flalign gather math multline IEEEeqnarray
    subequations dmath""".split()
)
_INNER = set("aligned alignedat gathered split multlined IEEEeqnarraybox subarray".split())
_BARE_GRIDS = {"array", "matrix", "smallmatrix"}
_MATRICES = {"pmatrix", "bmatrix", "Bmatrix", "psmallmatrix", "bsmallmatrix", "vmatrix"}
_CASES = {"cases", "dcases", "rcases"}
_AROUND_A_MATRIX = {("(", ")"), ("[", "]"), (r"\lvert", r"\rvert"), ("|", "|")}
_BEFORE_A_SYSTEM = {"", ":", *ARROWS, *PUNCTUATION}


class Unwrapped:
    """The tokens with every environment either removed or given one of two names."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._changed: dict[int, list[Token]] = {}
        self._signs_before = [0]
        opened: list[int] = []
        for position, token in enumerate(tokens):
            self._signs_before.append(self._signs_before[-1] + (token.text in SIGNS))
            if token.text.startswith(r"\begin{"):
                opened.append(position)
            elif token.text.startswith(r"\end{"):
                if opened and content(tokens[opened[-1]]) == content(token):
                    self._take(opened.pop(), position)
                else:
                    self._refuse(position, rf"has no \begin{{{content(token)}}}; add one")
        for position in opened:
            self._refuse(position, rf"is never closed; add \end{{{content(tokens[position])}}}")
        self.tokens = [
            new for position, old in enumerate(tokens) for new in self._changed.get(position, [old])
        ]

    def _refuse(self, position: int, complaint: str) -> None:
        token = self._tokens[position]
        self._changed[position] = [token.refused(f"{token.text} {complaint}")]

    def _take(self, begin: int, end: int) -> None:
        name = content(self._tokens[begin])
        around = text_at(self._tokens, begin - 1), text_at(self._tokens, end + 1)
        has_signs = self._signs_before[end] > self._signs_before[begin]
        if name in _DISPLAYS:
            self._mark((begin, begin), (end, end), ROW_END, ROW_END)
        elif name in _MATRICES:
            self._matrix((begin, begin), (end, end), name == "vmatrix")
        elif name not in _BARE_GRIDS | _INNER | _CASES:
            self._refuse(begin, "is not read; use aligned, pmatrix or cases")
            self._changed[end] = []
        elif name in _BARE_GRIDS and around in _AROUND_A_MATRIX:
            self._matrix((begin - 1, begin), (end, end + 1), around[0] not in "([")
        elif name in _CASES or (around[0] == r"\{" and around[1] != r"\}"):
            first = begin if name in _CASES else begin - 1
            if has_signs and self._starts_a_statement(first):
                self._mark((first, begin), (end, end), ROW_END, ROW_END)
            else:
                self._mark((first, begin), (end, end), CASES, END_CASES)
        elif around[1] == r"\}" and has_signs and self._starts_a_statement(begin, r"\{"):
            self._mark((begin - (around[0] == r"\{"), begin), (end, end + 1), ROW_END, ROW_END)
        elif name in _BARE_GRIDS and not has_signs:
            self._matrix((begin, begin), (end, end), is_determinant=False)
        else:
            edge = ROW_END if self._starts_a_statement(begin) else GAP
            self._mark((begin, begin), (end, end), edge, GAP)

    def _starts_a_statement(self, position: int, passed: str = "") -> bool:
        before = position - 1
        while before >= 0 and self._tokens[before].text in BLANKS | {passed}:
            before -= 1
        text = text_at(self._tokens, before)
        if text in _BEFORE_A_SYSTEM or text.startswith((r"\begin", r"\end", LABEL)):
            return True
        return is_phrase(self._tokens[before])

    def _matrix(
        self, opening: tuple[int, int], closing: tuple[int, int], is_determinant: bool
    ) -> None:
        self._mark(opening, closing, MATRIX, END_MATRIX)
        if is_determinant:
            self._changed[opening[0]].insert(0, added(r"\det", self._tokens[opening[0]].start))

    def _mark(
        self, opening: tuple[int, int], closing: tuple[int, int], opener: str, closer: str
    ) -> None:
        """Each edge, from its first token to its last, becomes one token."""
        for (first, last), text in ((opening, opener), (closing, closer)):
            self._changed[last] = []
            edge = replace(self._tokens[first], text=text, end=self._tokens[last].end)
            self._changed[first] = [edge]
