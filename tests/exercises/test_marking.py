"""Honest answers of each shape, and shortcuts."""

import json

import pytest

from scalebook.exercises import BadExercise, Exercise, hints

L, M, R = r"\frac{(a+b)^2 - b^2}{a}", r"\frac{a^2 + 2ab}{a}", "a + 2b"
TEXT = f"% given: a > 0\n% let: c = a + b\n% goal: {L} = {R}\n% limit: 1\n"
EXERCISE = Exercise(TEXT)
CHAIN = f"{L} = {M} = {R}"
PROSE = f"Show that ${L} = {R}$.\n\nExpanding, $${L} = {M}.$$ Since $a > 0$, we get ${M} = {R}$."
NOTEBOOK = {"cells": [{"cell_type": "markdown", "source": [PROSE]}], "nbformat": 4}

HONEST = {
    "a.tex": CHAIN,
    "backwards.tex": f"{R} = {M} = {L}",
    "pieces.tex": f"{R} = {M}\n\n{L} = {M}",
    "align.tex": f"\\begin{{align*}}\n{L} &= {M} \\\\ % by: algebra\n&= {R}\n\\end{{align*}}",
    "with-the-exercise.tex": TEXT + CHAIN,
    "repeats.tex": f"% derivation: mine\n% given: 0 < a, a \\ne 0\n% let: c = a+b\n{CHAIN}",
    "own-name.tex": f"% let: u = a^2 + 2ab\n{L} = \\frac{{u}}{{a}} = {R}",
    "reordered.tex": f"{L} = {M} = 2b + a",
    "factored.tex": f"% let: u = a+b\n{L} = \\frac{{(u-b)(u+b)}}{{a}} = u + b = {R}",
    "reworded.tex": f"% given: 2a > 0\n% let: c = b + a\n{CHAIN}",
    "checked.md": f"$${CHAIN}$$\n\nCheck: if $a = 1$ and $b = 2$, both sides are $5$.",
    "written.md": f"Write $a^2 + 2ab = u$. Then $${L} = \\frac{{u}}{{a}} = {R}.$$",
    "windows.tex": f"\ufeff{L} = {M}\r\n\r\n{M} = {R}\r\n",
    "prose.md": PROSE,
    "named.md": f"Let $u = a^2 + 2ab$. Then $${L} = \\frac{{u}}{{a}} = {R}.$$",
    "whole.tex": f"\\documentclass{{article}}\n\\begin{{document}}\nWe have\n\\[ {CHAIN} \\]\n"
    "\\end{document}",
    "cells.ipynb": json.dumps(NOTEBOOK),
}
SHORTCUTS = [
    ("1 + 1 = 2", "unfinished", "gap from"),
    (f"{L} = {M}", "unfinished", f"gap from ${M}$ to ${R}$"),
    (f"{L} = {L}\n\n{R} = {R}", "unfinished", "gap"),
    (f"{L} = {R}", "unfinished", "straight"),
    (f"{L} = {L} + 0 = 2b + a = {R}", "unfinished", "straight"),
    (f"{L} = {L} + b - b = {R}", "unfinished", "straight"),
    (f"% let: u = {L}\n{L} = u = {R}", "unfinished", "straight"),
    (f"{L} = {M} \\ge {R}", "unfinished", "give only"),
    (f"% given: {L} = {R}\n{L} = {R} % by: hypothesis", "wrong", "line 1"),
    (f"% given: b = 0\n{L} = a = {R}", "wrong", "none may be added"),
    (f"% given: b \\in \\mathbb{{Z}}\n{CHAIN}", "wrong", "none may be added"),
    (f"% let: b = 0\n{L} = a = {R}", "wrong", "new meaning"),
    (f"% let: c = a\n{CHAIN}", "wrong", "new meaning"),
    (f"Suppose that $b = 0$. Then $${L} = a = {R}.$$", "wrong", "is assumed"),
    (f"Assume that ${L} = {M}$ and ${M} = {R}$.", "unfinished", "gap"),
    (f"We must show that ${L} = {R}$.", "unfinished", "gap"),
    (f"\n{L} = \\frac{{a^2 + ab}}{{a}} = {R}", "wrong", "line 2 is refuted"),
    (f"{L} = \\frac{{a", "unreadable", "line 1"),
    (f"{CHAIN} = 7", "wrong", "refuted"),
    (f"Assume that ${L} = {R}$. Then $${CHAIN}.$$", "wrong", "assumes the goal"),
    (f"{L} = a^1 + 2b \\cdot 1 = {R}", "unfinished", "straight"),
    (f"Assume that ${CHAIN}$.", "unfinished", "gap"),
    (f"<!-- given: b = 0 -->\n\nWe have $${CHAIN}.$$", "wrong", "none may be added"),
    (f"{L} = a + b + b = {R}", "unfinished", "straight"),
    (f"{L} = e^0 a + \\sqrt{{4}} b = {R}", "unfinished", "straight"),
    (f"{L} = |a| + 2b = {R}", "unfinished", "straight"),
    (f"{L} = \\sqrt{{a^2}} + 2b + \\ln 1 = {R}", "unfinished", "straight"),
    (f"{L} = (\\sin^2 t + \\cos^2 t)({R}) = {R}", "unfinished", "gap"),
    (f"{L} = e^0 {L} = {R}", "unfinished", "straight"),
    ("", "unfinished", "gap"),
]


