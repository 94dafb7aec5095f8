// A long list that is shown a page at a time. Its view lives in the address, so that Back undoes a change to it.

import { api } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { loader } from "../lib/live.js";
import { pageIn, pager } from "../lib/widgets/navigation.js";
import { pushQuery, reload as showAnew, replaceQuery } from "../lib/router.js";
import { empty } from "../lib/widgets/states.js";
import { doubtsAbout } from "./freshness.js";

const SIZE = 50;

/**
 * `view` holds what the user has chosen, and `asked()` gives it as the API at `address` takes it. `draw` is given an
 * answer that is not empty, with `first`, the number of its first row. `none` is shown in its place.
 */
export function sheetOf(table, view, { query, address, asked = () => view, draw, none, hint, signal }) {
  let [page, total] = [pageIn(query), 0];
  const [element, doubts] = [h("div.sheet.loaded"), h("div.unless-empty")];
  const reload = loader(element, load, signal);
  const reloadDoubts = loader(doubts, (own) => doubtsAbout(table, view.site, own).catch(() => null), signal);
  const inAddress = () => ({ ...view, page: page > 1 ? page : null });

  async function load(own) {
    const answer = await api.get(address, { ...asked(), offset: (page - 1) * SIZE, limit: SIZE }, { signal: own });
    total = answer.total;
    if (!total) return none();
    if (page > Math.ceil(total / SIZE)) {
      page = Math.ceil(total / SIZE);
      replaceQuery(inAddress());
      return load(own);
    }
    return [
      h("div.scroller", {}, await draw({ ...answer, first: (page - 1) * SIZE + 1 })),
      pager({ total, page, size: SIZE, onPage: (to) => change({}, to), hint }),
    ];
  }
  async function redraw({ keepsRow = true } = {}) {
    const { scrollLeft, scrollTop } = element.querySelector(".scroller") ?? {};
    await reload();
    element.querySelector(".scroller")?.scrollTo(scrollLeft, keepsRow ? scrollTop : 0);
  }
  function change(to, toPage = 1) {
    Object.assign(view, to);
    page = toPage;
    pushQuery(inAddress(), { isTyping: "q" in to });
    if ("site" in to) reloadDoubts();
    return redraw({ keepsRow: false });
  }
  async function refresh() {
    await redraw();
    reloadDoubts();
  }
  return { element, doubts, change, redraw, refresh, isEmpty: () => !total };
}

export function nothingMatches(noun) {
  function showAll() {
    pushQuery({});
    return showAnew();
  }
  return empty({
    icon: "search",
    title: `No ${noun} matches`,
    text: "Try other words, or remove a filter.",
    action: button(`Show all ${noun}s`, showAll),
  });
}
