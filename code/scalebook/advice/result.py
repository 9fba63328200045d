"""What `advise` returns."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer

from scalebook.advice.reasons import Reason
from scalebook.advice.showing import as_html, as_text


class Advice(ColumnTransformer):
    """A `ColumnTransformer` that can say why it treats each column as it does.

    `reasons` maps each column's label to its `Reason`. `choice` names the candidate that was
    taken, and `verdict` says why. After a cross-validation, `scores` has a row for each fold and
    `comparison` one for each candidate; otherwise both are None.
    """

    reasons: Mapping[Any, Reason] = MappingProxyType({})
    choice: str = ""
    verdict: str = ""
    scores: pd.DataFrame | None = None
    comparison: pd.DataFrame | None = None

    def fit_transform(self, X: Any, y: Any = None, **params: Any) -> Any:
        return super().fit_transform(self._checked(X), y, **params)

    def transform(self, X: Any, **params: Any) -> Any:
        return super().transform(self._checked(X), **params)

    def _checked(self, X: Any) -> Any:
        """Columns without text names are picked by position, so they must be the advised ones."""
        labels = list(self.reasons)
        if not all(isinstance(label, str) for label in labels):
            shape = X.shape if hasattr(X, "shape") else np.array(X, dtype=object).shape
            if len(shape) != 2 or shape[1] != len(labels):
                raise ValueError(
                    f"X has shape {shape}, but the advice is for {len(labels)} columns"
                )
            if isinstance(X, pd.DataFrame) and set(X) == set(labels) and list(X) != labels:
                raise ValueError(f"X has its columns in the order {list(X)}, and not {labels}")
        return X.tocsr() if sparse.issparse(X) else X

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        for name in ("reasons", "choice", "verdict", "scores", "comparison"):
            if name in vars(self):
                setattr(twin, name, getattr(self, name))
        return twin

    def __str__(self) -> str:
        return as_text(self.verdict, self.comparison, list(self.reasons.values()), links=True)

    def _repr_html_(self) -> str:
        return as_html(self.verdict, self.comparison, list(self.reasons.values()))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        text = as_text(self.verdict, self.comparison, list(self.reasons.values()), links=False)
        return {"text/plain": text, "text/html": self._repr_html_()}
