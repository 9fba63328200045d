"""The rules of chapter 16's chart. Its picture, its text and `advise` are made from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

FENCE = 5  # a value is wild beyond this many IQRs from the median
LOPSIDED = 2  # a tail is long if it reaches this many times as far as the other


@dataclass(frozen=True)
class Evidence:
    """One claim, which says no more than its link shows."""

    kind: Literal["proof", "experiment"]
    claim: str  # the words in [brackets] carry the link
    link: str


@dataclass(frozen=True)
class Rule:
    letter: str
    name: str
    question: str
    advice: str
    detail: str  # how to answer and how to act; this is judgement, not evidence
    reasons: tuple[Evidence, ...]


def proof(claim: str, page: str, result: str) -> Evidence:
    return Evidence("proof", claim, f"{page}.ipynb#result-{result}")


def experiment(claim: str, page: str, section: str) -> Evidence:
    return Evidence("experiment", claim, f"{page}.ipynb#{section}")


def _trial(claim: str) -> Evidence:
    return experiment(claim, "16-choosing", "does-the-chart-work")


TABLE_RULES = (
    Rule(
        "A",
        "trees",
        "Is the model made of trees?",
        "Do not scale",
        "Do subtract a huge offset, and enlarge a column of tiny gaps.",
        (
            proof(
                "Under any strictly increasing map, a cut in the same gap "
                "[makes the same groups] of training rows.",
                "13-trees",
                "split-under-increasing-map",
            ),
            experiment(
                "With a huge offset or tiny gaps, a program [can see a column as constant].",
                "13-trees",
                "where-the-usual-advice-fails",
            ),
        ),
    ),
    Rule(
        "B",
        "no penalty",
        "Is it least squares, logistic or LDA, unpenalized and solved fully?",
        "Optional: z-score for the solver",
        "Answer no if it gets a limited number of gradient steps, or has more columns than rows. "
        "`LogisticRegression()` has a penalty unless you turn it off. Do z-score if the spreads "
        "are many powers of ten apart. A logarithm changes which curves the model can fit, "
        "so it may still be worth trying.",
        (
            proof(
                "If its best weights are unique, least squares [predicts the same in any units].",
                "12-linear-models",
                "least-squares-invariant",
            ),
            proof(
                "A logistic model [has a twin in the new units] with the same loss.",
                "12-linear-models",
                "logistic-invariant",
            ),
            proof(
                "If the covariance matrix has an inverse, [LDA's scores ignore the units].",
                "11-pca-lda",
                "lda-scores-invariant",
            ),
            experiment(
                "On the raw tumours, a solver [fails to reach the best fit].",
                "12-linear-models",
                "the-same-destination-by-a-longer-road",
            ),
            experiment(
                "With spreads far enough apart, least squares [fits worse without a warning].",
                "12-linear-models",
                "where-the-usual-advice-fails",
            ),
        ),
    ),
    Rule(
        "C",
        "shared unit",
        "Are all columns one kind of reading in one unit, like pixels?",
        "Divide them all by one number",
        "A shared unit is not enough: a gap of 1 must matter about equally in every column. "
        "For pixels, divide by the largest possible value. For gradient descent, subtract each "
        "column's mean too.",
        (
            proof(
                "A common factor [multiplies every distance alike].",
                "10-distances",
                "distance-under-rotation",
            ),
            experiment(
                "On the digits, z-scoring each pixel [makes k-NN worse].",
                "10-distances",
                "where-the-usual-advice-fails",
            ),
        ),
    ),
    Rule(
        "D",
        "sparse",
        "Is the table sparse, with zeros that must stay zero?",
        "Max-abs for every column",
        "Every column then reaches 1 in size, though their variances differ. If the amounts have "
        "long tails, first take log1p as in F, which keeps the zeros. One wild value would set "
        "its column's divisor, so correct or cap such values first.",
        (
            experiment(
                "On a table of counts, z-scoring [fills in every zero], and max-abs none.",
                "14-pipelines",
                "sparse-columns",
            ),
        ),
    ),
)

COLUMN_RULES = (
    Rule(
        "E",
        "two values",
        "Does it hold only two values?",
        "Recode them as −1 and 1",
        "One-hot columns may stay at 0 and 1, since a change of category moves two of them.",
        (
            proof(
                "The variance is then [1 for an even split, and never more].",
                "16-choosing",
                "two-values-variance",
            ),
            proof(
                "A z-score would [widen the gap between the two] as one of them gets rarer.",
                "10-distances",
                "rare-feature",
            ),
        ),
    ),
    Rule(
        "F",
        "mostly zeros",
        "Is more than half of it zeros?",
        "log1p, then z-score",
        "First divide by the median size of the values that are not 0. For a negative value, "
        "take log1p of its size and keep the sign. If hardly any values are not 0, the z-score "
        "makes them loud, so consider a yes-or-no column instead.",
        (
            proof(
                "Log1p [depends on the unit], which is why we divide first.",
                "03-outliers",
                "log1p-units",
            ),
            _trial("For 5-NN on long-tailed amounts, this [beats the z-score alone]."),
        ),
    ),
    Rule(
        "G",
        "powers of ten",
        "Is it positive, with a long tail over powers of ten?",
        "Logarithm, clip, then z-score",
        "Say yes if the right tail is long (see H), and the 95th percentile is more than ten "
        "times the 5th. Clip the logarithms as in I, since a value near 0 has a wild logarithm.",
        (
            proof("A logarithm [turns equal ratios into equal gaps].", "03-outliers", "log-units"),
            _trial("Where ratios drive the target, 5-NN [gains from it]."),
        ),
    ),
    Rule(
        "H",
        "skewed",
        "Is it skewed, with one long tail?",
        "Clip, power transform, z-score",
        "Measure from the median to the 5th and the 95th percentile, and call a tail long if it "
        f"reaches more than {LOPSIDED} times as far as the other. Clip as in I. Z-score before "
        "the transform too, to remove the unit. `PowerTransformer` accepts either sign and either "
        "tail.",
        (
            proof(
                "A shift and a positive stretch [leave the skewness unchanged].",
                "02-z-score",
                "skewness-under-units",
            ),
            experiment(
                "A power transform [removes most of the skewness] of the Ames lots.",
                "03-outliers",
                "side-by-side-on-the-ames-lots",
            ),
        ),
    ),
    Rule(
        "I",
        "wild values",
        "Does it have a few wild values?",
        "Clip them, then z-score",
        f"Call a value wild if it is more than {FENCE} interquartile ranges from the median, and "
        "move it back to that limit. (If that range is 0, answer no, and look for errors by eye.) "
        "Better still, correct it if it is an error. "
        "Do not clip if the wild values are what you are looking for.",
        (
            proof(
                "As one value moves away, [the gaps between the other z-scores shrink to 0].",
                "03-outliers",
                "outlier-closes-gaps",
            ),
            _trial("With typing slips in a column, clipping [beats the z-score alone] for 5-NN."),
        ),
    ),
)

OTHERWISE = Rule(
    "J",
    "ordinary",
    "Otherwise",
    "Z-score",
    "This includes a column with known bounds, such as a percentage.",
    (
        proof("Z-scores [have variance 1].", "02-z-score", "z-score-variance"),
        proof(
            "Averaged over all pairs of rows, each column [adds twice its variance] to the "
            "squared distance.",
            "10-distances",
            "mean-squared-distance",
        ),
    ),
)

STAGES = {
    "First, the model and the whole table": TABLE_RULES,
    "If all four are no, each column in turn": (*COLUMN_RULES, OTHERWISE),
}

RULES = {rule.name: rule for rules in STAGES.values() for rule in rules}


def _item(rule: Rule) -> str:
    question = rule.question if rule.question.endswith("?") else f"{rule.question}:"
    lines = [f"- **{rule.letter}. {question} {rule.advice}.** {rule.detail}"]
    for reason in rule.reasons:
        claim = reason.claim.replace("]", f"]({reason.link})")
        lines.append(f"  - *{reason.kind.capitalize()}:* {claim}")
    return "\n".join(lines)


def as_markdown(stages: Mapping[str, Sequence[Rule]] = STAGES) -> str:
    """The chart as nested lists, which wrap on a phone and which a screen reader can follow."""
    return "\n\n".join(
        f"**{title}.** Stop at the first yes.\n\n" + "\n".join(map(_item, rules))
        for title, rules in stages.items()
    )
