// Analysing many recordings again, and how far that has come.

import { send } from "./api.js";
import { ask } from "./dialog.js";
import { byId } from "./dom.js";
import { count, number } from "./format.js";

export const STATUS_NAMES = {
  analyzed: "Analysed",
  analyzing: "Analysing",
  queued: "Queued",
  failed: "Failed",
};
export const VERDICTS_STAY = "Only the model's own results are replaced. People's verdicts all stay.";

let mostPending = 0;

/** With no `recordings`, which are ids, all of the project's. */
export function askToAnalyze(projectPath, recordings) {
  return ask({
    title: `Analyse ${recordings ? count(recordings.length, "recording") : "all recordings"} again?`,
    text: VERDICTS_STAY,
    action: "Analyse",
    run: () => send("POST", `${projectPath}analyze/`, { recordings }),
  });
}

/** Show how many recordings have each status, and return whether any are still to be analysed. */
export function showTotals(totals) {
  const pending = (totals.queued ?? 0) + (totals.analyzing ?? 0);
  mostPending = pending && Math.max(mostPending, pending);
  byId("totals").textContent = Object.entries(STATUS_NAMES)
    .filter(([status]) => totals[status])
    .map(([status, name]) => `${number(totals[status])} ${name.toLowerCase()}`)
    .join(" · ");
  const progress = { hidden: !pending, max: mostPending || 1, value: mostPending - pending };
  Object.assign(byId("analysis-progress"), progress);
  return pending > 0;
}
