"""The `chains` directive: for each result of one chapter, all that it rests on."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from scalebook.checker.tactics.rules.catalogue import name_in
from scalebook.checker.theorems import THEOREMS
from scalebook.derivations import Result, results

FOLDER = "checked"  # beside the chapters, with a page named like each


@dataclass(frozen=True)
class Chain:
    """Names of results and keys of theorems, in the book's order. None is listed twice."""

    cited: list[str]
    cited_in_turn: list[str]
    own_theorems: list[str]
    inherited_theorems: list[str]

    @property
    def results(self) -> list[str]:
        return self.cited + self.cited_in_turn

    @property
    def theorems(self) -> list[str]:
        return self.own_theorems + self.inherited_theorems


def chain_of(result: Result) -> Chain:
    own = result.report
    reached, trusted, waiting = set[str](), set[str](), list(own.cites)
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            report = results()[name].report
            trusted.update(report.trusts)
            waiting += report.cites
    return Chain(
        cited=[name for name in results() if name in own.cites],
        cited_in_turn=[name for name in results() if name in reached and name not in own.cites],
        own_theorems=[key for key in THEOREMS if key in own.trusts],
        inherited_theorems=[key for key in THEOREMS if key in trusted and key not in own.trusts],
    )


def chain_anchor(result: Result) -> str:
    return f"chain-{result.name}"


def theorem_anchor(key: str) -> str:
    return nodes.make_id(f"theorem-{key}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Chains(SphinxDirective):
    """The name of the page that holds it says which chapter is meant."""

    def run(self) -> list[nodes.Node]:
        page = PurePosixPath(self.env.docname).name
        shown = [result for result in results().values() if result.page == page]
        if not shown:
            raise self.error(f"the book has no derivations in {page}.tex")
        opening = (
            f"The results of [](<../{page}.ipynb>), each with the earlier results and the "
            "[theorems taken on trust](../what-is-checked.md#what-is-taken-on-trust) that it needs."
        )
        return [*self.parse_text_to_nodes(opening), *map(self._section, shown)]

    def _section(self, result: Result) -> nodes.section:
        title = nodes.title("", f"Result {result.number}")
        section = nodes.section("", title, names=[chain_anchor(result)])
        self.state.document.note_explicit_target(section)
        section += self.parse_text_to_nodes("\n".join(_entry(result)))
        return section


def _entry(result: Result) -> list[str]:
    report, chain = result.report, chain_of(result)
    rules = ", ".join(f"`{name_in(step.rule)}`" for step in report.steps if step.rule)
    lists = {
        "It cites": ", ".join(map(_result_link, chain.cited)),
        "Those rest on": ", ".join(map(_result_link, chain.cited_in_turn)),
        "Its own steps trust": "; ".join(map(_theorem_link, chain.own_theorems)),
        "The earlier results also trust": "; ".join(map(_theorem_link, chain.inherited_theorems)),
    }
    return [
        f"[{report.title or result.name}](../{result.page}.ipynb#{result.anchor})",
        "",
        f"*{counted(len(report.steps), 'step')}, {report.verdict}*: {rules}.",
        "",
        *(f"- **{label}:** {links}." for label, links in lists.items() if links),
    ]


def _result_link(name: str) -> str:
    result = results()[name]
    return f"[{result.number}](../{result.page}.ipynb#{result.anchor})"


def _theorem_link(key: str) -> str:
    return f"[{THEOREMS[key].name}](../what-is-checked.md#{theorem_anchor(key)})"


def register(app: Sphinx) -> None:
    app.add_directive("chains", Chains)
