"""The directives of "What is checked". All that they print comes from the checker's reports."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from scalebook.checker.theorems import THEOREMS
from scalebook.derivations import Result, results
from scalebook.site.chains import FOLDER, chain_anchor, chain_of, counted, theorem_anchor
from scalebook.site.equations import Display, Mark, displays
from scalebook.site.incremental import ACCOUNT
from scalebook.site.markup import wrap

_MOST_LINKED = 15  # for a theorem that more results use, see each result's own entry


@dataclass(frozen=True)
class Census:
    """The book's displayed equations. A derivation counts once, however many lines it has."""

    derivations: int
    definitions: int
    argued: list[tuple[Path, Display]]

    @property
    def checked_share(self) -> float:
        return self.derivations / (self.derivations + len(self.argued))


def census(pages: list[Path]) -> Census:
    typed = [(page, display) for page in pages for display in displays(page)]
    return Census(
        derivations=len(results()),
        definitions=sum(display.mark is Mark.DEFINITION for _, display in typed),
        argued=[(page, display) for page, display in typed if display.mark is not Mark.DEFINITION],
    )


class Account(SphinxDirective):
    """Its argument names the part: `totals`, `argued`, `results` or `theorems`."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname][ACCOUNT] = True
        pages = sorted(Path(self.env.doc2path(page)) for page in self.env.found_docs)
        match self.arguments[0]:
            case "totals":
                lines = _totals(census(pages))
            case "argued":
                lines = _argued(census(pages))
            case "results":
                index = "\n".join(_results(first_page=Path(self.config.root_doc).name))
                # In print, the entries themselves come next.
                return [wrap(*self.parse_text_to_nodes(index), latex=None)]
            case "theorems":
                lines = _theorems()
            case other:
                raise self.error(f"there is no part called {other!r}")
        return self.parse_text_to_nodes("\n".join(lines), allow_section_headings=True)


def _totals(count: Census) -> list[str]:
    verdicts = Counter(step.verdict for r in results().values() for step in r.report.steps)
    return [
        "| what | count |",
        "| :-- | --: |",
        f"| Derivations, each checked | {count.derivations} |",
        f"| Steps in them | {verdicts.total()} |",
        *(f"| Steps with the verdict `{verdict}` | {n} |" for verdict, n in verdicts.items()),
        f"| Displayed definitions, which claim nothing | {count.definitions} |",
        f"| Displayed equations argued in prose | {len(count.argued)} |",
        "",
        f"Of the displayed equations that are not definitions, **{count.checked_share:.1%}** are "
        "machine-checked. A derivation counts once here, however many lines it has.",
    ]


def _argued(count: Census) -> list[str]:
    return [
        rf"- In [](<{page.name}>): $\displaystyle {' '.join(display.tex.split())}$"
        for page, display in count.argued
    ] or ["There are none."]


def _results(first_page: str) -> list[str]:
    lines = []
    in_order = sorted(results().values(), key=lambda result: result.page != first_page)
    for page, group in groupby(in_order, key=lambda result: result.page):
        lines += ["", f"**[](<{FOLDER}/{page}.md>)**", ""]
        lines += map(_entry, group)
    return lines


def _entry(result: Result) -> str:
    chain = chain_of(result)
    parts = {"result": chain.results, "theorem": chain.theorems}
    size = " and ".join(counted(len(each), noun) for noun, each in parts.items() if each)
    return (
        f"- {_link(result)} {result.report.title or result.name}. "
        f"Rests on [{size or 'no theorem'}]({FOLDER}/{result.page}.md#{chain_anchor(result)})."
    )


def _theorems() -> list[str]:
    lines = []
    needs = {result: chain_of(result).theorems for result in results().values()}
    for key, theorem in THEOREMS.items():
        users = [_link(result) for result, theorems in needs.items() if key in theorems]
        lines.append(f"- ({theorem_anchor(key)})=")
        lines.append(f"  **{theorem.name}.** {theorem.statement} {_use(users)}")
    return lines


def _use(users: list[str]) -> str:
    if len(users) == len(results()):
        return "Needed for every result."
    if len(users) > _MOST_LINKED:
        return f"Needed for {len(users)} of the {len(results())} results."
    return f"Needed for {', '.join(users)}." if users else "No result of the book needs it."


def _link(result: Result) -> str:
    return f"[{result.number}]({result.page}.ipynb#{result.anchor})"


def register(app: Sphinx) -> None:
    app.add_directive("account", Account)
