"""From a table, and perhaps a target and a model, to a ready transformer."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import is_classifier, is_regressor

from scalebook.advice.columns import read
from scalebook.advice.comparing import FEWEST_ROWS, decide, fold_scores, summary
from scalebook.advice.plans import dense_plans, family, sparse_plans
from scalebook.advice.reasons import Reason, dense_reasons, sparse_reasons
from scalebook.advice.result import Advice
from scalebook.advice.showing import MOST_ROWS
from scalebook.advice.treatments import TREATMENTS
from scalebook.site.sources import configured_site


def advise(
    X: Any,
    y: Any = None,
    estimator: Any = None,
    *,
    scoring: Any = None,
    rounds: int = 2,
    seed: int = 0,
    site: str | None = None,
) -> Advice:
    """An unfitted `ColumnTransformer` for X, with a reason for each column.

    With X alone it follows chapter 16's chart. With a target and a classifier or regressor, it
    compares candidates in `rounds` rounds of five folds, by scikit-learn's `scoring`, and leaves
    the plain z-score only for a clear gain. Pass training rows only.

    `site` is the address of the book's website, for the links.
    """
    if estimator is not None and (isinstance(estimator, type) or not hasattr(estimator, "fit")):
        raise TypeError(f"estimator must be a model such as Ridge(), not {estimator!r}")
    if not isinstance(rounds, Integral) or rounds < 1:
        raise ValueError(f"rounds must be a whole number of at least 1, not {rounds!r}")
    site = configured_site() if site is None else site
    model_family = family(estimator)
    plans: dict[str, Any]
    if sparse.issparse(X):
        if X.ndim != 2 or 0 in X.shape:
            raise ValueError(f"X must be a table of rows and columns, but has shape {X.shape}")
        table, rows, plans = X.tocsr(), X.shape[0], sparse_plans(model_family)
    else:
        table = read(X)
        rows, plans = len(table[0].values), dense_plans(table, model_family)
        _check_columns([column.label for column in table], next(iter(plans.values())))
    target = None if y is None else _target(y, rows)

    scores = comparison = None
    if obstacle := _obstacle(target, estimator, rows, len(plans)):
        choice = "chart" if "chart" in plans and not model_family else next(iter(plans))
        verdict = f"Nothing was compared, because {obstacle}."
        if choice == "chart":
            verdict += (
                " The advice follows the chart, whose steps F to I change a column's shape."
                " That can hurt, so compare it with the plain z-score."
            )
    else:
        assert target is not None
        scores = fold_scores(table, target, estimator, scoring, rounds, seed)
        scores = scores[list(plans)]  # a fold, with fewer rows, may be offered more candidates
        if not np.isfinite(scores).all(axis=None):
            raise ValueError("A fold has no finite score. Give more rows, or another `scoring`.")
        comparison = summary(scores)
        choice, verdict = decide(comparison)

    if sparse.issparse(table):
        reasons = sparse_reasons(table, plans[choice], site, MOST_ROWS)
    else:
        reasons = dense_reasons(table, plans[choice], site)
    advice = Advice(
        _transformers(reasons),
        sparse_threshold=1.0,
        verbose_feature_names_out=False,
    )
    advice.reasons = {reason.column: reason for reason in reasons}
    advice.choice, advice.verdict = choice, verdict
    advice.scores, advice.comparison = scores, comparison
    return advice


def _check_columns(labels: Sequence[Any], plan: Sequence[str]) -> None:
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise ValueError(f"X has more than one column called {repeated[0]!r}")
    if len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError(
            "scikit-learn needs all of the column labels to be text, or none. "
            "Use X.rename(columns=str)."
        )
    if all(TREATMENTS[name].step is None for name in plan):
        raise ValueError("Every column of X is constant, empty or an identifier")


def _target(y: Any, rows: int) -> np.ndarray:
    target = np.asarray(y)
    if target.ndim == 0 or len(target) != rows:
        raise ValueError(f"X has {rows} rows, but y has shape {target.shape}")
    if gaps := pd.isna(target).sum():
        raise ValueError(f"y has missing values, {gaps} in all. Leave those rows out.")
    return target[:, 0] if target.shape[1:] == (1,) else target


def _obstacle(target: np.ndarray | None, estimator: Any, rows: int, candidates: int) -> str:
    """Why there can be no cross-validation, or ""."""
    if target is None or estimator is None:
        return "that takes both a target and a model"
    if not (is_classifier(estimator) or is_regressor(estimator)):
        return "only a classifier's or a regressor's scores can be compared between scalings"
    if candidates < 2:
        return "only one candidate suits this model"
    return f"that takes at least {FEWEST_ROWS} rows" if rows < FEWEST_ROWS else ""


def _transformers(reasons: Sequence[Reason]) -> list[tuple[str, Any, list[Any]]]:
    """A step for each run of neighbours with one treatment, so the columns keep their order."""
    steps = []
    for name, run in groupby(enumerate(reasons), key=lambda pair: pair[1].treatment):
        positions = [position for position, _ in run]
        labels = [reasons[position].column for position in positions]
        chosen = labels if isinstance(labels[0], str) else positions
        steps.append((f"{name.replace(' ', '-')}-{positions[0]}", TREATMENTS[name].make(), chosen))
    return steps
