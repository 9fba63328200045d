"""The book's advice, for your own table and model."""

from scalebook.advice.advising import advise
from scalebook.advice.result import Advice

__all__ = ["Advice", "advise"]
