// Finds each outline's name tag a place beside it where it covers neither the page's text nor another tag.

const GAP = 2;
const STEP = 12;
const TALLEST_LINE = 72;

/** Gives a function that adds a tag to the layer, for the box `[left, top, width, height]`, if there is room. */
export function tagPlacer(layer, frame) {
  const [width, height] = [layer.clientWidth, layer.clientHeight];
  const taken = linesOf(frame).filter((line) => line.bottom > 0 && line.top < height);
  return (tag, box) => {
    layer.append(tag);
    const [wide, high] = [tag.offsetWidth, tag.offsetHeight];
    const place = placesAround(box, wide, high, width)
      .map(([left, top]) => ({ left, top, right: left + wide, bottom: top + high }))
      .filter(({ left, top, right, bottom }) => left >= 0 && top >= 0 && right <= width && bottom <= height)
      .find((rect) => !taken.some((other) => overlap(rect, other)));
    if (!place) return tag.remove();
    taken.push(place);
    Object.assign(tag.style, { left: `${place.left}px`, top: `${place.top}px` });
  };
}

/** Above the box, after it, within its end, below it, and then further and further along its first line. */
function placesAround([left, top, width, height], wide, high, limit) {
  const [right, line] = [left + width, Math.max(top, 0) + GAP];
  const along = Array.from({ length: (limit - right) / STEP }, (_, at) => [right + GAP + (at + 1) * STEP, line]);
  const start = Math.max(left, 0);
  const near = [
    [start, top - high - 1],
    [right + GAP, line],
    [Math.min(right, limit) - wide - GAP, line],
    [start, top + height + 1],
  ];
  return [...near, ...along];
}

/** A range gives the box of each line of text in it, and of its outermost elements, which are told by their height. */
function linesOf({ page, zoom }) {
  const range = page.createRange();
  range.selectNodeContents(page.body);
  return [...range.getClientRects()]
    .filter((rect) => rect.width && rect.height <= TALLEST_LINE)
    .map((rect) => Object.fromEntries(["left", "top", "right", "bottom"].map((side) => [side, rect[side] * zoom])));
}

function overlap(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}
