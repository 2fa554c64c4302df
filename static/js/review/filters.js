// The form beside the gallery, which shows the address and changes it.

import { get } from "../api.js";
import { byId, element, field, pageData } from "../dom.js";
import { capitalized } from "../format.js";
import { blindness, change, filterNames, isQueue, isTelling } from "./address.js";

const MAX_METADATA_VALUES = 500;

const form = byId("filters");
const isPercent = (control) => control.type === "number";

export function addOptions(name, options) {
  form.elements[name].append(...options.map(([text, value]) => new Option(text, value)));
}

function metadataSelect(name) {
  const select = element("select", { name }, new Option("Any", ""));
  byId("metadata").append(field(capitalized(name.slice("meta.".length)), select));
  return select;
}

let choices;

/** Offer the recordings and their metadata, which a blind page never asks for. */
export async function offerPlaces(projectId, query) {
  if (blindness(query)) return;
  choices ??= get(`projects/${projectId}/review/filters/`).then(({ recordings, metadata }) => {
    addOptions("recording", recordings.map(({ id, name }) => [name, id]));
    for (const [key, values] of Object.entries(metadata)) {
      if (values.length > MAX_METADATA_VALUES) continue;
      if (!form.elements[`meta.${key}`]) metadataSelect(`meta.${key}`);
      addOptions(`meta.${key}`, values.map((value) => [value, value]));
    }
  });
  await choices;
}

/** A link may give several values, or one that isn't on offer. */
function showChoice(select, values) {
  select.querySelector(".linked")?.remove();
  select.value = values[0] ?? "";
  if (values.length > 1 || select.selectedIndex < 0) {
    const text = values.length > 1 ? `Any of ${values.length}` : values[0];
    select.append(element("option", { className: "linked", selected: true }, text));
  }
}

export function showFilters(query) {
  for (const name of filterNames(query)) {
    if (name.startsWith("meta.") && !form.elements[name]) metadataSelect(name);
  }
  for (const control of form.querySelectorAll("[name]")) {
    const value = query.get(control.name);
    if (control.type === "checkbox") control.checked = value !== null;
    else if (control.options) showChoice(control, query.getAll(control.name));
    else if (isPercent(control)) control.value = value ? Number((value * 100).toFixed(4)) : "";
    else control.value = value?.slice(0, 19) ?? "";
    control.disabled = isTelling(control.name, query);
  }
  const { order, status } = form.elements;
  order.disabled = query.has("like") || query.has("sample");
  status.disabled ||= isQueue(query);
  const unfiltered = query.has("sample") || pageData().hasClips ? "Any" : "Not rejected";
  status.options[0].text = isQueue(query) ? "To review" : unfiltered;
  byId("places").hidden = blindness(query) > 0;
  byId("sample-tools").hidden = !query.has("sample");
  const filtered = filterNames(query);
  byId("clear-filters").hidden = filtered.length === 0;
  byId("clear-filters").onclick = () => change(Object.fromEntries(filtered.map((name) => [name, ""])));
}

form.onsubmit = (event) => event.preventDefault();
form.onchange = ({ target }) => {
  if (!target.reportValidity() || target.selectedOptions?.[0].className === "linked") return;
  const values = { [target.name]: target.value };
  if (target.type === "checkbox") values[target.name] = target.checked && "1";
  if (isPercent(target) && target.value) values[target.name] = String(target.value / 100);
  if (target.name === "sample") values.like = "";
  // In order of recording, one animal's calls would stand together.
  if (target.name === "blind" && target.value) values.order = form.elements.order.value || "learning";
  change(values);
};
