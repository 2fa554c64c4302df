// Corrects when and where recordings were made, and their metadata.

import { send } from "../api.js";
import { ask } from "../dialog.js";
import { element, field } from "../dom.js";
import { count, utcOffset } from "../format.js";

const SECONDS_IN = { hours: 3600, minutes: 60, seconds: 1, days: 86_400 };

// Each part of a form is { node, changes }, where `changes()` gives what has been edited.

function pair(...children) {
  return element("div", { className: "pair" }, ...children);
}

function numberInput(defaultValue, properties) {
  return element("input", { type: "number", step: "any", defaultValue, ...properties });
}

/** A function that says whether any of the inputs has changed since this call. */
function watch(...inputs) {
  const before = inputs.map(({ value }) => value);
  return () => inputs.some(({ value }, index) => value !== before[index]);
}

function startPart(start) {
  const time = element("input", { type: "datetime-local", step: 1, value: start.slice(0, 19) });
  const offset = element("input", { value: utcOffset(start), pattern: "[+\\-]\\d\\d:\\d\\d" });
  Object.assign(offset, { placeholder: "unknown", title: "Such as +10:00 or -05:00" });
  const edited = watch(time, offset);
  return {
    node: pair(field("Start, by the local clock", time), field("Offset from UTC", offset)),
    changes: () => edited() && { start: time.value ? time.value + offset.value : null },
  };
}

function shiftPart() {
  const amount = numberInput("", { placeholder: "Negative for earlier" });
  const unit = element("select", {}, ...Object.keys(SECONDS_IN).map((name) => new Option(name)));
  return {
    node: pair(field("Move start times by", amount), field("Unit", unit)),
    changes: () => amount.value && { shift_s: amount.valueAsNumber * SECONDS_IN[unit.value] },
  };
}

function placePart({ latitude, longitude }) {
  const north = numberInput(latitude ?? "", { min: -90, max: 90 });
  const east = numberInput(longitude ?? "", { min: -180, max: 180 });
  const edited = watch(north, east);
  const degrees = (input) => (input.value ? input.valueAsNumber : null);
  return {
    node: pair(field("Latitude (° north)", north), field("Longitude (° east)", east)),
    changes: () => edited() && { latitude: degrees(north), longitude: degrees(east) },
  };
}

/** A row for each name and its value, and always an empty one to add to. */
function metadataPart(before) {
  const node = element("div", { className: "stack pairs" }, element("strong", {}, "Metadata"));
  const rows = [];
  const addRow = (name = "", value = "") => {
    const row = [
      element("input", { value: name, ariaLabel: "Metadata name", placeholder: "site, animal…" }),
      element("input", { value, ariaLabel: "Metadata value" }),
    ];
    rows.push(row);
    node.append(pair(...row));
  };
  Object.entries(before).forEach((entry) => addRow(...entry));
  addRow();
  node.oninput = () => {
    for (const [name, value] of rows) name.required = value.value !== "";
    if (rows.at(-1)[0].value) addRow();
  };
  const changes = () => {
    const after = rows.map((row) => row.map(({ value }) => value.trim())).filter((row) => row[1]);
    const removed = Object.keys(before).map((name) => [name, null]);
    const edits = [...new Map([...removed, ...after])].filter(([key, text]) => before[key] !== text);
    return edits.length && { metadata: Object.fromEntries(edits) };
  };
  return { node, changes };
}

function edit({ parts, save, ...wording }) {
  const run = () => {
    const changes = Object.assign({}, ...parts.map((part) => part.changes()));
    return Object.keys(changes).length && save(changes);
  };
  return ask({ ...wording, fields: parts.map(({ node }) => node), action: "Save", run });
}

export function editRecording(recording) {
  return edit({
    title: recording.name,
    parts: [startPart(recording.start ?? ""), placePart(recording), metadataPart(recording.metadata)],
    save: (changes) => send("PATCH", `recordings/${recording.id}/`, changes),
  });
}

export function editRecordings(projectPath, ids) {
  return edit({
    title: `Edit ${count(ids.length, "recording")}`,
    text: "What you leave blank stays as it is.",
    parts: [shiftPart(), placePart({}), metadataPart({})],
    save: (changes) => send("PATCH", `${projectPath}recordings/`, { recordings: ids, ...changes }),
  });
}
