// The ticked recordings, on any page of the table, and what can be done to them together.

import { askToAnalyze } from "../analyses.js";
import { getAll } from "../api.js";
import { byId, element, showError } from "../dom.js";
import { count } from "../format.js";
import { editRecordings } from "./recording_forms.js";

function checkboxes() {
  return [...byId("recordings").querySelectorAll(".select")];
}

export class Selection {
  #ids = new Set();
  #total = 0;

  constructor(projectPath, onChange) {
    const selectAll = async () => {
      const recordings = await getAll(`${projectPath}recordings/`);
      this.set(recordings.map(({ id }) => id), true);
    };
    byId("select-page").onchange = ({ target }) =>
      this.set(checkboxes().map(({ value }) => Number(value)), target.checked);
    byId("select-all").onclick = () => selectAll().catch(showError);
    byId("select-none").onclick = () => this.set([...this.#ids], false);
    byId("edit-selected").onclick = () => editRecordings(projectPath, [...this.#ids]).then(onChange);
    byId("analyze-selected").onclick = () => askToAnalyze(projectPath, [...this.#ids]).then(onChange);
  }

  checkbox({ id, name }) {
    const onchange = ({ target }) => this.set([id], target.checked);
    const ariaLabel = `Select ${name}`;
    return element("input", { type: "checkbox", className: "select", value: id, ariaLabel, onchange });
  }

  set(ids, selected) {
    for (const id of ids) this.#ids[selected ? "add" : "delete"](id);
    this.show(this.#total);
  }

  /** `total` is how many recordings the project has. */
  show(total) {
    this.#total = total;
    const boxes = checkboxes();
    for (const box of boxes) box.checked = this.#ids.has(Number(box.value));
    byId("select-page").checked = boxes.length > 0 && boxes.every(({ checked }) => checked);
    byId("selection").hidden = !this.#ids.size;
    byId("selection-count").textContent = `${count(this.#ids.size, "recording")} selected`;
    byId("select-all").hidden = boxes.length === total || this.#ids.size === total;
  }
}
