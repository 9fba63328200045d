"""The `scalebook-exercise` directive."""

import re
from dataclasses import replace

from docutils import nodes
from docutils.parsers.rst import directives

from scalebook.checker.report import Verdict
from scalebook.exercises import BadExercise, Exercise, Status
from scalebook.sphinx import results, typesetting
from scalebook.sphinx.directive import CheckedDirective
from scalebook.sphinx.folding import folded
from scalebook.sphinx.passages import Passage, Unusable

_SOLUTION = re.compile(r"^[ \t]*% *solution:?[ \t\r]*\n", re.MULTILINE)


class ExerciseDirective(CheckedDirective):
    option_spec = {
        "file": directives.unchanged_required,
        "solution": directives.unchanged_required,
        "title": directives.unchanged_required,
        "name": directives.unchanged_required,
    }

    def boxes(self) -> list[nodes.container]:
        question, solution = self._question_and_solution()
        page = results.of_page(self.env)
        try:
            exercise = Exercise(question.text, question.file, page.citable())
        except BadExercise as error:
            self.keep_warning()
            question.warn(error.line, f"the exercise cannot be set: {error}")
            return []
        box = typesetting.box(
            "exercise",
            self.options.get("title", "Exercise"),
            *typesetting.setting(exercise.givens_tex, exercise.lets_tex),
            *typesetting.listed("Find", exercise.sought_tex),
            *typesetting.listed("Show that", exercise.goals_tex),
        )
        if exercise.allowed:
            box += typesetting.sentence(f"Use only: {', '.join(exercise.allowed)}.")
        if exercise.limit:
            rules = "one rule" if exercise.limit == 1 else f"{exercise.limit} rules"
            box += typesetting.sentence(f"Take several steps, each by at most {rules}.")
        if solution:
            box += self._solution(exercise, solution, page.anchors)
        return [box]

    def _question_and_solution(self) -> tuple[Passage, Passage | None]:
        whole = self.passage()
        divider = _SOLUTION.search(whole.text)
        if divider is None:
            return whole, self.file("solution") if "solution" in self.options else None
        if "solution" in self.options:
            raise Unusable("give either a `% solution` line or the option :solution:, and not both")
        first_line = whole.first_line + whole.text.count("\n", 0, divider.end())
        return (
            replace(whole, text=whole.text[: divider.start()]),
            replace(whole, text=whole.text[divider.end() :], first_line=first_line),
        )

    def _solution(
        self, exercise: Exercise, solution: Passage, anchors: dict[str, str]
    ) -> nodes.Node:
        # Content is not in the format that the name of its page suggests.
        file = solution.file if "solution" in self.options else "<text>"
        mark = exercise.mark(solution.text, file)
        shown: list[nodes.Node] = []
        for derivation in mark.report.derivations:
            added = [tex for tex in derivation.lets_tex if tex not in exercise.lets_tex]
            shown += typesetting.listed("Let", added)
            shown += typesetting.steps(derivation, mark.report, anchors)
        faults = [step for step in mark.report.steps if step.verdict is not Verdict.PROVED]
        solution.warn_of_unproved(faults)
        if mark.status is not Status.DONE:
            verdict = f"solution is {mark.status}: {mark.reason}"
            shown.append(typesetting.sentence(f"This {verdict}"))
            if not faults:
                solution.warn(1, f"the {verdict}")
        if faults or mark.status is not Status.DONE:
            self.keep_warning()
        return folded("Solution", *shown)
