// The bar at the top: where you are, what is running, and light or dark.

import { api, path } from "./lib/api.js";
import { button, iconButton } from "./lib/widgets/controls.js";
import { fill, h } from "./lib/dom.js";
import { activeJobs, DOING, followJobs, onJobs } from "./lib/jobs.js";
import { region } from "./lib/live.js";
import { href } from "./lib/router.js";
import { badge } from "./lib/widgets/states.js";

const THEME = "gleanery-theme";
const SECTIONS = [
  ["Sites", "/", /^\/($|add|sites|annotate)/],
  ["Data", "/data", /^\/data/],
  ["Search", "/search", /^\/search/],
  ["Cluster", "/cluster", /^\/cluster/],
];

export function showBar() {
  const links = SECTIONS.map(([label, address]) => h("a", { href: href(address) }, label));
  addEventListener("screenchange", ({ detail }) =>
    links.forEach((link, at) => (link.ariaCurrent = SECTIONS[at][2].test(detail) ? "page" : null)),
  );
  const clusterLink = links.at(-1);
  clusterLink.hidden = true;
  const about = h("div.row.about");
  fill(
    document.getElementById("bar"),
    button("Skip to content", () => document.getElementById("screen").focus(), { kind: "skip" }),
    h("a.brand", { href: href("/") }, h("img", { src: "/static/icon.svg", alt: "" }), "Gleanery"),
    h("nav.tabs", { "aria-label": "Main" }, links),
    h("div.row.end", {}, activity(), about, themeSwitch()),
  );
  api.get("/project").then(
    (project) => {
      clusterLink.hidden = !project.database.startsWith("postgresql:");
      const name = h("span.muted.clipped", { title: `${project.folder}\n${project.database}` }, project.name);
      fill(about, name, project.has_token && button("Sign out", signOut, { kind: "quiet.small" }));
    },
    () => {}, // the screen says what is wrong
  );
  followJobs();
}

function activity() {
  const shown = region(h("div", { role: "status" }), ({ isOffline, kind, site }) => {
    if (isOffline) return badge("bad", "No connection");
    const address = site ? path`/sites/${site}` : "/";
    return kind && h("a.badge.info", { href: href(address) }, h("span.spinner"), DOING[kind]);
  });
  onJobs(({ isOffline }) => {
    const job = activeJobs().find((each) => each.kind !== "draft");
    shown.show({ isOffline, kind: job?.kind, site: job?.sites.length === 1 && job.sites[0] });
  });
  return shown.element;
}

async function signOut() {
  await api.delete("/session");
  location.reload();
}

/** A choice that agrees with the system's is forgotten, so that the app follows the system again. */
function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const holder = h("div");
  function show() {
    const ofSystem = system.matches ? "dark" : "light";
    const theme = localStorage.getItem(THEME) ?? ofSystem;
    const other = theme === "dark" ? "light" : "dark";
    function choose() {
      if (other === ofSystem) localStorage.removeItem(THEME);
      else localStorage.setItem(THEME, other);
      show();
    }
    document.documentElement.dataset.theme = theme;
    fill(
      holder,
      iconButton(other === "dark" ? "moon" : "sun", `Switch to ${other}`, choose, { "data-focus": "theme" }),
    );
  }
  system.addEventListener("change", show);
  show();
  return holder;
}
