"""Chapter 16's chart, under the name that notebooks import. Its rules are those of `advise`."""

from scalebook.advice.chart import (
    COLUMN_RULES,
    FENCE,
    LOPSIDED,
    OTHERWISE,
    STAGES,
    TABLE_RULES,
    Evidence,
    Rule,
    as_markdown,
)

__all__ = [
    "COLUMN_RULES",
    "FENCE",
    "LOPSIDED",
    "OTHERWISE",
    "STAGES",
    "TABLE_RULES",
    "Evidence",
    "Rule",
    "as_markdown",
]
