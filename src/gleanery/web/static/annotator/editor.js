// Puts the annotator's parts together, and decides what a click and a key mean.

import { button, iconButton } from "../lib/widgets/controls.js";
import { confirm } from "../lib/widgets/dialogs.js";
import { fill, h } from "../lib/dom.js";
import { beforeLeaving, replaceQuery } from "../lib/router.js";
import { notice } from "../lib/widgets/states.js";
import { markList } from "./marks/mark-list.js";
import { NewMark } from "./marks/new-mark.js";
import { cursorBar, pageBar } from "./page/page-bar.js";
import { previewPane } from "./preview.js";
import { questionPane } from "./marks/question.js";
import { Stage } from "./page/stage.js";
import { save, toolbar } from "./toolbar.js";

/** `text` is that of the cell which the user came from. */
export function editor(session, text) {
  const stage = new Stage(session);
  const newMark = new NewMark(session, () => stage.glass.focus());
  const pageSide = [pageBar(session, stage), stage.element, messages(session), cursorBar(stage)];
  const element = h(
    "div.annotator",
    {},
    toolbar(session, newMark),
    h("div.page-side", {}, pageSide, previewPane(session)),
    h("aside.mark-side", {}, newMark.element, questionPane(session), markList(session, stage), guidance(session)),
  );
  stage.addEventListener("pick", ({ detail }) => onPick(session, newMark, detail));
  session.addEventListener("wait", () => element.classList.toggle("waiting", session.waiting > 0));
  session.onChange(() => session.link === null && replaceQuery({ page: session.page }));
  addEventListener("keydown", (event) => onKey(event, session, stage, newMark), { signal: session.signal });
  guardChanges(session);
  session.tell(session.message);
  if (session.active !== null) stage.reveal(session.active, text);
  return element;
}

function onPick(session, newMark, path) {
  if (newMark.isNamed) return newMark.add(path);
  const isWholePage = session.active === session.record.id && !(session.record.many && session.link === null);
  if ((session.active !== null && !isWholePage) || session.waiting) return session.click(path);
  const depth = ({ nodes }) =>
    Math.max(0, ...nodes.flatMap((node) => node.paths).map((own) => (path.startsWith(own) ? own.length : 0)));
  const [nearest] = session.preview.findings.filter(depth).sort((a, b) => depth(b) - depth(a));
  if (nearest) return session.select(nearest.mark);
  session.tell({
    tone: "info",
    text: "Give it a name first, then click it. Or choose one of the marks, to correct it.",
  });
  newMark.name.focus();
}

function onKey(event, session, stage, newMark) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("select, textarea, input:not([type=checkbox])");
  const key = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${event.key.toLowerCase()}`;
  const escape = () => (session.question ? session.dismiss() : session.select(null));
  const anywhere = { "Control+s": () => save(session, newMark), escape };
  const outsideInputs = {
    "Control+z": () => (event.shiftKey ? session.redo() : session.undo()),
    "Control+y": () => session.redo(),
    n: () => newMark.name.focus(),
    "/": () => document.querySelector(".finder").focus(),
  };
  const action = anywhere[key] ?? (isTyping || event.altKey ? null : outsideInputs[key]);
  if (action) {
    event.preventDefault();
    action();
  } else if (
    stage.isHovered &&
    ["ArrowUp", "ArrowDown"].includes(event.key) &&
    !event.target.matches("select, .finder")
  ) {
    // The pointer is over the page while the focus is still in the form.
    stage.onKey(event);
  }
}

function messages(session) {
  const holder = h("div.messages", { role: "status" });
  session.onChange(() => {
    const { tone, text, action } = session.message ?? {};
    const dismiss = iconButton("close", "Dismiss", () => session.tell(null), { kind: "quiet.square.small" });
    fill(holder, text && notice(tone, text, action && button(...action, { kind: "small" }), dismiss));
    if (text) holder.scrollIntoView({ block: "nearest" });
  });
  return holder;
}

/** What a click will do now. */
function guidance(session) {
  const line = h("p.guidance");
  session.onChange(() => {
    const mark = session.mark(session.active);
    const finding = mark && session.finding(mark.id);
    const name = mark && h("strong", {}, mark.name);
    if (!finding || (mark === session.record && !mark.many)) {
      const isBare = session.preview.findings.length < 2;
      fill(line, isBare ? "Name what you want, then click it on the page." : "Choose a mark to check or correct it.");
    } else if (!finding.nodes.length) fill(line, "Click ", name, " on the page.");
    else if (mark.many) fill(line, "Click to add to ", name, ", or click an outlined one to exclude it.");
    else fill(line, "If ", name, " is wrong, click the right place. If the page has none, click the wrong one.");
  });
  return line;
}

function guardChanges(session) {
  const text = "Your marks are not saved yet.";
  beforeLeaving(() => !session.isDirty || confirm("Leave without saving?", text, { label: "Leave", kind: "danger" }));
  addEventListener("beforeunload", (event) => session.isDirty && event.preventDefault(), { signal: session.signal });
}
