import { h } from "../lib/dom.js";

/** Not of the type url, which would refuse an address without https://. */
export function addressInput(attributes) {
  const typing = { inputmode: "url", autocomplete: "url", autocapitalize: "none", spellcheck: "false" };
  return h("input", { required: true, placeholder: "https://homes.example/", ...typing, ...attributes });
}
