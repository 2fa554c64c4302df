// One table in the preview, with the recording that it goes with.

import { button, element } from "../dom.js";
import { number } from "../format.js";

function recordingInput(table, { id, names, onChoice }) {
  const input = element("input", {
    id,
    value: names.get(table.recording) ?? "",
    placeholder: table.left_out ? "Left out" : "No match: left out",
    className: table.recording || table.left_out ? "" : "unmatched",
    ariaLabel: `Recording for ${table.table} ${table.file}`.trim(),
    autocomplete: "off",
  });
  input.setAttribute("list", "recording-names");
  input.onchange = () => {
    const typed = input.value.trim().toLowerCase();
    const [recording = null] = [...names].find(([, name]) => name.toLowerCase() === typed) ?? [];
    input.setCustomValidity(typed && !recording ? "Choose one of the project's recordings." : "");
    if (input.reportValidity()) onChoice(recording);
  };
  return input;
}

export function matchRow(table, options) {
  const remark = (className, text) => text && element("span", { className }, text);
  const candidates = table.recording ? [] : table.candidates.map((id) => options.names.get(id));
  const blocking = table.fault && !table.left_out;
  const about = element(
    "td",
    { className: "wide" },
    table.table,
    remark("hint", [table.format, table.file].filter(Boolean).join(" · ")),
    remark(blocking ? "error" : "hint", table.fault),
    ...table.notes.map((note) => remark(table.format ? "note" : "hint", note)),
    remark("note", candidates.length && `It may be ${candidates.slice(0, 5).join(" or ")}.`),
    blocking && button("Leave this out", () => options.onChoice(null), { className: "leave-out" }),
  );
  return element(
    "tr",
    {},
    about,
    element("td", { className: "number" }, table.format && number(table.rows)),
    element("td", {}, table.format ? recordingInput(table, options) : table.left_out && "Left out"),
  );
}
