"""The book's advice, applied to your own table and model."""

from scalebook.advice.advising import advise
from scalebook.advice.result import Advice
from scalebook.advice.unit_report import UnitReport
from scalebook.advice.units import unit_check

__all__ = ["Advice", "UnitReport", "advise", "unit_check"]
