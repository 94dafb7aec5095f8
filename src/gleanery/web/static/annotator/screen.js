import { h } from "../lib/dom.js";

export default async function annotator({ params }) {
  return h("h1", {}, params.site);
}
