// What the panel fetches about a call or clip. It waits until the user pauses there, so that
// labelling at speed asks the server for nothing but its saves.

import { get, getAll } from "../../api.js";
import { byId, element } from "../../dom.js";
import { duration, kilohertz } from "../../format.js";
import { hidesGuesses } from "../sight.js";
import { contourDrawing } from "./drawings.js";
import { ridge } from "./ridge.js";

const PAUSE_MS = 250;
const EDGES = ["start_s", "end_s", "low_hz", "high_hz", "channel"];

/** Gives `follow(subject, state)`, which fills `parent` from `load(subject)` whenever `state` is new. */
function filledOnPause(parent, load) {
  let shown, timer;
  return (subject, state) => {
    if (state === shown) return;
    shown = state;
    clearTimeout(timer);
    parent.replaceChildren();
    if (!subject?.id) return;
    timer = setTimeout(async () => {
      const failure = (error) => [element("span", { className: "hint" }, error.message)];
      const children = await load(subject).catch(failure);
      if (state === shown) parent.replaceChildren(...children);
    }, PAUSE_MS);
  };
}

function callChange({ before, after }) {
  if (!before) return `Drawn as ${after.label}`;
  if (after.status === "rejected") return "Rejected";
  if (after.status === "proposed") return "Back to the proposal";
  const wasGuess = hidesGuesses && before.status !== "confirmed";
  if (wasGuess) return `Labelled ${after.label}`;
  if (after.label !== before.label) return `${before.label} → ${after.label}`;
  if (EDGES.some((edge) => after[edge] !== before[edge])) return "Box changed";
  return `${before.status === "rejected" ? "Restored" : "Accepted"} as ${after.label}`;
}

function clipChange({ after }) {
  return after.reviewed ? after.labels.join(", ") || "No frogs tagged" : "Review taken back";
}

async function historyItems(path, describe) {
  const items = (await getAll(`${path}history/`)).reverse().map((edit) => {
    const when = new Date(edit.made_at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    return element("p", {}, describe(edit), element("span", { className: "hint" }, ` ${edit.user}, ${when}`));
  });
  return items.length ? items : [element("p", { className: "hint" }, "Nobody has changed it.")];
}

async function contourParts(call, parts) {
  const measured = await get(`annotations/${call.id}/contour/`);
  const contour = measured.time_s.length ? measured : await ridge(call, parts);
  if (!contour.time_s.length) return [element("span", { className: "hint" }, "No contour stands out.")];
  const scale = [kilohertz(call.high_hz), duration(call.end_s - call.start_s), kilohertz(call.low_hz)];
  const marks = scale.map((text) => element("span", {}, text));
  return [contourDrawing(call, contour), element("div", { className: "scale" }, ...marks)];
}

export function showCallDetails(parts) {
  const { calls } = parts;
  const followers = [
    filledOnPause(byId("contour"), (call) => contourParts(call, parts)),
    filledOnPause(byId("call-history"), ({ id }) => historyItems(`annotations/${id}/`, callChange)),
  ];
  calls.addEventListener("change", () => {
    const call = calls.selected;
    for (const follow of followers) follow(call, `${call?.id} ${call?.version}`);
  });
}

export function showClipHistory(clips) {
  const follow = filledOnPause(byId("clip-history"), ({ id }) => historyItems(`clips/${id}/`, clipChange));
  clips.addEventListener("change", () => follow(clips.current, `${clips.current?.id} ${clips.current?.version}`));
}
