"""What can be done to a column, in words and as a step, with the evidence for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from scalebook.advice.chart import RULES, Evidence, experiment, proof
from scalebook.advice.steps import Categories, Numbers, SparseNumbers


@dataclass(frozen=True)
class Treatment:
    name: str
    letter: str  # in the chart, or "" for what the chart does not ask about
    action: str
    evidence: tuple[Evidence, ...]
    step: Callable[[], Any] | None

    def make(self) -> Any:
        """An unfitted transformer, or "drop"."""
        return "drop" if self.step is None else self.step()


def _from_chart(name: str, step: Callable[[], Any], action: str = "") -> Treatment:
    rule = RULES[name]
    return Treatment(name, rule.letter, action or rule.advice, rule.reasons, step)


_AS_IT_IS = partial(Numbers, scale="none")
_ONE_HOT = experiment(
    "Z-scoring a one-hot column [makes a rare category loud].", "14-pipelines", "categories"
)
_SPARSE = RULES["sparse"].reasons
_BOUNDED = proof(
    "Min-max puts the training values [between 0 and 1].", "01-min-max", "min-max-bounds"
)
_NO_RANGE = experiment(
    "A constant column [has no range] to divide by.", "01-min-max", "a-constant-column-has-no-range"
)
_TINY_GAPS = RULES["trees"].reasons[1:]

GAPS = experiment(
    "Gaps are filled before any scaling, and [the order matters].",
    "14-pipelines",
    "missing-values",
)
BOUNDS = proof(
    "Min-max would leave an evenly spread column [a twelfth of the variance] of a z-score.",
    "16-choosing",
    "even-spread-variance",
)

_ALL = (
    _from_chart("trees", _AS_IT_IS),
    _from_chart("no penalty", Numbers, "Z-score, for the solver"),
    _from_chart("shared unit", partial(Numbers, scale="one divisor")),
    _from_chart("sparse", SparseNumbers, "Max-abs"),
    _from_chart("two values", partial(Numbers, "two values", "none")),
    *(
        _from_chart(name, partial(Numbers, name))
        for name in ("mostly zeros", "powers of ten", "skewed", "wild values", "ordinary")
    ),
    Treatment("z-score", "", "Z-score", RULES["ordinary"].reasons, Numbers),
    Treatment("tiny gaps", "A", "Z-score, so that trees see its gaps", _TINY_GAPS, Numbers),
    Treatment("min-max", "", "Min-max", (_BOUNDED,), partial(Numbers, scale="min-max")),
    Treatment(
        "never negative",
        "",
        "Min-max and clip, since the model takes no negative values",
        (_BOUNDED,),
        partial(Numbers, scale="clipped min-max"),
    ),
    Treatment("one-hot", "E", "Leave it at 0 and 1", (_ONE_HOT,), _AS_IT_IS),
    Treatment("categories", "", "One-hot code it", (_ONE_HOT,), Categories),
    Treatment(
        "date",
        "",
        "Count in seconds, then z-score",
        (proof("Z-scores are [the same in any unit].", "08-covariance", "z-score-unit-free"),),
        partial(Numbers, kind="date"),
    ),
    Treatment(
        "date never negative",
        "",
        "Count in seconds, then min-max and clip",
        (_BOUNDED,),
        partial(Numbers, scale="clipped min-max", kind="date"),
    ),
    Treatment("constant", "", "Drop it", (_NO_RANGE,), None),
    Treatment(
        "identifier",
        "",
        "Drop it, or encode it yourself",
        (
            experiment(
                "One-hot coding makes [a column for each category].", "14-pipelines", "categories"
            ),
        ),
        None,
    ),
    Treatment(
        "sparse trees", "A", "Do not scale", RULES["trees"].reasons, partial(SparseNumbers, "none")
    ),
    Treatment(
        "sparse log1p",
        "D",
        "log1p, then max-abs",
        (*_SPARSE, RULES["mostly zeros"].reasons[0]),
        partial(SparseNumbers, log1p=True),
    ),
    Treatment(
        "sparse unit variance",
        "",
        "Divide by the standard deviation, and do not centre",
        (*_SPARSE, RULES["ordinary"].reasons[1]),
        partial(SparseNumbers, "unit variance"),
    ),
)
TREATMENTS = {treatment.name: treatment for treatment in _ALL}
