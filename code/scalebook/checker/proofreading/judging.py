"""Give one claim its verdict, through the plain claims that it makes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.proofreading import accusing, conventions, misgivings, rounding, splitting
from scalebook.checker.proofreading.entries import by_entries
from scalebook.checker.proofreading.outcomes import Outcome, not_shown
from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Search
from scalebook.checker.report.verdicts import Verdict

_NO_PROOF = "no proof was found; a smaller step may be shown"


def proved(claim: Claim, search: Search) -> Outcome:
    """Accepted only if each of the plain claims that it makes is."""
    if reason := next(misgivings.about_the_claim(claim, search), ""):
        return not_shown(reason)
    outcome = _all_proved(claim, search)
    if not outcome.is_accepted and (written := search.with_entries(claim)):
        own = _all_proved(written.claim, search)
        outcome = replace(own, used=(*written.used, *own.used)) if own.is_accepted else outcome
    reason = next(misgivings.about_the_conditions(claim, outcome.unstated, search), "")
    return not_shown(reason) if reason else outcome


def _all_proved(claim: Claim, search: Search) -> Outcome:
    notes, parts = _plain_claims(claim, search, rounding.ROUNDED)
    outcomes = []
    for part in parts:
        outcomes.append(outcome := search.prove(part))
        if not outcome.is_accepted:
            return replace(outcome, message=outcome.message or _NO_PROOF, notes=notes)
    if not outcomes:
        return not_shown(r"$\approx$ is checked only before a decimal")
    return joined([replace(outcomes[0], notes=(*notes, *outcomes[0].notes)), *outcomes[1:]])


def joined(outcomes: Sequence[Outcome]) -> Outcome:
    """Of several that were all accepted."""
    unstated = tuple(dict.fromkeys(text for each in outcomes for text in each.unstated))
    used = tuple(dict.fromkeys(fact for each in outcomes for fact in each.used))
    verdict = Verdict.CONDITIONAL if unstated else Verdict.PROVED
    return replace(outcomes[0], verdict=verdict, unstated=unstated, used=used)


def questioned(claim: Claim, search: Search, doubt: str, failure: Outcome) -> Outcome:
    """Of a claim that was not proved."""
    is_complex = search.is_complex or misgivings.may_be_complex(replace(claim, sign="<"), search)
    if is_complex or any(misgivings.about_the_claim(claim, search)):
        return failure
    if excuse := rounding.excuse(claim, search):
        return not_shown(excuse)
    for other, remedy in conventions.other_readings(claim):
        if proved(other, search).is_accepted:
            return not_shown(remedy)
    claim = written.claim if (written := search.with_entries(claim)) else claim
    found = failure
    for part in _plain_claims(claim, search, rounding.CUT_OFF)[1]:
        outcome = accusing.accused(part, search, doubt or rounding.doubt(claim), failure)
        if outcome.verdict is Verdict.REFUTED and claim.sign == r"\approx":
            return replace(outcome, message="the decimal is not right to the digits shown")
        if outcome.verdict is Verdict.REFUTED:
            return replace(outcome, notes=failure.notes)
        found = outcome if found is failure else found
    return replace(found, notes=failure.notes)


def _plain_claims(claim: Claim, search: Search, units: str) -> tuple[tuple[str, ...], list[Claim]]:
    notes: list[str] = []
    whole = Form("row", claim.parts)
    whole = splitting.by_squares(splitting.with_ranges(whole, search.sizes.notation, whole, notes))
    claim = Claim(whole.args[0], claim.sign, whole.args[1], whole.args[2:])
    if claim.sign == r"\approx":
        if not (rounded := rounding.to_the_digits(claim, units)):
            return (), []
        claim, notes = rounded, [*notes, "the decimal is checked to the digits shown"]
    if slopes := splitting.differentiated(claim, search.context.ties):
        claim, notes = slopes[0], [*notes, slopes[1]]
    parts = (
        each for part in splitting.claims(claim) for each in by_entries(part, search.is_number)
    )
    return tuple(dict.fromkeys(notes)), list(parts)
