"""Paper cannot fold a solution away, so the PDF gathers them all at its end."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.nodes import is_exercise_node, solution_node

from scalebook.site.markup import wrap


class GatheredSolutions(SphinxPostTransform):
    default_priority = 705  # after the pages have become one book
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        exercises = {node["label"]: node for node in self.document.findall(is_exercise_node)}
        by_page: dict[str, list[nodes.Element]] = {}
        for solution in list(self.document.findall(solution_node)):
            solution.parent.remove(solution)
            _link_both_ways(exercises[solution["target_label"]], solution)
            by_page.setdefault(solution["docname"], []).append(solution)
        if by_page:
            chapter = nodes.section("", nodes.title("", "Solutions"), *self._sections(by_page))
            book = next(self.document.findall(nodes.section))
            book += [wrap(latex="\n\\solutionschapter\n"), chapter]

    def _sections(self, by_page: dict[str, list[nodes.Element]]) -> Iterator[nodes.Element]:
        for page, solutions in by_page.items():
            number = self.env.toc_secnumbers.get(page, {}).get("")
            words = (f"Chapter {number[0]}. " if number else "") + self.env.titles[page].astext()
            section = nodes.section("", nodes.title("", words), *solutions)
            # Labels and links inside a solution are still those of its own page.
            yield addnodes.start_of_file("", section, docname=page)


def _link_both_ways(exercise: nodes.Element, solution: nodes.Element) -> None:
    """The labels go into the headings, since the page may break just before one."""
    heading = next(exercise.findall(nodes.title))
    words = [part.deepcopy() for part in heading.children]
    solution[0] = nodes.title("", "Solution to ", *words)
    # sphinx-exercise leaves out the label that a link from another page expects.
    heading.insert(0, wrap(latex=f"\\label{{{exercise['docname']}:{exercise['label']}}}"))
    for here, there, kind in ((exercise, solution, "solution"), (solution, exercise, "exercise")):
        next(here.findall(nodes.title)).insert(0, wrap(latex=f"\\headinglabel{{{here['label']}}}"))
        pointer = wrap(latex=f"\n\\headingpointer{{{kind}}}{{{there['label']}}}\n")
        here.insert(len(here) if here is exercise else 1, pointer)


def register(app: Sphinx) -> None:
    app.add_post_transform(GatheredSolutions)
