"""Whole documents, from their text to their verdicts. The cases are model-labelled."""

import json
import random
from pathlib import Path

import pytest

from scalebook import derivations
from scalebook.checker.proofreading import Proofreading, problems
from scalebook.derivations import check

CASES = Path(__file__).parents[1] / "cases"
HOMEWORK = [json.loads(line) for line in (CASES / "homework/index.jsonl").read_text().splitlines()]
VERDICTS = {
    "P": {"proved"},
    "C": {"conditional"},
    "A": {"assumed"},
    "R": {"refuted"},
    "N": {"not shown"},
    "U": {"unreadable"},
    "X": {"refuted", "not shown"},
}


def listed():
    lines = []
    for number, line in enumerate((CASES / "documents.txt").read_text("utf-8").splitlines(), 1):
        if line.startswith("=> "):
            yield pytest.param("\n".join(lines).strip(), line[3:].split(), id=str(number))
            lines = []
        elif not line.startswith("# "):
            lines.append(line)


def checked(text, file="notes.md"):
    return check(text, file, assume=True)


@pytest.mark.parametrize(("text", "expected"), list(listed()))
def test_listed(text, expected):
    steps = checked(text).steps
    found = [(step.verdict.value, step.message) for step in steps]
    assert len(steps) == len(expected), found
    assert all(s.verdict in VERDICTS[e] for s, e in zip(steps, expected, strict=True)), found


@pytest.mark.parametrize("case", HOMEWORK, ids=lambda case: case["file"])
def test_homework(case):
    text = (CASES / "homework" / case["file"]).read_text("utf-8")
    report = check(text, case["file"], assume=None)
    refuted = [step.line for step in report.steps if step.verdict == "refuted"]
    if case["true"]:
        assert report.verdict.exit_status == 0, [step.message for step in report.steps]
    else:
        assert refuted[:1] == [case["slip_line"]]


def test_a_conditional_step_lists_what_it_needs_and_nothing_else():
    (step,) = checked(r"$$\frac{\sigma \ln x}{\sigma} + \frac{0}{1 + y^2} = \ln x$$").steps
    assert set(step.unstated) == {r"$\sigma \ne 0$", "$x > 0$"}


def test_what_was_taken_is_listed_with_its_line_and_each_step_says_what_it_uses():
    report = checked("Let $a > 0$.\n\nPut $b = 2a$.\n\nThen $$\\sqrt{b^2} = 2a$$")
    assert [(each.line, each.words) for each in report.taken] == [
        (1, "$a > 0$"),
        (3, "$b$ stands for $2 a$"),
    ]
    assert [(step.line, step.verdict, step.uses) for step in report.steps] == [
        (5, "proved", (1, 3))
    ]


def test_a_product_that_might_be_a_function_is_reported():
    (step,) = checked("$$x(x + 4) = x^2 + 4x$$").steps
    assert step.readings == ("$x(x + 4)$ is a product",)


def test_a_slip_is_named():
    (step,) = checked("$$(a - b)^2 = a^2 + 2ab + b^2$$").steps
    assert "changes its sign" in step.message


def test_a_counterexample_that_the_text_may_rescue_is_a_question():
    (step,) = checked("The $r_i$ are the residuals. $$\\sum_{i=1}^n (r_i + 1) = n$$").steps
    assert step.message.startswith("is it wrong? As it was read, at ")


@pytest.mark.parametrize("text", ["Only words.", "Let $x = 1$.", "$$y = 2x$$"])
def test_a_file_in_which_nothing_was_checked_does_not_pass(text):
    assert checked(text).verdict.exit_status != 0


def test_the_strict_format_keeps_its_verdict_unless_asked():
    text = r"\frac{\sigma}{\sigma} = 1"
    assert check(text, "a.tex", assume=None).verdict == "refuted"
    assert check(text, "a.tex", assume=True).verdict == "conditional"


def test_what_the_strict_format_proves_stays_proved_under_assume():
    path = Path(derivations.__file__).with_name("02-z-score.tex")
    report = checked(path.read_text("utf-8"), path.name)
    assert {step.verdict.value for step in report.steps} == {"proved"}


def test_steps_come_one_by_one():
    run = Proofreading("$$a + a = 2a$$\n\nAnd\n\n$$b + b = 3b$$", "notes.md")
    assert next(iter(run)).verdict == "proved"
    assert 0 <= run.progress < 1
    assert len(run.report().steps) == 1


def test_work_grows_in_step_with_length(monkeypatch):
    sizes = []
    posed = problems.posed
    monkeypatch.setattr(problems, "posed", lambda *a: sizes.append(1 + len(a[1])) or posed(*a))

    def asked(count):
        sizes.clear()
        page = "Let $a > 0$ and $y = a x$. Then $$\\frac{y}{a} = x$$\n\n"
        assert {step.verdict for step in checked(page * count).steps} == {"proved"}
        return sum(sizes)

    assert asked(200) <= 11 * asked(20)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_documents_get_verdicts_at_places_in_the_text(seed):
    chance, texts = random.Random(seed), [case.values[0] for case in listed()]
    for _ in range(60):
        text, other = chance.choice(texts), chance.choice(texts)
        start, piece = chance.randrange(len(text)), chance.randrange(len(other))
        text = text[:start] + other[piece : piece + chance.randrange(9)] + text[start + 3 :]
        steps = checked(text).steps
        assert steps and all(1 <= step.line <= text.count("\n") + 1 for step in steps), text
