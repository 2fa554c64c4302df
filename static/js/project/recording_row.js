// One recording in the table, and what can be done to it.

import { STATUS_NAMES, VERDICTS_STAY } from "../analyses.js";
import { send } from "../api.js";
import { ask } from "../dialog.js";
import { button, element, field } from "../dom.js";
import { duration, kilohertz, number, recorderTime, utcOffset } from "../format.js";
import { editRecording } from "./recording_forms.js";

function analyzeAgain(recording) {
  const current = recording.time_expansion ?? 1;
  const factor = element("input", { type: "number", min: 1, step: "any", required: true });
  factor.value = current;
  const body = () => (factor.valueAsNumber === current ? {} : { time_expansion: factor.valueAsNumber });
  return ask({
    title: `Analyse ${recording.name} again?`,
    text: VERDICTS_STAY,
    fields: [field("Times that the file is slowed down", factor)],
    action: "Analyse",
    run: () => send("POST", `recordings/${recording.id}/analyze/`, body()),
  });
}

function remove({ id, name }, selection) {
  return selection.askToDelete([id], name);
}

function hint(text) {
  return text && element("p", { className: "hint" }, text);
}

function nameCell({ id, name, duration_s, time_expansion, metadata, reason, notes }) {
  const facts = Object.entries(metadata).map(([key, value]) => `${key}: ${value}`);
  if (time_expansion > 1) facts.unshift(`slowed down ${number(time_expansion, 3)} times`);
  return element(
    "td",
    { className: "wide" },
    duration_s ? element("a", { href: `/recordings/${id}/` }, name) : name,
    hint(facts.join(" · ")),
    reason && element("p", { className: "error" }, reason),
    ...notes.map((note) => element("p", { className: "note" }, note)),
  );
}

function startCell({ start, start_source, latitude, longitude }) {
  const degrees = (value, [above, below]) => `${number(Math.abs(value), 4)}° ${value < 0 ? below : above}`;
  return element(
    "td",
    { className: "start" },
    start ? `${recorderTime(start)} ${utcOffset(start)}` : "–",
    hint(start_source && `Source: ${start_source}`),
    hint(latitude !== null && `${degrees(latitude, "NS")}, ${degrees(longitude, "EW")}`),
  );
}

function lengthCell({ duration_s, sample_rate_hz }) {
  const length = duration_s === null ? ["–"] : [duration(duration_s), hint(kilohertz(sample_rate_hz))];
  return element("td", { className: "number" }, ...length);
}

function statusCell({ status, progress, reviewed }) {
  return element(
    "td",
    {},
    element("span", { className: `status ${status}` }, STATUS_NAMES[status]),
    status === "analyzing" && element("progress", { value: progress, ariaLabel: "Analysis" }),
    hint(reviewed && "✓ Reviewed"),
  );
}

function result({ call_count, clip_count, reviewed_clip_count }) {
  if (clip_count !== null) return `${number(reviewed_clip_count)} of ${number(clip_count)}`;
  if (call_count === null) return "–";
  return call_count ? number(call_count) : "0 found";
}

export function recordingRow(recording, selection, onChange) {
  const action = (text, run, properties) =>
    button(text, () => run(recording, selection).then(onChange), properties);
  const busy = ["queued", "analyzing"].includes(recording.status);
  return element(
    "tr",
    {},
    element("td", { className: "for-annotators" }, selection.checkbox(recording)),
    nameCell(recording),
    startCell(recording),
    lengthCell(recording),
    statusCell(recording),
    element("td", { className: "number" }, result(recording)),
    element(
      "td",
      { className: "actions for-annotators" },
      action("Edit", editRecording),
      action("Analyse again", analyzeAgain, { disabled: busy }),
      action("Delete", remove, { className: "danger for-owners" }),
    ),
  );
}
