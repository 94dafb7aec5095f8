// A run's verdict, as every screen shows it.

const VERDICTS = {
  complete: ["good", "Complete"],
  in_doubt: ["warn", "Needs attention"],
  incomplete: ["bad", "Incomplete"],
  unfinished: ["plain", "Paused"],
};
const STATES = {
  new: ["plain", "Not harvested"],
  queued: ["info", "Queued"],
  running: ["info", "Harvesting"],
  failed: ["bad", "Failed"],
  set_aside: ["bad", "Set aside"],
};
const WORST_FIRST = ["bad", "warn", "info", "plain", "good"];

/** [tone, label]. A run that has merely ended is told by its verdict. */
export function statusOf({ state, verdict }) {
  if (state === "unfinished" && verdict === "incomplete") return ["bad", "Paused, incomplete"];
  return STATES[state] ?? VERDICTS[verdict];
}

export function worstTone(statuses) {
  return WORST_FIRST.find((tone) => statuses.some(([its]) => its === tone));
}
