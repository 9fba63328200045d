"""Moves each figure's controls, and holds what it draws and says against the Python code."""

import re
from itertools import product

import driver
import numpy as np
import pytest
from hosting import Fault
from pytest import approx

from scalebook.datasets import RUNNING_SAMPLE
from scalebook.experiments import depth, descent, distances
from scalebook.scalers import MaxAbs, MinMax, Robust, ZScore

PAGES = {
    "activations": "chapters/20-initial-weights.html",
    "descent": "chapters/09-gradient-descent.html",
    "neighbours": "chapters/10-distances.html",
    "outlier": "chapters/03-outliers.html",
}
THREE_FIGURES = 5e-3


@pytest.fixture
def panel(visit, host):
    """Opens a figure. It has no use for MathJax, which would take most of the time."""
    host.faults["tex-chtml.js"] = Fault.UNAVAILABLE

    def open_panel(name, device=driver.DESKTOP):
        return visit(host.address + PAGES[name], device).page.locator(f".live-{name}")

    return open_panel


def slide(figure, name, position):
    """Move a slider, and return where it came to rest."""
    slider = figure.locator(f"input[name={name}]")
    script = "(e, v) => { e.value = v; e.dispatchEvent(new Event('input', {bubbles: true})) }"
    slider.evaluate(script, position)
    return float(slider.input_value())


def number(text):
    return float(text.replace("−", "-").replace(",", "").strip("%→ "))


def share(text):
    """A percentage, to within a half."""
    return {"<1%": 0, ">99%": 100}[text] if text[0] in "<>" else number(text)


def slide_log(figure, name, power):
    """Move a logarithmic slider, and return the value that it shows."""
    slide(figure, name, power)
    value = number(figure.locator(f"label:has([name={name}]) .live-value").inner_text())
    assert value == approx(10**power, rel=THREE_FIGURES)
    return value


def attribute(elements, name):
    script = "(all, name) => all.map(e => Number(e.getAttribute(name)))"
    return np.array(elements.evaluate_all(script, name))


def drawn_path(figure):
    """The path in the units of the axes, which have 50 pixels to the unit."""
    pairs = figure.locator("polyline").get_attribute("points").split()
    target = [attribute(figure.locator(".live-target"), name)[0] for name in ("cx", "cy")]
    return (np.array([pair.split(",") for pair in pairs], dtype=float) - target) / [50, -50]


def answer_of(figure):
    return figure.locator(".live-answer").text_content()


def hessian_of(scale, correlation):
    return np.array([[1, correlation * scale], [correlation * scale, scale**2]])


def test_descent_at_the_best_step(panel):
    figure = panel("descent")
    for scale, correlation in [(1, 0), (4, 0), (1, 0.8), (2.5, -0.6), (10, 0.95)]:
        slide(figure, "scale", scale)
        slide(figure, "correlation", correlation)
        hessian, path = hessian_of(scale, correlation), drawn_path(figure)
        expected = descent.path(hessian, path[0], descent.best_step(hessian), len(path) - 1)
        assert path == approx(expected, abs=1e-9)
        steps = number(figure.locator(".live-answer strong").inner_text().split()[0])
        assert steps == descent.predicted_steps(hessian)
        facts = [number(text) for text in figure.locator("[data-fact]").all_inner_texts()]
        python = [descent.condition_number(hessian), descent.largest_step(hessian)]
        assert facts == approx(python, rel=THREE_FIGURES)


def test_descent_at_a_chosen_step(panel):
    figure = panel("descent")
    hessian = hessian_of(slide(figure, "scale", 3), slide(figure, "correlation", 0.5))
    outcomes = set()
    for power in (-2, -1, -0.67, -0.66, 0.3):
        step, path = slide_log(figure, "step", power), drawn_path(figure)
        assert path == approx(descent.path(hessian, path[0], step, len(path) - 1), abs=1e-7)
        diverges = "never" in figure.locator(".live-answer").inner_text()
        assert diverges == (descent.rate(hessian, step) >= 1)
        outcomes.add(diverges)
    assert outcomes == {True, False}


def test_descent_shows_the_step_that_it_takes_and_says_what_it_leaves_out(panel):
    figure = panel("descent")
    step = figure.locator("label:has([name=step]) .live-value")
    limit = figure.locator("[data-fact=limit]")
    assert "first 400" not in answer_of(figure)
    slide(figure, "scale", 10)
    slide(figure, "correlation", 0.95)
    assert number(step.inner_text()) < number(limit.inner_text())
    assert "Only the first 400 steps" in answer_of(figure) and len(drawn_path(figure)) == 401

    slide(figure, "scale", 1)
    slide(figure, "correlation", 0)
    assert slide_log(figure, "step", 0.3) == number(limit.inner_text()) == 2
    assert "never arrives: η is at the limit" in answer_of(figure)

    # Here the start has no error in the steep direction, so there is none to grow.
    hessian = hessian_of(slide(figure, "scale", 1.6), slide(figure, "correlation", 0.65))
    assert slide_log(figure, "step", 0) > descent.largest_step(hessian)
    assert "That is luck" in answer_of(figure)


