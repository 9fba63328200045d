"""Derivations in order. Each may cite only those before it, so no result can rest on itself."""

from __future__ import annotations

import gc
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from scalebook.checker.kernel import certificates
from scalebook.checker.kernel.scope import Result
from scalebook.checker.kernel.work import NotShown, require
from scalebook.checker.report import DerivationReport, Report, StepReport, Verdict, reading
from scalebook.checker.report.judging import CONTRADICTION, Judge, Judgement
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax.document import Section, Source
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tree import Step
from scalebook.checker.tactics.rules import catalogue
from scalebook.checker.tactics.search import Contradiction

_OPERATORS = {"sum", "integral", "limit", "gamma", "expectation", "variance", "probability"}
_MAX_CANDIDATES = 12
_OBJECTS = 100_000  # between collections; a search keeps nearly all that it makes
_FRAMES = 2500  # of Python's stack, for one derivation


@dataclass(frozen=True)
class Citable:
    """What the derivation at one position in a library may cite."""

    library: Library
    position: int

    def _entries(self) -> Iterator[Entry]:
        """The nearest first."""
        yield from reversed(self.library.entries[: self.position])
        if self.library.parent:
            yield from reversed(self.library.parent.entries)

    def entry(self, name: str) -> Entry:
        for entry in self._entries():
            if entry.section.name == name:
                return entry
        is_later = any(entry.section.name == name for entry in self.library.entries)
        require(
            not is_later, "'{}' does not come before this derivation; citing it risks a cycle", name
        )
        names = [entry.section.name for entry in self._entries() if entry.section.name]
        remedy = "".join(
            f"; did you mean '{close}'?" for close in get_close_matches(name, names, 1)
        )
        raise NotShown("no result is called '{}'{}", name, remedy)

    def result(self, name: str) -> Result:
        entry = self.entry(name)
        is_proved = entry.report.verdict is Verdict.PROVED
        require(is_proved, "'{}' is not proved, so it cannot be cited", name)
        return entry.judge.replay.result

    def letters(self, name: str) -> set[str]:
        return reading.all_letters(self.entry(name).judge.replay.settings[-1])

    def resembling(self, letters: set[str], kinds: set[str]) -> list[str]:
        """Results with no letter or operator beyond these, those with the most in common first."""
        scored = [
            (len(entry.outline[0]) + len(entry.outline[1]), entry.section.name)
            for entry in self._entries()
            if entry.section.name and entry.outline[0] <= letters and entry.outline[1] <= kinds
        ]
        return [name for _, name in sorted(scored, key=lambda s: -s[0])[:_MAX_CANDIDATES]]


@contextmanager
def room_to_work() -> Iterator[None]:
    """The stack is measured from here, so that how deep the caller is cannot change a verdict."""
    limit, frame, depth = sys.getrecursionlimit(), inspect.currentframe(), 0
    while frame := frame and frame.f_back:
        depth += 1
    thresholds = gc.get_threshold()
    sys.setrecursionlimit(depth + _FRAMES)
    gc.set_threshold(_OBJECTS, *thresholds[1:])
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


