"""Does this model, on this table, care about the units of the columns?"""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from scalebook.advice import solvers
from scalebook.advice.movement import Answers, distances, relabelled
from scalebook.advice.refits import REFUSALS, Task, Units, fit_and_ask
from scalebook.advice.unit_report import ColumnEffect, UnitReport
from scalebook.advice.unit_table import UnitTable
from scalebook.advice.unit_trials import Trials

MOST_ASKED = 2000
SUPERVISED = ("classifier", "regressor")  # some, like a stack, have no `predict` until fitted


def _tags(estimator: Any) -> Any:
    return get_tags(estimator if hasattr(estimator, "__sklearn_tags__") else BaseEstimator())


def _check_estimator(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise TypeError(f"Pass an estimator, such as {estimator.__name__}(), and not its class.")
    if not hasattr(estimator, "get_params") or not hasattr(estimator, "fit"):
        raise TypeError(f"A {type(estimator).__name__} is not a scikit-learn estimator.")
    predicts = hasattr(estimator, "predict") or hasattr(estimator, "fit_predict")
    if not predicts and _tags(estimator).estimator_type not in SUPERVISED:
        raise TypeError(
            f"{_name(estimator)} makes no predictions. Put it in a pipeline in front of a model."
        )


def _name(estimator: Any) -> str:
    if isinstance(estimator, Pipeline):
        return " → ".join(_name(step) for _, step in estimator.steps if hasattr(step, "fit"))
    return type(estimator).__name__


def _target(y: Any, rows: int) -> Any:
    if y is None:
        return None
    if sparse.issparse(y):
        y = y.tocsr()
    elif not isinstance(y, pd.Series | pd.DataFrame):
        y = np.asarray(y)
    if y.shape[:1] != (rows,):
        raise ValueError(f"X has {rows} rows, but y has the shape {y.shape}.")
    return y


def _task(estimator: Any, table: UnitTable, y: Any, seed: int) -> Task:
    """A quarter of the rows are held out, since some models repeat their training labels."""
    tags = _tags(estimator)
    kind = tags.estimator_type
    if tags.input_tags.pairwise:
        raise ValueError(
            "The model takes precomputed distances or a kernel, which have no columns."
        )
    if y is None and kind in SUPERVISED:
        raise ValueError(f"{_name(estimator)} is a {kind}, so it needs y.")
    y, everything = _target(y, table.rows), np.arange(table.rows)
    predicts_new_rows = kind in SUPERVISED or hasattr(estimator, "predict")
    if kind in ("clusterer", "density_estimator") or not predicts_new_rows:
        return Task(y, everything, everything, True, False, seed)
    numeric_target = y is not None and np.asarray(y).dtype.kind in "iuf"
    regression = kind == "regressor" or (kind is None and numeric_target)
    order = np.random.default_rng(seed).permutation(table.rows)
    labels = list(table.labels())
    if kind == "classifier" and y.ndim == 1:
        labels.append(pd.factorize(np.asarray(y))[0])
    needed = np.zeros(table.rows, dtype=bool)  # the fit must meet every class and category
    for codes in labels:
        needed[order[np.unique(codes[order], return_index=True)[1]]] = True
    held_out = order[~needed[order]][::-1][: table.rows // 4]
    train = np.setdiff1d(everything, held_out)
    asked = np.sort(np.concatenate([held_out, order[np.isin(order, train)]])[:MOST_ASKED])
    return Task(y, train, asked, False, regression, seed)


def _first_fit(model: Any, table: UnitTable, task: Task) -> tuple[Task, Any, Answers]:
    as_given = table.converted({})
    if len(task.train) < table.rows:
        try:
            return task, *fit_and_ask(model, as_given, task)
        except REFUSALS:  # it may need every row, as fixed folds do; if not, this raises again
            task = replace(task, train=np.arange(table.rows))
    return task, *fit_and_ask(model, as_given, task)


def _moved(trials: Trials, units: Units) -> tuple[float, float | None]:
    """The largest move from the caller's units, and the share of labels that change."""
    before, after = trials.plain.at(trials.own), trials.plain.at(units)
    if before is None or after is None:
        return 0.0, None
    changed = relabelled(before, after)
    share = None if changed is None else float(changed.mean())
    largest = float(distances(before, after).max())
    return (share or 0.0 if before.numbers is None else largest), share


def _effects(trials: Trials) -> list[ColumnEffect]:
    effects = []
    for group in trials.culprits():
        units = max(trials.alone(group), key=lambda units: _moved(trials, units)[0])
        movement, changed = _moved(trials, units)
        for i in group:
            j, factor = trials.positions[i], float(2.0 ** units[i])
            if trials.keep_whole and trials.table.is_whole(j):
                factor = trials.table.whole_factor(j, factor)
            name = trials.table.names[j]
            effects.append(ColumnEffect(name, factor, movement, changed, len(group) == 1))
    return sorted(effects, key=lambda effect: (-effect.movement, -(effect.changed or 0)))


def unit_check(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    columns: Iterable[Any] | None = None,
    random_state: int = 0,
) -> UnitReport:
    """Refit copies of `estimator` with the numeric columns of X in other units, and compare.

    `columns` limits the test to those names (for an array, positions). `random_state` picks the
    held-out rows and seeds each part of the model that has no seed. The estimator, X and y are
    left as they are.
    """
    _check_estimator(estimator)
    if not isinstance(random_state, Integral) or not 0 <= random_state < 2**32:
        raise ValueError(f"random_state must be an integer in [0, 2**32), not {random_state!r}.")
    table = UnitTable(X)
    task = _task(estimator, table, y, random_state)
    chosen = list(table.numeric) if columns is None else table.positions(columns)
    if not any(table.spread(j, task.train) for j in chosen):
        raise ValueError("There is no unit to change: no numeric column has two different values.")
    model = solvers.seeded(estimator, random_state)
    task, fitted, given = _first_fit(model, table, task)
    spreads = {j: spread for j in chosen if (spread := table.spread(j, task.train))}
    trials = Trials(model, fitted, table, spreads, task, given)
    refused, earlier_refits = trials.refusing(), 1
    if refused and len(refused) < len(spreads):
        earlier_refits += trials.refits()
        spreads = {j: spread for j, spread in spreads.items() if j not in refused}
        trials = Trials(model, fitted, table, spreads, task, given)
    tried = trials.whole_table()
    if not tried:
        raise ValueError(
            f"{_name(estimator)} could not be fitted in any other units: {trials.plain.refusal}"
        ) from trials.plain.refusal
    cause = trials.cause()
    effects = _effects(trials) if cause == "units" else []
    moves = [_moved(trials, units) for units in tried]
    moves += [(effect.movement, effect.changed) for effect in effects]
    untouched = set(range(len(table.names))) - set(spreads) - set(refused)
    return UnitReport(
        model=_name(estimator),
        cause=cause,
        measure=given.measure,
        movement=max(movement for movement, _ in moves),
        changed=max((share for _, share in moves if share is not None), default=None),
        effects=tuple(effects),
        left_alone=tuple(table.names[j] for j in sorted(untouched)),
        refused=tuple(table.names[j] for j in refused),
        refits=earlier_refits + trials.refits(),
    )
