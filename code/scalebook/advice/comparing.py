"""Scores the candidates on the same folds, and says what the scores can settle."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import RepeatedStratifiedKFold

from scalebook.advice.columns import Column
from scalebook.advice.paired import gains, repeated_folds
from scalebook.advice.plans import Plan, dense_plans, family, sparse_plans
from scalebook.advice.treatments import TREATMENTS

FEWEST_ROWS = 20


def fold_scores(
    table: Any, y: np.ndarray, model: Any, scoring: Any, rounds: int, seed: int
) -> pd.DataFrame:
    """A row for each fold and a column for each candidate. `table` is columns, or sparse rows."""
    scorer, folds = check_scoring(model, scoring), repeated_folds(rounds, seed)
    if is_classifier(model) and y.ndim == 1 and pd.Series(y).value_counts().min() >= 5:
        folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=rounds, random_state=seed)
    # Left random, a model would differ between candidates by chance, and between calls.
    unseeded = [
        name
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    seeded = clone(model).set_params(**dict.fromkeys(unseeded, seed))
    return pd.DataFrame(
        {
            name: scorer(clone(seeded).fit(seen, y[train]), unseen, y[test])
            for name, seen, unseen in _prepared(table, family(model), train, test)
        }
        for train, test in folds.split(y, y)
    )


def _prepared(
    table: Any, model_family: str, train: np.ndarray, test: np.ndarray
) -> Iterator[tuple[str, Any, Any]]:
    """Each candidate's two tables. Its rules and its numbers come from the training rows alone."""
    if sparse.issparse(table):
        for name, treatment in sparse_plans(model_family).items():
            step = TREATMENTS[treatment].make().fit(table[train])
            yield name, step.transform(table[train]), step.transform(table[test])
        return
    seen = [column.take(train) for column in table]
    for name, plan in dense_plans(seen, model_family).items():
        rows = _follow(plan, seen, table)
        yield name, rows[train], rows[test]


def _follow(plan: Plan, seen: Sequence[Column], whole: Sequence[Column]) -> np.ndarray:
    blocks, sources = [], []
    for name in dict.fromkeys(plan):
        if TREATMENTS[name].step is not None:
            chosen = [i for i, treatment in enumerate(plan) if treatment == name]
            step = TREATMENTS[name].make().learn([seen[i] for i in chosen])
            blocks.append(step.apply([whole[i] for i in chosen]))
            sources.append(np.repeat(chosen, step.widths()))
    if not blocks:  # every column is constant in this fold
        return np.zeros((len(whole[0].values), 1))
    # In the table's own order, because a seeded forest picks its columns by position.
    return np.hstack(blocks)[:, np.argsort(np.concatenate(sources), kind="stable")]


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    """Each candidate's mean score, and its gain over the first with a 95% interval."""
    default = scores.columns[0]
    table = gains(scores, default).reindex(scores.columns, fill_value=0.0)
    table.insert(0, "score", scores.mean())
    noise = 1e-6 * scores[default].abs().mean()  # a steady gain this small is a solver's rounding
    table["verdict"] = np.select(
        [table.index == default, table["low"] > noise, table["high"] < -noise],
        ["default", "better", "worse"],
        "cannot tell",
    )
    return table


def decide(comparison: pd.DataFrame) -> tuple[str, str]:
    """The candidate to use and why. Only a clear gain displaces the default."""
    default, verdicts = comparison.index[0], comparison["verdict"]
    if (verdicts == "better").any():
        best = comparison["gain"][verdicts == "better"].idxmax()
        why = f"“{best}” clearly beats “{default}” in cross-validation, so the advice follows it."
        if others := [name for name in verdicts.index[verdicts == "better"] if name != best]:
            why += f" So does {_listed(others)}, with a smaller mean gain."
        return best, why
    if tied := list(verdicts.index[verdicts == "cannot tell"]):
        return default, (
            f"The data cannot tell “{default}” apart from {_listed(tied)}, "
            f"so the advice keeps “{default}”, the default."
        )
    return default, f"“{default}” clearly beats every other candidate in cross-validation."


def _listed(names: Sequence[str]) -> str:
    return " or ".join(f"“{name}”" for name in names)