def test_the_loss_is_constant_along_each_contour(panel):
    figure = panel("descent")
    hessian = hessian_of(slide(figure, "scale", 2), slide(figure, "correlation", 0.7))
    script = """all => all.map(ellipse => [0, 0.1, 0.3, 0.6].map(share => {
        const {a, b, c, d} = ellipse.transform.baseVal.consolidate().matrix;
        const [x, y] = [ellipse.rx.baseVal.value * Math.cos(7 * share),
                        ellipse.ry.baseVal.value * Math.sin(7 * share)];
        return [a * x + c * y, -(b * x + d * y)];
    }))"""
    points = np.array(figure.locator(".live-contour").evaluate_all(script))
    losses = np.einsum("cpi,ij,cpj->cp", points, hessian, points)
    assert losses / losses[:, :1] == approx(1, rel=1e-4)


def test_neighbours(panel):
    figure = panel("neighbours")
    scalers = {"raw": None, "min-max": MinMax(), "z-score": ZScore()}
    answers = {name: [] for name in scalers}
    for (name, scaler), power in product(scalers.items(), (0, 1.5, 2.5, 3)):
        figure.get_by_label(name, exact=True).check()
        gaps = np.array(distances.FIVE_POINTS) / [1, slide_log(figure, "unit", power)]
        if scaler:
            gaps = scaler.fit_transform(gaps) - scaler.transform([[0, 0]])
        order = distances.ranking(gaps, 1)
        expected = distances.distances(gaps, 1)[order]
        assert figure.locator("tbody th").all_inner_texts() == ["ABCDE"[i] for i in order]
        cells = figure.locator("tbody td").all_inner_texts()
        assert [*map(number, cells[::2])] == approx(expected, rel=1e-4)
        shares = 100 * (gaps[order, 0] / expected) ** 2
        assert [*map(share, cells[1::2])] == approx(shares, abs=0.51) and "0%" not in cells
        dots = figure.locator("circle.live-red, circle.live-grey, circle.live-target")
        pixels = np.column_stack([attribute(dots, "cx"), attribute(dots, "cy")])
        drawn = np.linalg.norm(pixels[:-1] - pixels[-1], axis=1)
        assert drawn / drawn[0] == approx(expected / expected[0])
        answers[name].append(answer_of(figure))
    # What the chapter says.
    assert answers["raw"][0] == "E is nearest. B and D tie for farthest, to five figures."
    assert answers["raw"][-1] == "A is nearest. E is farthest."
    assert set(answers["min-max"]) == {"A is nearest. D is farthest."}
    assert set(answers["z-score"]) == {"A is nearest. E is farthest."}


def test_outlier(panel):
    figure = panel("outlier")
    scalers = {"min-max": MinMax(), "z-score": ZScore(), "max-abs": MaxAbs(), "robust": Robust()}
    for outlier in (7, 12, 70, 100):
        slide(figure, "outlier", outlier)
        for name, scaler in scalers.items():
            before, after = (
                scaler.fit_transform(np.c_[[*RUNNING_SAMPLE[:-1], last]]).ravel()
                for last in (RUNNING_SAMPLE[-1], outlier)
            )
            row = figure.locator(f"[data-scaler={name}]")
            ticks = row.locator(".live-tick")
            values = [number(text) for text in ticks.all_text_contents()]
            axis = np.polynomial.Polynomial.fit(attribute(ticks, "x"), values, 1)
            dots = [*axis(attribute(row.locator(".live-nine circle"), "cx"))]
            assert dots == approx(after[:-1], abs=1e-9)
            last = [*axis(attribute(row.locator(".live-dragged"), "cx"))]
            last += [number(text) for text in row.locator("text.live-red").all_text_contents()]
            assert last == approx(after[-1:], rel=THREE_FIGURES)
            kept = number(row.locator(".live-note").text_content().split()[-1])
            assert kept == approx(100 * np.ptp(after[:-1]) / np.ptp(before[:-1]), abs=0.51)


