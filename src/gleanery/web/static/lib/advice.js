// Gleanery's messages are written for the command line. This names the app's own way to do what they advise.

import { h } from "./dom.js";

const setting = (label) => `the setting “${label}”, under “Settings”`;
const inTheFile = (key) => `“${key}” in gleanery.yaml`;
const COMMANDS = [
  [/(?:run: )?gleanery reextract(?: --yes)?/g, "save the site's “Fields”"],
  [/run reextract/g, "save the site's “Fields”"],
  [/gleanery recipes --site \S+ --diff \d+/g, "open “Repairs”"],
  [/(?<=with: |one: )gleanery harvest URL/g, "“Add a site”, under “Sites”"],
  [/Add --cluster, or take them back with: gleanery stop/g, "Submit or stop them under “Cluster”."],
  [/, or run: gleanery search --rebuild/g, "."],
  [/run: gleanery search --rebuild/g, "harvest again."],
  [/Run harvest, with --schema/g, "Choose its “Fields”, and harvest it"],
  [/Run (harvest|again)/g, (_, word) => (word === "again" ? "Harvest again" : "Harvest again,")],
  [/To go back all the same, add --yes/g, "To go back all the same, choose it again under “Repairs”"],
  [/mend the recipe/g, "correct it with “Annotate”"],
  [/(?<=take those: )--like \S+/g, `name it in ${setting("Pages like the ones you want")}`],
  [/this --like address/g, "this address, given as a page like the ones you want,"],
  [/(?<=longer )--delay/g, "time between requests, under “Settings”"],
];
const OPTIONS = {
  "allow-host": inTheFile("allow_hosts"),
  examples: "“Annotate”",
  exclude: setting("No addresses that contain"),
  fields: "“Fields”",
  include: setting("Only addresses that contain"),
  like: setting("Pages like the ones you want"),
  "login-field": inTheFile("login_fields"),
  "max-pages": "the page limit of",
  render: setting("Run JavaScript"),
  "retry-failed": "“Try these again”, under “Errors”",
  schema: "“Fields”",
  "whole-site": setting("How much to harvest"),
};
// The options that start the server or make its database stay, since no screen can stand in for them.
const OPTION = /(?<=^|\s)--(?!(?:db|project|locale)\b)([a-z][a-z-]*)(?: URL| FILE| always)?/g;

/** An option that has no screen is a setting in the project's file. */
export function inTheAppsWords(message) {
  return COMMANDS.reduce((text, [command, words]) => text.replace(command, words), message).replace(
    OPTION,
    (_, name) => OPTIONS[name] ?? inTheFile(name.replaceAll("-", "_")),
  );
}

/** The message, in which each screen that it names is a link. */
export function linkedAdvice(message, site) {
  const name = encodeURIComponent(site);
  const screens = {
    Annotate: `/annotate/${name}`,
    Errors: `/sites/${name}/errors`,
    Fields: `/sites/${name}/fields`,
    Repairs: `/sites/${name}/recipe`,
    Settings: `/sites/${name}/settings`,
  };
  return inTheAppsWords(message)
    .split(new RegExp(`“(${Object.keys(screens).join("|")})”`))
    .map((piece, at) => (at % 2 ? h("a", { href: `#${screens[piece]}` }, piece) : piece));
}
