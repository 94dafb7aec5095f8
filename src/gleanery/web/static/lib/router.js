// Shows the screen that the address names, as in #/sites/homes.example?tab=errors.
//
// A screen is a module whose default export takes { params, query, signal } and gives nodes. `signal` aborts when the
// user leaves. Its h1 names the browser's tab.

import { offline, withQuery } from "./api.js";
import { fill } from "./dom.js";
import { signIn } from "./sign-in.js";
import { empty, failure, linkToSites, loading } from "./widgets/states.js";

let routes = [];
let visit = null;
let shownHash = null;
let mayLeave = null;

export function startRouter(all) {
  routes = all;
  addEventListener("hashchange", onHashChange);
  return reload();
}

export function href(address, query) {
  return `#${withQuery(address, query)}`;
}

export function go(address, query) {
  location.hash = href(address, query);
}

/** Keeps the screen's state in the address, without showing it anew. */
export function replaceQuery(query) {
  history.replaceState(null, "", href(current().address, query));
  shownHash = location.hash;
}

/** Likewise, as a step that Back undoes. What is typed into a search box, letter by letter, is one step. */
export function pushQuery(query, { isTyping = false } = {}) {
  const address = href(current().address, query);
  if (address === location.hash) return;
  history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", address);
  shownHash = location.hash;
}

/** Sets some of the address's parameters, or drops those that are null. */
export function amendQuery(changes) {
  const { query } = current();
  replaceQuery({ ...Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)])), ...changes });
}

/** Until the user leaves the screen, `check` is asked first. It gives true or false, or a promise of either. */
export function beforeLeaving(check) {
  mayLeave = check;
}

export async function reload() {
  visit?.abort();
  const isFirst = !visit;
  const { signal } = (visit = new AbortController());
  const { address, query } = current();
  const screen = document.getElementById("screen");
  const { route, params } = match(address);
  [shownHash, mayLeave] = [location.hash, null];
  dispatchEvent(new CustomEvent("screenchange", { detail: address }));
  screen.classList.toggle("wide", Boolean(route?.wide));
  fill(screen, loading());
  let content;
  try {
    content = route ? await (await route.load().catch(unloaded)).default({ params, query, signal }) : nowhere();
  } catch (error) {
    if (!error.code && !signal.aborted) reportError(error);
    content = error.code === "unauthorized" ? signIn() : failure(error, { retry: error.retry ?? reload, level: 1 });
  }
  if (signal.aborted) return;
  fill(screen, content);
  document.title = [screen.querySelector("h1")?.textContent, "Gleanery"].filter(Boolean).join(" · ");
  const first = screen.querySelector("[autofocus]");
  if (first || !isFirst) (first ?? screen).focus({ preventScroll: true });
}

/** A browser remembers that a module failed to arrive, until the whole app is loaded anew. */
function unloaded(error) {
  throw error instanceof TypeError ? Object.assign(offline(), { retry: () => location.reload() }) : error;
}

async function onHashChange() {
  const wanted = location.hash;
  if (mayLeave) {
    history.replaceState(null, "", shownHash);
    if (!(await mayLeave())) return;
    history.replaceState(null, "", wanted);
  }
  scrollTo(0, 0);
  await reload();
}

function current() {
  const [, address, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { address: address || "/", query: new URLSearchParams(query) };
}

function match(address) {
  for (const route of routes) {
    const found = address.match(`^${route.path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`);
    if (!found) continue;
    const params = Object.entries(found.groups ?? {}).map(([name, value]) => [name, decoded(value)]);
    return { route, params: Object.fromEntries(params) };
  }
  return {};
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function nowhere() {
  const action = linkToSites();
  return empty({
    icon: "search",
    title: "There is no such screen",
    text: "The link may be mistyped.",
    action,
    level: 1,
  });
}
