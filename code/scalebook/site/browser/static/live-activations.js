// The size of an untrained network's activations, layer by layer.
// `scalebook.experiments.depth` does the same sums on the same random numbers.
"use strict";

(() => {
  const { html, svg, line, linear, rounded, percent, slider, choice, axes, clipped, mount } =
    ScalebookLive;

  const [LAYERS, WIDTH, ROWS, EPSILON] = [50, 64, 32, 1e-5];
  const CURVES = {
    ReLU: { apply: (a) => Math.max(0, a), isFlat: (a) => a <= 0 },
    tanh: { apply: Math.tanh, isFlat: (a) => Math.abs(a) > 3 },
  };

  function normals(count) {
    const modulus = 2 ** 31 - 1;
    let state = 2026;
    const uniform = () => (state = (state * 48271) % modulus) / modulus;
    const draw = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
    return new Float64Array(count).map(draw);
  }

  // Tables are flat arrays, one row after another. `weights` has a row for each neuron.
  function scoresOf(rows, weights, size) {
    const scores = new Float64Array(ROWS * WIDTH);
    for (let i = 0; i < ROWS; i++) {
      for (let k = 0; k < WIDTH; k++) {
        let sum = 0;
        for (let j = 0; j < WIDTH; j++) sum += rows[i * WIDTH + j] * weights[k * WIDTH + j];
        scores[i * WIDTH + k] = size * sum;
      }
    }
    return scores;
  }

  // Z-scores, in place, `count` entries that lie `stride` apart.
  function standardize(scores, first, stride, count) {
    const end = first + stride * count;
    let [mean, variance] = [0, 0];
    for (let at = first; at < end; at += stride) mean += scores[at] / count;
    for (let at = first; at < end; at += stride) variance += (scores[at] - mean) ** 2 / count;
    const spread = Math.sqrt(variance + EPSILON);
    for (let at = first; at < end; at += stride) scores[at] = (scores[at] - mean) / spread;
  }

  const NORMALIZATIONS = {
    none() {},
    layer(scores) {
      for (let i = 0; i < ROWS; i++) standardize(scores, i * WIDTH, 1, WIDTH);
    },
    batch(scores) {
      for (let k = 0; k < WIDTH; k++) standardize(scores, k, WIDTH, ROWS);
    },
  };

  const meanOf = (values, term) => values.reduce((sum, v) => sum + term(v), 0) / values.length;
  const square = (value) => value * value;

  function run(draws, { scale, gain, curve, normalization }) {
    let rows = draws.subarray(0, ROWS * WIDTH).map((value) => scale * value);
    const layers = [{ meanSquare: meanOf(rows, square) }];
    for (let layer = 0; layer < LAYERS; layer++) {
      const weights = draws.subarray((ROWS + layer * WIDTH) * WIDTH);
      const scores = scoresOf(rows, weights, Math.sqrt(gain / WIDTH));
      NORMALIZATIONS[normalization](scores);
      rows = scores.map(CURVES[curve].apply);
      layers.push({ meanSquare: meanOf(rows, square), flat: meanOf(scores, CURVES[curve].isFlat) });
    }
    return layers;
  }

  function powerOfTen(power) {
    const raise = (sign) => (sign === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign]);
    return power === 0 ? "1" : `10${[...String(power)].map(raise).join("")}`;
  }

  function written(value) {
    const [digits, power] = value.toExponential(2).split("e");
    return Math.abs(power) <= 3 ? rounded(value) : `${digits}\u00a0×\u00a0${powerOfTen(+power)}`;
  }

  // The axis never moves, so that a change of size looks like one. It is in powers of ten.
  const box = { left: 62, top: 6, width: 256, height: 270 };
  const x = linear([0, LAYERS], [box.left, box.left + box.width]);
  const REACH = 18;
  const y = linear([-REACH, REACH], [box.top + box.height, box.top]);

  function whereItLeaves(layers) {
    const layer = layers.findIndex(({ meanSquare }) => Math.abs(Math.log10(meanSquare)) > REACH);
    return layer < 0 ? "" : ` The curve leaves the picture at layer ${layer}.`;
  }

  function scene(layers, factor) {
    const powers = layers.map(({ meanSquare }) => Math.log10(meanSquare));
    const points = powers.map((power, layer) => `${x(layer)},${y(power)}`).join(" ");
    const marks = [
      line(x(0), y(0), x(LAYERS), y(0), "live-contour"),
      svg("polyline", { points, class: "live-trace" }),
    ];
    if (factor !== null) {
      const end = powers[0] + LAYERS * Math.log10(factor);
      marks.push(line(x(0), y(powers[0]), x(LAYERS), y(end), "live-predicted"));
    }
    return [
      clipped(box, ...marks),
      axes({
        x, y, box,
        xTicks: [0, 10, 20, 30, 40, 50],
        yTicks: [-15, -10, -5, 0, 5, 10, 15],
        yText: powerOfTen,
        xTitle: "layer (0 is the input)",
        yTitle: "mean square of the activations",
      }),
    ];
  }

  const row = (layer, { meanSquare, flat }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, String(layer)),
      html("td", {}, written(meanSquare)),
      html("td", {}, percent(flat)),
    );

  mount("activations", "How large are the activations after 50 layers?", () => {
    const draws = normals((ROWS + LAYERS * WIDTH) * WIDTH);
    const controls = {
      scale: slider("scale", "Multiply the inputs by", {
        min: 0.001, max: 1000, step: 0.25, value: 1, log: true,
      }),
      gain: slider("gain", "Gain g (weights have variance g/p)", {
        min: 0.5, max: 4, step: 0.1, value: 1,
      }),
      curve: choice("curve", "Curve", Object.keys(CURVES)),
      normalization: choice("normalization", "Normalization", Object.keys(NORMALIZATIONS)),
    };
    const picture = svg("svg", {
      viewBox: "0 0 330 318",
      role: "img",
      "aria-label": "The mean square of the activations against the layer, on a logarithmic axis",
    });
    const rows = html("tbody");
    const headings = ["layer", "mean square", "on a flat part"].map((text) =>
      html("th", { scope: "col" }, text),
    );

    function draw() {
      const chosen = Object.fromEntries(
        Object.entries(controls).map(([name, control]) => [name, control.value]),
      );
      const layers = run(draws, chosen);
      const predictable = chosen.curve === "ReLU" && chosen.normalization === "none";
      picture.replaceChildren(...scene(layers, predictable ? chosen.gain / 2 : null));
      rows.replaceChildren(...[1, 10, LAYERS].map((layer) => row(layer, layers[layer])));
      const [first, last] = [layers[0], layers[LAYERS]].map((one) => written(one.meanSquare));
      return [
        `The mean square goes in at ${first} and comes out at `,
        html("strong", {}, last),
        `.${whereItLeaves(layers)}`,
      ];
    }

    return {
      picture,
      controls: Object.values(controls),
      readings: [html("table", {}, html("thead", {}, html("tr", {}, ...headings)), rows)],
      hint:
        `${ROWS} random rows pass through layers of ${WIDTH} neurons. The dashed line is the ` +
        "prediction for ReLU with no normalization. Find the gain that makes it level, then move " +
        "the inputs. A flat part is a score below 0 for ReLU, or beyond ±3 for tanh.",
      draw,
    };
  });
})();
