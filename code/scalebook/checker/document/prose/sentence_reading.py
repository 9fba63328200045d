"""Turn the clauses of one sentence into passages, in the order in which they take effect."""

from bisect import bisect_right
from collections import deque

from scalebook.checker.document.passages import Cue, Description, Formula, Passage, Role
from scalebook.checker.document.prose import looks
from scalebook.checker.document.prose.clauses import Clause
from scalebook.checker.document.prose.subjects import findings_in
from scalebook.checker.document.prose.words import Phrase, phrases
from scalebook.checker.document.text import Text

_CONCLUDING = (Role.GOAL, Role.CONSEQUENCE, Role.MENTION)
_INDEPENDENCE = phrases(
    r"(?<!linearly )(?<!linear )(?<!conditionally )(?<!conditional )"
    r"(?:independen(?:ce|tly|t(?! (?:of|variables?) ))|iid)"
    r"|(?:an?|random) (?:\w+ )?sample(?! (?:mean|variance|space|size|covariance))"
)
_EVENTS = ("probability that ", "probability of ", "event that ", "odds that ", "event ")
_DOUBT = phrases(r"not|no|without|non|\w+n't|cannot|never|lack|may|might")


def passages_in(phrase: Phrase, clauses: list[Clause], sentence: int) -> list[Passage]:
    starts = [clause.start for clause in clauses]
    found: list[list[Passage]] = [[] for _ in clauses]
    described: set[int] = set()  # the words that descriptions are made of
    known: set[tuple[object, ...]] = set()
    at_word: dict[int, list[Passage]] = {}
    for finding in findings_in(phrase):
        role = clauses[bisect_right(starts, finding.index) - 1].role
        fact = finding.fact
        key = (fact.trait, *(text.string for text in (*fact.subjects, *fact.values)))
        if role in _CONCLUDING or key in known or (finding.is_indirect and role == Role.CLAIM):
            continue
        known.add(key)
        if fact.trait != "described":
            described.update(range(finding.index, finding.end))
        start, lasts = phrase.words[finding.index].start, role != Role.CONDITION
        description = Description(fact.subjects, fact.trait, fact.values, start, sentence, lasts)
        at_word.setdefault(finding.index, []).append(description)
    is_joint = any(key[0] in ("independent", "iid") for key in known)
    unnamed = len(phrase) if is_joint else phrase.find(_INDEPENDENCE)
    zero: int | None = None  # where "setting it to zero" waits for its equation
    for index, word in enumerate(phrase.words):
        place = bisect_right(starts, index) - 1
        clause, passages = clauses[place], found[place]
        passages += at_word.get(index, [])
        if index == clause.start and clause.kind == "zero" and clause.role == Role.EQUATION:
            zero = word.start
        is_unnamed = index == unnamed and clause.role not in _CONCLUDING
        if is_unnamed and not _DOUBT.search(phrase[clause.start : index].string):
            passages.append(Cue("independence", word.start))
        if word.formula is None:
            continue
        role = _role_of(phrase, index, word.formula, clause, index in described)
        if zero is not None and role in (Role.EQUATION, Role.CONSEQUENCE, Role.CLAIM):
            role = Role.EQUATION if looks.has_zero_side(word.formula) else Role.CONSEQUENCE
            if role == Role.CONSEQUENCE:
                passages.append(Cue("zero", zero))
            zero = None
        is_display = word.spelling == looks.DISPLAY
        passages.append(Formula(word.formula, role, word.piece, sentence, is_display))
    return _in_order_of_effect(clauses, found) + ([] if zero is None else [Cue("zero", zero)])


def _role_of(phrase: Phrase, index: int, formula: Text, clause: Clause, is_described: bool) -> Role:
    look = phrase.spelling(index)
    if look == looks.DISPLAY:
        return clause.role
    if look != looks.RELATION:
        return Role.MENTION
    if phrase[max(index - 2, 0) : index].string.endswith(_EVENTS):
        return Role.MENTION  # "the probability that y = 1" does not say that y is 1
    if clause.role != Role.CLAIM:
        return clause.role
    if is_described:
        return Role.INTRODUCED
    is_alone = index == 0 and phrase.spelling(1) in ("", ".")
    if clause.kind == "have" or (is_alone and not looks.is_lone(formula)):
        return Role.CLAIM
    is_named = phrase.spelling(index - 1) in ("of", "hypothesis", "event", "line", "curve", "point")
    is_asserted = looks.is_equation(formula) and not looks.is_lone(formula) and not is_named
    return Role.CLAIM if is_asserted else Role.MENTION


def _in_order_of_effect(clauses: list[Clause], found: list[list[Passage]]) -> list[Passage]:
    """Each trailing clause goes in front of the clause with the formula that it qualifies."""
    settled: list[list[Passage]] = []
    open_clauses: deque[list[Passage]] = deque()
    for clause, passages in zip(clauses, found, strict=True):
        if clause.is_trailing:
            open_clauses.appendleft(passages)
            continue
        if clause.has_statement:
            settled += open_clauses
            open_clauses.clear()
        open_clauses.append(passages)
    return [passage for passages in (*settled, *open_clauses) for passage in passages]
