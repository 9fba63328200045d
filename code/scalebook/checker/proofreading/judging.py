"""Give one relation its verdict."""

from __future__ import annotations

from dataclasses import replace

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.forms import Form, quantities
from scalebook.checker.document.meaning.spelling import tex
from scalebook.checker.proofreading import accusing, splitting
from scalebook.checker.proofreading.entries import by_entries
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Outcome, Search
from scalebook.checker.report.verdicts import Verdict

CHECKED = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\succ", r"\succeq")
_NO_PROOF = "no proof was found; a smaller step may be shown"


def proved(claim: Claim, search: Search) -> Outcome:
    """Accepted only if each of the plain claims that it makes is."""
    notes, parts = _plain_claims(claim, search, "0.5")
    if not parts:
        return Outcome(Verdict.NOT_SHOWN, r"$\approx$ is checked only before a decimal")
    outcomes = []
    for part in parts:
        outcome = search.prove(part)
        if not outcome.is_accepted:
            return replace(outcome, message=outcome.message or _NO_PROOF, notes=notes)
        outcomes.append(outcome)
    unstated = tuple(dict.fromkeys(text for each in outcomes for text in each.unstated))
    used = tuple(dict.fromkeys(fact for each in outcomes for fact in each.used))
    if is_its_own_condition(claim, unstated):
        return Outcome(Verdict.NOT_SHOWN, "this holds only if it is assumed", notes=notes)
    verdict = Verdict.CONDITIONAL if unstated else Verdict.PROVED
    notes += tuple(note for each in outcomes for note in each.notes)
    return replace(outcomes[0], verdict=verdict, unstated=unstated, used=used, notes=notes)


def is_its_own_condition(claim: Claim, unstated: tuple[str, ...]) -> bool:
    if claim.sign in ("=", r"\approx"):
        return False
    pairs = ((claim.left, claim.right), (claim.right, claim.left))
    signs = (">", r"\ge", r"\ne")
    return any(f"${tex(a)} {sign} {tex(b)}$" in unstated for a, b in pairs for sign in signs)


def questioned(claim: Claim, search: Search, doubt: str, failure: Outcome) -> Outcome:
    """Of a claim that was not proved. A decimal that is cut off, and not rounded, is not wrong."""
    rounded = claim.sign == "=" and splitting.to_the_digits(claim, "1")
    has_decimal = any("." in part.name for side in claim.parts for part in side.walk() if part.kind == "number")
    if rounded and has_decimal and not quantities(forms.plus(*search.fullest(claim).claim.parts)) - _constants():
        if search.prove(rounded).is_accepted:
            return Outcome(Verdict.NOT_SHOWN, r"the decimal is rounded; write $\approx$ for $=$")
    if has_decimal and not rounded or claim.sign == r"\approx" and any("." in p.name for p in claim.left.walk()):
        doubt = doubt or "a decimal may have been rounded"
    found = failure
    for part in _plain_claims(claim, search, "1")[1]:
        outcome = accusing.accused(part, search, doubt, failure)
        if outcome.verdict is Verdict.REFUTED:
            if claim.sign == r"\approx":
                return replace(outcome, message="the decimal is not right to the digits shown")
            return replace(outcome, notes=failure.notes)
        found = outcome if found is failure else found
    return replace(found, notes=failure.notes)


def _constants() -> set[Form]:
    return {forms.name("e"), forms.name(r"\pi")}


def _plain_claims(claim: Claim, search: Search, units: str) -> tuple[tuple[str, ...], list[Claim]]:
    notes: list[str] = []
    whole = Form("row", claim.parts)
    whole = splitting.by_squares(splitting.with_ranges(whole, search.sizes.notation, whole, notes))
    claim = Claim(whole.args[0], claim.sign, whole.args[1], whole.args[2:])
    if claim.sign == r"\approx":
        if not (rounded := splitting.to_the_digits(claim, units)):
            return (), []
        claim, notes = rounded, [*notes, "the decimal is checked to the digits shown"]
    if slopes := splitting.differentiated(claim):
        claim, notes = slopes[0], [*notes, slopes[1]]
    return tuple(dict.fromkeys(notes)), [each for part in splitting.claims(claim) for each in by_entries(part, search.is_number)]
