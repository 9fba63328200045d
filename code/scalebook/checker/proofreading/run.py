"""Go through a document from its start, and report each step as it is judged."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from scalebook.checker.document.formats import pieces_of
from scalebook.checker.document.meaning.notation import Notation
from scalebook.checker.document.passages import Cue, Passage
from scalebook.checker.document.pieces import Kind, Piece
from scalebook.checker.document.prose import passages_of
from scalebook.checker.document.text import Text
from scalebook.checker.kernel.scope import Result
from scalebook.checker.library import Citable, Library, room_to_work
from scalebook.checker.proofreading import wording
from scalebook.checker.proofreading.facts import Context
from scalebook.checker.proofreading.following import Follower
from scalebook.checker.proofreading.parts import Part
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.proofreading.record import Record
from scalebook.checker.proofreading.scoping import Scopes
from scalebook.checker.report.verdicts import DerivationReport, Report, StepReport, Taken, Verdict
from scalebook.checker.report.watching import Watcher
from scalebook.checker.syntax import limits
from scalebook.checker.syntax.document import Source

_NOTHING = "no formula here claims anything; put each between dollar signs"


@dataclass(frozen=True)
class _NoSearch:
    """The book's results serve the closed forms. Trying each that looks alike would be slow."""

    citable: Citable

    def result(self, name: str) -> Result:
        return self.citable.result(name)

    def letters(self, name: str) -> set[str]:
        return self.citable.letters(name)

    def resembling(self, letters: set[str], kinds: set[str]) -> list[str]:
        return []


class Proofreading:
    """Iterate over it for the steps as they are judged. A theorem comes after its proof.

    What the report `strictly` proves stays proved: it has the reasons after `% by:` to go by.
    `watcher` hears only of lines.
    """

    def __init__(
        self,
        text: str,
        file: str = "<text>",
        library: Library | None = None,
        strictly: Report | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self._watcher = watcher
        self._source = source = Source(text, file)
        too_long = Piece(Kind.REFUSAL, Text.of(""), 0, limits.TOO_LONG)
        self.pieces = (too_long,) if source.is_too_long else tuple(pieces_of(source.text, file))
        self.progress = 0.0
        self._citable = _NoSearch(Citable(Library(library), 0))
        steps = strictly.steps if strictly else ()
        self._proved = {(s.line, s.column): s for s in steps if s.verdict is Verdict.PROVED}
        self._taken: list[Taken] = []
        self._steps: list[StepReport] = []
        self._judging = self._judged()

    def __iter__(self) -> Iterator[StepReport]:
        while True:
            with room_to_work():
                step = next(self._judging, None)
            if step is None:
                return
            if step.verdict is not Verdict.PROVED and (step.line, step.column) in self._proved:
                step = replace(self._proved[step.line, step.column], piece=step.piece)
            self._steps.append(step)
            yield step

    def _judged(self) -> Iterator[StepReport]:
        for position, piece in enumerate(self.pieces):
            if piece.kind is Kind.REFUSAL:
                place = self._source.place(piece.start)
                yield StepReport(*place, Verdict.UNREADABLE, piece.name, piece=position)
        passages, done = passages_of(list(self.pieces)), 0
        context, text = Context(), self._source.text
        preamble = Notation(
            may_have_matrices=wording.speaks_of_matrices(text),
            base=wording.base_of_logarithms(text),
        )
        is_complex = wording.speaks_of_complex_numbers(text)
        for number, own in enumerate(_parts(passages)):
            part = Part(own, preamble)
            preamble = preamble if number else part.notation
            context.section += 1
            record = Record(context, part, Scopes(context, number), self._taken)
            search = Search(context, part, self._citable, record.any_number, is_complex)
            follower = Follower(record, search, self._source, self._watcher)
            for passage in own:
                yield from follower.read(passage)
                done += 1
                self.progress = done / (len(passages) + 1)
            yield from follower.goals()
        if not self._steps:
            yield StepReport(1, 1, Verdict.UNREADABLE, _NOTHING)
        self.progress = 1.0

    def report(self) -> Report:
        source = self._source
        steps = tuple(sorted(self._steps, key=lambda step: (step.line, step.column)))
        whole = DerivationReport(None, None, source.file, 1, source.text, (), (), (), steps)
        taken = tuple(sorted(dict.fromkeys(self._taken), key=lambda each: each.line))
        return Report(source.file, source.text, (whole,), self.pieces, taken)


def _parts(passages: list[Passage]) -> list[list[Passage]]:
    found: list[list[Passage]] = [[]]
    for passage in passages:
        if isinstance(passage, Cue) and passage.kind == "part":
            found.append([])
        found[-1].append(passage)
    return found
