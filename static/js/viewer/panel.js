// The side panel: the labels, and the selected call's scores and measurements.

import { byId, element } from "../dom.js";
import { duration, kilohertz, percent } from "../format.js";
import { LABEL_KEYS, relabel } from "./commands.js";
import { measurement } from "./measurements.js";

const TOP_SCORES = 3;

function labelRow(calls, label, index) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = label.color;
  const tally = element("span", { className: "hint" });
  const button = element(
    "button",
    { title: label.description, onclick: () => relabel(calls, label) },
    index < LABEL_KEYS.length && element("kbd", {}, LABEL_KEYS[index]),
    swatch,
    element("span", { className: "name" }, label.name),
    tally,
  );
  calls.addEventListener("change", () => {
    tally.textContent = calls.list.filter((call) => call.label === label.name).length || "";
    button.ariaPressed = calls.selected?.label === label.name;
  });
  return button;
}

function showScores(scores) {
  const best = Object.entries(scores).sort(([, a], [, b]) => b - a);
  const cells = best.slice(0, TOP_SCORES).flatMap(([name, value]) => [
    element("span", {}, name),
    element("progress", { value, ariaLabel: name }),
    element("span", {}, percent(value)),
  ]);
  byId("scores").replaceChildren(...cells);
  byId("scores-title").hidden = !cells.length;
}

function showMeasurements({ start_s, end_s, low_hz, high_hz, measurements = {} }) {
  const facts = new Map([
    ["Start", `${start_s.toFixed(4)} s`],
    ["Duration", duration(end_s - start_s)],
    ["Box", `${kilohertz(low_hz)} to ${kilohertz(high_hz)}`],
    ...Object.entries(measurements).map(([name, value]) => measurement(name, value)),
  ]);
  const cells = [...facts].flatMap(([title, value]) => [
    element("dt", {}, title),
    element("dd", {}, value),
  ]);
  byId("measurements").replaceChildren(...cells);
}

function showCall(call) {
  byId("no-call").hidden = Boolean(call);
  byId("call").hidden = !call;
  if (!call) return;
  byId("call-label").textContent = call.label ?? "New box";
  byId("call-status").textContent = call.status === "confirmed" ? "✓ Confirmed" : "Proposed";
  byId("call-status").className = `status ${call.status}`;
  showScores(call.scores ?? {});
  showMeasurements(call);
}

export function showPanel(calls, model) {
  byId("labels").append(...calls.labels.map((label, index) => labelRow(calls, label, index)));
  byId("model").textContent = model ? `Model: ${model.title}` : "";
  calls.addEventListener("change", () => showCall(calls.selected));
}