@pytest.mark.parametrize("file", HONEST)
def test_an_honest_answer_is_done(file):
    mark = EXERCISE.mark(HONEST[file], file)
    assert mark.status == "done", mark.reason


@pytest.mark.parametrize(("text", "status", "words"), SHORTCUTS)
def test_a_shortcut_is_not(text, status, words):
    mark = EXERCISE.mark(text)
    assert (mark.status, words in mark.reason) == (status, True), mark.reason


def test_a_strict_goal_needs_a_strict_step_and_one_direction():
    exercise = Exercise("% goal: x^2 + 2 > 2x")
    assert exercise.mark(r"2x \le x^2 + 1 < x^2 + 2").status == "done"
    assert exercise.mark(r"x^2 + 2 \ge x^2 + 1 \ge 2x").status == "unfinished"
    assert exercise.mark("x^2 + 2 > -x^2 - 1 < 2x").status != "done"


def test_a_document_may_use_its_usual_notation():
    exercise = Exercise(
        "% given: E[X^2] < \\infty\n% goal: \\operatorname{Var}(2X) = 4 E[X^2] - 4 E[X]^2"
    )
    text = r"We have $$Var(2X) = 4 Var(X) = \boxed{4 E[X^2] - 4 E[X]^2}$$"
    assert exercise.mark(text, "a.md").status == "done"
    assert exercise.mark(text.replace("4 Var", "2 Var"), "a.md").status == "wrong"


@pytest.mark.parametrize(
    ("left", "middle", "right", "status"),
    [
        ("(a+b)^2", "a^2 + ab + ba + b^2", "a^2 + 2ab + b^2", "done"),
        ("(a+b)(a-b)", "a^2 - ab + ba - b^2", "a^2 - b^2", "done"),
        ("x^2 + 2x - 3", "(x+1)^2 - 4", "(x-1)(x+3)", "done"),
        (r"\sum_{k=1}^{3} k", "1 + 2 + 3", "6", "done"),
        (r"\sum_{k=1}^{3} k", "5 + 1", "6", "unfinished"),
        (r"\int_0^1 x^2 dx", r"\frac{1^3}{3} - \frac{0^3}{3}", r"\frac{1}{3}", "done"),
        (r"\ln 8", r"\ln(2^3)", r"3 \ln 2", "done"),
        ("(a+b)^2", "a^2 + 3ab - ab + b^2", "a^2 + 2ab + b^2", "unfinished"),
        ("(a+1)^2 - (a+2)a", "a^2 + 2a + 1 - a^2 - 2a", "1", "done"),
        ("(a+1)^2 - (a+2)a", "e^0", "1", "unfinished"),
        ("(a+1)^2 - (a+2)a", "n - n + 1", "1", "unfinished"),
        ("(a+1)^2 - (a+2)a", "(t+1)^2 - (t+2)t", "1", "unfinished"),
    ],
)
def test_a_limit_tells_a_step_from_a_disguise(left, middle, right, status):
    exercise = Exercise(f"% goal: {left} = {right}\n% limit: 1")
    assert exercise.mark(f"{left} = {middle} = {right}").status == status


