// The side panel's list of labels, each a button, with a search box for those that have no key.

import { button, byId, element, swatch } from "../../dom.js";
import { LABEL_KEYS } from "../../label_keys.js";
import { readOnly } from "../sight.js";
import { showDefinitions } from "./definition.js";
import { sketch } from "./drawings.js";

function enableSearch(rows, choose) {
  const search = byId("find-label");
  search.hidden = rows.size <= LABEL_KEYS.length;
  search.oninput = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const [{ name, description }, row] of rows) {
      row.hidden = !`${name} ${description}`.toLowerCase().includes(wanted);
    }
  };
  search.onkeydown = ({ key }) => {
    if (key !== "Enter" && key !== "Escape") return;
    const wanted = search.value.trim().toLowerCase();
    const found = [...rows.keys()].filter((label) => !rows.get(label).hidden);
    const best = found.find(({ name }) => name.toLowerCase() === wanted) ?? found[0];
    if (key === "Enter" && wanted && best) choose(best);
    search.value = "";
    search.oninput();
    search.blur();
  };
}

/** List the labels, and give a function that shows `describe(label)`, { pressed, parts }, on each. */
export function showLabels(calls, onChoice) {
  const choose = (label) => readOnly || onChoice(label);
  const rows = new Map(
    calls.labels.map((label, index) => {
      const row = button("", () => choose(label), { title: label.description, ariaDisabled: readOnly });
      row.append(
        element("kbd", {}, LABEL_KEYS[index]),
        swatch(label.color),
        element("span", { className: "name" }, label.name),
        sketch(label) || "",
        element("span", { className: "state" }),
      );
      return [label, row];
    }),
  );
  byId("labels").append(...rows.values());
  enableSearch(rows, choose);
  showDefinitions(rows, calls);
  return (describe) => {
    for (const [label, row] of rows) {
      const { pressed, parts } = describe(label);
      row.ariaPressed = pressed;
      row.lastChild.replaceChildren(...parts.filter(Boolean));
    }
  };
}
