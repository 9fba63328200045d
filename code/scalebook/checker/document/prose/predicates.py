"""Read what is said of a subject, as in "an $n \\times n$ symmetric matrix with mean zero"."""

from dataclasses import dataclass

from scalebook.checker.document.prose import laws, looks
from scalebook.checker.document.prose.vocabulary import traits_in
from scalebook.checker.document.prose.words import Phrase, Word, phrases
from scalebook.checker.document.text import Text

_TAIL = phrases(
    r"with|having|following|follows?|drawn|sampled|from|of|in|on|for|to|at|that|which|whose|such"
    r"|about|around|given|between|by(?! [SN\d])|as|than|over|under|if|when|whenever|satisfying"
    r"|(?:and |, )?(?:has|have|each)|ie|[(:RD]"
)
_COLLECTION = phrases(r"an? (?:sequence|collection|family|pair) of")
_NEGATION = phrases(r"not|no|never|neither|nor|\w+n't|cannot|may|might|could|perhaps|possibly")
_CARRIES_PARAMETERS = phrases(
    r"(?:of size [SN] )?(?:, |and )?(?:with|having|following|follows?|drawn|sampled|from|has|have"
    r"|each|as|on|over)"
)
_RESTRICTS = phrases(
    r"on|in|for(?! (?:all|each|every))|at|about|around|given|if|when|whenever|to|under"
)
_ANOTHER = phrases(r"(?:of|from|with|to) (?P<other>[SE])")
_OF_SYMBOLS = phrases(
    r"(?:of|between)(?: the)?(?: [a-z]+){0,2}? (?P<first>[SE])(?: and (?P<second>S))?"
)
_IS_MOMENT = phrases(rf"(?:the )?(?:population |true )?(?P<name>{laws.MOMENT})(?: vector| matrix)?")
_IS_COUNT = phrases(r"(?:the )?(?:total )?number of (?!success|head|fail|event|occurr|arriv)\w+")
_DIMENSION = phrases(r"(?P<a>[SNE]|\d+) dimensional|(?:length|dimension|size) (?P<b>[SN])")
_DISTRIBUTED = phrases(r"distribution|distributed|L")
_OWN_PART_ENDS = phrases(r"of (?!success|size|[SN\d]|zero|one)\w+|that|which|whose|given|if|when")
_SHAPE = phrases("H")
_HARMLESS = phrases(
    r"[:D(]|ie|for (?:all|each|every)|of (?:size|length|dimension) [SNH]"
    r"|with (?:respect|[RD])"
)
_JOINT = ("independent", "iid", "uncorrelated")
_STATISTICS = ("sample mean", "sample variance", "sample covariance")


@dataclass(frozen=True)
class Fact:
    subjects: tuple[Text, ...]
    trait: str
    values: tuple[Text, ...] = ()


def facts_of(subjects: tuple[Text, ...], said: Phrase, has_written_law: bool) -> list[Fact]:
    """With `has_written_law`, a formula of the sentence spells out a law that the words name."""
    if said.find(_NEGATION) < len(said):
        return []
    said = _in_english_order(said)
    said = said[said.after(_COLLECTION) :]
    split = said.find(_TAIL)
    head, tail = said[:split], said[split:]
    if said.match(_IS_COUNT):
        is_outcome = any(subject.string[0] in "xyzXYZ" for subject in subjects)  # which may be zero
        return [Fact(subjects, "described" if is_outcome else "natural")]
    moments = _as_moment(subjects, head, tail)
    traits = traits_in(_without_law(head))
    if tail.match(_RESTRICTS) and head.find(laws.NAME) == len(head):
        traits = [trait for trait in traits if trait in ("function", "constant")] + ["described"]
    other = tail.match(_ANOTHER)
    if traits and traits[-1] in _JOINT and tail.spelling(0) in ("of", "with"):
        if other:
            return [Fact((s, *_texts(tail, other.start("other"))), traits[-1]) for s in subjects]
        if tail.spelling(0) == "of" and tail.spelling(1) not in ("size", "each", "one"):
            return [Fact(subjects, "described")]
    facts = moments + [Fact(subjects, t, _values(t, head, tail)) for t in traits]
    for sort in ("vector", "matrix"):
        values = _values(sort, head, tail)
        if values and sort not in traits and any(sort in trait for trait in traits):
            facts.append(Fact(subjects, sort, values))
    own = said[: split + tail.find(_OWN_PART_ENDS)]
    random = _as_random(subjects, own) if not tail or tail.match(_CARRIES_PARAMETERS) else []
    names_law = min(own.find(_DISTRIBUTED), own.find(laws.NAME)) < len(own)
    if names_law:
        is_unread = not has_written_law and not any(fact.trait == "law" for fact in random)
    else:
        is_read = random or moments or any(t in (*_STATISTICS, "function") for t in traits)
        is_unread = bool(tail) and not is_read and not tail.match(_HARMLESS)
    if "described" in traits and head.words:
        random = [] if names_law else random  # "approximately normal"
    return facts + random + ([Fact(subjects, "described")] if is_unread else [])


