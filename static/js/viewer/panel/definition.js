// What a label means, beside an example that someone in this project has confirmed. It is that of
// the label under the mouse or the focus, or else the selected call's.

import { get } from "../../api.js";
import { byId, element, pageData } from "../../dom.js";
import { kilohertz } from "../../format.js";

const examples = new Map();

/** An image, or nothing. Without its example, a label is still defined. */
function exampleOf({ name }) {
  if (!examples.has(name)) {
    const query = new URLSearchParams({ label: name, status: "confirmed", page_size: 1 });
    const picture = ({ results: [card] }) =>
      card && element("img", { src: card.thumbnail, alt: `A confirmed ${name}`, title: "A confirmed example" });
    examples.set(name, get(`projects/${pageData().projectId}/review/?${query}`).then(picture, () => null));
  }
  return examples.get(name);
}

function definition({ name, description, dominant_hz }) {
  const meaning = [description, dominant_hz && `near ${kilohertz(dominant_hz, 2)}`].filter(Boolean).join(", ");
  return element("p", {}, element("b", {}, name), meaning && `: ${meaning}`);
}

/** `rows` has each label's button. */
export function showDefinitions(rows, calls) {
  let pointed = null;
  let shown = null;
  const show = async () => {
    const label = pointed ?? calls.labels.find(({ name }) => name === calls.selected?.label);
    if (label === shown) return;
    shown = label;
    byId("definition").replaceChildren(label ? definition(label) : "Point at a label to see what it means.");
    const example = label && (await exampleOf(label));
    if (example && label === shown) byId("definition").append(example);
    if (label && !example) examples.delete(label.name); // One may be confirmed at any moment.
  };
  const pointAt = (label) => () => {
    pointed = label;
    show();
  };
  for (const [label, row] of rows) {
    row.onpointerenter = row.onfocus = pointAt(label);
    row.onpointerleave = row.onblur = pointAt(null);
  }
  calls.addEventListener("change", show);
}
