// Charts of a figure over time. A point is { label, value, detail }.

import { svg } from "../dom.js";

const [WIDTH, HEIGHT, RIGHT, TOP, BOTTOM] = [480, 170, 8, 10, 24];
const LETTER_WIDTH = 8;
const MAX_LABELS = 6;
const WIDEST_BAR = 40;

export function barChart(title, points, format) {
  const most = roundedUp(Math.max(...points.map((point) => point.value)));
  return chart(title, points, format, { rules: [0, most / 2, most] }, (x, y, step) =>
    points.map(({ value, detail }, at) => {
      const width = Math.min(WIDEST_BAR, step * 0.7);
      const box = { x: x(at) - width / 2, y: y(value), width, height: y(0) - y(value), rx: 2 };
      return svg("rect.bar", box, svg("title", {}, detail));
    }),
  );
}

/** `axis` is { rules, height }: the values that get a line, from the lowest. By default they suit shares. */
export function lineChart(title, points, format, axis = { rules: [0, 0.5, 1] }) {
  return chart(title, points, format, axis, (x, y) => [
    svg("polyline.line", { points: points.map(({ value }, at) => `${x(at)},${y(value)}`).join(" ") }),
    points.map(({ value, detail }, at) =>
      svg("circle.dot", { cx: x(at), cy: y(value), r: 3.5 }, svg("title", {}, detail)),
    ),
  ]);
}

/** Of shares, small enough for a table's cell. */
export function sparkline(label, shares) {
  const points = shares.map((share, at) => `${2 + (96 * at) / (shares.length - 1)},${20 - 18 * share}`).join(" ");
  return svg(
    "svg.sparkline",
    { viewBox: "0 0 100 22", role: "img", "aria-label": label },
    svg("polygon.area", { points: `2,22 ${points} 98,22` }),
    svg("polyline.line", { points }),
  );
}

function chart(title, points, format, { rules, height = HEIGHT }, marks) {
  const left = LETTER_WIDTH * (2 + Math.max(...rules.map((value) => format(value).length)));
  const step = (WIDTH - left - RIGHT) / points.length;
  const x = (at) => left + step * (at + 0.5);
  const y = (value) => height - BOTTOM - ((value - rules[0]) / (rules.at(-1) - rules[0])) * (height - TOP - BOTTOM);
  const lines = rules.map((value) => [
    svg("line.rule", { x1: left, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  const every = Math.ceil(points.length / MAX_LABELS);
  const labels = points.map(
    ({ label }, at) =>
      (points.length - 1 - at) % every === 0 &&
      svg("text", { x: x(at), y: height - 4, "text-anchor": "middle" }, label),
  );
  const spoken = `${title}. ${points.map((point) => point.detail).join("; ")}`;
  const attributes = { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": spoken };
  return svg("svg.chart", attributes, lines, labels, marks(x, y, step));
}

/** The top of an axis, whose half is round too. */
function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(2, value)));
  return [2, 4, 6, 8, 10].map((times) => times * unit).find((top) => top >= value);
}