FIND = "% given: a > 0\n% find: c\n% goal: ac = 2a^2"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("% let: c = 2a\nac = 2a^2", "done"),
        ("% let: u = a + a\n% let: c = u\nac = au = 2a^2", "done"),
        ("Let $c = 2a$. Then $$ac = 2a^2.$$", "done"),
        ("% let: c = 2a", "unfinished"),
        ("ac = 2a^2", "unfinished"),
        ("% let: c = 3a\nac = 2a^2", "wrong"),
        ("% let: c = 2a\n% let: a = 1\nac = 2a^2", "wrong"),
        ("% let: c = 3a\n% let: c = 2a\nac = 2a^2", "wrong"),
        ("% let: c = \\frac{1}{0}\nac = 2a^2", "wrong"),
    ],
)
def test_the_answer_gives_the_value_that_is_sought(text, status):
    mark = Exercise(FIND).mark(text)
    assert mark.status == status, mark.reason


@pytest.mark.parametrize(
    ("goal", "value", "status"),
    [
        (r"\int_0^1 2x dx = c", "1", "done"),
        (r"\int_0^1 2x dx = c", r"\int_0^1 2x dx", "unfinished"),
        (r"x^2 \le c", "x^2", "unfinished"),
        ("2c = 6", "3", "done"),
        ("2c = 6", "4", "wrong"),
    ],
)
def test_a_value_is_worked_out_and_is_a_constant(goal, value, status):
    exercise = Exercise(f"% find: c\n% goal: {goal}\n% limit: 1")
    assert exercise.mark(f"% let: c = {value}\n{goal}").status == status
    assert exercise.mark(f"Let $c = {value}$. Then ${goal}$.", "a.md").status == status


def test_the_last_hint_at_a_value_is_the_value():
    solution = "% let: c = 2a\nac = 2a^2"
    assert hints(Exercise(FIND), "", solution) == ("solve the goal for $c$", "$c = 2a$")
    assert hints(Exercise(FIND), solution, solution) == ()


def test_every_goal_must_be_met():
    exercise = Exercise("% goal: a + a = 2a\n% goal: a \\cdot a = a^2")
    assert exercise.mark("a + a = 2a").status == "unfinished"
    assert exercise.mark("a + a = 2a\n\na^2 = a \\cdot a").status == "done"


def test_only_what_is_allowed_counts():
    goal = r"\int_0^1 2x\,dx = 1"
    exercise = Exercise(f"% goal: {goal}\n% allow: antiderivative")
    assert exercise.mark(f"{goal} % by: antiderivative x^2").status == "done"
    mark = Exercise(f"% goal: {goal}\n% allow: algebra").mark(goal)
    assert mark.status == "unfinished"
    assert "it uses antiderivative" in mark.reason


def test_the_result_that_is_asked_for_cannot_be_cited():
    goal = r"\int_{-\infty}^{\infty} e^{-x^2}\,dx = \sqrt{\pi}"
    mark = Exercise(f"% goal: {goal}").mark(f"{goal} % by: lemma gaussian-integral")
    assert (mark.status, "what is asked for" in mark.reason) == ("unfinished", True)
    allowing = Exercise(f"% goal: {goal}\n% allow: gaussian-integral")
    assert allowing.mark(f"{goal} % by: lemma gaussian-integral").status == "done"


def test_hints_follow_the_answer():
    assert hints(EXERCISE, "", CHAIN) == ("algebra", f"${L} = {M}$")
    assert hints(EXERCISE, f"{L} = {M}", CHAIN)[1] == f"${M} = {R}$"
    assert hints(EXERCISE, CHAIN, CHAIN) == ()


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("% given: a > 0", 1, "needs a line"),
        ("\n% goal: a = b = c", 2, "one relation"),
        ("% given: a > 0\n\n% goal: a = \\frac{1", 3, "}"),
        ("% goal: a = a\n% allow: algebr", 2, "did you mean 'algebra'"),
        ("% goal: a = a\n% allowed: algebra", 2, "% allow:"),
        ("% given: c > 0\n% find: c\n% goal: c = 1", 2, "only a goal uses"),
        ("% goal: a = a\n% limit: few", 2, "such as 1"),
    ],
)
def test_a_bad_exercise_names_its_line(text, line, words):
    with pytest.raises(BadExercise) as refusal:
        Exercise(text)
    assert (refusal.value.line, words in str(refusal.value)) == (line, True), refusal.value
