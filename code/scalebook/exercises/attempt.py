"""Check an answer's steps under the exercise's hypotheses, and keep those that may count."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scalebook.checker import Library, Report, StepReport, Verdict
from scalebook.checker.kernel.scope import Result
from scalebook.checker.kernel.work import metered, require
from scalebook.checker.library import Citable, Entry
from scalebook.checker.report.judging import Judgement
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Source
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tree import Step
from scalebook.exercises.paths import Link, is_a_leap
from scalebook.exercises.question import Question
from scalebook.exercises.written import Answer


@dataclass(frozen=True)
class _Permitted(Citable):
    question: Question

    def result(self, name: str) -> Result:
        found = super().result(name)
        why = "it is what is asked for" if self.question.allowed is None else "it is not allowed"
        require(self.question.may_cite(name), "'{}' cannot be cited here: {}", name, why)
        return found


@dataclass(eq=False)
class _AfterTheGoals(Entry):
    """The goals come first so that their letters are read as in the exercise. None is judged."""

    goals: int

    def judgement(self, position: int, step: Step | Unreadable) -> Judgement | Unreadable:
        if position < self.goals and isinstance(step, Step):
            return Judgement(Verdict.NOT_SHOWN)
        return super().judgement(position, step)


class Attempt:
    """`bridges` are further steps, which only reorder a side and are not the answer's own."""

    def __init__(
        self,
        question: Question,
        answer: Answer,
        bridges: Sequence[str] = (),
        watcher: Watcher | None = None,
    ) -> None:
        self.question, self.answer = question, answer
        added = "".join(f"\\[ {bridge} \\] % by: algebra\n" for bridge in bridges)
        opening = f"{question.opening}{added}\n"
        self._above, self._first = opening.count("\n"), len(question.steps) + len(bridges)
        section = Source(opening + "\n".join(answer.lines), "").sections()[0]
        library = Library(question.library, watcher=watcher and self._in_own_lines(watcher))
        citable = _Permitted(library, 0, question)
        self._entry = _AfterTheGoals(section, citable, False, len(question.steps))
        self._checked = self._entry.report
        self.replay = self._entry.judge.replay
        self.refusals: list[tuple[int, str]] = []  # of proved steps, with their lines
        self.unfounded: list[tuple[int, str]] = []  # what prose supposes; no proof can use it
        self.fouls = list(answer.fouls)
        with metered():
            self.links = list(self._links())

    def _origin(self, line: int) -> int:
        return self.answer.origins[line - self._above - 1] if line > self._above else 1

    def _is_supposed(self, line: int) -> bool:
        return line - self._above - 1 in self.answer.supposed

    def _placed(self, step: StepReport) -> StepReport:
        column = 1 if self.answer.is_rewritten else step.column
        return replace(step, line=self._origin(step.line), column=column)

    def _in_own_lines(self, watcher: Watcher) -> Watcher:
        """The goals and bridges above the answer are not the reader's, and are passed over."""

        def on_line(line: int) -> None:
            if line > self._above:
                watcher.on_line(self._origin(line))

        def on_verdict(step: StepReport) -> None:
            if step.line > self._above and not self._is_supposed(step.line):
                watcher.on_verdict(self._placed(step))

        return Watcher(on_line, on_verdict)

    def report(self, source: Source) -> Report:
        every = self._checked.steps
        steps = tuple(
            self._placed(s)
            for position, s in enumerate(every)
            if position >= self._first or s.verdict is Verdict.UNREADABLE
            if not self._is_supposed(s.line)
        )
        own = replace(self._checked, file=source.file, source=source.text, steps=steps)
        return Report(source.file, source.text, (own,))

    def _links(self) -> Iterator[Link]:
        for position, (judged, said) in enumerate(
            zip(self._entry.judged, self._checked.steps, strict=True)
        ):
            line, is_own = self._origin(said.line), position >= self._first
            is_supposed = self._is_supposed(said.line)
            if is_supposed and said.verdict in (Verdict.REFUTED, Verdict.NOT_SHOWN):
                written = f"{said.left_tex} {said.relation_tex} {said.right_tex}"
                self.unfounded.append((line, f"${written}$ is assumed, and is not given"))
            if said.verdict is not Verdict.PROVED:
                continue
            step, setting, _ = self.replay.accepted[position]
            if step.cases:
                self.refusals.append((line, "a step between statements links no two sides"))
                continue
            assert isinstance(judged, Judgement)
            left, right, relation = setting.statement(step)
            link = Link(position, left, right, relation, said, is_own)
            if is_supposed and not self.question.has_values:
                self.fouls += [(line, "this assumes the goal")] if self._leaps(link) else []
            elif is_own and (refusal := self._refusal(step, judged, link)):
                self.refusals.append((line, refusal))
            else:
                yield link

    def _leaps(self, link: Link) -> bool:
        goals = zip(self.question.goals.settings, self.question.steps, strict=True)
        return any(is_a_leap(link, setting.statement(goal)) for setting, goal in goals)

    def _refusal(self, step: Step, judged: Judgement, link: Link) -> str:
        question, limit = self.question, self.question.limit
        named = f"{step.reason.rule} {step.reason.name}".strip() if step.reason else ""
        rules = [named] if named else judged.rules
        for rule in rules if question.allowed is not None else ():
            if not _is_among(rule, question.allowed or ()):
                allowed = ", ".join(question.allowed or ())
                return f"it uses {rule}; name one of these after % by: {allowed}"
        leaps = self._leaps(link)
        if leaps and question.allowed is None and named.startswith("lemma"):
            return "it cites a result that gives the goal outright"
        if limit and leaps:
            return "it goes from one side of the goal straight to the other; take smaller steps"
        if limit and len(rules) > limit:
            return f"it uses {len(rules)} rules, and the limit is {limit}; split it or name one"
        return ""


def _is_among(rule: str, allowed: Sequence[str]) -> bool:
    """What a step cites has been checked as it was proved."""
    return rule.startswith("lemma") or any(f"{rule} ".startswith(f"{name} ") for name in allowed)
