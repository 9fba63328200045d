"""The book's advice, applied to your own table and model."""

from scalebook.advice.unit_report import UnitReport
from scalebook.advice.units import unit_check

__all__ = ["UnitReport", "unit_check"]
