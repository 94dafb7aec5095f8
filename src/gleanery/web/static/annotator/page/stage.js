// The page under a sheet of glass. The glass takes the pointer and the keys, so none ever reaches the page.

import { h } from "../../lib/dom.js";
import { PageFrame } from "./frame.js";
import { elementAt, firstChildOf, neighbourOf, parentOf, pathOf } from "./nodes.js";
import { outlinesOf, painter } from "./outlines.js";

const PIXELS_PER_LINE = 32;
const HOW_TO = "The page. Arrow keys move between its elements, and Enter marks one.";

/** It sends "cursor" when that moves, and "pick" with the path of an element that was clicked. */
export class Stage extends EventTarget {
  cursor = null;
  styled = true;
  #shown = null;
  #hovered = null;
  #trail = [];
  #outlines = [];
  #whenShown = null;

  constructor(session) {
    super();
    this.session = session;
    this.frame = new PageFrame(session);
    this.glass = h("div.glass", {
      tabindex: 0,
      role: "application",
      "aria-label": HOW_TO,
      onpointermove: (event) => this.#hover(event),
      onpointerleave: () => (this.#hovered = null),
      onclick: (event) => this.#click(event),
      onkeydown: (event) => this.onKey(event),
    });
    this.glass.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    this.element = h("div.stage", {}, this.frame.element, this.glass);
    this.frame.addEventListener("shown", ({ detail }) => this.#onShown(detail.isSamePage));
    session.onChange(() => this.update());
    const paint = painter(this.glass, this.frame);
    const eachFrame = () => {
      paint(this.#outlines);
      if (!session.signal.aborted) requestAnimationFrame(eachFrame);
    };
    requestAnimationFrame(eachFrame);
  }

  get isHovered() {
    return this.#hovered !== null;
  }

  update() {
    const wanted = `${this.styled} ${this.session.page}`;
    if (wanted !== this.#shown && this.session.page) {
      this.#shown = wanted;
      this.element.ariaBusy = "true";
      this.frame.show(this.session.page, this.styled);
    }
    this.#outlines = this.element.ariaBusy ? [] : outlinesOf(this.session, this.frame, this.cursor);
  }

  /** Scrolls to one of a mark's nodes: the one with this text, or else the first. */
  reveal(id, text) {
    if (this.element.ariaBusy) return void (this.#whenShown = () => this.reveal(id, text));
    const nodes = this.session.finding(id)?.nodes ?? [];
    const element = (node) => this.frame.visibleAt(node.paths[0]);
    const shown = nodes.filter(element);
    const node = shown.find(({ texts }) => texts.some((own) => text?.includes(own))) ?? shown[0];
    if (node) this.moveTo(element(node), "center");
    else if (this.styled && nodes.some((node) => this.frame.byPath.has(node.paths[0]))) {
      const action = ["Show it without styles", () => this.setStyled(false, () => this.reveal(id, text))];
      this.session.tell({ tone: "info", text: "The site's styles hide this part of the page.", action });
    }
  }

  setStyled(styled, then = null) {
    [this.styled, this.#whenShown] = [styled, then];
    this.session.tell(null);
  }

  /** With `block`, it is also scrolled into view. */
  moveTo(element, block) {
    this.cursor = element ?? null;
    if (block) this.#scrollTo(element, block);
    this.update();
    this.dispatchEvent(new Event("cursor"));
  }

  onKey(event) {
    if (!this.frame.page?.body || event.ctrlKey || event.metaKey || event.altKey) return;
    const moves = {
      ArrowUp: () => this.#up(),
      ArrowDown: () => this.#down(),
      ArrowLeft: () => this.#along(-1),
      ArrowRight: () => this.#along(1),
      PageUp: () => this.frame.page.defaultView.scrollBy(0, -0.8 * this.glass.clientHeight),
      PageDown: () => this.frame.page.defaultView.scrollBy(0, 0.8 * this.glass.clientHeight),
      Enter: () => this.pick(),
      " ": () => this.pick(),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    if (this.cursor || !event.key.startsWith("Arrow")) moves[event.key]();
    else this.moveTo(this.frame.page.querySelector("h1") ?? firstChildOf(this.frame.page.body), "nearest");
  }

  pick() {
    if (this.cursor && !this.element.ariaBusy)
      this.dispatchEvent(new CustomEvent("pick", { detail: pathOf(this.cursor) }));
  }

  #scrollTo(element, block) {
    const { top, bottom } = element?.getBoundingClientRect() ?? {};
    if (top < 0 || bottom > this.frame.page?.defaultView.innerHeight) element.scrollIntoView({ block });
  }

  #up() {
    if (!parentOf(this.cursor)) return;
    this.#trail.push(this.cursor);
    this.moveTo(parentOf(this.cursor));
  }

  /** Back the way that it came up, if it did. */
  #down() {
    const last = this.#trail.pop();
    this.moveTo((last && parentOf(last) === this.cursor ? last : firstChildOf(this.cursor)) ?? this.cursor, "nearest");
  }

  #along(step) {
    this.moveTo(neighbourOf(this.cursor, step) ?? this.cursor, "nearest");
  }

  /** A cursor that keys have moved stays, until the pointer is over another element. */
  #hover(event) {
    const element = this.#under(event);
    if (element === this.#hovered) return;
    this.#hovered = element;
    this.moveTo(element);
  }

  #click(event) {
    this.#hover(event);
    this.pick();
    this.moveTo(this.#hovered);
  }

  #under({ clientX, clientY }) {
    const { left, top } = this.glass.getBoundingClientRect();
    const { page, zoom } = this.frame;
    return (page && elementAt(page, (clientX - left) / zoom, (clientY - top) / zoom)) ?? null;
  }

  /** The innermost part of the page that can still scroll that way does. */
  #scroll(event) {
    if (event.ctrlKey || !this.frame.page) return;
    event.preventDefault();
    const view = this.frame.page.defaultView;
    const [x, y] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? PIXELS_PER_LINE : 1));
    for (let part = this.#under(event); part; part = part.parentElement) {
      const before = part.scrollTop + part.scrollLeft;
      if (/auto|scroll/.test(view.getComputedStyle(part).overflow)) part.scrollBy(x, y);
      if (part.scrollTop + part.scrollLeft !== before) return;
    }
    view.scrollBy(x, y);
  }

  #onShown(isSamePage) {
    this.element.ariaBusy = this.#hovered = null;
    this.moveTo(isSamePage && this.cursor ? this.frame.byPath.get(pathOf(this.cursor)) : null, "nearest");
    const then = this.#whenShown;
    this.#whenShown = null;
    if (then) then();
    else if (!isSamePage && this.session.finding(this.session.active)?.nodes.length) this.reveal(this.session.active);
    else if (!this.frame.page.defaultView.scrollY) this.#scrollTo(this.frame.page.querySelector("h1"), "start");
  }
}
