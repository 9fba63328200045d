"""Paired comparisons, under the name that notebooks import. `advise` uses the same ones."""

from scalebook.advice.paired import gains, repeated_folds, with_interval

__all__ = ["gains", "repeated_folds", "with_interval"]
