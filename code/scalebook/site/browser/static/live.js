// What the live figures share. These are classic scripts, since modules do not load from file://.
"use strict";

const ScalebookLive = (() => {
  function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);

  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const label = (x, y, text, attributes = {}) =>
    svg("text", { x, y, "text-anchor": "middle", ...attributes }, text);

  const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });

  // The straight-line map that sends one interval onto another.
  const linear = ([a, b], [c, d]) => (value) => c + ((value - a) * (d - c)) / (b - a);

  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

  // What each scaler subtracts from a column, and what it divides by.
  const FITS = {
    raw: () => [0, 1],
    "min-max": (v) => [Math.min(...v), Math.max(...v) - Math.min(...v)],
    "z-score": (v) => [mean(v), Math.sqrt(mean(v.map((value) => (value - mean(v)) ** 2)))],
  };

  // A number to so many significant figures, with a true minus sign.
  const rounded = (value, figures = 3) =>
    value.toLocaleString("en-GB", { maximumSignificantDigits: figures }).replace("-", "−");

  // A whole percentage. Rounding never turns "some" into "none", or "most" into "all".
  function percent(share) {
    const whole = Math.round(100 * share);
    if (Math.abs(share - whole / 100) < 1e-12) return `${whole}%`;
    return { 0: "<1%", 100: ">99%" }[whole] ?? `${whole}%`;
  }

  // After Back a browser would refill an input and tell no one, so `mount` does that itself.
  const field = (type, name, attributes = {}) =>
    html("input", { type, name, autocomplete: "off", ...attributes });

  // A finger on `element` may be starting to scroll the page. The function returned holds an
  // action back until the finger lifts or goes sideways, and drops it if it goes up or down.
  function unlessScrolling(element) {
    const SLOP = 8; // pixels that a finger moves before its direction is clear
    let touch = null;
    function decide() {
      if (touch && !touch.scrolls) touch.waiting?.();
      touch = null;
    }
    element.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
      touch = pointerType === "touch" ? { clientX, clientY } : null;
    });
    function onMove({ targetTouches: [finger] }) {
      if (!touch || touch.scrolls) return;
      const [across, down] = ["clientX", "clientY"].map((to) => Math.abs(finger[to] - touch[to]));
      if (down > Math.max(SLOP, across)) touch.scrolls = true;
      else if (across > SLOP) decide();
    }
    element.addEventListener("touchmove", onMove, { passive: true });
    element.addEventListener("touchend", decide);
    element.addEventListener("touchcancel", () => (touch = null));
    return (action) => (touch ? (touch.waiting = action) : action());
  }

  // A native range input, so touch, keyboard and screen readers work as they do elsewhere.
  // With `log`, the input and its `step` are in powers of ten. The value is then rounded, so that
  // the number shown is the number used.
  function slider(name, text, { min, max, step, value, log = false }) {
    const position = log ? Math.log10 : Number;
    const range = { min: position(min), max: position(max), step };
    const input = field("range", name, range);
    const shown = html("span", { class: "live-value", "aria-hidden": "true" });
    let current;
    function show(figures) {
      shown.textContent = rounded(current, figures);
      input.setAttribute("aria-valuetext", shown.textContent);
    }
    // Only `move` tells the panel of a change, since the browser also moves the input on a scroll.
    function move(to) {
      input.value = to;
      current = log ? Number((10 ** input.valueAsNumber).toPrecision(3)) : input.valueAsNumber;
      show();
      control.node.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const act = unlessScrolling(input);
    input.addEventListener("input", (event) => {
      event.stopPropagation();
      const to = input.value;
      input.value = position(current);
      act(() => move(to));
    });
    const control = {
      name,
      move,
      show,
      node: html("label", { class: "live-slider" }, html("span", {}, text), shown, input),
      get value() {
        return current;
      },
      set value(number) {
        input.value = position(number);
        current = number;
        show();
      },
    };
    control.value = value;
    return control;
  }

  // Native radio buttons, of which the first starts chosen.
  function choice(name, text, options) {
    const inputs = options.map((value) => field("radio", name, { value }));
    inputs[0].checked = true;
    const labels = inputs.map((input) => html("label", { class: "live-check" }, input, input.value));
    return {
      name,
      node: html("fieldset", { class: "live-choice" }, html("legend", {}, text), ...labels),
      get value() {
        return inputs.find((input) => input.checked).value;
      },
      set value(option) {
        inputs[Math.max(options.indexOf(option), 0)].checked = true;
      },
    };
  }

  // A native checkbox, which starts ticked.
  function checkbox(name, text) {
    const input = field("checkbox", name, { checked: "" });
    return {
      name,
      node: html("label", { class: "live-check" }, input, text),
      get value() {
        return input.checked;
      },
      set value(ticked) {
        input.checked = ticked;
      },
    };
  }

  // A frame with ticks and titles. `x` and `y` send data to the picture's coordinates.
  function axes({ x, y, box, xTicks, yTicks, xTitle, yTitle, yText = rounded }) {
    const { left, top, width, height } = box;
    const [bottom, middle] = [top + height, top + height / 2];
    return svg(
      "g",
      {},
      svg("rect", { x: left, y: top, width, height, class: "live-axis" }),
      ...xTicks.flatMap((tick) => [
        line(x(tick), bottom, x(tick), bottom + 4, "live-axis"),
        label(x(tick), bottom + 17, rounded(tick)),
      ]),
      ...yTicks.flatMap((tick) => [
        line(left - 4, y(tick), left, y(tick), "live-axis"),
        label(left - 7, y(tick) + 4, yText(tick), { "text-anchor": "end" }),
      ]),
      label(left + width / 2, bottom + 35, xTitle),
      label(12, middle, yTitle, { transform: `rotate(-90 12 ${middle})` }),
    );
  }

  // A nested picture that clips what is drawn in it to the frame.
  const clipped = ({ left, top, width, height }, ...children) =>
    svg(
      "svg",
      { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` },
      ...children,
    );

  // Puts a live panel under the static picture, which stays for print and for readers without
  // scripts. `build` returns the panel's parts and `draw`, which runs again after every input.
  function mount(name, question, build) {
    document.addEventListener("DOMContentLoaded", () => {
      for (const still of document.querySelectorAll(`[data-live="${name}"]`)) {
        const answer = html("p", { class: "live-answer", role: "status" });
        const { picture, controls, readings = [], hint, draw } = build();
        const side = html("div", {}, ...controls.map(({ node }) => node), ...readings, answer);
        const panel = html(
          "div",
          { class: `live-figure live-${name}`, role: "group", "aria-label": question },
          html("p", { class: "live-question" }, html("span", {}, "Try it"), question),
          html("div", { class: "live-body" }, picture, side),
          html("p", { class: "live-hint" }, hint),
        );
        const redraw = () => answer.replaceChildren(...draw());
        const part = `figure ${name}`;
        const kept = ScalebookEntry.recall(part) ?? {};
        for (const control of controls) control.value = kept[control.name] ?? control.value;
        panel.addEventListener("input", () => {
          redraw();
          ScalebookEntry.keep(part, Object.fromEntries(controls.map((c) => [c.name, c.value])));
        });
        redraw();
        still.after(panel);
      }
    });
  }

  return {
    FITS, html, svg, label, line, linear, rounded, percent,
    slider, choice, checkbox, unlessScrolling, axes, clipped, mount,
  };
})();
