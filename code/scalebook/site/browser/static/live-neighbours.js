// Which of five points is nearest to the origin, as the unit of y changes, raw or scaled.
"use strict";

(() => {
  const { FITS, html, svg, label, line, linear, rounded, percent } = ScalebookLive;
  const { slider, choice, axes, clipped, mount } = ScalebookLive;

  // `side` keeps the labels apart while the points lie on top of each other.
  const POINTS = [
    { name: "A", x: 0.1, y: 100, side: -1 },
    { name: "B", x: 0.2, y: 300, side: -1 },
    { name: "C", x: 0.2, y: 100, side: 1 },
    { name: "D", x: 0.3, y: 300, side: 1 },
    { name: "E", x: 1, y: 50, side: 1 },
  ];

  // The scaler is fitted to the five points, and then applied to the origin as to any new row.
  function measured(unit, scaling) {
    const [xCentre, xSpread] = FITS[scaling](POINTS.map(({ x }) => x));
    const [yCentre, ySpread] = FITS[scaling](POINTS.map(({ y }) => y / unit));
    const scaled = ({ x, y }) => ({ x: (x - xCentre) / xSpread, y: (y / unit - yCentre) / ySpread });
    const origin = scaled({ x: 0, y: 0 });
    const points = POINTS.map((point) => {
      const { x, y } = scaled(point);
      const distance = Math.hypot(x - origin.x, y - origin.y);
      const shareOfX = ((x - origin.x) / distance) ** 2;
      return { ...point, x, y, distance, shown: distance.toPrecision(5), shareOfX };
    }).sort((a, b) => a.distance - b.distance);
    // Points tie when the table cannot tell them apart.
    const levelWith = (one) => points.filter(({ shown }) => shown === one.shown);
    return { origin, points, nearest: levelWith(points[0]), farthest: levelWith(points.at(-1)) };
  }

  const box = { left: 48, top: 6, width: 270, height: 270 };

  function ticks([low, high], reach) {
    const power = 10 ** Math.floor(Math.log10(reach / 2));
    const gap = [5, 2, 1].map((digit) => digit * power).find((size) => size <= reach / 2);
    const [first, last] = [Math.ceil(low / gap), Math.floor(high / gap)];
    return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * gap);
  }

  function scene({ origin, points, nearest }, unit, scaling) {
    // Both axes share one scale, so that what looks nearest is nearest.
    const reach = 1.12 * Math.max(...points.flatMap(({ x, y }) => [x - origin.x, y - origin.y]));
    const [across, up] = [origin.x, origin.y].map((from) => [from - 0.12 * reach, from + reach]);
    const x = linear(across, [box.left, box.left + box.width]);
    const y = linear(up, [box.top + box.height, box.top]);
    const [cx, cy] = [x(origin.x), y(origin.y)];
    const marks = points.flatMap((point) => [
      svg("circle", {
        cx: x(point.x), cy: y(point.y), r: 5,
        class: nearest.includes(point) ? "live-red" : "live-grey",
      }),
      label(x(point.x) + 13 * point.side, y(point.y) - 4, point.name, { class: "live-name" }),
    ]);
    const isRaw = scaling === "raw";
    const title = (column) => (isRaw ? column : `${column}, after ${scaling}`);
    return [
      clipped(
        box,
        svg("circle", { cx, cy, r: x(origin.x + points[0].distance) - cx, class: "live-reach" }),
        ...nearest.map((point) => line(cx, cy, x(point.x), y(point.y), "live-path live-red")),
        ...marks,
        svg("circle", { cx, cy, r: 4, class: "live-target" }),
        label(cx - 18, cy + 18, isRaw ? "origin" : "origin, scaled too", { "text-anchor": "start" }),
      ),
      axes({
        x, y, box,
        xTicks: ticks(across, reach),
        yTicks: ticks(up, reach),
        xTitle: title("x"),
        yTitle: title(unit === 1 ? "y" : `y ÷ ${rounded(unit)}`),
      }),
    ];
  }

  const row = ({ name, shown, shareOfX }, isNearest) =>
    html(
      "tr",
      isNearest ? { class: "live-nearest" } : {},
      html("th", { scope: "row" }, name),
      html("td", {}, shown),
      html("td", { class: "live-share", style: `--share: ${100 * shareOfX}%` }, percent(shareOfX)),
    );

  function verdict(points, place) {
    const names = new Intl.ListFormat("en-GB").format(points.map(({ name }) => name));
    return points.length > 1 ? `${names} tie for ${place}, to five figures` : `${names} is ${place}`;
  }

  mount("neighbours", "Which point is nearest to the origin?", () => {
    const unit = slider("unit", "Divide y by", {
      min: 1, max: 1000, step: 0.05, value: 1, log: true,
    });
    const scaling = choice("scaling", "Then scale both features", Object.keys(FITS));
    const picture = svg("svg", {
      viewBox: "0 0 330 318",
      role: "img",
      "aria-label": "Five points, and a circle about the origin through the nearest",
    });
    const rows = html("tbody");
    const headings = ["point", "distance", "x’s share of distance²"].map((text) =>
      html("th", { scope: "col" }, text),
    );

    function draw() {
      const found = measured(unit.value, scaling.value);
      const { points, nearest, farthest } = found;
      picture.replaceChildren(...scene(found, unit.value, scaling.value));
      rows.replaceChildren(...points.map((point) => row(point, nearest.includes(point))));
      return [html("strong", {}, verdict(nearest, "nearest")), `. ${verdict(farthest, "farthest")}.`];
    }

    return {
      picture,
      controls: [unit, scaling],
      readings: [html("table", {}, html("thead", {}, html("tr", {}, ...headings)), rows)],
      hint:
        "Both axes are drawn to one scale, so at first x is too small to see. Slide to 1,000, as " +
        "if y went from grams to kilograms, and follow E. Then choose min-max or z-score and " +
        "slide again: nothing moves, because the scaler divides the unit out.",
      draw,
    };
  });
})();
