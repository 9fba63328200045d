"""Compare two ways of training on the same folds. Chapter 12 explains the method."""

import pandas as pd
from scipy import stats
from sklearn.model_selection import RepeatedKFold


def repeated_folds(rounds: int = 4, seed: int = 0) -> RepeatedKFold:
    """Five folds, shuffled anew for each round. With seed 0 the first round is `held_out.FOLDS`."""
    return RepeatedKFold(n_splits=5, n_repeats=rounds, random_state=seed)


def gains(scores: pd.DataFrame, baseline: str = "raw", folds: int = 5) -> pd.DataFrame:
    """Each other column's mean gain over `baseline`, with the ends of a 95% interval.

    `scores` has a row for each fold of one or more rounds of `folds`-fold cross-validation.
    Training sets overlap, so the gains are correlated. The interval allows for that as Nadeau and
    Bengio do: the variance of the mean is s² (1/rows + test size/training size), not s²/rows.
    """
    if baseline not in scores:
        raise ValueError(f"no column is called {baseline!r}; the columns are {list(scores)}")
    if folds < 2 or len(scores) < folds or len(scores) % folds:
        raise ValueError(f"{len(scores)} rows are not whole rounds of {folds} folds")
    if scores.isna().any(axis=None):
        raise ValueError("a score is missing; every column needs one for every fold")
    differences = scores.drop(columns=baseline).sub(scores[baseline], axis="index")
    error = (differences.var() * (1 / len(scores) + 1 / (folds - 1))) ** 0.5
    mean, reach = differences.mean(), stats.t.ppf(0.975, len(scores) - 1) * error
    return pd.DataFrame({"gain": mean, "low": mean - reach, "high": mean + reach})


def with_interval(
    scores: pd.DataFrame, baseline: str = "raw", folds: int = 5, decimals: int = 1
) -> pd.Series:
    """`gains` as text, such as "+3.0 (0.4 to 5.6)"."""
    form = f"{{:+z.{decimals}f}} ({{:z.{decimals}f}} to {{:z.{decimals}f}})"
    return gains(scores, baseline, folds).apply(lambda row: form.format(*row), axis="columns")
