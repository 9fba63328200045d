"""Cut a row into clauses at its words, arrows, punctuation and wide gaps."""

import re
from dataclasses import dataclass, field

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.groups import group_end, outermost, signs_in
from scalebook.checker.document.layout.symbols import (
    ARROWS,
    BLANKS,
    CITATION,
    CLOSER_OF,
    COLUMN,
    GAP,
    OPERATORS,
    PUNCTUATION,
    SCRIPTS,
    SIGNS,
    content,
    is_phrase,
)
from scalebook.checker.document.layout.typesetting import tex_of
from scalebook.checker.syntax.tokens import Token

_JOINING_WORDS = {r"\land": "and", r"\lor": "or", r"\forall": wording.FOR_ALL}
_NUMBERING = re.compile(r"\((\d[\d.]*[a-z]?|(?:\\cdot|\\star|\\dagger)+)\)")
_THICK_SPACE = re.compile(r"\\[; ]|~")
_TAKE_AN_EVENT = {"P", "p", "r", "I", "1", "E", r"\Pr", r"\E"}

Item = list[Token]  # one token, or a whole group in brackets


@dataclass
class Clause:
    tokens: list[Token] = field(default_factory=list)
    words: str = ""  # those before it
    arrow: str = ""
    before: list[str] = field(default_factory=list)  # the blanks and punctuation before it
    cites: list[str] = field(default_factory=list)
    is_aside: bool = False  # it stands in brackets in the margin, or in a tag
    has_sign: bool = False
    number: str = ""  # of an equation, typed by hand

    @property
    def is_empty(self) -> bool:
        return not (self.tokens or self.words or self.arrow or self.cites or self.number)


