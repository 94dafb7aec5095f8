// Charts of a figure over runs. A point is { label, value, detail }.

import { svg } from "../lib/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 170, 46, 8, 10, 24];
const MOST_LABELS = 8;
const WIDEST_BAR = 40;

export function barChart(title, points, format) {
  const most = roundedUp(Math.max(...points.map((point) => point.value)));
  return chart(title, points, most, format, (x, y, step) =>
    points.map(({ value, detail }, at) => {
      const width = Math.min(WIDEST_BAR, step * 0.7);
      const box = { x: x(at) - width / 2, y: y(value), width, height: y(0) - y(value), rx: 2 };
      return svg("rect.bar", box, svg("title", {}, detail));
    }),
  );
}

/** Of shares, from 0 to 1. */
export function lineChart(title, points, format) {
  return chart(title, points, 1, format, (x, y) => [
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

function chart(title, points, most, format, marks) {
  const step = (WIDTH - LEFT - RIGHT) / points.length;
  const x = (at) => LEFT + step * (at + 0.5);
  const y = (value) => HEIGHT - BOTTOM - (value / most) * (HEIGHT - TOP - BOTTOM);
  const rules = [0, most / 2, most].map((value) => [
    svg("line.rule", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  const every = Math.ceil(points.length / MOST_LABELS);
  const labels = points.map(
    ({ label }, at) =>
      (points.length - 1 - at) % every === 0 &&
      svg("text", { x: x(at), y: HEIGHT - 6, "text-anchor": "middle" }, label),
  );
  const spoken = `${title}. ${points.map((point) => point.detail).join("; ")}`;
  return svg(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": spoken },
    rules,
    labels,
    marks(x, y, step),
  );
}

/** The top of an axis, whose half is round too. */
function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(2, value)));
  return [2, 4, 6, 8, 10].map((times) => times * unit).find((top) => top >= value);
}
