"""What `unit_check` found, as values, as text and as HTML."""

from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import Any, Literal

from scalebook.advice.movement import Measure

Cause = Literal["units", "tolerance", "noise", "none"]

SHOWN = 12
CELL = "text-align: right; padding: 0.15em 0.6em"
EXPLANATIONS = {
    "units": "Scale the columns below, unless their units are meant to weigh them.",
    "tolerance": "That comes from a tolerance in the program, and not from the model's formula. "
    "If it is too much for you, z-score the columns first.",
    "noise": "Refits in almost the same units move them too, so that is put down to ties, "
    "rounding or randomness.",
}
MOVES = {
    "probability": "a probability moved by up to {:.2g}",
    "score": "a score moved by up to {:.2g} standard deviations",
    "prediction": "a prediction moved by up to {:.2g} standard deviations of the target",
}


@dataclass(frozen=True)
class ColumnEffect:
    column: Any  # its name, or its position where there are no names
    factor: float
    movement: float
    changed: float | None
    alone: bool  # False if it was only tried together with its neighbours


def _listed(names: tuple[Any, ...]) -> str:
    more = f" and {len(names) - SHOWN} more" if len(names) > SHOWN else ""
    return ", ".join(map(str, names[:SHOWN])) + more


@dataclass(frozen=True, repr=False)
class UnitReport:
    """The fields are described in docs/unit-check.md."""

    model: str
    cause: Cause
    measure: Measure
    movement: float
    changed: float | None
    effects: tuple[ColumnEffect, ...]
    left_alone: tuple[Any, ...]
    refused: tuple[Any, ...]
    refits: int

    @property
    def depends_on_units(self) -> bool:
        return self.cause == "units"

    @property
    def columns(self) -> list[Any]:
        """The columns whose units matter, the largest movement first."""
        return [effect.column for effect in self.effects]

    def _headline(self) -> str:
        if self.cause == "tolerance":
            return f"{self.model} does not depend on units, but its arithmetic does."
        return f"{self.model} {'depends' if self.depends_on_units else 'does not depend'} on units."

    def _summary(self) -> str:
        if self.cause == "none":
            return f"No prediction moved noticeably in {self.refits} refits."
        found = [MOVES[self.measure].format(self.movement)] if self.measure in MOVES else []
        if self.changed is not None:
            what = "cluster" if self.measure == "cluster" else "label"
            found.append(f"up to {self.changed:.1%} of the rows changed {what}")
        advice = EXPLANATIONS[self.cause]
        if self.depends_on_units and not self.effects:
            advice = "No column did that on its own."
        return f"In other units, {', and '.join(found)}. {advice}"

    def _table(self) -> list[list[str]]:
        """The headings, then a row for each column shown."""
        has_size, has_labels = self.measure in MOVES, self.changed is not None
        rows = [["column", "values"] + ["largest move"] * has_size + ["rows changed"] * has_labels]
        for effect in self.effects[:SHOWN]:
            factor = effect.factor
            rows.append(
                [f"{effect.column}{'' if effect.alone else ' *'}"]
                + [f"× {factor:,.10g}" if factor >= 1 else f"÷ {1 / factor:,.10g}"]
                + [f"{effect.movement:.2g}"] * has_size
                + [f"{effect.changed or 0:.1%}"] * has_labels
            )
        return rows if self.effects else []

    def _notes(self) -> list[str]:
        notes = []
        if len(self.effects) > SHOWN:
            notes.append(f"{len(self.effects) - SHOWN} more are in .effects.")
        if not all(effect.alone for effect in self.effects[:SHOWN]):
            notes.append("* Tried in a group. Pass columns=[...] to try these one by one.")
        if self.left_alone:
            notes.append(f"Left as they were: {_listed(self.left_alone)}.")
        if self.refused:
            notes.append(f"Not tested, as the model refuses other units: {_listed(self.refused)}.")
        return notes

    def __repr__(self) -> str:
        table = self._table()
        widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in table
        ]
        notes = [fill(note, 80) for note in self._notes()]
        return "\n".join([self._headline(), fill(self._summary(), 80), *lines, *notes])

    def _repr_html_(self) -> str:
        rows = [
            "".join(f'<{tag} style="{CELL}">{escape(cell)}</{tag}>' for cell in row)
            for i, row in enumerate(self._table())
            for tag in ["td" if i else "th"]
        ]
        body = "".join(f"<tr>{row}</tr>" for row in rows[1:])
        table = f"<thead><tr>{rows[0]}</tr></thead><tbody>{body}</tbody>" if rows else ""
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{escape(self._headline())}</strong> {escape(self._summary())}</p>"
            + (f'<table class="dataframe">{table}</table>' if table else "")
            + "".join(f"<p>{escape(note)}</p>" for note in self._notes())
            + "</div>"
        )
