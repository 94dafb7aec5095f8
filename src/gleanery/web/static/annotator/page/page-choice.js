// Choosing a stored page: the first step for a site with no recipe, and later the way to any other record's page.

import { api } from "../../lib/api.js";
import { dialog } from "../../lib/widgets/dialogs.js";
import { fill, h } from "../../lib/dom.js";
import { counted, readable } from "../../lib/format.js";
import { searchBox } from "../../lib/widgets/search-box.js";
import { empty, failure, loading } from "../../lib/widgets/states.js";

export function shortAddress(url) {
  return readable(url).replace(/^[^/]*/, "");
}

/** The address that was chosen, if any. */
export function choosePage({ address, signal }) {
  return dialog("Open a page", (close) => pageList(address, close, signal), { kind: "large" });
}

export function pageList(address, onChoice, signal) {
  const list = h("div.page-list", {}, loading());
  let latest;
  async function look(search) {
    latest = search;
    try {
      const { pages, has_targets } = await api.get(`${address}/pages`, { search }, { signal });
      const choices = pages.map((page) => choice(page, !has_targets && !search, onChoice));
      const none = empty({ icon: "search", title: "No such page", text: "No stored page has these words.", level: 3 });
      if (search === latest) fill(list, choices.length ? choices : none);
    } catch (error) {
      fill(list, failure(error, { retry: () => look(search), level: 3 }));
    }
  }
  look("");
  return h("div.stack", {}, searchBox("Search by title or address", "", look, signal, { autofocus: true }), list);
}

function choice(page, standsForOthers, onChoice) {
  const others = standsForOthers && page.alike > 1 && `${counted(page.alike, "page")} like ${page.pattern}`;
  return h(
    "button.page-choice",
    { type: "button", onclick: () => onChoice(page.url) },
    h(
      "span.grow",
      {},
      h("strong.clipped", {}, page.title || "No title"),
      h("span.hint.clipped", {}, shortAddress(page.url)),
    ),
    others && h("span.badge.plain", {}, others),
  );
}
