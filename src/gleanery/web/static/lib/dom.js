// Builds elements. A string always becomes a text node, so nothing from a page can become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/**
 * h("button.primary", { onclick, disabled: true, "aria-label": "Save" }, "Save")
 * Attributes and children that are null, undefined or false are left out. `style` is an object.
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dressed(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dressed(document.createElementNS(SVG, tag), classes, attributes, children);
}

/** Replaces an element's children. If the focus was on one with a `data-focus` name, its successor gets it. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.focus;
  element.replaceChildren(...present(children));
  if (focused) element.querySelector(`[data-focus="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return element;
}

let lastId = 0;

export function newId() {
  return `id-${++lastId}`;
}

function dressed(element, classes, attributes, children) {
  // Before the attributes, since a select takes its value only once it has options.
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach(([key, to]) => element.style.setProperty(key, to));
    else if (PROPERTIES.has(name)) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return element;
}

function present(children) {
  return children.flat(Infinity).filter(isPresent);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
