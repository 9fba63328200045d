// The running sample under each scaler, as its last value is dragged away.
"use strict";

(() => {
  const { FITS, html, svg, label, line, linear, rounded, percent } = ScalebookLive;
  const { slider, unlessScrolling, mount } = ScalebookLive;

  const NINE = [1, 2, 1, 4, 3, 2, 5, 6, 2];
  const [HOME, FARTHEST] = [7, 100];

  // Interpolates between neighbours, as numpy does.
  function quantile(values, share) {
    const sorted = [...values].sort((a, b) => a - b);
    const place = share * (sorted.length - 1);
    const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
    return below + (place % 1) * (above - below);
  }

  // `fit` gives what a scaler subtracts and what it divides by.
  const RAW = { name: "raw", ticks: [0, 25, 50, 75, 100], fit: FITS.raw };
  const SCALERS = [
    { name: "min-max", ticks: [0, 0.5, 1], fit: FITS["min-max"] },
    { name: "z-score", ticks: [-2, -1, 0, 1, 2, 3], fit: FITS["z-score"] },
    { name: "max-abs", ticks: [0, 0.5, 1], fit: (v) => [0, Math.max(...v.map(Math.abs))] },
    {
      name: "robust",
      ticks: [-1, 0, 1, 2, 3],
      fit: (v) => [quantile(v, 0.5), quantile(v, 0.75) - quantile(v, 0.25)],
    },
  ];

  function scaled({ fit }, outlier) {
    const sample = [...NINE, outlier];
    const [centre, spread] = fit(sample);
    return sample.map((value) => (value - centre) / spread);
  }

  const extent = (values) => [Math.min(...values.slice(0, -1)), Math.max(...values.slice(0, -1))];

  function roomKept(scaler, outlier) {
    const width = ([low, high]) => high - low;
    const share = width(extent(scaled(scaler, outlier))) / width(extent(scaled(scaler, HOME)));
    return percent(share);
  }

  const [WIDTH, ROW, AXIS, ENDS] = [340, 78, 44, [14, 322]];

  function numberLine(scaler, outlier, position) {
    const { name, ticks } = scaler;
    const x = linear([ticks[0], ticks.at(-1)], ENDS);
    const values = scaled(scaler, outlier);
    const [low, high] = extent(scaled(scaler, HOME)).map(x);
    const dots = NINE.map((value, i) => {
      const equalsBefore = NINE.slice(0, i).filter((other) => other === value).length;
      return svg("circle", { cx: x(values[i]), cy: AXIS - 7 * equalsBefore, r: 3.3 });
    });
    const last = x(values.at(-1));
    const mark =
      last > ENDS[1] + 1
        ? label(WIDTH, AXIS - 9, `${rounded(values.at(-1))} →`, {
            "text-anchor": "end", class: "live-red live-name",
          })
        : svg("circle", {
            cx: last, cy: AXIS, r: scaler === RAW ? 9 : 5, class: "live-red live-dragged",
          });
    const note = scaler === RAW ? "drag the large point" : `room kept: ${roomKept(scaler, outlier)}`;
    return svg(
      "g",
      { transform: `translate(0 ${position * ROW})`, "data-scaler": name },
      label(ENDS[0] - 4, 15, name, { "text-anchor": "start", class: "live-name" }),
      label(ENDS[1] + 4, 15, note, { "text-anchor": "end", class: "live-note" }),
      svg("rect", { x: low, y: AXIS - 20, width: high - low, height: 26, class: "live-before" }),
      line(ENDS[0], AXIS, ENDS[1], AXIS, "live-axis"),
      ...ticks.flatMap((tick) => [
        line(x(tick), AXIS, x(tick), AXIS + 6, "live-axis"),
        label(x(tick), AXIS + 20, rounded(tick), { class: "live-tick" }),
      ]),
      mark,
      svg("g", { class: "live-blue live-nine" }, ...dots),
    );
  }

  // Dragging along the raw line moves the slider, which stays the one source of the value.
  function dragStrip(picture, outlier) {
    const strip = svg("rect", { width: WIDTH, height: ROW, class: "live-drag" });
    const toValue = linear(ENDS, [RAW.ticks[0], RAW.ticks.at(-1)]);
    const act = unlessScrolling(strip);
    function follow(event) {
      if (!strip.hasPointerCapture(event.pointerId)) return;
      const pointer = new DOMPoint(event.clientX, event.clientY);
      const { x } = pointer.matrixTransform(picture.getScreenCTM().inverse());
      act(() => outlier.move(toValue(x)));
    }
    strip.addEventListener("pointerdown", (event) => {
      strip.setPointerCapture(event.pointerId);
      follow(event);
    });
    strip.addEventListener("pointermove", follow);
    return strip;
  }

  mount("outlier", "How much room does one outlier leave the other nine?", () => {
    const outlier = slider("outlier", "The tenth value", {
      min: HOME, max: FARTHEST, step: 1, value: 20,
    });
    const lines = svg("g");
    const picture = svg("svg", {
      viewBox: `0 0 ${WIDTH} ${ROW * (SCALERS.length + 1)}`,
      role: "img",
      "aria-label": "The ten values on a number line, raw and under four scalers",
    });
    picture.append(lines, dragStrip(picture, outlier));

    function draw() {
      lines.replaceChildren(...[RAW, ...SCALERS].map((s, i) => numberLine(s, outlier.value, i)));
      const kept = SCALERS.flatMap((scaler, i) => [
        i ? ", " : " ",
        html("strong", {}, roomKept(scaler, outlier.value)),
        ` under ${scaler.name}`,
      ]);
      return ["Of their room, the nine keep", ...kept, "."];
    }

    return {
      picture,
      controls: [outlier],
      hint:
        "The shaded bands show where the nine lie when the tenth value is 7. Only robust scaling " +
        "leaves them there, and it does not tame the outlier: it lets it run off the line.",
      draw,
    };
  });
})();
