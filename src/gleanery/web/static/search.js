// Searches the text of the stored pages.

import { api } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { outside, readable } from "./lib/format.js";
import { loader } from "./lib/live.js";
import { pageIn, pager } from "./lib/widgets/navigation.js";
import { pushQuery } from "./lib/router.js";
import { searchBox } from "./lib/widgets/search-box.js";
import { empty } from "./lib/widgets/states.js";

const SIZE = 10;
const TIPS = [
  ['"desk lamp"', "these words, in this order"],
  ["lamp -floor", "without a word"],
  ["desk OR floor", "either word"],
  ["price<80000", "pages whose record passes"],
];

export default async function search({ query, signal }) {
  const view = { q: query.get("q") ?? "", page: pageIn(query) };
  const results = h("section.card.loaded", { "aria-label": "Results" });
  const reload = loader(results, load, signal);
  function change(to) {
    Object.assign(view, { page: 1 }, to);
    pushQuery({ q: view.q, page: view.page > 1 ? view.page : null }, { isTyping: "q" in to });
    return reload();
  }
  async function load(own) {
    if (!view.q) return invitation();
    const asked = { q: view.q, offset: (view.page - 1) * SIZE, limit: SIZE };
    const { total, hits } = await api.get("/search", asked, { signal: own });
    if (!total) return empty({ icon: "search", title: "No page matches", text: "Try fewer words, or other ones." });
    return [
      h("ol.hits", {}, hits.map(hit)),
      pager({ total, page: view.page, size: SIZE, onPage: (page) => change({ page }) }),
    ];
  }
  await reload();
  const box = searchBox("Search the stored pages", view.q, (q) => change({ q }), signal, { autofocus: true });
  return h("div.stack.narrow", {}, h("h1", {}, "Search"), box, results);
}

function invitation() {
  return empty({
    icon: "search",
    title: "Search every page that was harvested",
    text: "Case, accents and the endings of words don't matter.",
    action: h(
      "dl.tips",
      {},
      TIPS.map(([example, meaning]) => [h("dt", {}, h("code", {}, example)), h("dd", {}, meaning)]),
    ),
  });
}

function hit({ url, title, snippet, title_marks, snippet_marks, values }) {
  return h(
    "li",
    {},
    h("h2", {}, outside(url, title ? marked(title, title_marks) : readable(url))),
    h("p.hint.clipped", {}, readable(url)),
    h("p", {}, marked(snippet, snippet_marks)),
    values.map((line) => h("p.hint", {}, line)),
  );
}

/** Marks count code points, where a string's own index counts UTF-16 units. */
function marked(text, marks) {
  const letters = [...text];
  const cuts = [0, ...marks.flat(), letters.length];
  const pieces = cuts.slice(1).map((end, at) => letters.slice(cuts[at], end).join(""));
  return pieces.map((piece, at) => (at % 2 ? h("mark", {}, piece) : piece));
}
