// One label of the tables in the preview, with what becomes of it.

import { element } from "../dom.js";
import { number } from "../format.js";

const ACTIONS = {
  reject: "Not a call",
  classify: "Let Callbox label them",
  skip: "Leave these rows out",
};

/** `known` are the project's labels, and `added` those that the import adds. */
export function mappingRow(mapped, { id, known, added, onChoice }) {
  const { written } = mapped;
  const name = written || "no label";
  const option = (text, value) => element("option", { value }, text);
  const group = (label, options) => options.length && element("optgroup", { label }, ...options);
  const select = element(
    "select",
    { id, ariaLabel: `What ${name} becomes` },
    group("In this project", known.map((label) => option(label, `label:${label}`))),
    group("To add", [
      ...[...new Set(added)].map((label) => option(`${label} (new)`, `label:${label}`)),
      option("Type a new label…", "type"),
    ]),
    group("Otherwise", Object.entries(ACTIONS).map(([action, text]) => option(text, action))),
  );
  select.value = mapped.action === "label" ? `label:${mapped.label}` : mapped.action;
  select.onchange = () => {
    const [action, ...label] = select.value.split(":");
    if (action !== "type") return onChoice({ written, action, label: label.join(":") });
    const input = element("input", { id, value: written, ariaLabel: `New label for ${name}` });
    input.onblur = () => {
      const typed = input.value.trim();
      onChoice({ written, action: typed ? "label" : "classify", label: typed });
    };
    input.onkeydown = (event) => event.key === "Enter" && input.blur();
    select.replaceWith(input);
    input.select();
  };
  const spelled = written ? mapped.spellings.join(", ") : element("i", {}, name);
  return element(
    "tr",
    {},
    element("td", { className: "wide" }, spelled),
    element("td", { className: "number" }, number(mapped.rows)),
    element("td", {}, select),
  );
}
