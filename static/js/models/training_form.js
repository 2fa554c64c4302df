// What a training would learn from, and the choice of method.

import { byId, element } from "../dom.js";
import { count, number } from "../format.js";

function heldOutText({ groups, held_out }) {
  if (held_out.length) {
    return `Your labels are in ${number(groups)} animals or recordings. To measure each model fairly, ${number(held_out.length)} of them stay${held_out.length === 1 ? "s" : ""} out of training.`;
  }
  return "Label three or more animals or recordings, so that some can stay out of training to measure the model on.";
}

export function showTrainingSet(set, { unit, verdict, background }) {
  const total = Object.values(set.labels).reduce((sum, amount) => sum + amount, 0);
  byId("label-total").textContent = `${count(total, "label")} in ${verdict} ${unit}s`;
  const cells = [...Object.entries(set.labels), [background, set.background]].flatMap(
    ([name, amount]) => [element("dt", {}, name), element("dd", { className: "number" }, number(amount))],
  );
  byId("label-counts").replaceChildren(...cells);
  byId("held-out").textContent = heldOutText(set);
  byId("embeddings-choice").hidden = !set.embeddings;
  const select = byId("method");
  if (!select.length) select.append(...set.methods.map(({ name, title }) => new Option(title, name)));
}

export function chosenTraining() {
  return { method: byId("method").value, embeddings: byId("embeddings").checked };
}
