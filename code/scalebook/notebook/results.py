"""A result of the book, as a notebook shows it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.display import publish_display_data

from scalebook.display.safe_tex import standard_tex
from scalebook.display.wording import hypotheses
from scalebook.site.sources import configured_site

if TYPE_CHECKING:
    from scalebook.checker.report import DerivationReport, StepReport
    from scalebook.derivations import Result

_CITING = "an earlier result"  # how the checker words a citation; the page can name the result


class NotProved(Exception):
    """The book was asked to show a derivation that the checker does not prove."""


def derivation(name: str) -> None:
    """Check one of the book's derivations and show it. Anything short of proof is an error."""
    from scalebook.derivations import results

    if name not in results():
        near = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, results(), 1))
        raise LookupError(f"The book has no derivation called {name!r}.{near}")
    result = results()[name]
    if faults := unproved(result.report):
        raise NotProved("\n".join(faults))
    publish_display_data(
        {"text/markdown": _markdown(result), "text/plain": heading(result)},
        {"scalebook": {"role": "derivation", "name": name}},
    )


def unproved(report: DerivationReport) -> list[str]:
    """One `file:line: …` message for each step that is not proved."""
    if not report.steps:
        return [f"{report.file}:{report.line}: unreadable: the derivation has no step"]
    return [
        f"{report.file}:{step.line}: {step.verdict}: {step.message}"
        for step in report.steps
        if step.verdict != "proved"
    ]


def heading(result: Result) -> str:
    return f"Result {result.number}. {result.report.title or result.name}"


def _markdown(result: Result) -> str:
    from scalebook.notebook import usual_symbols

    report = result.report
    usual = usual_symbols.folded(result.name, report.lets_tex)
    parts = [f'<a id="{result.anchor}"></a>**{heading(result)}**']
    parts += setting_in_words(report, usual)
    if usual:
        summary = usual_symbols.in_words(usual)
        parts += [f"<details><summary>{summary}</summary>", listed("Let", usual), "</details>"]
    rows = [_row(number, step) for number, step in enumerate(report.steps, start=1)]
    parts.append("\n".join(["| | | | |", "|--:|--:|:--|:--|", *rows]))
    parts += [
        "<details><summary>✓ Every step is proved. Show the conditions.</summary>",
        "\n".join(f"- {_linked(sentence)}" for sentence in conditions_in_words(report)),
        "</details>",
    ]
    return standard_tex("\n\n".join(parts))


def setting_in_words(report: DerivationReport, folded: Sequence[str] = ()) -> list[str]:
    """A sentence for the hypotheses and one for the names that are not folded, if there are any."""
    lets = [let for let in report.lets_tex if let not in folded]
    parts = (("Given", hypotheses(report.givens_tex)), ("Let", lets))
    return [listed(opening, formulas) for opening, formulas in parts if formulas]


def listed(opening: str, formulas: Sequence[str]) -> str:
    joined = ",\N{EN SPACE}".join(f"${' '.join(tex.split())}$" for tex in formulas)
    return f"{opening} {joined}."


def conditions_in_words(report: DerivationReport) -> list[str]:
    """Each condition once, beside the others that the same steps need."""
    needed_by: dict[str, list[int]] = defaultdict(list)
    for number, step in enumerate(report.steps, start=1):
        for condition in dict.fromkeys(step.conditions):
            needed_by[condition].append(number)
    groups: dict[str, list[str]] = defaultdict(list)
    for condition, numbers in needed_by.items():
        if len(numbers) == 1:
            groups[f"Step {numbers[0]}"].append(condition)
        elif len(numbers) == len(report.steps):
            groups["Every step"].append(condition)
        else:
            groups[f"Steps {', '.join(map(str, numbers))}"].append(condition)
    if report.assumptions:
        groups["Taken as read"] = list(report.assumptions)
    sentences = [f"{steps}: {'; '.join(conditions)}." for steps, conditions in groups.items()]
    return sentences or ["No step needs a side condition."]


def reason_around_links(step: StepReport) -> tuple[str, str]:
    """The words before and after the links to the results that a step cites."""
    if not step.cites:
        return step.reason, ""
    if step.reason.startswith(_CITING):
        return "", step.reason.removeprefix(_CITING)
    return f"{step.reason} (", ")"


def around_names(condition: str) -> list[str]:
    """A condition's words and the names of the results that it mentions, in turn."""
    return re.split(r"(?<= of )`([^`]+)`", condition)


def _linked(condition: str) -> str:
    return "".join(_link(p) if n % 2 else p for n, p in enumerate(around_names(condition)))


def _link(name: str) -> str:
    from scalebook.derivations import results

    return f"[Result {results()[name].number}]({result_links()[name]})"


def result_links() -> dict[str, str]:
    """Each result in its notebook if that is at hand, and otherwise on the site if it has one."""
    from scalebook.derivations import results

    site, links = configured_site().rstrip("/"), {}
    for name, result in results().items():
        page = f"{result.page}.ipynb"
        if site and not Path(page).is_file():
            page = f"{site}/chapters/{result.page}.html"
        links[name] = f"{page}#{result.anchor}"
    return links


def _row(number: int, step: StepReport) -> str:
    links = ", ".join(map(_link, step.cites))
    left = rf"$\displaystyle {step.left_tex}$" if step.opens_chain else ""
    right = rf"$\displaystyle {{}}{step.relation_tex} {step.right_tex}$"
    cells = (f"{number}.", left, right, links.join(reason_around_links(step)))
    # A bar would end the table's cell, and a new line its row.
    return "| " + " | ".join(" ".join(c.replace("|", r"\vert ").split()) for c in cells) + " |"
