// The ticked recordings, on any page of the table, and what can be done to them together.

import { askToAnalyze } from "../analyses.js";
import { byId, element, showError } from "../dom.js";
import { count } from "../format.js";
import { deleteRecordings } from "./deletion.js";
import { editRecordings } from "./recording_forms.js";

function checkboxes() {
  return [...byId("recordings").querySelectorAll(".select")];
}

export class Selection {
  #ids = new Set();
  #total = 0;
  #projectPath;

  /** `matching` resolves to the recordings on every page. */
  constructor(projectPath, { matching, onChange }) {
    this.#projectPath = projectPath;
    const selectAll = async () => {
      const recordings = await matching();
      this.set(recordings.map(({ id }) => id), true);
    };
    byId("select-page").onchange = ({ target }) =>
      this.set(checkboxes().map(({ value }) => Number(value)), target.checked);
    byId("select-all").onclick = () => selectAll().catch(showError);
    byId("select-none").onclick = () => this.clear();
    byId("edit-selected").onclick = () => editRecordings(projectPath, [...this.#ids]).then(onChange);
    byId("analyze-selected").onclick = () => askToAnalyze(projectPath, [...this.#ids]).then(onChange);
    byId("delete-selected").onclick = () =>
      this.askToDelete([...this.#ids], count(this.#ids.size, "recording")).then(onChange);
  }

  askToDelete(ids, title) {
    const onDeleted = () => this.set(ids, false);
    return deleteRecordings(this.#projectPath, { ids, title, onDeleted }).catch(showError);
  }

  clear() {
    this.set([...this.#ids], false);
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

  /** `total` is how many recordings pass the filters. */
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
