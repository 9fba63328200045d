"""Moments and distributions that are given in words."""

import re

from scalebook.checker.document.prose import looks
from scalebook.checker.document.prose.words import Phrase, Word, phrases
from scalebook.checker.document.text import Text

MOMENT = r"mean|expectation|expected value|variance|standard deviation|covariance"
VALUE = r"[SRNE]|-?\d[\d.]*|zero|one"
_PARAMETER = phrases(
    rf"(?P<name>{MOMENT}|rate|probability|parameters?)(?: (?:vector|matrix|parameter))?"
    rf"(?: (?:of success|of|is|equal to|=))? (?P<value>{VALUE})(?: (?:and|,) (?P<second>[SNR]))?"
    r"|(?P<amount>zero|unit) (?P<moment>mean|variance)"
)
NAME = phrases(
    r"(?:multivariate |univariate )?(?P<standard>standard )?(?P<family>normal|gaussian|poisson"
    r"|bernoulli|exponential|binomial|geometric|uniform)(?:ly)?(?! (?:function|matrix|vector|mean))"
)
_INTERVAL = phrases(r"(?:on|over)(?: the interval)? (?P<value>E)")
_WRITTEN = phrases(r"L")
_BEFORE_NAME = set(
    "a an the is are be iid independent independently distributed from follows follow following"
    " and , jointly two S N".split()
) | {""}
_ONE_PARAMETER = {
    "poisson": ("Poisson", ("parameter", "rate", "mean")),
    "bernoulli": ("Bernoulli", ("parameter", "probability", "mean")),
    "exponential": ("Exp", ("parameter", "rate")),
    "geometric": ("Geom", ("parameter", "probability")),
}


def moment_named(words: str) -> str:
    return "mean" if words.startswith("expect") else words


def value_of(word: Word) -> Text | None:
    if word.formula:
        return looks.named_by(word.formula)
    return Text.at(
        {"zero": "0", "one": "1", "unit": "1"}.get(word.spelling, word.spelling), word.start
    )


def parameters_in(phrase: Phrase) -> dict[str, Text]:
    """By name, from words such as "with mean $\\mu$ and unit variance"."""
    parameters: dict[str, Text] = {}
    for found in _PARAMETER.finditer(phrase.string):
        if phrase.spelling(phrase.index(found.start()) - 1) in ("sample", "conditional", "log"):
            continue
        name = moment_named(found["name"] or found["moment"])
        groups = {name: "value" if found["name"] else "amount"}
        if name == "parameters" and found["second"]:
            groups["second"] = "second"
        for key, group in groups.items():
            value = value_of(phrase.words[phrase.index(found.start(group))])
            if value:
                parameters.setdefault(key, value)
    return parameters


def law_in(phrase: Phrase, parameters: dict[str, Text]) -> Text | None:
    written = phrase.find(_WRITTEN)
    if written < len(phrase):
        return phrase.words[written].formula
    index = phrase.find(NAME)
    found = phrase.match(NAME, index)
    if not found or phrase.spelling(index - 1) not in _BEFORE_NAME:
        return None  # "log-normal" and "negative binomial" are other laws
    law = _spelled(found, phrase, {name: value.string for name, value in parameters.items()})
    return Text.at(law, phrase.words[index].start) if law else None


def _spelled(name: re.Match[str], phrase: Phrase, given: dict[str, str]) -> str:
    family = name["family"]
    if family in ("normal", "gaussian"):
        if name["standard"]:
            return "" if re.search("vector|multivariate|matrix", phrase.string) else "N(0,1)"
        spread = given.get("variance") or given.get("covariance")
        if deviation := given.get("standard deviation"):
            is_bare = re.fullmatch(r"\\?\w+", deviation)
            spread = f"{deviation}^2" if is_bare else f"({deviation})^2"
        return f"N({given['mean']},{spread})" if spread and "mean" in given else ""
    if family == "binomial":
        has_both = "second" in given
        return rf"\mathrm{{Bin}}({given['parameters']},{given['second']})" if has_both else ""
    if family == "uniform":
        found = _INTERVAL.search(phrase.string)
        interval = phrase.words[phrase.index(found.start("value"))].formula if found else None
        ends = (
            re.fullmatch(r"[(\[]([^,]+,[^,]+)[)\]]", interval.string.strip()) if interval else None
        )
        return f"U({ends[1]})" if ends and "discrete" not in phrase.string else ""
    spelling, names = _ONE_PARAMETER[family]
    value = next((given[name] for name in names if name in given), "")
    return rf"\mathrm{{{spelling}}}({value})" if value else ""
