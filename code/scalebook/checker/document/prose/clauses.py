"""Cut a sentence into clauses, each with the role that its words give to its formulas."""

from dataclasses import dataclass

from scalebook.checker.document.passages import Role
from scalebook.checker.document.prose import looks
from scalebook.checker.document.prose.governors import governor_at
from scalebook.checker.document.prose.words import Phrase, phrases

_STATED = (looks.RELATION, looks.DISPLAY)
_MORE_CONDITIONS = phrases(
    r", (?:and |or )?R(?: (?:,|and|, and) R){0,12} (?:, )?(?:we|then|the|it|this|one|D)"
    r"|, (?:and|or|ie)"
)
_THEN_FOLLOWS = phrases(r"(?:(?!if |when |; )[^ ]+ ){0,60}?then")
_NEW_SUBJECT = phrases(
    r", (?:the|this|it|its|these|which)|and its(?: \w+){1,3} (?:is|are)(?: :)? D"
)
_AFTER_DISPLAY = phrases(r"(?:, )?(?:and|be|denotes?|as well as|ie|or|D)")
_VERB = phrases(r"is|are|equals|can|has|will")
_DESCRIBING = phrases(r"(?:is|are) (?:an?|the|known|fixed|constant)")
_COMPARING = set(
    "together combined combining comparing compare agrees consistent coincides this start starting"
    " begin along up".split()
)


@dataclass
class Clause:
    start: int  # the index of its first word
    role: Role
    kind: str = ""  # of its governor
    is_subordinate: bool = False
    is_trailing: bool = False  # it qualifies a formula before it, so takes effect first
    has_statement: bool = False


def clauses_of(phrase: Phrase, role: Role, has_hypotheses: bool) -> list[Clause]:
    """`role` holds where no word governs. With `has_hypotheses`, a theorem's "if" lasts."""
    return _Cutter(phrase, role, has_hypotheses).cut()


