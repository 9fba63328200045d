"""Each condition under which the kernel confirms a goal, with a path that fails it alone."""

import pytest

from scalebook.checker import Library
from scalebook.checker.kernel.connection import confirm
from scalebook.checker.kernel.work import NotShown, metered

FORWARDS, BACKWARDS = [(0, False)], [(0, True)]
MOMENTS = "% given: E[X^2] < \\infty, E[Y^2] < \\infty\n"
SHIFTED = "% given: X \\sim N(1, 1)\n"
PRODUCT = "E[XY] = E[X] E[Y]"
ENDLESS = r"\int_1^\infty x\,dx \ge \infty"


def confirmed(goal, answer, path):
    library = Library()
    library.add(goal, "goal")
    library.add(answer, "answer")
    library.file_report("answer")
    wanted, given = (entry.judge.replay for entry in library.entries)
    with metered():
        confirm(wanted, 0, given, path)
    return True


def test_a_step_serves_in_either_direction():
    assert confirmed("a < a + 1", "a < a + 1", FORWARDS)
    assert confirmed(r"a + 1 \ge a", "a < a + 1", BACKWARDS)


@pytest.mark.parametrize(
    ("goal", "answer", "path", "why"),
    [
        ("a = a", "a = a", [], "no step"),
        (r"a > 1 \implies a > 0", "a = a", FORWARDS, "no step"),
        ("a = 2a", "a = 2a", FORWARDS, "not proved"),
        ("|a| = a", "% given: a > 0\n|a| = a", FORWARDS, "assumes more"),
        (SHIFTED + "E[X] = 0", "% given: X \\sim N(0, 1)\nE[X] = 0", FORWARDS, "assumes more"),
        (MOMENTS + PRODUCT, MOMENTS + "% given: X \\perp Y\n" + PRODUCT, FORWARDS, "assumes more"),
        ("a > 0", r"a > 1 \implies a > 0", FORWARDS, "assumes more"),
        (ENDLESS, ENDLESS, FORWARDS, "only be equal"),
        ("b = 2a", "a + a = 2a", FORWARDS, "does not start"),
        ("a + a = b", "a + a = 2a", FORWARDS, "do not give"),
        ("a^2 > 0", r"a^2 \ge 0", FORWARDS, "do not give"),
        ("a + 1 < a", "a < a + 1", BACKWARDS, "do not give"),
    ],
)
def test_a_path_that_fails_one_condition_is_refused(goal, answer, path, why):
    with pytest.raises(NotShown, match=why):
        confirmed(goal, answer, path)
