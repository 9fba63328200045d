"""What the words inside a formula do there."""

import re

CHINESE = "[\u3400-\u9fff]"
_CONDITION = re.compile(
    r"\b(?:for|if|when(?:ever)?|where|provided|assuming|since|because|given|with|as|by|using|from"
    r"|at|on|unless|except|such that|subject to)\b|\bs\.t\b|当|若|如果|其中|因为|由|对",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"(?:and|or|but|so|then|thus|hence|therefore|iff|let|otherwise|else|vs|versus|i\.e|e\.g|which"
    r"|is|are|not|we|the)\b|且|或|和|所以|则|即|故|因此|令|设|时",
    re.IGNORECASE,
)
_ARROWS = {
    **dict.fromkeys(("iff", "if and only if", "当且仅当"), r"\iff"),
    **dict.fromkeys(("implies", "only if"), r"\implies"),
}
_EDGES = " ()[],.;:，。；：（）"
FOR_ALL = "for all"


def bare(words: str) -> str:
    return words.strip(_EDGES).lower()


def arrow_in(words: str) -> str:
    return _ARROWS.get(bare(words), "")


def states_a_condition(words: str) -> bool:
    """Whether a formula after these words qualifies or justifies the one before them."""
    return bool(_CONDITION.search(words))


def is_connective(words: str) -> bool:
    """Whether these are words of a sentence, and so no name of a quantity."""
    start = bare(words)
    return bool(_CONDITION.match(start) or _LINK.match(start) or start in _ARROWS)


def is_name(words: str) -> bool:
    """Whether these can stand for a quantity, as "sample mean" can."""
    is_plain = re.fullmatch(r"[^\W\d_][\w .'-]*", words) is not None
    return is_plain and len(words.split()) <= 3 and not is_connective(words)
