// Asks for the token of a server that has one.

import { api } from "./api.js";
import { field, form } from "./widgets/controls.js";
import { h } from "./dom.js";
import { empty } from "./widgets/states.js";

export function signIn() {
  const token = h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  async function submit() {
    try {
      await api.post("/session", undefined, { headers: { Authorization: `Bearer ${encodeURI(token.value.trim())}` } });
    } catch (error) {
      throw error.code === "unauthorized" ? new Error("That is not this server's token.") : error;
    }
    location.reload();
  }
  return empty({
    icon: "lock",
    title: "Sign in",
    text: "This server asks for the token that it was started with.",
    action: form({ submit, label: "Sign in" }, field("Token", token)),
    level: 1,
  });
}