class _Cutter:
    def __init__(self, phrase: Phrase, role: Role, has_hypotheses: bool) -> None:
        self.phrase = phrase
        self.default = role
        self.has_hypotheses = has_hypotheses
        self.main = Clause(0, role)
        self.clauses = [self.main]
        self.has_conclusion = False  # a main clause has stated a formula
        self.is_derived = False  # a reason was given, so the main clause is no quotation
        self.runs_to_then = False

    def cut(self) -> list[Clause]:
        index = 0
        while index < len(self.phrase):
            kind, end = governor_at(self.phrase, index)
            if self._ends_at(index, kind):
                self._resume(index)
            if kind:
                self._govern(kind, index, end)
            elif self.phrase.spelling(index) in _STATED:
                self.clauses[-1].has_statement = True
                self.has_conclusion |= not self.clauses[-1].is_subordinate
            index = end
        return self.clauses

    def _ends_at(self, index: int, kind: str) -> bool:
        """Whether the open clause ends although no word starts another."""
        clause, phrase = self.clauses[-1], self.phrase
        word, before = phrase.spelling(index), phrase.spelling(index - 1)
        is_premise = clause.role in (Role.INTRODUCED, Role.EQUATION, Role.MENTION)
        if kind or not (clause.is_subordinate or (is_premise and clause.kind)):
            return False
        if clause.is_subordinate and self.runs_to_then:
            return False
        if before == looks.DISPLAY and not phrase.match(_AFTER_DISPLAY, index):
            return not (clause.kind == "where" and phrase.match(_VERB, index))
        if clause.role == Role.CONDITION and word == "and":
            follows = phrase.spelling(index + 1)
            return follows == "the" and clause.has_statement or follows == "D" != before
        if word == looks.DISPLAY:
            earlier = phrase.spelling(index - 2) if before in (",", ":") else before
            is_last = index + 2 >= len(phrase) and phrase.spelling(index + 1) in ("", ".")
            if clause.kind == "if" and before in (":", ")") and not self.runs_to_then:
                return True  # the display spells out the whole sentence
            is_fronted = clause.is_subordinate and not clause.is_trailing
            is_fronted &= phrase.spelling(clause.start) != "given" or before == ":"
            return earlier == looks.RELATION or (is_fronted and is_last and clause.kind != "where")
        if not clause.is_subordinate or clause.kind == "where":
            is_listing = clause.kind == "where" or not clause.has_statement
            return bool(phrase.match(_NEW_SUBJECT, index)) and not is_listing
        if word == ",":
            is_list = before == looks.SYMBOL == phrase.spelling(index + 1)
            is_list |= clause.is_trailing and phrase.spelling(index + 1) == looks.RELATION
            return not (is_list or phrase.match(_MORE_CONDITIONS, index))
        if clause.kind in ("with", "for") and phrase.match(_VERB, index):
            return clause.has_statement or not phrase.match(_DESCRIBING, index)
        return word == ":" and phrase.spelling(index + 1) != looks.DISPLAY or word == ")" == before

    def _resume(self, index: int) -> None:
        if self.clauses[-1].is_subordinate:
            self._open(index, self.main.role, self.main.kind)
        else:
            self._open(index, self.default, "")

    def _open(self, index: int, role: Role, kind: str) -> None:
        self.main = Clause(index, role, kind)
        self.clauses.append(self.main)
        self.runs_to_then = False

    def _qualify(self, index: int, role: Role, kind: str) -> None:
        last = self.clauses[-1]
        if self.main.role == Role.MENTION:
            role = Role.MENTION
        is_trailing = last.is_trailing or (last.has_statement and not last.is_subordinate)
        is_trailing |= kind == "where" and self.has_conclusion
        is_trailing &= self.phrase.spelling(index - 1) != "and" or last.is_trailing
        self.clauses.append(Clause(index, role, kind, True, is_trailing))

    def _govern(self, kind: str, index: int, end: int) -> None:
        clause = self.clauses[-1]
        is_goal = self.default == Role.GOAL
        if kind == "goal":
            self.default = Role.GOAL
            self.has_hypotheses = self.has_hypotheses or (not is_goal and index == 0)
            self._open(index, Role.GOAL, kind)
        elif kind == "iff":
            self._equivalence(index)
        elif kind == "deny":
            if clause.is_subordinate or self.phrase.spelling(index) in ("instead", "rather"):
                self._qualify(index, Role.MENTION, kind)
            else:
                self._open(index, Role.MENTION, kind)
        elif kind in ("where", "with", "if", "for", "since", "letting", "substitute"):
            self._subordinate(kind, index, end)
        elif kind == "let":
            is_naming = self.phrase.spelling(end - 1) in ("define", "denote")
            if clause.kind == "if" and not clause.has_statement and not is_naming:
                return  # "if we let" is still a condition
            is_verb = self.phrase.spelling(index - 1) in ("S", "that", "which", "to")
            if not (clause.role == Role.MENTION or (is_verb and is_goal)):
                self._open(index, Role.INTRODUCED, kind)
        elif kind in ("then", "have", "break"):
            self._conclude(kind, index)
        elif kind == "such that":
            before = self.phrase.spelling(index - 1)
            is_hypothesis = is_goal and clause.role == Role.INTRODUCED
            if before in (",", looks.DISPLAY) and clause.has_statement and not is_hypothesis:
                self._conclude("then", index)
        elif not is_goal and clause.role != Role.MENTION:
            self._outside_goal(kind, index)

    def _equivalence(self, index: int) -> None:
        """Neither side of "if and only if" is asserted."""
        role = Role.GOAL if self.default == Role.GOAL else Role.MENTION
        clause = self.clauses[-1]
        is_about_equality = self.phrase.spelling(index) in ("with", "equality")
        if not is_about_equality and (clause.kind != "let" or role == Role.MENTION):
            clause.role = role
        self._open(index, Role.MENTION if is_about_equality else role, "iff")

    def _conclude(self, kind: str, index: int) -> None:
        clause = self.clauses[-1]
        is_word = self.phrase.spelling(index) in ("we", "it", "but")
        is_premise = clause.role in (Role.INTRODUCED, Role.CONDITION, Role.MENTION)
        is_embedded = self.phrase.spelling(index - 1) in ("if", "that", "suppose", "assume", "when")
        if is_word and is_premise and is_embedded and not clause.has_statement:
            return  # "suppose we have"
        if kind != "then" and clause.role == Role.MENTION and is_word and not clause.has_statement:
            return
        if self.default in (Role.GOAL, Role.MENTION):
            role: Role = self.default
        elif kind == "then" or self.main.role == Role.CONSEQUENCE:
            role = Role.CONSEQUENCE
        else:
            role = self.default if kind == "break" else Role.CLAIM
        self._open(index, role, kind)

    def _outside_goal(self, kind: str, index: int) -> None:
        clause = self.clauses[-1]
        is_plain = clause.role == Role.CLAIM
        if kind in ("zero", "equation"):
            if kind == "zero" or clause.role != Role.INTRODUCED or clause.has_statement:
                self._open(index, Role.EQUATION, kind)
        elif kind == "solved":
            self._open(index, Role.CONSEQUENCE, kind)
        elif kind == "defined" and clause.role != Role.INTRODUCED:
            self._open(index, Role.INTRODUCED, kind)
        elif kind == "recall" or (kind == "given by" and is_plain and not self.is_derived):
            self._open(index, Role.QUOTED, kind)

    def _subordinate(self, kind: str, index: int, end: int) -> None:
        clause, phrase = self.clauses[-1], self.phrase
        is_goal = self.default == Role.GOAL
        is_opening = not self.has_conclusion and self.main.kind in ("", "goal", "let")
        if kind == "with":
            follows_formula = phrase.spelling(index - 1 - (phrase.spelling(index - 1) == ","))
            if index == 0 and not is_goal and phrase.spelling(end) not in _STATED:
                self._subordinate("since", index, end)
            elif is_goal and index > 0 and self._is_property(end):
                return  # "then Y is normal, with E[Y] = 0" is still the conclusion
            elif index == 0 or follows_formula in _STATED:
                self._qualify(index, Role.INTRODUCED, "with" if index == 0 else "where")
            elif clause.role == Role.CLAIM and phrase.spelling(index - 1) not in _COMPARING:
                self._qualify(index, Role.INTRODUCED, kind)
        elif kind in ("if", "for"):
            is_first = index == self.main.start or self.main.kind in ("goal", "let")
            is_hypothesis = is_goal and self.has_hypotheses and is_opening and is_first
            self._qualify(index, Role.INTRODUCED if is_hypothesis else Role.CONDITION, kind)
            self.runs_to_then |= kind == "if" and bool(phrase.match(_THEN_FOLLOWS, end))
        elif kind == "where":
            self._qualify(index, Role.INTRODUCED, kind)
        elif kind == "letting" and is_goal and not is_opening:
            self._qualify(index, Role.CONDITION, kind)
        elif kind == "letting":
            self._qualify(index, self._role_of_setting(index, end), kind)
        elif not is_goal:
            self.is_derived = True
            self._qualify(index, Role.QUOTED if kind == "since" else Role.SUBSTITUTION, kind)

    def _is_property(self, index: int) -> bool:
        """Whether a relation stands there that is about more than a symbol."""
        formula = self.phrase.words[index].formula if index < len(self.phrase) else None
        is_relation = self.phrase.spelling(index) == looks.RELATION
        return is_relation and formula is not None and looks.named_by(formula) is None

    def _role_of_setting(self, index: int, end: int) -> Role:
        formula = self.phrase.words[end].formula if end < len(self.phrase) else None
        if formula is None or self.phrase.spelling(end) not in _STATED:
            return Role.INTRODUCED
        if self.phrase.spelling(index) in ("assuming", "supposing", "given"):
            return Role.INTRODUCED
        if looks.is_lone(formula):
            return Role.CONDITION  # "taking n = 1" looks at one point
        return Role.EQUATION if looks.has_zero_side(formula) else Role.INTRODUCED
