// The sandboxed frame that shows a stored page, and the fetching of what that page needs to look right.

import { api, apiUrl } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { elementsByPath } from "./nodes.js";

const LEAST_ZOOM = 0.65;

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
    this.#fit();
    frame.contentWindow.scrollTo(...scrolled);
    this.dispatchEvent(new CustomEvent("shown", { detail: { isSamePage } }));
  }

  /** A page that was made for a wider window is scaled down. */
  #fit() {
    if (!this.#frame) return;
    this.#frame.style.setProperty("--zoom", 1);
    const { clientWidth, scrollWidth } = this.page.documentElement;
    this.zoom = scrollWidth > clientWidth + 1 ? Math.max(LEAST_ZOOM, clientWidth / scrollWidth) : 1;
    this.#frame.style.setProperty("--zoom", this.zoom);
  }

  #setFetching(isFetching) {
    this.isFetching = isFetching;
    this.dispatchEvent(new Event("fetching"));
  }
}
