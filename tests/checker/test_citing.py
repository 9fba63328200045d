"""A derivation may cite only what is already proved, and only where its hypotheses hold."""

from scalebook.checker import check

ROOT_OF_SQUARE = "% derivation: root\n% given: x > 0\n\\sqrt{x^2} = x % by: algebra\n"
AREA = "% derivation: area\n% given: a > 0\n\\int_0^\\infty e^{-ax}\\,dx = 1/a\n"
ONES = "% derivation: ones\n% given: n \\in \\mathbb{N}\n\\sin(\\pi n) = 0 % by: algebra\n"


def last_step(*derivations):
    return check("".join(derivations), diagnose=False).steps[-1]


def test_a_result_is_used_with_other_letters():
    step = last_step(
        AREA, "% derivation: b\n2\\int_0^\\infty e^{-3t}\\,dt = 2/3 % by: lemma area with a = 3"
    )
    assert (step.verdict, step.cites) == ("proved", ("area",))
    assert "the hypothesis $a > 0$ of `area` holds here" in step.conditions


def test_its_hypotheses_must_hold():
    step = last_step(ROOT_OF_SQUARE, "% derivation: b\n\\sqrt{y^2} = y % by: lemma root with x = y")
    assert step.verdict == "not shown"
    assert "x > 0" in step.message


def test_an_equation_must_give_the_step_and_not_only_mention_a_part():
    text = "% derivation: b\n% given: x > 0\n\\sqrt{x^2} = 2x % by: lemma root"
    assert last_step(ROOT_OF_SQUARE, text).verdict == "not shown"


def test_an_inequality_must_give_the_step():
    bound, cite = "% derivation: a\ne^x \\ge 1 + x\n% derivation: b\n", " % by: lemma a"
    assert last_step(bound, r"e^x \ge x", cite).verdict == "proved"
    assert last_step(bound, r"e^x \ge 2 + x", cite).verdict == "not shown"


def test_a_whole_number_stays_whole():
    step = last_step(ONES, "% derivation: b\n\\sin(\\pi/2) = 0 % by: lemma ones with n = 1/2")
    assert step.verdict == "not shown"
    assert "whole number" in step.message


def test_a_whole_sequence_stays_whole():
    step = r"\sin(t + 2\pi x_1) = \sin t"
    period = f"% derivation: a\n% given: x_i \\in \\mathbb{{Z}}\n{step}\n% derivation: b\n"
    cite = f"\n{step.replace('x_1', 'y_1')} % by: lemma a with x_i = y_i"
    assert last_step(period, r"% given: y_i \in \mathbb{Z}", cite).verdict == "proved"
    assert "whole number" in last_step(period, r"% given: y_i \in \mathbb{R}", cite).message


def test_its_distribution_must_match():
    mean = "% derivation: mean\n% given: X \\sim U(0, 1)\nE[X] = 1/2\n"
    use = "% derivation: b\n% given: X \\sim U(0, BOUND)\n2E[X] = 1 % by: lemma mean"
    assert last_step(mean, use.replace("BOUND", "1")).verdict == "proved"
    assert last_step(mean, use.replace("BOUND", "2")).verdict == "not shown"


def test_a_result_that_failed_cannot_be_cited():
    step = last_step("% derivation: a\n1 = 2\n", "% derivation: b\n1 = 2 % by: lemma a")
    assert step.verdict == "not shown"
    assert "not proved" in step.message


def test_a_cycle_is_an_error():
    text = "% derivation: a\n\\Gamma(1) = 1 % by: lemma b\n"
    text += "% derivation: b\n\\Gamma(1) = 1 % by: lemma a"
    first, second = check(text).steps
    assert first.verdict == second.verdict == "not shown"
    assert "cycle" in first.message
    assert "cycle" in last_step("% derivation: a\n\\Gamma(1) = 1 % by: lemma a").message


def test_a_chain_that_goes_up_and_down_states_nothing():
    chain = "% derivation: a\n1 \\le 3 \\ge 2\n"
    assert last_step(chain, "% derivation: b\n1 \\ge 2 % by: lemma a").verdict == "not shown"


def test_the_search_does_not_trust_a_result_for_its_name():
    impostor = "% derivation: gamma-half\n1 + 1 = 2\n"
    assert last_step(impostor, "% derivation: b\n\\Gamma(1/2) = 2").verdict == "not shown"


def test_without_the_book_the_value_of_gamma_is_not_known():
    assert check(r"\Gamma(1/2) = \sqrt{\pi}").verdict == "not shown"


def test_a_name_is_used_once():
    assert last_step(AREA, AREA).verdict == "unreadable"


def test_a_result_that_a_step_names_is_cited_even_if_the_proof_does_without_it():
    text = "% derivation: double\nx + x = 2x\n% derivation: user\n3 (x + x) = 6x % by: lemma double"
    assert check(text).steps[-1].cites == ("double",)