@dataclass(eq=False)
class Entry:
    """One derivation. It is checked when it is first needed."""

    section: Section
    citable: Citable
    is_repeat: bool

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.section.derivation, self.citable, self.citable.library.diagnose)

    @cached_property
    def outline(self) -> tuple[set[str], set[str]]:
        """The letters and operators of what it states."""
        steps = [step for step in self.section.derivation.steps if isinstance(step, Step)]
        sides = [steps[0].left, steps[-1].right] if steps else []
        letters = {letter for side in sides for letter in steps[-1].names.letters(side)}
        letters &= reading.letters(steps[0]) | reading.letters(steps[-1]) if steps else set()
        return letters, {node.kind for side in sides for node, _ in side.walk()} & _OPERATORS

    @cached_property
    def judged(self) -> list[Judgement | Unreadable]:
        if self.is_repeat:
            message = f"another derivation is called '{self.section.name}'; choose a new name"
            return [Unreadable(message, self.section.start)]
        steps = self.section.derivation.steps
        try:
            with room_to_work():
                return [self._watched(*pair) for pair in enumerate(steps)]
        except Contradiction:
            refusal = Judgement(Verdict.NOT_SHOWN, CONTRADICTION)
            return [refusal if isinstance(step, Step) else step for step in steps]

    def _watched(self, position: int, step: Step | Unreadable) -> Judgement | Unreadable:
        watcher = self.citable.library.watcher
        if watcher and isinstance(step, Step):
            watcher.on_line(self.section.source.place(step.end)[0])
        judged = self.judgement(position, step)
        if watcher:
            watcher.on_verdict(self._step_report(position, judged))
        return judged

    def judgement(self, position: int, step: Step | Unreadable) -> Judgement | Unreadable:
        try:
            return self.judge.judge(position, step) if isinstance(step, Step) else step
        except Unreadable as error:
            return error

    @cached_property
    def report(self) -> DerivationReport:
        section, derivation = self.section, self.section.derivation
        steps = tuple(self._step_report(*pair) for pair in enumerate(self.judged))
        notes, example = self.judge.notes()
        self.judge.finish()
        return DerivationReport(
            name=section.name,
            title=next(iter(section.notes_text("title")), None),
            file=section.source.file,
            line=section.source.place(section.start)[0],
            source=section.text.strip() + "\n",
            givens_tex=tuple(derivation.givens_tex),
            lets_tex=tuple(derivation.lets_tex),
            assumptions=notes,
            steps=steps,
            example=example,
        )

    def _step_report(self, position: int, judged: Judgement | Unreadable) -> StepReport:
        source = self.section.source
        if isinstance(judged, Unreadable):
            return StepReport(*source.place(judged.offset), Verdict.UNREADABLE, str(judged))
        step = self.section.derivation.steps[position]
        assert isinstance(step, Step)
        (line, _), (sign_line, column) = source.place(step.end), source.place(step.relation.start)
        found = ", ".join(judged.rules)
        words = catalogue.in_words(step.reason) if step.reason else found
        sides = (reading.bracketed(side) for side in (step.left, step.right))
        return StepReport(
            line=line,
            column=column if sign_line == line else 1,
            verdict=judged.verdict,
            message=judged.message,
            rule=step.reason.text if step.reason else found or None,
            reason=": ".join(filter(None, (words, step.why))),
            conditions=judged.conditions,
            cites=judged.cites,
            trusts=judged.trusts,
            left_tex=step.left_tex,
            relation_tex=step.relation_tex,
            right_tex=step.right_tex,
            opens_chain=step.opens_chain,
            read_as_tex=f" {step.relation.text} ".join(sides),
            sorts=reading.sorts(step, self.judge.replay.settings[position]),
        )

    def proofs(self) -> dict[str, Any]:
        steps = [each.proof for each in self.judged if isinstance(each, Judgement)]
        digest = certificates.digest(self.section.derivation)
        return {"name": self.section.name, "digest": digest, "steps": steps}


class Library:
    """Files of derivations. Those of `parent` may be cited from all of them."""

    def __init__(
        self,
        parent: Library | None = None,
        *,
        diagnose: bool = True,
        watcher: Watcher | None = None,
    ) -> None:
        self.diagnose = diagnose
        self.watcher = watcher
        self.parent = parent
        self.entries: list[Entry] = []
        self._sources: dict[str, Source] = {}
        self._named: dict[str, Entry] = {}

    def add(self, text: str, file: str) -> None:
        self._sources[file] = source = Source(text, file)
        for section in source.sections():
            entry = Entry(section, Citable(self, len(self.entries)), section.name in self._named)
            self.entries.append(entry)
            if section.name:
                self._named.setdefault(section.name, entry)

    def _in(self, file: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.section.source is self._sources[file]]

    def names(self, file: str) -> list[str]:
        return [entry.section.name for entry in self._in(file) if entry.section.name]

    def report(self, name: str) -> DerivationReport:
        return self._named[name].report

    def file_report(self, file: str) -> Report:
        reports = tuple(entry.report for entry in self._in(file))
        return Report(file, self._sources[file].text, reports)

    def certificate(self, file: str) -> dict[str, Any]:
        """What `kernel.replay` needs for the file, with the other results that it cites."""
        own = self._in(file)
        cited: dict[Entry, None] = {}  # each after those that it cites

        def visit(entry: Entry) -> None:
            for other in map(entry.citable.entry, entry.report.cites):
                if other not in cited and other not in own:
                    visit(other)
                    cited[other] = None

        for entry in own:
            visit(entry)
        return {
            "format": certificates.FORMAT,
            "version": certificates.VERSION,
            "cited": [{**entry.proofs(), "source": entry.report.source} for entry in cited],
            "derivations": [entry.proofs() for entry in own],
        }


def check(
    text: str,
    file: str = "<text>",
    library: Library | None = None,
    *,
    diagnose: bool = True,
    watcher: Watcher | None = None,
) -> Report:
    """Check every derivation in a text. The results in `library` are available to cite.

    Without `diagnose`, no counterexample or advice is sought: what is not proved is not shown.
    """
    own = Library(library, diagnose=diagnose, watcher=watcher)
    own.add(text, file)
    return own.file_report(file)
