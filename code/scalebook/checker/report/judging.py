"""Give each step its verdict: try to prove it, and failing that, to refute it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from scalebook.checker import theorems
from scalebook.checker.kernel import terms
from scalebook.checker.kernel.replay import Replay
from scalebook.checker.kernel.rules import premises
from scalebook.checker.kernel.scope import Theorem
from scalebook.checker.kernel.terms import Term
from scalebook.checker.kernel.theory import Setting
from scalebook.checker.kernel.work import WORK_PER_STEP, NotShown, TooMuchWork, metered
from scalebook.checker.refute.counterexample import counterexample
from scalebook.checker.refute.examples import example
from scalebook.checker.report import conditions, hints, reading
from scalebook.checker.report.printing import Printer
from scalebook.checker.report.verdicts import Verdict
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tree import Derivation, Step
from scalebook.checker.tactics import reasons
from scalebook.checker.tactics.goals import Citable, Proof, Words
from scalebook.checker.tactics.prover import Attempt, Prover, require_defined
from scalebook.checker.tactics.search import Contradiction

T = TypeVar("T")

CONTRADICTION = "the hypotheses contradict each other, so nothing is proved from them"
_NO_PROOF = "no rule, short chain of rules or earlier result was found; add a smaller step"
_TOO_DEEP = "this step passes the limit on nesting"


@dataclass
class Judgement:
    verdict: Verdict
    message: str = ""
    rules: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    trusts: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()  # those that the proof uses, as they were written
    proof: dict[str, Any] = field(default_factory=lambda: {"terms": [], "scopes": [], "lines": []})


def unless_stuck(task: Callable[[], T]) -> T | None:
    """For work that only adds to a refusal."""
    try:
        return task()
    except (NotShown, TooMuchWork, RecursionError):
        return None


class Judge:
    """Of one derivation. A step is `proved` only when the kernel has replayed its certificate."""

    def __init__(
        self,
        derivation: Derivation,
        citable: Citable,
        diagnose: bool,
        allowance: int = WORK_PER_STEP,
    ) -> None:
        """`allowance` is the work for each part of the search."""
        self.allowance = allowance
        self.replay = Replay(derivation, citable.result)
        self.prover = Prover(citable)
        self.citable, self.diagnose = citable, diagnose
        self._examples: dict[Setting, Words | None] = {}

    def judge(self, position: int, step: Step) -> Judgement:
        """Raises `Unreadable` for text that turns out to have no meaning, and `Contradiction` if
        the hypotheses turn out to be contradictory."""
        setting, attempts = self.replay.settings[position], list[tuple[Attempt, Proof]]()
        try:
            judgement = self._judge(position, setting, attempts)
        except NotShown as error:
            printer = Printer(obstacles=self.prover.search.obstacles)
            return Judgement(Verdict.NOT_SHOWN, printer.words(error))
        except (TooMuchWork, RecursionError) as limit:
            return Judgement(Verdict.NOT_SHOWN, _limit_in_words(limit))
        finally:
            for attempt, _ in attempts:
                self.prover.end(attempt)
        if judgement.verdict is Verdict.REFUTED and (letter := reading.may_mean_every(step)):
            doubt = f"does the first statement hold for every ${letter}$? It is read as about one"
            judgement = Judgement(Verdict.NOT_SHOWN, f"{doubt}, and then {judgement.message}")
        if step.remark and judgement.verdict is not Verdict.PROVED:
            raise step.remark
        if step.remark:
            judgement.conditions += ("it holds whatever the text beside it may add",)
        return judgement

    def notes(self) -> tuple[tuple[str, ...], str | None]:
        """What was taken as read, and values that meet the hypotheses if any are found."""
        if not self.replay.settings:
            return (), None
        setting = self.replay.settings[-1]
        notes = reading.assumptions(setting)
        if (found := self.example(setting)) is None:
            notes.append("no values were found that meet the hypotheses, so there may be none")
            return tuple(notes), None
        return tuple(notes), _joined(Printer().words(*found))

    def take_as_met(self) -> None:
        """The caller sees to it that the hypotheses can be met, so no values are looked for."""
        self._examples = {own: ("",) for cases in self.replay.cases for _, own in cases}
        self._examples |= dict.fromkeys(self.replay.settings, ("",))

    def example(self, setting: Setting) -> Words | None:
        if setting not in self._examples:
            self._examples[setting] = None
            with metered(), suppress(Unreadable):  # which the steps report
                self._examples[setting] = unless_stuck(lambda: example(setting, self.citable))
        return self._examples[setting]

    def finish(self) -> None:
        """Let go of the search and the proofs, which are large."""
        self.prover = Prover(self.citable)
        self.replay.forget_proofs()

    def _judge(
        self, position: int, setting: Setting, attempts: list[tuple[Attempt, Proof]]
    ) -> Judgement:
        """A plain step is its own only case."""
        cases, failures = self.replay.cases[position], []
        root = self.prover.root(setting, self.example(setting) is not None)
        with metered():
            premise_sides = [side for _, own in cases for side in own.premise_sides(setting)]
            for side in premise_sides:
                require_defined(root, side)
        for case, own in cases:
            try:
                with metered():
                    attempt = self.prover.begin(case, own, self.example(own) is not None)
                attempts.append((attempt, proof := Proof()))
                found = self._search(attempt, own)
            except Contradiction:
                if own is setting:
                    raise
                found = Judgement(Verdict.NOT_SHOWN, "the premise contradicts the hypotheses")
            if isinstance(found, Judgement):
                failures.append(found)
            else:
                proof.include(found)
        if failures:
            return max(failures, key=lambda failure: failure.verdict is Verdict.REFUTED)
        return self._replayed(position, attempts, premise_sides)

    def _search(self, attempt: Attempt, setting: Setting) -> Proof | Judgement:
        step, is_stuck, error = attempt.step, False, None
        try:
            with metered(self.allowance):
                proof = attempt.prove()
            if not proof and attempt.goal:  # cheaper than failing to refute a true step
                with metered(self.allowance):
                    proof = unless_stuck(partial(reasons.thoroughly, attempt.goal))
            if proof:
                return proof
            doubt = _NO_PROOF
        except NotShown as obstacle:
            error, doubt = obstacle, printer_for(attempt).words(obstacle)
            if attempt.goal and step.reason:
                doubt = f"{step.reason.rule} does not give this step: {doubt}"
        except (TooMuchWork, RecursionError) as limit:
            doubt, is_stuck = _limit_in_words(limit), True
        if self.diagnose:
            with metered():
                fault = unless_stuck(lambda: counterexample(attempt, setting, error))
            if fault:
                message = _joined(printer_for(attempt, spelled=False).words(*fault))
                return Judgement(
                    Verdict.REFUTED,
                    message if is_stuck else self._advised(message, setting, attempt),
                )
        if attempt.goal and not (step.reason or is_stuck):
            with metered():
                proof = unless_stuck(partial(reasons.by_citing, attempt.goal))
            if proof:
                return proof
        if is_stuck or not self.diagnose:
            return Judgement(Verdict.NOT_SHOWN, doubt)
        if attempt.goal is None:
            return Judgement(Verdict.NOT_SHOWN, self._advised(doubt, setting, attempt))
        with metered():
            advice = unless_stuck(partial(hints.other_reason, attempt.goal, step))
        return Judgement(Verdict.NOT_SHOWN, f"{doubt}. {advice}" if advice else doubt)

    def _replayed(
        self, position: int, attempts: list[tuple[Attempt, Proof]], premise_sides: list[Term]
    ) -> Judgement:
        attempt, found, setting = attempts[0][0], Proof(), self.replay.settings[position]
        for _, proof in attempts:
            found.include(proof)
        printer, judgement = printer_for(attempt), Judgement(Verdict.NOT_SHOWN)
        try:
            with metered():
                judgement.proof, used = self.prover.certificate(
                    [each for each, _ in attempts], setting, premise_sides
                )
            self.replay.accept(position, judgement.proof)
        except (NotShown, TooMuchWork) as error:
            self.prover.exporter.write_again()
            cause = printer.words(error) if isinstance(error, NotShown) else str(error)
            judgement.message = f"the kernel did not accept the proof that was found: {cause}"
            return judgement
        rules = tuple(dict.fromkeys(found.rules))
        with metered():
            sides = list(attempt.statement[:2])
            met = unless_stuck(lambda: conditions.of_sides(attempt.scope, sides, printer)) or []
            met += dict.fromkeys(f"${given.tex}$ is taken as read" for given in setting.assumed)
            met += unless_stuck(lambda: [printer.words(*words) for words in found.conditions]) or []
        return Judgement(
            Verdict.PROVED,
            "" if attempt.step.reason else f"found by search: {', '.join(rules)}",
            rules,
            tuple(dict.fromkeys(met)),
            _cited(attempt.step, used),
            theorems.trusted_by(used),
            _hypotheses_in(used),
            judgement.proof,
        )

    def _advised(self, message: str, setting: Setting, attempt: Attempt) -> str:
        if attempt.is_case:
            return message
        printer = printer_for(attempt, spelled=False)
        with metered():
            advice = unless_stuck(lambda: hints.advice(attempt, setting, printer))
        return f"{message}. {advice}" if advice else message


def _limit_in_words(limit: Exception) -> str:
    return _TOO_DEEP if isinstance(limit, RecursionError) else str(limit)


def _joined(text: str) -> str:
    """With formulas that touch made into one."""
    return text.replace("$$", "")


def _cited(step: Step, used: list[Theorem]) -> tuple[str, ...]:
    """The result that the step names, even if the proof does without it, and those that it uses."""
    named = [step.reason.name] if step.reason and step.reason.rule == "lemma" else []
    lemmas = [each.args[0] for each in used if each.rule is premises.lemma]
    return tuple(dict.fromkeys(named + lemmas))


def _hypotheses_in(used: list[Theorem]) -> tuple[str, ...]:
    own = (each for each in used if each.rule is premises.hypothesis)
    return tuple(dict.fromkeys(each.scope.premises.hypotheses[each.args[0]].tex for each in own))


def printer_for(attempt: Attempt, spelled: bool = True) -> Printer:
    """With `spelled`, the author's own LaTeX is used for whatever the step has as a part."""
    reading = attempt.reading
    spellings = reading.spellings if spelled else {}
    printer = Printer(spellings, reading.letters_of, attempt.scope.session.obstacles)  # type: ignore[attr-defined]
    level = list(attempt.statement[:2])
    for depth in range(1, 4):  # a variable takes the name that the step first gives it
        binders = [p for term in level for p in terms.parts(term) if p.kind in terms.BINDERS]
        for binder in binders:
            is_whole = binder.kind in ("sum", "product", "largest", "sequence_limit")
            variable = terms.local(depth, terms.Sort.WHOLE if is_whole else terms.Sort.REAL)
            for letter in reading.letters_of(binder)[:1]:
                printer.variables.setdefault(variable, letter)
        level = [binder.args[0].args[0] for binder in binders]
    return printer
