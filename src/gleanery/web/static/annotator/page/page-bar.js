// Above the page: its kind, its address, and the way to others. Below it: where the cursor is.

import { button, iconButton } from "../../lib/widgets/controls.js";
import { fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/widgets/icons.js";
import { elementsWith, nameOf, parentOf, squeezed } from "./nodes.js";
import { choosePage, shortAddress } from "./page-choice.js";
import { ROOT } from "../marks/tree.js";

const CRUMBS = 5;

export function pageBar(session, stage) {
  const changing = h("div.row.grow");
  function draw() {
    const urls = session.preview.sample.map((page) => page.url);
    const at = urls.indexOf(session.page);
    const turn = (name, label, step) =>
      iconButton(name, label, () => session.show(urls.at((at + step) % urls.length)), {
        "data-focus": name,
        disabled: urls.length < 2,
      });
    const address = h("span.clipped", { title: session.page }, session.page && shortAddress(session.page));
    const choose = () => void choosePage(session).then((url) => url && session.show(url));
    fill(
      changing,
      kinds(session),
      turn("chevron-left", "Previous page", -1),
      h("span.place", {}, `${at + 1} / ${urls.length}`),
      turn("chevron-right", "Next page", 1),
      session.link === null
        ? button([address, icon("chevron-down")], choose, { kind: "quiet.small.address", "data-focus": "address" })
        : h("span.address.hint", {}, address),
      h("span.grow"),
      stage.frame.isFetching && h("span.spinner.muted", { role: "status", title: "Fetching styles and images" }),
      button("Styles", () => stage.setStyled(!stage.styled), {
        kind: "small",
        "aria-pressed": String(stage.styled),
        "data-focus": "styles",
        title: "Without the site's styles, the page also shows what those hide",
      }),
    );
  }
  session.onChange(draw);
  stage.frame.addEventListener("fetching", draw);
  return h("div.page-bar", {}, changing, finder(stage));
}

function kinds(session) {
  const links = session.marks.marks.filter((mark) => mark.follow);
  const tab = (link, record) =>
    button(record.name, () => session.show(null, link?.id ?? null), {
      kind: "small",
      icon: link && "link",
      "aria-pressed": String(session.link === (link?.id ?? null)),
      "aria-label": link ? `Linked pages of ${record.name}` : `Pages of ${record.name}`,
      "data-focus": `kind ${link?.id}`,
    });
  const tabs = [tab(null, session.mark(ROOT)), links.map((link) => tab(link, session.mark(link.parent)))];
  return links.length > 0 && h("div.kinds", { role: "group", "aria-label": "Kind of page" }, tabs);
}

/** The quick way to an element by keyboard. Enter goes to the first match and into the page; ↓ to the next. */
function finder(stage) {
  let [found, at] = [[], 0];
  const input = h("input.finder", { type: "search", placeholder: "Find text", "aria-label": "Find text on the page" });
  input.addEventListener("input", () => {
    [found, at] = [input.value.trim() && stage.frame.page ? elementsWith(stage.frame.page, input.value) : [], 0];
    input.ariaInvalid = String(input.value.trim() !== "" && !found.length);
    stage.moveTo(found[0], "center");
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) stage.moveTo(found[(at = (at + step + found.length) % found.length)], "center");
    else if (event.key === "Enter") stage.glass.focus();
    else return;
    event.preventDefault();
  });
  return input;
}

export function cursorBar(stage) {
  const where = h("div.crumbs.grow", { "aria-live": "polite" });
  stage.addEventListener("cursor", () => {
    const chain = [];
    for (let level = stage.cursor; level && chain.length < CRUMBS; level = parentOf(level))
      chain.unshift(level === stage.cursor ? nameOf(level) : level.localName);
    const text = stage.cursor && squeezed(stage.cursor.textContent).slice(0, 120);
    fill(where, h("code", {}, chain.join(" › ")), h("span.clipped", {}, text));
  });
  const key = (keys, what) =>
    h(
      "span",
      {},
      keys.map((name) => h("kbd", {}, name)),
      what,
    );
  const keys = [key(["↑"], "parent"), key(["↓"], "child"), key(["←", "→"], "along"), key(["Enter"], "mark")];
  return h("div.cursor-bar", {}, where, h("div.keys", {}, keys));
}
