// A box that searches as you type. The key "/" leads to it.

import { h } from "../dom.js";
import { icon } from "./icons.js";

const PAUSE_MS = 300;

export function searchBox(label, value, onSearch, signal, attributes = {}) {
  let timer;
  function search(pause) {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || onSearch(input.value.trim()), pause);
  }
  const input = h("input", {
    type: "search",
    value,
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    ...attributes,
    // Japanese and Vietnamese are composed from several keys, and half a word would find nothing.
    oninput: (event) => event.isComposing || search(PAUSE_MS),
    oncompositionend: () => search(PAUSE_MS),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && search(0),
  });
  function onSlash(event) {
    if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    input.focus();
  }
  document.addEventListener("keydown", onSlash, { signal });
  return h("div.search-box", { role: "search" }, icon("search"), input);
}
