import { select } from "../lib/widgets/controls.js";

/** Nothing where there is no choice. */
export function siteChoice(table, chosen, onChoice) {
  const sites = [...new Set([...table.sites, chosen])].filter(Boolean);
  const choice = select([["", "All sites"], ...sites], {
    value: chosen,
    "aria-label": "Site",
    onchange: () => onChoice(choice.value),
  });
  return sites.length > 1 && choice;
}