def _in_english_order(said: Phrase) -> Phrase:
    """Chinese puts what qualifies a noun before it, joined by 的."""
    spellings = [word.spelling for word in said.words]
    if "的" not in spellings:
        return said
    index = spellings.index("的")
    before, after = said.words[:index], said.words[index + 1 :]
    if before and before[0].formula:
        return Phrase([*after, Word("of", before[0].start, before[0].piece), *before])
    if before and before[0].spelling in ("with", "from", "follows"):
        return Phrase([*after, *before])
    return Phrase([*before, *after])


def _without_law(head: Phrase) -> Phrase:
    index = head.find(laws.NAME)
    kept = [*head.words[:index], *head.words[head.after(laws.NAME, index) :]]
    return Phrase([word for word in kept if word.spelling != looks.LAW])


def _texts(phrase: Phrase, *positions: int) -> tuple[Text, ...]:
    values = (laws.value_of(phrase.words[phrase.index(p)]) for p in positions if p >= 0)
    return tuple(value for value in values if value)


def _values(trait: str, head: Phrase, tail: Phrase) -> tuple[Text, ...]:
    if trait in _STATISTICS:
        data = tail.match(_OF_SYMBOLS)
        return _texts(tail, data.start("first"), data.start("second")) if data else ()
    if trait not in ("matrix", "vector"):
        return ()
    near = Phrase([*head.words, *(tail.words[:3] if tail.spelling(0) == "of" else ())])
    index = near.find(_SHAPE)
    shape = near.words[index].formula if index < len(near) else None
    if shape:
        rows, columns = looks.sizes_of(shape)
        if trait == "matrix":
            return rows, columns
        return (rows,) if columns.string == "1" else ()
    size = _DIMENSION.search(near.string)
    return _texts(near, size.start("a"), size.start("b")) if size and trait == "vector" else ()


def _as_moment(subjects: tuple[Text, ...], head: Phrase, tail: Phrase) -> list[Fact]:
    """The subject is the value in "$\\mu$ is the mean of $X$"."""
    moment, of = _IS_MOMENT.fullmatch(head.string), tail.match(_OF_SYMBOLS)
    if not moment or not of or len(subjects) != 1:
        return []
    if tail.spelling(tail.index(of.end())) not in ("", ",", "and", ":", "D"):
        return []
    owners = _texts(tail, of.start("first"), of.start("second"))
    if any("," in owner.string for owner in owners):
        return []  # the mean of a list is no expectation
    return [Fact(owners, laws.moment_named(moment["name"]), subjects)]


def _as_random(subjects: tuple[Text, ...], said: Phrase) -> list[Fact]:
    parameters = laws.parameters_in(said)
    facts = [
        Fact(subjects, name, (value,))
        for name, value in parameters.items()
        if name in ("mean", "variance", "standard deviation", "covariance")
    ]
    law = laws.law_in(said, parameters)
    return [*facts, Fact(subjects, "law", (law,))] if law else facts
