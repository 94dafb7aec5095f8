// Parts of a screen that change while it is shown.

import { fill } from "./dom.js";
import { failure } from "./widgets/states.js";

const SHARE_OF_TIME = 0.2;

/** It is drawn anew only when its data differs, so that a button is not swapped under the pointer. */
export function region(element, draw) {
  let drawn;
  function show(data) {
    if (drawn === (drawn = JSON.stringify(data))) return;
    fill(element, draw(data));
  }
  return { element, show };
}

/**
 * Calls `look` again and again until `signal` aborts, but not in a hidden tab, and less often if it is slow.
 * A look that fails is tried again. Gives a function that brings the next look forward.
 */
export function poll(look, pause, signal) {
  let wake = () => {};
  let isWanted = false;
  let took = 0;
  function soon() {
    isWanted = true;
    wake();
  }
  async function loop() {
    while (true) {
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, isWanted ? 0 : Math.max(pause(), took / SHARE_OF_TIME));
      });
      if (signal?.aborted) return;
      isWanted = false;
      const began = performance.now();
      if (!document.hidden) await look().catch((error) => error.code || signal?.aborted || reportError(error));
      took = performance.now() - began;
    }
  }
  document.addEventListener("visibilitychange", soon, { signal });
  loop();
  return soon;
}

/** Gives a function that fills the element with what `load` gives, or with its failure. Only its last call counts. */
export function loader(element, load, signal) {
  let last;
  return async function reload() {
    last?.abort();
    const own = AbortSignal.any([signal, (last = new AbortController()).signal]);
    element.ariaBusy = "true";
    const content = await load(own).catch((error) => {
      if (!error.code && !own.aborted) reportError(error);
      return failure(error, { retry: error.code !== "invalid" && reload });
    });
    if (own.aborted) return;
    element.ariaBusy = null;
    fill(element, content);
  };
}
