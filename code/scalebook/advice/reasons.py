"""What was seen in each column, what is advised for it, and why."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from scalebook.advice.chart import OTHERWISE, Evidence
from scalebook.advice.columns import NUMERAL, Column
from scalebook.advice.links import address
from scalebook.advice.shapes import fences, rule_for
from scalebook.advice.steps import MOST_CATEGORIES
from scalebook.advice.treatments import BOUNDS, GAPS, TREATMENTS

BARS = 20


@dataclass(frozen=True)
class Picture:
    counts: tuple[int, ...]
    ends: tuple[str, str]  # what to write under its two ends


@dataclass(frozen=True)
class Reason:
    column: Any  # its label, or its position
    treatment: str
    letter: str  # in chapter 16's chart, or ""
    action: str
    finding: str
    evidence: tuple[Evidence, ...]
    before: Picture | None = None
    after: Picture | None = None


def _reason(label: Any, name: str, finding: str, site: str, *more: Evidence) -> Reason:
    treatment = TREATMENTS[name]
    linked = tuple(replace(e, link=address(e, site)) for e in (*treatment.evidence, *more))
    return Reason(label, name, treatment.letter, treatment.action, finding, linked)


def dense_reasons(columns: list[Column], plan: list[str], site: str) -> list[Reason]:
    shared = TREATMENTS["shared unit"].make()
    together = shared.learn(columns).apply(columns) if "shared unit" in plan else None
    reasons = []
    for position, (column, name) in enumerate(zip(columns, plan, strict=True)):
        reason = _described(column, name, site)
        if TREATMENTS[name].step is not None:
            if together is None:
                after = TREATMENTS[name].make().learn([column]).apply([column])
            else:
                after = together[:, position]
            reason = replace(reason, after=_histogram(after))
        reasons.append(replace(reason, before=_picture(column)))
    return reasons


def sparse_reasons(table: Any, name: str, site: str, pictured: int) -> list[Reason]:
    """Only the first `pictured` columns get pictures, since there may be very many."""
    rows, width = table.shape
    filled = np.bincount(table.indices[table.data != 0], minlength=width)
    common = _reason(None, name, "", site)
    reasons = [
        replace(common, column=i, finding=f"Sparse: {count:,} of {rows:,} values are not 0.")
        for i, count in enumerate(filled)
    ]
    before = table[:, :pictured].tocsc()
    after = TREATMENTS[name].make().fit(before).transform(before)
    for i in range(before.shape[1]):
        old, new = (_histogram(part[:, [i]].toarray()) for part in (before, after))
        reasons[i] = replace(reasons[i], before=old, after=new)
    return reasons


def _described(column: Column, name: str, site: str) -> Reason:
    values, more = column.present, []
    if not values.size:
        return _reason(column.label, name, "Every value is missing.", site)
    if name == "constant":
        finding = "It holds only one value."
    elif name == "one-hot":
        finding = "With its neighbours, it one-hot codes a category."
    elif column.kind == "text":
        finding = _about_text(values, name)
    elif column.kind == "date":
        finding = "Dates. Only their order and gaps are kept, and not the season or the weekday."
    else:
        rule = rule_for(values)
        finding = _about_numbers(values, rule.name)
        if name == "z-score" and rule is not OTHERWISE:
            finding += f" The chart alone would say {rule.letter}: {rule.advice.lower()}."
        if name in ("ordinary", "z-score") and (top := _likely_bound(values)):
            finding += f" It may be bounded by 0 and {top}, which is no reason to scale it apart."
            more.append(BOUNDS)
    if gaps := len(column.values) - values.size:
        finding += f" Missing in {gaps:,} of {len(column.values):,} rows"
        if TREATMENTS[name].step is None:
            finding += "."
        elif column.kind == "text":
            finding += ", which form a category."
        else:
            finding += ", which get the median."
            more.append(GAPS)
    return _reason(column.label, name, finding, site, *more)


def _about_text(values: np.ndarray, name: str) -> str:
    distinct = len(set(values))
    if name == "identifier":
        finding = f"Text with {distinct:,} different values, like an identifier or free text."
    else:
        finding = f"Categories: {distinct:,}. A new one becomes all zeros."
        if distinct > MOST_CATEGORIES:
            finding += f" So do all but the commonest {MOST_CATEGORIES}."
    if 0.5 < pd.Series(values).str.fullmatch(NUMERAL).mean() < 1:
        finding += " Most values look like numbers: if the rest mark gaps, replace them with NaN."
    return finding


def _about_numbers(values: np.ndarray, shape: str) -> str:
    low, median, high = map(_short, np.percentile(values, [5, 50, 95]))
    least, most = _short(values.min()), _short(values.max())
    floor, ceiling = fences(values)
    wild = np.sum((values < floor) | (values > ceiling))
    finding = {
        "two values": f"Two values, {least} and {most}.",
        "mostly zeros": f"Mostly zeros: {np.mean(values == 0):.0%}.",
        "powers of ten": f"A tail over powers of ten: the middle 90% run from {low} to {high}.",
        "skewed": f"Skewed: the middle 90% run from {low} to {high}, with median {median}.",
        "wild values": f"Wild values: {wild:,} of {values.size:,}.",
        "ordinary": f"From {least} to {most}, with no long tail.",
    }[shape]
    if values.size >= 20 and (np.diff(np.sort(values)) == 1).all():
        finding += " It counts up in ones: drop it if it only numbers the rows."
    return finding


def _likely_bound(values: np.ndarray) -> int | None:
    low, high = values.min(), values.max()
    fits = (top for top in (1, 100, 255) if 0 <= low <= 0.1 * top and 0.9 * top <= high <= top)
    return next(fits, None)


def _short(number: float) -> str:
    return (f"{number:.0f}" if 100 <= abs(number) < 1e7 else f"{number:z.3g}").replace("-", "−")


def _histogram(values: np.ndarray) -> Picture | None:
    values = values[np.isfinite(values)]
    if not values.size:
        return None
    low, high = values.min(), values.max()
    share = (values / 2 - low / 2) / ((high / 2 - low / 2) or 1)  # halved, so as not to overflow
    counts = np.histogram(share, BARS, range=(0, 1))[0]
    return Picture(tuple(counts.tolist()), (_short(low), _short(high)))


def _picture(column: Column) -> Picture | None:
    if column.kind == "text":
        counts = pd.Series(column.values).value_counts().head(BARS)
        return Picture(tuple(counts.tolist()), ("common", "rare"))
    picture = _histogram(column.values)
    return (
        replace(picture, ends=("first", "last")) if picture and column.kind == "date" else picture
    )
