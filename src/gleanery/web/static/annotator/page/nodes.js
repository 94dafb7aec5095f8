// Finding and moving among the elements of a shown page. The server has put each one's path on it.

const STAMP = "gleanery-path";
const RUN = "gleanery-text";
const VEILING = 0.2;

export function pathOf(element) {
  return element.getAttribute(STAMP);
}

/** Each element by its path. The parts of a drawing share the drawing's, so the first one counts. */
export function elementsByPath(page) {
  return new Map([...page.querySelectorAll(`[${STAMP}]`)].reverse().map((element) => [pathOf(element), element]));
}

/** What the user means by a point. Pages lay empty links and veils over their text, so those are looked through. */
export function elementAt(page, x, y) {
  const stack = page.elementsFromPoint(x, y).map(whole).filter(isPart);
  const around = stack[0];
  return stack.find((element) => hasContent(element) && (element === around || !element.contains(around))) ?? around;
}

/** A notice about cookies, say, that no script is there to close. A fixed part that is the page itself stays. */
export function hideVeils(page) {
  const view = page.defaultView;
  for (const element of page.querySelectorAll(`body [${STAMP}]`)) {
    if (view.getComputedStyle(element).position !== "fixed" || element.querySelector("h1, main")) continue;
    const { width, height } = element.getBoundingClientRect();
    const covers = width * height > VEILING * view.innerWidth * view.innerHeight;
    if (covers && 2 * element.innerText?.length < page.body.innerText.length) {
      element.style.setProperty("display", "none", "important");
    }
  }
}

export function parentOf(element) {
  const parent = element.parentElement?.closest(`[${STAMP}]`);
  return isPart(parent) ? parent : null;
}

export function firstChildOf(element) {
  return element.localName === "svg" ? null : [...element.children].find(isWorthAStop);
}

/** The next sibling, or else the next of the nearest parent that has one. `step` is 1 or -1. */
export function neighbourOf(element, step) {
  const way = step > 0 ? "nextElementSibling" : "previousElementSibling";
  for (let level = element; level; level = parentOf(level)) {
    for (let other = level[way]; other; other = other[way]) if (isWorthAStop(other)) return other;
  }
  return null;
}

/** The innermost visible elements that hold the words. */
export function elementsWith(page, words) {
  const wanted = squeezed(words).toLowerCase();
  const holds = (element) => squeezed(element.textContent).toLowerCase().includes(wanted);
  const found = [...page.querySelectorAll(`body [${STAMP}]`)].filter((e) => holds(e) && isWorthAStop(e));
  return found.filter((element, at) => !element.contains(found[at + 1] ?? null));
}

export function nameOf(element) {
  if (element.localName === RUN) return "text";
  return element.localName + (element.classList.length ? `.${element.classList[0]}` : "");
}

export function squeezed(text) {
  return text.replace(/\s+/g, " ").trim();
}

export function isVisible(element) {
  return element.getClientRects().length > 0 && element.checkVisibility?.({ visibilityProperty: true }) !== false;
}

function whole(element) {
  return (element.closest("svg") ?? element).closest(`[${STAMP}]`);
}

function isPart(element) {
  return Boolean(element) && !["html", "body"].includes(element.localName);
}

function hasContent(element) {
  return element.localName === "img" || element.textContent.trim() !== "";
}

function isWorthAStop(element) {
  return element.hasAttribute(STAMP) && isVisible(element) && (hasContent(element) || element.querySelector("img"));
}
