// What a click may mean, where the sample leaves that open. Each choice shows what it would read.

import { iconButton } from "../../lib/widgets/controls.js";
import { fill, h } from "../../lib/dom.js";

export function questionPane(session) {
  const holder = h("div.asking", { role: "status" });
  session.onChange(() => {
    const { text, choices } = session.question ?? {};
    const dismiss = iconButton("close", "Leave it as it is", () => session.dismiss(), { kind: "quiet.square.small" });
    const heading = h("div.row", {}, h("strong.grow", {}, text), dismiss);
    const buttons = choices?.map((one) => choice(session, one));
    fill(holder, text && h("section.question", { "aria-label": "Question" }, heading, buttons));
    if (text) holder.scrollIntoView({ block: "nearest" });
  });
  return holder;
}

function choice(session, one) {
  const examples = one.examples.map((text) => h("span.clipped", { dir: "auto", title: text }, text || "–"));
  const attributes = { type: "button", "data-focus": `choice ${one.label}`, onclick: () => session.answer(one) };
  return h("button.answer", attributes, h("strong.clipped", {}, one.label), h("span.examples", {}, examples));
}
