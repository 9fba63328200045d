// Gradient descent on a quadratic loss, for two centred features with deviations 1 and c.
"use strict";

(() => {
  const { html, svg, label, linear, rounded, slider, checkbox, axes, clipped, mount } =
    ScalebookLive;

  const START = [-2, 1]; // how far each weight is from its best value
  const GAIN = 1000; // descent has arrived when it is this many times closer
  const MOST_STEPS = 100000;
  const MOST_DRAWN = 400;

  // The Hessian is [[a, b], [b, d]].
  function bowl(scale, correlation) {
    const [a, b, d] = [1, correlation * scale, scale ** 2];
    const steep = (a + d) / 2 + Math.hypot((a - d) / 2, b);
    const flat = (a * d - b * b) / steep;
    return {
      steep,
      flat,
      steepAngle: Math.atan2(2 * b, a - d) / 2,
      gradient: ([u, v]) => [a * u + b * v, b * u + d * v],
      bestStep: 2 / (steep + flat),
      limit: 2 / steep,
    };
  }

  // The start of the path, whether it goes on, and the steps it takes to arrive (null if it does not).
  function descend({ gradient }, step) {
    const [path, first] = [[START], Math.hypot(...START)];
    let point = START;
    for (let count = 1; count <= MOST_STEPS; count++) {
      const slope = gradient(point);
      point = point.map((weight, i) => weight - step * slope[i]);
      if (count <= MOST_DRAWN) path.push(point);
      const [distance, isCut] = [Math.hypot(...point), count > MOST_DRAWN];
      if (distance <= first / GAIN) return { path, isCut, count };
      if (distance > first * GAIN) return { path, isCut, count: null };
    }
    return { path, isCut: true, count: null };
  }

  const box = { left: 40, top: 6, width: 300, height: 260 };
  const PIXELS = 50; // for one unit, on both axes, so that circles look round
  const x = linear([-3, 3], [box.left, box.left + box.width]);
  const y = linear([-2.6, 2.6], [box.top + box.height, box.top]);

  function contours({ steep, flat, steepAngle, gradient }) {
    const twiceLoss = gradient(START).reduce((sum, slope, i) => sum + slope * START[i], 0);
    return Array.from({ length: 14 }, (_, i) =>
      svg("ellipse", {
        rx: ((PIXELS * (i + 1)) / 4) * Math.sqrt(twiceLoss / steep),
        ry: ((PIXELS * (i + 1)) / 4) * Math.sqrt(twiceLoss / flat),
        transform: `translate(${x(0)} ${y(0)}) rotate(${(-steepAngle * 180) / Math.PI})`,
        class: "live-contour",
      }),
    );
  }

  function scene(loss, path, diverges) {
    const points = path.map(([u, v]) => [x(u), y(v)]);
    return clipped(
      box,
      ...contours(loss),
      svg(
        "g",
        { class: diverges ? "live-red" : "live-blue" },
        svg("polyline", { points: points.join(" "), class: "live-path" }),
        ...points.slice(0, 40).map(([cx, cy], i) => svg("circle", { cx, cy, r: i ? 2.2 : 5 })),
      ),
      svg("circle", { cx: x(0), cy: y(0), r: 4, class: "live-target" }),
      label(x(START[0]) - 9, y(START[1]) + 4, "start", { "text-anchor": "end" }),
      label(x(0) + 10, y(0) + 4, "best", { "text-anchor": "start" }),
    );
  }

  // -1 below the limit, 0 at it and 1 beyond it, forgiving the limit its rounding error.
  const sideOf = (step, limit) => (Math.abs(step / limit - 1) < 1e-12 ? 0 : Math.sign(step - limit));

  // Enough significant figures that η and its limit look equal only when they are.
  function figuresToTell(step, limit) {
    let figures = 3;
    while (sideOf(step, limit) && rounded(step, figures) === rounded(limit, figures)) figures++;
    return figures;
  }

  function answer(count, side) {
    if (count === null && side >= 0) {
      const why = side ? " η is beyond the limit." : " η is at the limit, so it bounces for ever.";
      return [html("strong", {}, "It never arrives:"), why];
    }
    const steps = (count ?? MOST_STEPS).toLocaleString("en-GB") + (count === 1 ? " step" : " steps");
    const luck = " That is luck: η is not below the limit, but the start is on the valley’s floor.";
    return [
      html("strong", {}, count ? steps : `Over ${steps}`),
      " to get 1,000 times closer.",
      side >= 0 ? luck : "",
    ];
  }

  const fact = (name, text, value) =>
    html("div", {}, html("span", {}, text), html("span", { "data-fact": name }, value));

  mount("descent", "How many steps does descent need?", () => {
    const scale = slider("scale", "Scale of y", { min: 1, max: 10, step: 0.1, value: 4 });
    const correlation = slider("correlation", "Correlation ρ", {
      min: -0.95, max: 0.95, step: 0.05, value: 0,
    });
    const step = slider("step", "Step size η", {
      min: 0.001, max: 2.5, step: 0.01, value: 0.1, log: true,
    });
    const best = checkbox("best", "Keep η at its best value");
    step.node.addEventListener("input", () => (best.value = false));
    const facts = html("div", { class: "live-facts" });
    const picture = svg("svg", {
      viewBox: "0 0 346 308",
      role: "img",
      "aria-label": "Contours of the loss over two weights, with the path of gradient descent",
    });
    const frame = axes({
      x, y, box,
      xTicks: [-2, -1, 0, 1, 2],
      yTicks: [-2, -1, 0, 1, 2],
      xTitle: "error in the weight of x",
      yTitle: "error in the weight of y",
    });

    function draw() {
      const loss = bowl(scale.value, correlation.value);
      if (best.value) step.value = loss.bestStep;
      const { path, isCut, count } = descend(loss, step.value);
      const side = sideOf(step.value, loss.limit);
      const figures = figuresToTell(step.value, loss.limit);
      step.show(figures);
      picture.replaceChildren(scene(loss, path, count === null && side >= 0), frame);
      facts.replaceChildren(
        fact("condition", "condition number κ", rounded(loss.steep / loss.flat)),
        fact("limit", "limit on η", rounded(loss.limit, figures)),
      );
      return [...answer(count, side), isCut ? ` Only the first ${MOST_DRAWN} steps are drawn.` : ""];
    }

    return {
      picture,
      controls: [scale, correlation, step, best],
      readings: [facts],
      hint:
        "The scale is the standard deviation of y, and that of x is 1. Slide to 1, which is what " +
        "z-scoring does, and one step is enough. Then raise the correlation: the valley is back.",
      draw,
    };
  });
})();
