// One recording in the table, and what can be done to it.

import { send } from "../api.js";
import { element, showError } from "../dom.js";
import { duration, kilohertz, number } from "../format.js";
import { confirm } from "./confirm.js";

const STATUS_NAMES = {
  analyzed: "Analysed",
  analyzing: "Analysing",
  queued: "Queued",
  failed: "Failed",
};

async function analyzeAgain(recording) {
  const current = recording.time_expansion ?? 1;
  const factor = element("input", { type: "number", min: 1, step: "any", required: true });
  factor.value = current;
  const sure = await confirm({
    title: `Analyse ${recording.name} again?`,
    text: "Only the model's untouched proposals are replaced. Every correction stays.",
    action: "Analyse",
    extra: element("label", { className: "field" }, "Times that the file is slowed down", factor),
  });
  if (!sure) return;
  const body = factor.valueAsNumber === current ? {} : { time_expansion: factor.valueAsNumber };
  await send("POST", `recordings/${recording.id}/analyze/`, body);
}

async function remove(recording) {
  const sure = await confirm({
    title: `Delete ${recording.name}?`,
    text: "Callbox's copy of the audio, its calls and every correction will be deleted for good.",
    action: "Delete recording",
    dangerous: true,
  });
  if (sure) await send("DELETE", `recordings/${recording.id}/`);
}

function nameCell({ id, name, duration_s, time_expansion, metadata, reason, notes }) {
  const facts = Object.entries(metadata).map(([key, value]) => `${key}: ${value}`);
  if (time_expansion > 1) facts.unshift(`slowed down ${number(time_expansion, 3)} times`);
  return element(
    "td",
    {},
    duration_s ? element("a", { href: `/recordings/${id}/` }, name) : name,
    facts.length && element("p", { className: "hint" }, facts.join(" · ")),
    reason && element("p", { className: "error" }, reason),
    ...notes.map((note) => element("p", { className: "note" }, note)),
  );
}

function statusCell({ status, progress }) {
  return element(
    "td",
    {},
    element("span", { className: `status ${status}` }, STATUS_NAMES[status]),
    status === "analyzing" && element("progress", { value: progress, ariaLabel: "Analysis" }),
  );
}

function numberCell(value, show) {
  return element("td", { className: "number" }, value === null ? "–" : show(value));
}

export function recordingRow(recording, onChange) {
  const button = (text, action, properties) => {
    const onclick = () => action(recording).then(onChange, showError);
    return element("button", { onclick, ...properties }, text);
  };
  const busy = ["queued", "analyzing"].includes(recording.status);
  return element(
    "tr",
    {},
    nameCell(recording),
    numberCell(recording.duration_s, duration),
    numberCell(recording.sample_rate_hz, kilohertz),
    statusCell(recording),
    numberCell(recording.call_count, (calls) => (calls ? number(calls) : "0 found")),
    element(
      "td",
      {},
      button("Analyse again", analyzeAgain, { disabled: busy }),
      button("Delete", remove, { className: "danger" }),
    ),
  );
}
