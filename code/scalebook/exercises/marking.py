"""Say whether an answer does the exercise, and if not, what is left."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from scalebook import derivations
from scalebook.checker import Library, Report, Verdict
from scalebook.checker.kernel import connection, signs
from scalebook.checker.kernel.terms import BINDERS, STATISTICS, Term
from scalebook.checker.kernel.theory import Statement
from scalebook.checker.kernel.work import NotShown, TooMuchWork, metered
from scalebook.checker.library import room_to_work
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.limits import TOO_LONG
from scalebook.exercises import answers, paths
from scalebook.exercises.attempt import Attempt
from scalebook.exercises.likeness import outline
from scalebook.exercises.marks import Mark, Status
from scalebook.exercises.question import BadExercise, Question
from scalebook.exercises.written import Answer


class Exercise(Question):
    """Raises `BadExercise`. Answers may cite the results in `library`: by default, the book's."""

    def __init__(self, text: str, file: str = "<exercise>", library: Library | None = None) -> None:
        super().__init__(text, file, library or derivations.library())
        pairs = zip(self.goals.settings, self.steps, strict=True)
        with metered():
            self.statements: list[Statement] = [setting.statement(step) for setting, step in pairs]

    def mark(self, text: str, file: str = "<text>", watcher: Watcher | None = None) -> Mark:
        source = derivations.source_of(text, file)
        unread = Report(file, source.text, ())
        if source.is_too_long:
            return Mark(file, Status.UNREADABLE, TOO_LONG, unread)
        try:
            with room_to_work():
                posed = self.posed_by(source)
                attempt = posed.attempt(source, watcher)
                report = attempt.report(source)
                if missing := ", ".join(f"${tex}$" for tex in posed.sought_tex):
                    return Mark(file, Status.UNFINISHED, f"give {missing} with % let:", unread)
                if unsolved := self._unsolved(posed):
                    return Mark(file, Status.UNFINISHED, unsolved, report)
                return Mark(file, *posed._outcome(attempt, report), report)
        except BadExercise as error:
            return Mark(file, Status.UNREADABLE, f"its value cannot be used: {error}", unread)
        except (TooMuchWork, RecursionError):
            return Mark(file, Status.UNREADABLE, "it passes the limit on work", unread)

    def posed_by(self, source: Source) -> Exercise:
        """This exercise with the answer's values for what is sought, once it gives them all."""
        found = answers.read(source, self).found if self.sought else {}
        if not found or self.sought.keys() - found.keys():
            return self
        posed = Exercise(self.with_values(list(found.values())), self.file, self.library)
        posed.has_values = True
        return posed

    def _unsolved(self, posed: Exercise) -> str:
        """Why a value that an answer gave is none. Empty if each will do."""
        for tex in self.sought_tex:
            value = Exercise(f"{posed.header}% goal: {tex} = 0").statements[0][0]
            if value.has(*BINDERS, *STATISTICS, "slope", "end", "infinity"):
                return f"work out ${tex}$: it still holds a sum, an integral or the like"
            if not {x.data[0].rstrip("_") for x in value.free} <= self.declared:
                return f"${tex}$ may depend only on letters of the hypotheses"
        return ""

    def attempt(self, source: Source, watcher: Watcher | None = None) -> Attempt:
        """A document that the strict format cannot read as it stands gets a second reading."""
        first = self._bridged(answers.read(source, self), watcher)
        is_unread = first.report(source).verdict is Verdict.UNREADABLE
        if first.answer.is_rewritten and is_unread and not self._connects(first):
            respelled = answers.read(source, self, respell=True)
            second = self._bridged(respelled, watcher and watcher.of_lines())
            if self._connects(second) or second.report(source).verdict is not Verdict.UNREADABLE:
                return second
        return first

    def _connects(self, attempt: Attempt) -> bool:
        return all(paths.path_to(goal, attempt.links) for goal in self.statements)

    def _bridged(self, answer: Answer, watcher: Watcher | None) -> Attempt:
        first = Attempt(self, answer, (), watcher)
        if self._connects(first):
            return first
        bridges = list(self._bridges(first))
        return Attempt(self, answer, bridges, watcher and watcher.of_lines()) if bridges else first

    def _spellings(self, attempt: Attempt) -> dict[Term, str]:
        found: dict[Term, str] = {}
        for link in attempt.links:
            found |= {link.left: link.report.left_tex, link.right: link.report.right_tex}
        for (left, right, _), step in zip(self.statements, self.steps, strict=True):
            found |= {left: step.left_tex, right: step.right_tex}
        return found

    def _bridges(self, attempt: Attempt) -> Iterator[str]:
        """One chain may end in a + b, and the next start from b + a."""
        if any(outline(a) == outline(b) for a, b, _ in self.statements):
            return  # then the order is the exercise
        first: dict[Hashable, str] = {}
        for term, tex in self._spellings(attempt).items():
            if (other := first.setdefault(outline(term), tex)) != tex:
                yield f"{other} = {tex}"

    def _outcome(self, attempt: Attempt, report: Report) -> tuple[Status, str]:
        for line, foul in sorted(attempt.fouls):
            return Status.WRONG, f"line {line}: {foul}"
        gaps = [gap for at in range(len(self.steps)) if (gap := self._gap(attempt, at))]
        faults = [step for step in report.steps if step.verdict is not Verdict.PROVED]
        sides = set(self._spellings(attempt).values())
        is_spoiled = any(
            step.verdict is Verdict.REFUTED and sides & {step.left_tex, step.right_tex}
            for step in faults
        )
        if not (gaps or is_spoiled):
            aside = "".join(
                f"; line {s.line} is not needed, and is {s.verdict}" for s in faults[:1]
            )
            return Status.DONE, f"the proved steps give ${self.goal_tex}${aside}"
        for line, words in attempt.unfounded:
            return Status.WRONG, f"line {line}: {words}"
        for verdict, status in (
            (Verdict.REFUTED, Status.WRONG),
            (Verdict.UNREADABLE, Status.UNREADABLE),
        ):
            for step in (step for step in faults if step.verdict is verdict):
                return status, f"line {step.line} is {verdict}: {step.message}"
        causes = [(step.line, f"is not shown: {step.message}") for step in faults]
        causes += [(line, f"does not count: {why}") for line, why in attempt.refusals]
        cause = "".join(f"; line {line} {words}" for line, words in sorted(causes)[:1])
        return Status.UNFINISHED, gaps[0] + cause

    def _gap(self, attempt: Attempt, position: int) -> str:
        """Empty only if the kernel confirms the goal."""
        left, right, _ = goal = self.statements[position]
        if path := paths.path_to(goal, attempt.links):
            try:
                with metered():
                    connection.confirm(self.goals, position, attempt.replay, path)
            except NotShown as error:
                return f"the goal is not confirmed: {error}"
            return ""
        tex, forwards = self._spellings(attempt), paths.reached(left, attempt.links)
        for own in (own for end, own in forwards if end is right and left is not right):
            return f"the steps give only ${tex[left]} {signs.RELATION_OF[own]} {tex[right]}$"
        near, far = (
            next((end for end, _ in reversed(found) if end is not side), side)
            for side, found in ((left, forwards), (right, paths.reached(right, attempt.links)))
        )
        return f"the gap from ${tex[near]}$ to ${tex[far]}$ is left"
