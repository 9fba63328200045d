"""The decision chart, and scalers compared on several problems (chapter 16)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from string import ascii_uppercase
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from scalebook.advice.chart import Rule
from scalebook.figures.style import BLUE, GREY, SCALER_COLOURS, canvas


def _box(axes: Axes, row: float, left: float, right: float, text: str, colour: str) -> None:
    axes.add_patch(Rectangle((left, row - 0.32), right - left, 0.64, color=colour, alpha=0.14))
    axes.text((left + right) / 2, row, text, ha="center", va="center")


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GREY})


def _branch(axes: Axes, row: float, question: str, advice: str, split: float = 5.2) -> None:
    """A question that ends at `split`, with its advice to the right and a way on below."""
    _box(axes, row, 0, split, question, GREY)
    _box(axes, row, split + 1.1, 10, advice, BLUE)
    _arrow(axes, (split, row), (split + 1.1, row))
    axes.text(split + 0.52, row - 0.06, "yes", ha="center", va="bottom")
    _arrow(axes, (split / 2, row + 0.32), (split / 2, row + 0.68))
    axes.text(split / 2 + 0.2, row + 0.5, "no", va="center")


def decision_chart(branches: Sequence[tuple[str, str]], otherwise: str) -> Figure:
    """Questions down the left; a yes leads right, to lettered advice, and a no leads down."""
    figure, axes = canvas(width=5.2, height=0.88 * (len(branches) + 1))
    axes.set(xlim=(0, 10), ylim=(len(branches) + 0.35, -0.35))
    axes.set_axis_off()
    for row, (question, advice) in enumerate(branches):
        _branch(axes, row, question, f"{ascii_uppercase[row]}. {advice}")
    _box(axes, len(branches), 0, 5.2, f"{ascii_uppercase[len(branches)]}. {otherwise}", BLUE)
    return figure


def staged_chart(stages: Mapping[str, Sequence[Rule]]) -> Figure:
    """The same kind of chart, from rules under headings. The very last rule asks no question."""
    heading, split = 0.45, 5.3
    height = sum(heading + len(rules) for rules in stages.values())
    figure, axes = canvas(width=5.8, height=0.78 * height)
    axes.set(xlim=(0, 10), ylim=(height - 0.6, -0.35))
    axes.set_axis_off()
    last, row = list(stages.values())[-1][-1], 0.0
    for title, rules in stages.items():
        axes.text(0, row - 0.12, title, va="center", weight="bold")
        row += heading
        for rule in rules:
            advice = fill(f"{rule.letter}. {rule.advice}", 22)
            if rule is last:
                _box(axes, row, 0, split, advice, BLUE)
            else:
                _branch(axes, row, fill(rule.question, 35), advice, split)
            row += 1
    return figure


def contests(results: Mapping[str, tuple[pd.DataFrame, str]]) -> Figure:
    """A panel for each problem, given as (scores, axis label): a dot a fold, a bar at the mean."""
    figure, column = canvas(len(results), width=5.4, height=2.0 * len(results))
    for axes, (title, (scores, label)) in zip(column, results.items(), strict=True):
        for name, folds in scores.items():
            axes.plot(folds, [name] * len(folds), "o", color=SCALER_COLOURS[name], alpha=0.7)
            axes.plot(folds.mean(), name, "|", color="black", markersize=14)
        axes.set_title(title, pad=6, loc="left")
        axes.set(xlabel=label, ylim=(scores.shape[1] - 0.5, -0.5))
    for upper, lower in pairwise(column):
        if upper.get_xlabel() == lower.get_xlabel():
            lower.sharex(upper)
    return figure


def paired_contests(results: Mapping[str, tuple[pd.DataFrame, str]], baseline: str) -> Figure:
    """`contests`, with each fold's score less that of `baseline` in the same fold."""
    differences = {
        title: (scores.drop(columns=baseline).sub(scores[baseline], axis="index"), label)
        for title, (scores, label) in results.items()
    }
    figure = contests(differences)
    for axes in figure.axes:
        axes.axvline(0, color=SCALER_COLOURS[baseline], linestyle=":")
        axes.autoscale(axis="x")  # a shared axis must hold the dots of both its panels
    return figure
