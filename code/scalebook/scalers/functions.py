"""Fit and scale in one call.

Each function takes a flat sample, or a table with one feature to a column. A Series, a frame
or a masked array comes back as one, with its labels or mask. To scale later data in the same
way, as a test set must be, use the classes.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scalebook.scalers.base import Scaler
from scalebook.scalers.frames import is_frame, is_series, like, wrapped
from scalebook.scalers.reading import as_array
from scalebook.scalers.transformers import MeanNorm, MinMax, ZScore


def min_max(data: Any, feature_range: tuple[float, float] = (0, 1), bounds: Any = None) -> Any:
    """(x - min) / (max - min), stretched onto `feature_range`. See `MinMax`.

    >>> min_max([1, 2, 5], feature_range=(-1, 1))
    array([-1. , -0.5,  1. ])
    """
    return _scale(MinMax(feature_range, bounds=bounds), data)


def mean_normalize(data: Any) -> Any:
    """(x - mean) / (max - min). See `MeanNorm`.

    >>> mean_normalize([2, 5, 8])
    array([-0.5,  0. ,  0.5])
    """
    return _scale(MeanNorm(), data)


def z_score(data: Any, ddof: int = 0, with_mean: bool = True) -> Any:
    """(x - mean) / s, where s has the divisor n - `ddof`. See `ZScore`.

    >>> z_score([2, 5, 8], ddof=1)
    array([-1.,  0.,  1.])
    """
    return _scale(ZScore(ddof, with_mean), data)


def _scale(scaler: Scaler, data: Any) -> Any:
    scaler.set_output(transform="default")  # whatever scikit-learn's global setting is
    if isinstance(data, pd.Series):
        scaled = _scale(scaler, data.to_frame()).to_numpy()[:, 0]
        return pd.Series(scaled, index=data.index, name=data.name)
    if isinstance(data, pd.DataFrame):
        # scikit-learn takes only unique names of one type. A frame may have any labels.
        names = data.columns.tolist()
        if len(set(map(type, names))) > 1:
            names = list(map(str, names))
        if len(set(names)) < len(names):
            names = [f"{name} (position {position})" for position, name in enumerate(names)]
        scaled = scaler.fit_transform(data.set_axis(names, axis="columns"))
        return pd.DataFrame(scaled, index=data.index, columns=data.columns, copy=False)
    if isinstance(data, pd.Index | pd.api.extensions.ExtensionArray):
        return _scale(scaler, pd.Series(data)).to_numpy(copy=True)
    if is_series(found := wrapped(data)):
        column = like(found.to_frame(), scaler.fit_transform(found.to_frame().to_native()))
        return column.get_column(found.name).to_native()
    if is_frame(found):
        return like(found, scaler.fit_transform(data)).to_native()
    data = as_array(data)
    if np.ndim(data) == 1 and not sparse.issparse(data):
        return scaler.fit_transform(np.reshape(data, (-1, 1)))[:, 0]
    return scaler.fit_transform(data)
