"""Find the symbols that a sentence describes, by the words before and after them."""

from collections.abc import Iterator
from dataclasses import dataclass

from scalebook.checker.document.prose import laws, looks
from scalebook.checker.document.prose.governors import governor_at
from scalebook.checker.document.prose.predicates import Fact, facts_of
from scalebook.checker.document.prose.words import Phrase, phrases
from scalebook.checker.document.text import Text

_LONGEST_PREDICATE = 40
_LONGEST_NAME = 8
_GROUP = phrases(r"S(?: (?:,|and|, and) S){0,20}|R(?: and R){0,8}|E(?: and E)?")
_COPULA = phrases(
    r"(?:' s |'s )?(?:is|are|be|being|to be|denotes?|represents?|stands for|as(?= an? ))"
    r"(?: (?:assumed|taken|known) to be)?"
)
_VERB = phrases(r"has|have|follows?|with(?! respect)|having")
_BARE = phrases(
    r"(?:an? \w+ )?(?:constants?|independent|iid|uncorrelated|fixed|invertible|differentiable"
    r"|standard normal|symmetric|positive|nonnegative|nonzero|real)(?! variables )"
)
_NEXT_SUBJECT = phrases(
    r"(?:(?:,|and|, and) (?:the (?:[a-z]+ ){1,3})?[SRE](?: (?:,|and) S){0,8} "
    r"(?:is|are|be|has|have|denotes?|follows?|an?|the|constants?)|, (?:the|this|it|its)|[.;?]"
    r"|, [RD]|and [RD])"
)
_ENDS_PREDICATE = {"let", "where", "then", "have", "break", "goal", "since", "recall", "deny"}
_PREPOSITIONS = set("of in to on by between over from at than into about under across".split())
_OF_PAIRS = ("covariance", "correlation", "sum", "product", "difference", "ratio")
_BEFORE_BARE = ("let", "suppose", "and", ",", "with", "since", "if", "for", "where", "")
_DETERMINERS = set("a an the some any each every all two".split())
_STOPS = _PREPOSITIONS | set(
    "let suppose assume consider define given where with and or , : ; ( ) . if when for"
    " since because that then so is are be has have as here using both denote fix take"
    " we which well".split()
)
_MOMENT_OF = phrases(
    rf"the (?P<name>{laws.MOMENT})(?: matrix)? of (?P<owner>S) (?:is|be) (?P<value>{laws.VALUE})"
    r"(?= (?:[.,;] |and |$))"
)


@dataclass(frozen=True)
class Finding:
    index: int  # of the subject among the words
    end: int  # of the words that describe it
    fact: Fact
    is_indirect: bool = False  # as in "the entries of A are positive"


def findings_in(phrase: Phrase) -> Iterator[Finding]:
    has_written_law = any(r"\sim" in word.formula.string for word in phrase.words if word.formula)
    for found in _MOMENT_OF.finditer(phrase.string):
        index = phrase.index(found.start("owner"))
        value = laws.value_of(phrase.words[phrase.index(found.start("value"))])
        if value and found["value"] in (looks.SYMBOL, "zero"):
            fact = Fact(
                _subjects(phrase, index, index + 1), laws.moment_named(found["name"]), (value,)
            )
            yield Finding(index, index + 1, fact)
    for found in _GROUP.finditer(phrase.string):
        start, end = phrase.index(found.start()), phrase.index(found.end())
        if phrase.spelling(end) not in ("dimensional", "th", "by"):
            yield from _about(phrase, start, end, has_written_law)


def _about(phrase: Phrase, start: int, end: int, has_written_law: bool) -> Iterator[Finding]:
    name_start = _start_of_name(phrase, start)
    name, before = phrase[name_start:start], phrase.spelling(name_start - 1)
    yield from _by_name(phrase, name_start, start, end, has_written_law)
    has_article = name.spelling(0) in _DETERMINERS
    is_value = bool(name) and before in ("with", "has", "have", "and") and not has_article
    is_object = is_value or before in _PREPOSITIONS
    # In "the mean of X is zero and Y is positive", only the last one has the verb.
    is_singular = phrase.spelling(end) in ("is", "has", "denotes", "follows")
    is_next = is_value and (phrase.spelling(end) == "be" or bool(phrase.match(_BARE, end)))
    is_pair = phrase.spelling(name_start - 2) in _OF_PAIRS or before == "between"
    if end - start > 1 and (is_singular or is_next) and not is_pair:
        start, is_object, before = end - 1, False, "and"
    said_start = phrase.after(_COPULA, end)
    has_verb = said_start > end or bool(phrase.match(_VERB, end))
    if not has_verb and not (phrase.match(_BARE, end) and before in _BEFORE_BARE):
        return
    said, subjects = _predicate(phrase, said_start), _subjects(phrase, start, end)
    if not subjects or said.spelling(0) in ("", "given", "defined", ":", "D", "R"):
        return
    if is_object and not (phrase.spelling(end) == "with" and has_article):
        if said_start > end and not is_value and facts_of(subjects, said, has_written_law):
            yield Finding(start, end, Fact(subjects, "described"), is_indirect=True)
        return
    facts = facts_of(subjects, said, has_written_law)
    if len(said) == 1 and said.spelling(0) in ("S", "N", "E"):
        facts = [Fact(subjects, "described")]
    yield from (Finding(start, said_start + len(said), fact) for fact in facts)


def _by_name(
    phrase: Phrase, name_start: int, start: int, end: int, has_written_law: bool
) -> Iterator[Finding]:
    """What the words in front say, as in "the design matrix X"."""
    name, before = phrase[name_start:start], phrase.spelling(name_start - 1)
    if not name or before in ("not", "no"):
        return
    if not name.string.endswith("s ") and end - start > 1:
        if before == "and" and phrase.spelling(name_start - 2).islower():
            return  # "mean and variance m and v"
        end = start + 1
    subjects = _subjects(phrase, start, end)
    # Without an article the words may be a verb, and a relation speaks for itself.
    may_say_more = name.spelling(0) in _DETERMINERS and phrase.spelling(start) != looks.RELATION
    for fact in facts_of(subjects, name, has_written_law) if subjects else []:
        if fact.trait != "described" or may_say_more:
            yield Finding(start, end, fact)


def _start_of_name(phrase: Phrase, start: int) -> int:
    index = start
    while index > max(start - _LONGEST_NAME, 0):
        word = phrase.words[index - 1]
        is_size = word.spelling == looks.SHAPE or phrase.spelling(index) == "dimensional"
        if word.spelling in _STOPS or (word.formula and not is_size) or not word.spelling.isascii():
            break
        index -= 1
        if word.spelling in _DETERMINERS:
            break
    return index


def _predicate(phrase: Phrase, start: int) -> Phrase:
    end = start
    while end < min(len(phrase), start + _LONGEST_PREDICATE):
        if phrase.match(_NEXT_SUBJECT, end) or governor_at(phrase, end)[0] in _ENDS_PREDICATE:
            break
        end += 1
        if phrase.spelling(end - 1) == looks.DISPLAY:
            break
    while end > start and phrase.spelling(end - 1) in (",", "and", ")"):
        end -= 1
    return phrase[start:end]


def _subjects(phrase: Phrase, start: int, end: int) -> tuple[Text, ...]:
    names = (looks.named_by(word.formula) for word in phrase.words[start:end] if word.formula)
    return tuple(member for name in names if name for member in looks.members_of(name))