class Clauses:
    def __init__(self, tokens: list[Token], formula: str, is_aside: bool = False) -> None:
        self._formula, self._is_aside = formula, is_aside
        self._items = _items(tokens)
        self._texts = [item[0].text for item in self._items]
        self._sign_ahead = self._signs_ahead()
        self._blanks: list[Token] = []
        self._previous = ""  # the last symbol of the clause
        self._clauses = [Clause(is_aside=is_aside)]
        self._maps_ahead = r"\to" in self._texts or r"\mapsto" in self._texts
        self._has_integral = any(text.endswith("int") for text in self._texts)
        for position, text in enumerate(self._texts):
            if text in BLANKS:
                self._blanks += self._items[position]
            else:
                self._take(position)
                self._blanks = []
        self.found = [clause for clause in self._clauses if not clause.is_empty]
        self.is_closed = bool(PUNCTUATION.intersection(self._clauses[-1].before))
        self.is_closed &= not self._clauses[-1].tokens

    @property
    def _current(self) -> Clause:
        return self._clauses[-1]

    def _signs_ahead(self) -> list[bool]:
        """For each item, whether a relation follows it before any words or arrow."""
        ahead = [False] * (len(self._items) + 1)
        for position in reversed(range(len(self._items))):
            text, first = self._texts[position], self._items[position][0]
            stops = text in ARROWS or text in (";", r"\forall")
            stops |= is_phrase(first) and not wording.is_name(content(first))
            ahead[position] = text in SIGNS or (ahead[position + 1] and not stops)
        return ahead[1:]

    def _following(self, position: int) -> str:
        position += 1
        while position < len(self._texts) and self._texts[position] in BLANKS:
            position += 1
        return self._texts[position] if position < len(self._texts) else ""

    def _start(self) -> Clause:
        """The clause that the next symbol opens."""
        if self._current.tokens:
            self._clauses.append(Clause(is_aside=self._is_aside))
            self._previous = ""
        self._current.before += [blank.text for blank in self._blanks]
        return self._current

    def _say(self, words: str) -> None:
        clause = self._start()
        clause.words = f"{clause.words} {words}".strip()

    def _take(self, position: int) -> None:
        item, text = self._items[position], self._texts[position]
        if self._previous in SCRIPTS:
            self._append(item, is_script=True)
        elif arrow := self._arrow(position):
            if self._current.words and not self._current.tokens:  # they close what came before
                self._clauses.append(Clause(is_aside=self._is_aside))
            self._start().arrow = arrow
        elif text in PUNCTUATION and not self._is_in_a_number(position):
            self._start().before.append(text)
        elif text == ":":
            self._colon(position)
        elif text.startswith(CITATION) and self._previous not in SIGNS | OPERATORS:
            self._start().cites.append(content(item[0]))
        elif text == r"\forall" or (text in _JOINING_WORDS and self._parts_relations(position)):
            self._say(_JOINING_WORDS[text])
        elif is_phrase(item[0]) and self._is_prose(position):
            self._say(content(item[0]))
        elif not (text in ("(", "[") and self._took_an_aside(position)):
            if not self._current.tokens or self._gap_parts(position):
                self._start()
                self._blanks = []
            self._append(item)

    def _append(self, item: Item, is_script: bool = False) -> None:
        self._current.tokens += [*self._blanks, *item]
        self._current.has_sign |= item[0].text in SIGNS and not is_script
        self._previous = "}" if is_script else item[-1].text

    def _parts_relations(self, position: int) -> bool:
        return self._current.has_sign and self._sign_ahead[position]

    def _arrow(self, position: int) -> str:
        token = self._items[position][0]
        if token.text == r"\to" and self._sign_ahead[position]:
            is_long = not self._formula.startswith(r"\to", token.start) or bool(self._blanks)
            return r"\implies" * (is_long and (self._current.has_sign or not self._current.tokens))
        return wording.arrow_in(content(token)) if is_phrase(token) else ARROWS.get(token.text, "")

    def _is_in_a_number(self, position: int) -> bool:
        """As the comma of 12,500 is, or a full stop that was typed for a product."""
        token = self._items[position][0]
        around = self._formula[max(token.start - 1, 0) : token.end + 1]
        if token.text == "." and self._current.tokens:
            following = self._texts[position + 1 : position + 2] or [GAP]
            return following[0] not in BLANKS | PUNCTUATION and not following[0].startswith(
                r"\text"
            )
        return re.fullmatch(r"\d,\d", around) is not None

    def _colon(self, position: int) -> None:
        clause, colon = self._current, self._items[position][0]
        is_spaced = not self._formula[colon.end : colon.end + 1].isalnum()
        if not clause.tokens:
            clause.words += ":" * bool(clause.words)
        elif clause.words == wording.FOR_ALL or not self._following(position):
            self._start().before.append(":")
        elif clause.has_sign or len(clause.tokens) > 12:
            self._append([colon])
        elif self._maps_ahead and self._next_sign(position) in (r"\to", r"\mapsto"):
            self._append([colon])
            clause.has_sign = True
        elif self._sign_ahead[position] and (is_spaced or not clause.tokens[0].text.islower()):
            first = clause.tokens[0]
            is_words = is_phrase(first) and len(clause.tokens) == 1
            label = content(first) if is_words else tex_of(clause.tokens, self._formula)
            clause.words = f"{clause.words} {label}:".strip()
            clause.tokens, self._previous = [], ""
        else:
            self._append([colon])

    def _next_sign(self, position: int) -> str:
        return next((text for text in self._texts[position : position + 60] if text in SIGNS), "")

    def _is_prose(self, position: int) -> bool:
        words, following = content(self._items[position][0]), self._following(position)
        is_aside = bool(self._blanks) and wording.is_connective(words)
        if self._previous in SIGNS | OPERATORS and not is_aside:
            return False
        if not wording.is_name(words):
            is_a_subject = not self._current.tokens and following in SIGNS and words[0].isalpha()
            return wording.is_connective(words) or not is_a_subject
        if following in SIGNS | OPERATORS | SCRIPTS or following in CLOSER_OF or following == ":":
            return self._is_aside and following == "("
        if self._current.tokens:
            token = self._items[position][0]
            is_spaced = self._formula[token.start].isspace() and not words.isupper()
            return bool(self._blanks) or is_spaced or " " in words
        return self._is_aside or len(self._clauses) > 1 or bool(self._current.words)

    def _took_an_aside(self, position: int) -> bool:
        """Take brackets that hold a condition, a reason or the number of the equation."""
        item, clause = self._items[position], self._current
        following = self._following(position)
        if len(item) < 3 or self._previous in SIGNS | OPERATORS or self._is_aside:
            return False
        inside = item[1:-1]
        is_prose = is_phrase(inside[0]) and wording.is_connective(content(inside[0]))
        is_apart = bool(self._blanks) if clause.tokens else len(self._clauses) > 1
        is_apart |= bool(clause.words) and not clause.tokens
        if not is_prose and following not in ("", *PUNCTUATION, *ARROWS):
            return False
        number = _NUMBERING.fullmatch("".join(token.text for token in item))
        if number and is_apart:
            written = self._formula[inside[0].start : inside[-1].end]
            if self._start().words:
                self._current.cites.append(written)
            else:
                self._current.number = written
            return True
        last = [token.text for token in clause.tokens[-2:] if token.text != "}"][-1:]
        if clause.has_sign and _TAKE_AN_EVENT.isdisjoint(last):
            is_apart |= bool(
                _THICK_SPACE.search(self._formula, clause.tokens[-1].end, item[0].start)
            )
        marks = (inside[n] for n in outermost(inside))
        has_words = any(is_phrase(t) or t.text.startswith((CITATION, r"\forall")) for t in marks)
        is_event = clause.has_sign and self._previous in ("P", r"\Pr")
        if is_event or not (is_prose or (is_apart and (has_words or signs_in(inside)))):
            return False
        self._start()
        self._clauses += Clauses(inside, self._formula, is_aside=True).found
        self._clauses.append(Clause())
        return True

    def _gap_parts(self, position: int) -> bool:
        text, clause = self._texts[position], self._current
        if not self._blanks or self._previous in SIGNS | OPERATORS:
            return False
        columns = sum(blank.text == COLUMN for blank in self._blanks)
        if not clause.has_sign:
            return clause.words == wording.FOR_ALL and text not in SIGNS
        if text in SIGNS:
            return columns > 1
        if text in ("|", r"\mid") and self._following(position) in (*OPERATORS, ":"):
            clause = self._start()  # what is done to both sides, as in `| -3`
            clause.is_aside = True
            return True
        is_differential = self._has_integral and text in ("d", r"\mathrm", r"\dd")
        if is_differential or text in OPERATORS - {"-"}:
            return False
        return self._sign_ahead[position]


def _items(tokens: list[Token]) -> list[Item]:
    items, position = [], 0
    while position < len(tokens):
        end = group_end(tokens, position)
        items.append(tokens[position:end])
        position = end
    return items