def scientific(text):
    """A number that may be written as 1.23 × 10⁻⁴."""
    plain = text.replace("\xa0×\xa010", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    return number(plain)


def drawn_powers(figure, heights):
    """Heights in the picture as powers of ten, read off the labels of the upright axis."""
    ticks = figure.locator("text[text-anchor=end]")
    labels = ticks.all_text_contents()
    powers = [0 if text == "1" else scientific(text.removeprefix("10")) for text in labels]
    # A label's baseline is 4 pixels below its tick.
    return np.polynomial.Polynomial.fit(attribute(ticks, "y") - 4, powers, 1)(heights)


def test_activations(panel):
    figure = panel("activations")
    settings = [(0, 2), (-3, 0.5), (3, 4)]
    for curve, normalization in product(("ReLU", "tanh"), ("none", "layer", "batch")):
        figure.get_by_label(curve, exact=True).check()
        figure.get_by_label(normalization, exact=True).check()
        for power, gain in settings:
            scale, gain = slide_log(figure, "scale", power), slide(figure, "gain", gain)
            layers = depth.live_layers(scale, gain, curve, normalization)
            squares = layers["mean square"].to_numpy()
            pairs = figure.locator(".live-trace").get_attribute("points").split()
            heights = np.array([pair.split(",")[1] for pair in pairs], dtype=float)
            assert drawn_powers(figure, heights) == approx(np.log10(squares), abs=1e-6)

            listed = [int(text) for text in figure.locator("tbody th").all_text_contents()]
            cells = figure.locator("tbody td").all_text_contents()
            sizes, flat = [*map(scientific, cells[::2])], [*map(share, cells[1::2])]
            assert sizes == approx(squares[listed], rel=THREE_FIGURES, abs=0)
            assert flat == approx(100 * layers["flat"].to_numpy()[listed], abs=0.51)
            said = scientific(figure.locator(".live-answer strong").text_content())
            assert said == approx(squares[-1], rel=THREE_FIGURES, abs=0)
            outside = np.flatnonzero(abs(np.log10(squares)) > 18)[:1]
            leaves = re.findall(r"leaves the picture at layer (\d+)", answer_of(figure))
            assert [*map(int, leaves)] == [*outside]

            ends = drawn_powers(figure, attribute(figure.locator(".live-predicted"), "y2"))
            predicted = [np.log10(squares[0] * (gain / 2) ** depth.LAYERS)]
            assert [*ends] == approx(
                predicted if (curve, normalization) == ("ReLU", "none") else []
            )


def test_arrow_keys_choose_the_normalization(panel):
    figure = panel("activations", driver.PHONE)
    figure.get_by_label("none", exact=True).press("ArrowRight")
    said = scientific(figure.locator(".live-answer strong").text_content())
    expected = depth.live_layers(gain=1, normalization="layer")["mean square"].iloc[-1]
    assert said == approx(expected, rel=THREE_FIGURES)


@pytest.mark.parametrize("name", PAGES)
def test_keyboard_and_touch_move_the_figure(name, panel):
    figure = panel(name, driver.PHONE)
    slider, answer = figure.locator("input[type=range]").first, figure.locator(".live-answer")
    first = answer.inner_text()
    slider.press("End")
    second = answer.inner_text()
    slider.tap(position={"x": 4, "y": 14})
    assert first != second != answer.inner_text()


def swipe(element, across, down, start=0.5):
    """A finger lands on the element, at the share `start` of its width, and moves."""
    element.evaluate("e => e.scrollIntoView({block: 'center'})")
    box = element.bounding_box()
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    touch = element.page.context.new_cdp_session(element.page)
    for part in (0, 0.03, 0.3, 1):
        event = {"touchPoints": [{"x": x + part * across, "y": y + part * down}]}
        touch.send(
            "Input.dispatchTouchEvent", event | {"type": "touchMove" if part else "touchStart"}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return box


def test_a_finger_drags_the_outlier_or_taps_its_place(panel):
    figure = panel("outlier", driver.PHONE)
    point = figure.locator("[data-scaler=raw] .live-dragged")
    figure.locator(".live-drag").tap()
    assert int(figure.locator("input").input_value()) == approx(50, abs=1)
    before = swipe(point, 100, 0)
    assert point.bounding_box()["x"] - before["x"] == approx(100, abs=3)
    swipe(figure.locator("input"), -170, 0)
    assert figure.locator(".live-value").inner_text() == "7"


def state_of(figure):
    script = "all => all.map(input => [input.value, input.checked])"
    return figure.locator("input").evaluate_all(script), figure.inner_html()


@pytest.mark.parametrize("name", PAGES)
def test_neither_a_scroll_nor_back_changes_the_figure(name, panel):
    figure = panel(name, driver.PHONE)
    page, first = figure.page, state_of(figure)
    for control in figure.locator(".live-drag, input[type=range]").all():
        before = swipe(control, 4, -120, start=0.8)
        assert control.bounding_box()["y"] < before["y"]
        assert state_of(figure) == first

    for slider in figure.locator("input[type=range]").all():
        slider.press("PageUp")
    for option in figure.locator("label:last-child > input[type=radio]").all():
        option.check()
    moved = state_of(figure)
    assert moved[0] != first[0]
    page.goto(page.url.rpartition("/")[0] + "/cite.html")
    page.go_back()
    assert state_of(figure) == moved


@pytest.mark.parametrize("name", PAGES)
def test_without_scripts_the_picture_is_there(name, browser, address):
    page = browser.new_page(java_script_enabled=False)
    page.goto(address + PAGES[name])
    assert page.locator(f"[data-live={name}] img").is_visible()
    assert page.locator(".live-figure").count() == 0
    page.close()


def test_the_scripts_load_only_where_there_is_a_figure(site):
    pages = [path for path in site.rglob("*.html") if "/live.js" in path.read_text("utf-8")]
    assert {path.relative_to(site).as_posix() for path in pages} == set(PAGES.values())
