// The sandboxed frame that shows a stored page, and the fetching of what that page needs to look right.

import { api, apiUrl } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { elementsByPath, hideVeils, isVisible, squeezed } from "./nodes.js";

const LEAST_ZOOM = 0.65;
const FEW_CHILDREN = 4;
const LONGEST_KEY = 1000;

function textKey(element) {
  return element.childElementCount > FEW_CHILDREN ? "" : squeezed(element.textContent.slice(0, LONGEST_KEY));
}

/** It sends "shown" when a page is there, and "fetching" when that starts or ends. */
export class PageFrame extends EventTarget {
  element = h("div.frames");
  /** The shown document, and its elements by path. */
  page = null;
  byPath = new Map();
  zoom = 1;
  isFetching = false;
  #frame = null;
  #visit = null;
  #visible = new Map();
  #byText = new Map();

  constructor(session) {
    super();
    this.session = session;
    const resizing = new ResizeObserver(() => this.#fit());
    resizing.observe(this.element);
    session.signal.addEventListener("abort", () => {
      resizing.disconnect();
      this.#visit?.abort();
    });
  }

  async show(url, styled) {
    this.#visit?.abort();
    const { signal } = (this.#visit = new AbortController());
    const address = apiUrl(`${this.session.address}/view`, { page: url, styled });
    await this.#load(address, signal, false);
    try {
      for (let left = 1; left && styled && !signal.aborted;) {
        this.#setFetching(true);
        const fetched = await api.post(`${this.session.address}/assets`, { page: url }, { signal });
        if (fetched.saved) await this.#load(address, signal, true);
        left = fetched.left;
      }
    } catch (error) {
      if (!signal.aborted) this.session.tell({ tone: "warn", text: `The page may look bare. ${error.message}` });
    }
    if (!signal.aborted) this.#setFetching(false);
  }

  /** The element at the path. If that is hidden, as a copy for phones may be, a visible one with its text. */
  visibleAt(path) {
    if (!this.#visible.has(path)) {
      const element = this.byPath.get(path);
      this.#visible.set(
        path,
        !element || isVisible(element) ? element : this.#byText.get(textKey(element) || null)?.find(isVisible),
      );
    }
    return this.#visible.get(path);
  }

  /** The new frame loads unseen, so that nothing flickers. */
  async #load(src, signal, isSamePage) {
    const frame = h("iframe.unready", { sandbox: "allow-same-origin", title: "The stored page", tabindex: -1, src });
    await new Promise((resolve) => {
      frame.addEventListener("load", resolve, { once: true });
      this.element.append(frame);
    });
    if (signal.aborted || !frame.contentDocument) return frame.remove();
    const scrolled = isSamePage ? [this.page.defaultView.scrollX, this.page.defaultView.scrollY] : [0, 0];
    this.#frame?.remove();
    [this.#frame, this.page] = [frame, frame.contentDocument];
    this.byPath = elementsByPath(this.page);
    frame.classList.remove("unready");
    hideVeils(this.page);
    [this.#visible, this.#byText] = [new Map(), Map.groupBy(this.byPath.values(), textKey)];
    this.#fit();
    frame.contentWindow.scrollTo(...scrolled);
    this.dispatchEvent(new CustomEvent("shown", { detail: { isSamePage } }));
  }

  /** A page that was made for a wider window is scaled down. One that is far wider has a strip of slides. */
  #fit() {
    if (!this.#frame) return;
    this.#frame.style.setProperty("--zoom", 1);
    const { clientWidth, scrollWidth } = this.page.documentElement;
    const fitting = clientWidth / scrollWidth;
    this.zoom = fitting >= LEAST_ZOOM ? fitting : 1;
    this.#frame.style.setProperty("--zoom", this.zoom);
    const { innerWidth, innerHeight, visualViewport } = this.page.defaultView;
    const bars = [innerWidth - visualViewport.width, innerHeight - visualViewport.height];
    this.element.parentElement?.style.setProperty("--bars", bars.map((size) => `${size * this.zoom}px`).join(" "));
  }

  #setFetching(isFetching) {
    this.isFetching = isFetching;
    this.dispatchEvent(new Event("fetching"));
  }
}
