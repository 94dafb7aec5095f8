// Draws the marks and the cursor over the page. Nothing is put into the page itself, whose CSS could hide it.

import { h } from "../../lib/dom.js";
import { isVisible, nameOf } from "./nodes.js";
import { tagPlacer } from "./tags.js";
import { hueOf } from "../marks/tree.js";

const MARGIN = 2;

/** What to outline: `{ elements, kind, hue, text }` for each. */
export function outlinesOf(session, frame, cursor) {
  const outlines = session.preview.findings.flatMap((finding) => ofMark(session, frame, finding));
  // Marks on one element, such as a name and its link, share a tag. The chosen mark's is drawn last.
  const tagged = new Map();
  for (const outline of outlines.sort((a, b) => a.isActive - b.isActive)) {
    const earlier = outline.text && !outline.isNode && tagged.get(outline.elements[0]);
    if (earlier) [outline.text, earlier.text] = [`${earlier.text}, ${outline.text}`, null];
    if (outline.text && !outline.isNode) tagged.set(outline.elements[0], outline);
  }
  for (const spot of session.mark(session.active)?.excluded ?? []) {
    const element = spot.page === session.page && frame.byPath.get(spot.path);
    if (element) outlines.push({ elements: [element], kind: "excluded", hue: 0, text: "excluded" });
  }
  return cursor ? [...outlines, { elements: [cursor], kind: "cursor", hue: 0, text: nameOf(cursor) }] : outlines;
}

function ofMark(session, frame, finding) {
  const mark = session.mark(finding.mark);
  const [isActive, isNode] = [mark.id === session.active, mark.kind === "node"];
  const kind = `${mark.kind} ${isActive ? "active" : session.active ? "faint" : ""}`;
  return finding.nodes.map((node, at) => {
    const elements = node.paths.map((path) => frame.visibleAt(path)).filter(Boolean);
    return { elements, kind, hue: hueOf(mark), text: at === 0 && mark.name, isActive, isNode };
  });
}

/** Pages scroll and load images without telling, so it looks each frame, and redraws only what has moved. */
export function painter(layer, frame) {
  let drawn = "";
  return (outlines) => {
    const height = layer.clientHeight;
    const boxes = outlines
      .map((outline) => ({ ...outline, elements: null, box: boxAround(outline.elements, frame.zoom, height) }))
      .filter(({ box }) => box);
    const state = JSON.stringify([boxes, layer.clientWidth]);
    if (state !== drawn) {
      const place = boxes.length && tagPlacer(layer, frame);
      layer.replaceChildren(...boxes.map(outline));
      for (const { box, kind, hue, text } of boxes.filter(({ text }) => text))
        place(h("span.tag", { "data-kind": kind, style: { "--hue": hue } }, text), box);
    }
    drawn = state;
  };
}

function outline({ box: [left, top, width, height], kind, hue }) {
  const style = { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`, "--hue": hue };
  return h("div.outline", { "data-kind": kind, style });
}

function boxAround(elements, zoom, limit) {
  const rects = elements.map((element) => element.getBoundingClientRect()).filter((rect) => rect.width && rect.height);
  const edge = (pick, side) => Math.round(pick(...rects.map((rect) => rect[side])) * zoom);
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  const [right, bottom] = [edge(Math.max, "right"), edge(Math.max, "bottom")];
  const isInView = rects.length && bottom > 0 && top < limit && elements.some(isVisible);
  return isInView ? [left - MARGIN, top, right - left + 2 * MARGIN, bottom - top] : null;
}
