"""Private copies of a model: one with its randomness fixed, and one solved more fully."""

from collections.abc import Iterator
from copy import deepcopy
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import (
    GammaRegressor,
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    TweedieRegressor,
)

NEWTON_WIDTH = 500  # Newton's method stores a square matrix of this side
HAS_NEWTON = (LogisticRegression, PoissonRegressor, GammaRegressor, TweedieRegressor)


def parts(model: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """Every estimator and splitter in a model. `get_params` misses splitters and search grids."""
    seen = set() if seen is None else seen
    if id(model) in seen or isinstance(model, type):
        return
    inner: Any = ()
    if isinstance(model, dict):
        inner = model.values()
    elif isinstance(model, list | tuple):
        inner = model
    elif isinstance(model, np.ndarray) and model.dtype == object:
        inner = model.flat
    elif hasattr(model, "get_params") or hasattr(model, "get_n_splits"):
        yield model
        inner = getattr(model, "__dict__", {}).values()
    seen.add(id(model))
    for part in inner:
        yield from parts(part, seen)


def seeded(estimator: Any, seed: int) -> Any:
    model = deepcopy(clone(estimator))  # a frozen estimator is its own clone
    for part in parts(model):
        if vars(part).get("random_state", 0) is None:
            part.random_state = seed
    return model


def _seeks_an_optimum(part: Any) -> bool:
    """False where the steps are the model: descent with a step size, or on a chosen budget."""
    settings = vars(part)
    if not settings.get("tol") or "max_iter" not in settings or "n_iter_no_change" in settings:
        return False
    if "n_init" in settings:  # a search from several starts has many optima
        return False
    usual = getattr(signature(type(part)).parameters.get("max_iter"), "default", None)
    return not (isinstance(usual, int) and 0 < (part.max_iter or usual) < usual)


def tighten(model: Any, width: int) -> bool:
    """Make each solver in `model` go on to its optimum. Says whether there was any."""
    found = False
    for part in parts(model):
        if isinstance(part, LinearRegression):
            part.tol = min(part.tol, 1e-13)
        elif not _seeks_an_optimum(part):
            continue
        elif part.max_iter is None or part.max_iter < 0:  # nothing else would stop it
            part.tol = min(part.tol, 1e-7)
        else:
            part.tol, part.max_iter = min(part.tol, 1e-11), max(part.max_iter, 2000)
            has_l1 = getattr(part, "l1_ratio", 0) or getattr(part, "penalty", None) == "l1"
            if isinstance(part, HAS_NEWTON) and width <= NEWTON_WIDTH and not has_l1:
                part.solver = "newton-cholesky"
                if getattr(part, "dual", False):
                    part.dual = False
        found = True
    return found


def few_newton_steps(model: Any) -> bool:
    """Stop Newton's method early, in a tightened model. Says whether it is used.

    Each of its steps is the same in any units, even where separable classes leave no optimum.
    """
    found = [part for part in parts(model) if vars(part).get("solver") == "newton-cholesky"]
    for part in found:
        part.max_iter = 6
    return bool(found)


def drop_smoothing(model: Any) -> bool:
    """Shrink naive Bayes's guard against a variance of 0. Says whether there was any."""
    guarded = [part for part in parts(model) if 0 < vars(part).get("var_smoothing", 0) <= 1e-9]
    for part in guarded:
        part.var_smoothing = 1e-30
    return bool(guarded)
