// Buttons, labelled fields and forms.

import { fill, h, newId } from "../dom.js";
import { icon } from "./icons.js";
import { notice, toast } from "./states.js";

/**
 * `kind` is primary, quiet or danger, and may add ".small". While an async `action` runs the button is busy, and its
 * error becomes a toast. Other options are attributes.
 */
export function button(label, action, { kind, icon: name, ...attributes } = {}) {
  const element = h(
    kind ? `button.button.${kind}` : "button.button",
    { type: "button", ...attributes },
    name && icon(name),
    label,
  );
  element.addEventListener("click", (event) =>
    whileBusy(element, () => action(event)).catch((error) => toast(error.message, "bad")),
  );
  return element;
}

export function iconButton(name, label, action, attributes = {}) {
  return button(null, action, { kind: "quiet.square", icon: name, "aria-label": label, title: label, ...attributes });
}

export function field(label, control, hint) {
  control.id ||= newId();
  const help = hint && h("p.hint", { id: newId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div.field", {}, h("label", { for: control.id }, label), control, help);
}

/** Each option is a value, or [value, label]. */
export function select(options, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h("select", attributes, ...pairs.map(([value, label]) => h("option", { value }, label)));
}

/** One of a few, side by side. Each option is [value, label]. */
export function segmented(label, options, chosen, onChoice) {
  const name = newId();
  const choices = options.map(([value, text]) => {
    const attributes = { type: "radio", name, checked: value === chosen, "data-focus": `${label} ${value}` };
    return h("label", {}, h("input", { ...attributes, onchange: () => onChoice(value) }), text);
  });
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, choices);
}

/** An error of `submit` is shown in the form, which keeps what was typed. `beside` are further buttons. */
export function form({ submit, label, kind = "primary", beside }, ...children) {
  const send = h(`button.button.${kind}`, { type: "submit" }, label);
  const trouble = h("div.trouble");
  function onsubmit(event) {
    event.preventDefault();
    fill(trouble);
    whileBusy(send, submit).catch((error) => fill(trouble, notice("bad", error.message)));
  }
  return h("form.stack", { onsubmit }, children, trouble, h("div.actions", {}, beside, send));
}

// Not `disabled`, which would drop the focus.
async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}
