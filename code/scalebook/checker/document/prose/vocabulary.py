"""The adjectives and nouns that describe a symbol, and the traits that each of them gives."""

import re

from scalebook.checker.document.prose.words import Phrase, phrases

ADJECTIVES = {
    r"positive semi ?definite|non ?negative definite|psd": "positive semidefinite",
    r"positive definite": "positive definite",
    r"non ?negative": "nonnegative",
    r"non ?zero": "nonzero",
    r"positive": "positive",
    r"negative": "negative",
    r"real(?: valued)?": "real",
    r"fixed|deterministic|non ?random": "constant",
    r"iid|independent(?:ly)?(?: and| ,)? identically(?: distributed)?": "iid",
    r"(?:pairwise independent|uncorrelated)": "uncorrelated",
    r"independent(?:ly)?": "independent",
    r"square": "square",
    r"symmetric": "symmetric",
    r"orthogonal": "orthogonal",
    r"invertible|non ?singular": "invertible",
    r"diagonal": "diagonal",
    r"idempotent": "idempotent",
    r"differentiable|smooth": "differentiable",
    r"increasing": "increasing",
    r"decreasing": "decreasing",
    r"convex": "convex",
    r"concave": "concave",
}
NOUNS = {
    r"random (?:column )?vectors?": "random vector",
    r"random matri(?:x|ces)": "random matrix",
    r"(?:random )?samples?(?! \w)": "iid",
    r"random(?: variables?)?|rvs?|estimators?|noise(?: terms?)?(?! \w)": "random",
    r"(?:covariance|correlation|precision) matri(?:x|ces)": "covariance matrix",
    r"identity(?: matrix)?": "identity matrix",
    r"sample (?:mean|average)s?": "sample mean",
    r"sample variances?": "sample variance",
    r"sample covariance": "sample covariance",
    r"sample sizes?|batch size|natural numbers?": "natural",
    r"integers?|whole numbers?": "integer",
    r"reals": "real",
    r"(?:success )?probabilit(?:y|ies)": "probability",
    r"constants?|scalars?": "constant",
    r"(?:column )?vectors?": "vector",
    r"matri(?:x|ces)": "matrix",
    r"functions?|densit(?:y|ies)|pdf|pmf|cdf": "function",
    r"(?:noise |error |population )?(?:standard deviations?|variances?)|(?:learning )?rates?"
    r"|length|radius|precision|scale|step size|temperature|bandwidth": "scale",
}
# These add nothing that could make a line true.
_NEUTRAL = (
    r"an?|the|some|any|all|each|every|both|two|three|and|,|also|known|unknown|given|arbitrary"
    r"|strictly|monotonically|mutually|jointly|statistically|continuous(?:ly)?|discrete|twice|finite"
    r"|design|data|measured|observed|input|true|common|same|respectively|distributed|column"
    r"|H|[SNE\d]+ (?:dimensional|by [SN\d]+)|[SN](?= \w)|(?:zero|unit) (?:mean|variance)|mean zero"
)
_PLAIN_NOUNS = (
    r"numbers?|variables?|parameters?|values?|points?|observations?|quantit(?:y|ies)|terms?"
    r"|trials|draws|copies|means?|expectation|expected value|index|distribution|sequence"
)
_ENTRIES = [
    *((phrases(pattern), trait, False) for pattern, trait in ADJECTIVES.items()),
    (phrases(_NEUTRAL), "", False),
    *((phrases(pattern), trait, True) for pattern, trait in NOUNS.items()),
    (phrases(_PLAIN_NOUNS), "", True),
]
_SORTS = {"random", "random vector", "random matrix", "vector", "matrix", "function"}
_MATRICES = {"matrix", "random matrix", "covariance matrix", "identity matrix"}
_SIGNS = {"positive", "negative", "nonnegative", "nonzero", "real"}
_OF_MATRICES = {"square", "symmetric", "orthogonal", "invertible", "diagonal", "idempotent"}
_HEDGE = re.compile(r"\b(?:or|either|\w+ly|almost|piecewise|row)\b")


def traits_in(name: Phrase) -> list[str]:
    """The traits that a noun phrase gives, such as "a fixed symmetric matrix"."""
    adjectives: list[str] = []
    nouns: list[str] = []
    unknown: list[str] = []
    is_head_known = True
    index = 0
    while index < len(name):
        for pattern, trait, is_noun in _ENTRIES:
            end = name.after(pattern, index)
            if end > index:
                (nouns if is_noun else adjectives).append(trait)
                is_head_known = is_head_known or is_noun
                break
        else:
            end, is_head_known = index + 1, False
            unknown.append(name.spelling(index))
        index = end
    if len(nouns) > 1 and " and " in name.string and "iid" not in adjectives:
        return ["described"]  # "the mean and variance" are of one subject each
    if not is_head_known or _HEDGE.search(" ".join(unknown)):
        return ["described"]  # "the negative log-likelihood" is not negative
    traits = _fitting([a for a in adjectives if a], [n for n in nouns if n], bool(nouns))
    if unknown:
        is_sorted = any(trait in _SORTS for trait in traits)
        traits = [*(traits if is_sorted else []), "described"]
    return traits


def _fitting(adjectives: list[str], nouns: list[str], has_noun: bool) -> list[str]:
    """Only the last noun says what a thing is, and not every adjective means the same of it."""
    head = nouns[-1] if nouns else ""
    if head == "constant" and has_noun:
        adjectives, head = [*adjectives, *nouns], ""
    elif head in _SORTS - {"function"}:
        adjectives = [*adjectives, *(noun for noun in nouns[:-1] if noun == "constant")]
    if head == "integer" and "positive" in adjectives:
        adjectives, head = [a for a in adjectives if a != "positive"], "natural"
    misfits: set[str] = set()
    if head in _MATRICES or head in ("vector", "random vector", "function"):
        misfits |= _SIGNS
    if has_noun and head not in _MATRICES:
        misfits |= _OF_MATRICES
    if head == "vector":
        misfits.add("independent")  # which may mean linearly so
    traits = [
        a if a not in misfits else "described"
        for a in adjectives
        if a != "real" or a not in misfits
    ]
    if head in _SORTS and any(noun not in ("constant", head) for noun in nouns):
        traits.append("described")  # "a probability vector"
    return [*traits, head] if head else traits
