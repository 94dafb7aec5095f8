// Modal dialogs. The browser keeps the focus inside one, closes it on Escape, and gives the focus back.

import { button, form, iconButton } from "./controls.js";
import { h, newId } from "../dom.js";

/** `content` is given a function that closes the dialog. The promise gives what that was called with. */
export function dialog(title, content, { kind } = {}) {
  return new Promise((resolve) => {
    const heading = h("h2", { id: newId() }, title);
    const element = h("dialog", { class: kind, "aria-labelledby": heading.id });
    const closed = new AbortController();
    function close(result) {
      closed.abort();
      element.close();
      element.remove();
      resolve(result);
    }
    element.append(
      h(
        "header",
        {},
        heading,
        iconButton("close", "Close", () => close()),
      ),
      h("div.body", {}, content(close)),
    );
    element.addEventListener("close", () => close());
    addEventListener("screenchange", () => close(), { signal: closed.signal });
    document.body.append(element);
    element.showModal();
  });
}

/** Whether the user agreed. `action`, if given, runs first, and its error is shown in the dialog. */
export async function confirm(title, text, { label, kind = "primary", action }) {
  const answer = await dialog(title, (close) => {
    async function submit() {
      await action?.();
      close(true);
    }
    const beside = button("Cancel", () => close(), { autofocus: true });
    return form({ submit, label, kind, beside }, typeof text === "string" ? h("p", {}, text) : text);
  });
  return answer === true;
}
