"""Show that the hypotheses can be met, so that what is proved from them is not empty."""

from itertools import islice

from scalebook.checker.kernel.theory import Setting
from scalebook.checker.refute import wording
from scalebook.checker.refute.points import Problem, points
from scalebook.checker.refute.requirements import requirements
from scalebook.checker.tactics.goals import Citable, Words

_TRIES, _POINTS = 120, 30


def example(setting: Setting, citable: Citable, tries: int = _TRIES) -> Words | None:
    """Values that provably meet them all. A letter that is left out may have any value."""
    wanted = requirements(setting)
    if not (wanted or setting.premises.traits):
        return ("",)
    problem = Problem(setting, citable, wanted)
    for point in islice(points(problem, tries), _POINTS):
        if point.meets_hypotheses():
            layout = point.layout
            words = wording.described(point, problem.all_terms, [w.term for w in layout.wanted])
            if layout.cells.formulas or not any(each.indices for each in wanted):
                return words
            first = min(layout.cells.indices(), default=1)
            return "{}, and at every other index the same as at ${}$", words, first
    return None
