// Marks are never changed in place, so that undoing is going back to the marks before.

export const ROOT = 0;

const HUES = [152, 215, 28, 285, 345, 185, 48, 250, 100, 8];

export function markById(marks, id) {
  return marks.marks.find((mark) => mark.id === id);
}

/** In the order in which they came from the server: least certain first. */
export function childrenOf(marks, id) {
  return marks.marks.filter((mark) => mark.parent === id);
}

export function hueOf(mark) {
  return HUES[mark.id % HUES.length];
}

/** With a new mark, whose first click will give it its parent. */
export function withNew(marks, parent, { name, kind, many }) {
  const id = Math.max(...marks.marks.map((mark) => mark.id)) + 1;
  const mark = { id, parent, name, kind, many, type: null, clicked: [], excluded: [], saved_as: null };
  return [{ ...marks, marks: [...marks.marks, mark] }, id];
}

export function withChange(marks, id, change) {
  return tidied({ ...marks, marks: marks.marks.map((mark) => (mark.id === id ? { ...mark, ...change } : mark)) });
}

export function without(marks, id) {
  const isGone = (mark) => mark.id === id || (mark.parent !== null && isGone(markById(marks, mark.parent)));
  return tidied({ ...marks, marks: marks.marks.filter((mark) => !isGone(mark)) });
}

/** What refers to a link that is followed no more goes, and so does what refers to a deleted mark. */
function tidied(marks) {
  const isKept = ({ link }) => link === null || link === ROOT || markById(marks, link)?.follow;
  const tidy = (mark) => ({
    ...mark,
    clicked: mark.clicked.filter(isKept),
    excluded: mark.excluded.filter(isKept),
    imported_rules: mark.imported_rules?.filter(isKept),
    months_of: markById(marks, mark.months_of)?.type === "money" ? mark.months_of : null,
  });
  return { ...marks, marks: marks.marks.map(tidy) };
}
