// #/annotate/SITE, with ?page= to start on that page. A cell adds field, text, and link if its row has a followed one.

import { api, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { empty } from "../lib/widgets/states.js";
import { editor } from "./editor.js";
import { pageList } from "./page/page-choice.js";
import { Session } from "./session.js";
import { siteHeading } from "./toolbar.js";

export default async function annotator({ params: { site }, query, signal }) {
  const [address, page] = [path`/sites/${site}`, query.get("page")];
  if (!page) {
    const { has_targets, pages } = await api.get(`${address}/pages`, {}, { signal });
    if (!has_targets)
      return [h("header.annotator-bar", {}, siteHeading(site)), firstStep(site, pages.length > 0, signal)];
  }
  const session = new Session(site, await api.get(`${address}/marks`, { page }, { signal }), signal);
  await session.start(page);
  if (session.record.saved_as === null) session.active = session.record.id;
  await openField(session, query.get("field"), query.get("link"));
  return editor(session, query.get("text"));
}

function firstStep(site, hasPages, signal) {
  if (!hasPages) {
    const action = h("a.button", { href: href(path`/sites/${site}`) }, "Go to the site");
    return empty({
      icon: "globe",
      title: "No page is stored yet",
      text: "Harvest the site first. A few pages are enough.",
      action,
    });
  }
  return h(
    "div.first-step",
    {},
    h("h2", {}, "Choose a page that shows what you want to collect"),
    h("p.muted", {}, "You mark that one page. Gleanery then reads all the pages like it."),
    pageList(path`/sites/${site}`, (page) => go(path`/annotate/${site}`, { page }), signal),
  );
}

/** A value that its record's own page doesn't have came from the page behind that record's link. */
async function openField(session, dottedPath, linkedPage) {
  const mark = dottedPath && session.marks.marks.find((mark) => mark.saved_as === dottedPath);
  if (!mark) return;
  const link = session.marks.marks.find((other) => other.follow && other.parent === mark.parent && other !== mark);
  if (link && linkedPage && !mark.on_link && !session.finding(mark.id).nodes.length)
    await session.show(linkedPage, link.id);
  session.active = mark.id;
}
