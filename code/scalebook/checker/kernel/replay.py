"""Accept a step. This is the only place where that happens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from scalebook.checker.kernel import certificates, domains, terms, theory
from scalebook.checker.kernel.certificates import checked, entry
from scalebook.checker.kernel.rules import RULES
from scalebook.checker.kernel.scope import Result, Scope, Session
from scalebook.checker.kernel.terms import NOUGHT, Sort, Term
from scalebook.checker.kernel.theory import Setting, Statement
from scalebook.checker.kernel.work import NotShown, TooMuchWork, metered, require
from scalebook.checker.syntax.document import Section, Source
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tree import Derivation, Step


def require_statement(scope: Scope, statement: Statement) -> bool:
    """Both sides have values, and stand in the relation. Returns whether they are finite."""
    left, right, relation = statement
    directions = [_direction(scope, left), _direction(scope, right)]
    if not any(directions):
        scope.require_sign(terms.minus(left, right), relation)
        return True
    ends = [terms.make("infinity", data=d) if d else NOUGHT for d in reversed(directions)]
    require(scope.order(*ends) <= relation, "the sides are not the same infinity")
    return False


def _direction(scope: Scope, side: Term) -> int:
    """1 or -1 for a side that is infinite, and 0 for one that has a finite value."""
    if side.sort is Sort.INFINITE:
        return int(side.data)
    for direction in scope.details("diverges", side):
        domains.require_parts_defined(scope, side)
        return int(direction)
    domains.require_defined(scope, side)
    return 0


@contextmanager
def _refusing() -> Iterator[None]:
    """Whatever goes wrong with a certificate, the step is not shown."""
    try:
        yield
    except (TooMuchWork, Unreadable) as error:
        raise NotShown("{}", str(error)) from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise NotShown("the certificate is malformed") from None


class Replay:
    """One derivation. Its claims and hypotheses come from its text, never from the certificate."""

    def __init__(self, derivation: Derivation, cite: Callable[[str], Result]) -> None:
        self.derivation = derivation
        self.settings = theory.settings(derivation)
        self.cases = [
            setting.cases(step) if isinstance(step, Step) else []
            for step, setting in zip(derivation.steps, self.settings, strict=True)
        ]
        self._cite, self._session = cite, Session(cite)
        self._roots: dict[Setting, Scope] = {}
        self._terms: list[Term] = []
        self._scopes: list[Scope] = []
        self.accepted: dict[int, tuple[Step, Setting, bool]] = {}

    def accept(self, position: int, proof: Any) -> None:
        """Raises `NotShown` unless the proof proves the step at this position."""
        with _refusing(), metered():
            step, setting = self.derivation.steps[position], self.settings[position]
            if isinstance(step, Unreadable):
                raise step
            for row in checked(proof["terms"], list):
                self._terms.append(certificates.read_term(row, self._terms))
            for row in checked(proof["scopes"], list):
                self._scopes.append(self._read_scope(position, checked(row, list)))
            for name, where, *values in checked(proof["lines"], list):
                require(name in RULES, "the certificate uses a rule that the kernel does not have")
                args = certificates.read_arguments(RULES[name], values, self._terms)
                entry(self._scopes, where).by(RULES[name], *args)
            for case, own in self.cases[position]:
                for side in own.premise_sides(setting):
                    domains.require_defined(self._root(setting), side)
                is_finite = require_statement(self._root(own), own.statement(case))
            self.accepted[position] = step, setting, is_finite

    def forget_proofs(self) -> None:
        """They take much memory, and `result` does not need them."""
        self._session, self._roots, self._terms, self._scopes = Session(self._cite), {}, [], []

    def _root(self, setting: Setting) -> Scope:
        if setting not in self._roots:
            self._roots[setting] = Scope(self._session, setting.premises)
        return self._roots[setting]

    def _read_scope(self, position: int, row: list[Any]) -> Scope:
        if len(row) < 2:
            return self._root(
                entry(self.cases[position], *row)[1] if row else self.settings[position]
            )
        bounds = [entry(self._terms, position) for position in row[2:]]
        return certificates.read_range(entry(self._scopes, row[0]), row[1], bounds)

    @cached_property
    def result(self) -> Result:
        count = len(self.derivation.steps)
        require(len(self.accepted) == count, "it is not proved, so it cannot be cited")
        with metered():
            return theory.result([self.accepted[position] for position in range(count)])


class Refused(Exception):
    """Why a certificate does not prove a text. `step` is the one at fault, if any is."""

    def __init__(self, why: NotShown, section: Section | None = None, step: int | None = None):
        super().__init__(why)
        self.why, self.section, self.step = why, section, step


def replay(source: Source, certificate: Any) -> int:
    """Raises `Refused` unless every step of the text is proved. Returns how many there are."""
    try:
        with _refusing():
            is_ours = checked(certificate, dict).get("format") == certificates.FORMAT
            require(is_ours, "this is not a certificate")
            version = checked(certificate["version"], int)
            require(version == certificates.VERSION, "its format version is not known here")
            proved: dict[str | None, Replay] = {}
            for cited in checked(certificate["cited"], list):
                (section,) = Source(checked(cited["source"], str), "a cited result").sections()
                _replay_section(section, cited, proved)
            sections, own = source.sections(), checked(certificate["derivations"], list)
            require(len(sections) == len(own), "it was made for another number of derivations")
            return sum(_replay_section(*pair, proved) for pair in zip(sections, own, strict=True))
    except NotShown as why:
        raise Refused(why) from None


def _replay_section(section: Section, proofs: Any, proved: dict[str | None, Replay]) -> int:
    """It may cite only what was proved before it, so no result can rest on itself."""

    def cite(name: str) -> Result:
        require(name in proved, "'{}' is cited, but its certificate is missing", name)
        return proved[name].result

    derivation, position = section.derivation, None
    try:
        with _refusing():
            for unreadable in (step for step in derivation.steps if isinstance(step, Unreadable)):
                raise unreadable
            is_same = proofs["digest"] == certificates.digest(derivation)
            require(is_same, "it was made for other claims or hypotheses")
            replayed, steps = Replay(derivation, cite), checked(proofs["steps"], list)
            require(len(steps) == len(derivation.steps), "it was made for another number of steps")
            for position, proof in enumerate(steps):
                replayed.accept(position, proof)
    except NotShown as why:
        raise Refused(why, section, position) from None
    replayed.forget_proofs()
    proved[section.name] = replayed
    return len(steps)
