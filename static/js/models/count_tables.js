// Where a model is right and wrong. Each takes one side of a comparison, whose `open(title,
// filters)` lists what a cell counts.

import { button, element } from "../dom.js";
import { number } from "../format.js";

const SPECIES_COLUMNS = [
  { key: "found", title: "Found", right: true, filters: ["truth", "predicted"] },
  { key: "missed", title: "Missed", right: false, filters: ["truth", "not_predicted"] },
  { key: "false", title: "False alarm", right: false, filters: ["not_truth", "predicted"] },
  { key: "absent", title: "Rightly absent", right: true, filters: ["not_truth", "not_predicted"] },
];

function table(kind, headings, rows) {
  const heading = (text) => element("th", { scope: "col" }, element("span", {}, text));
  return element(
    "table",
    { className: `counts ${kind}` },
    element("thead", {}, element("tr", {}, element("td"), ...headings.map(heading))),
    element("tbody", {}, ...rows),
  );
}

/** A cell is the darker, the more of its row it holds. */
function row(name, cells, open) {
  const total = cells.reduce((sum, { amount }) => sum + amount, 0) || 1;
  const cell = ({ amount, right, title, filters }) =>
    button(amount ? number(amount) : "·", () => open(title, filters), {
      title,
      ariaLabel: `${title}: ${amount}`,
      className: `cell ${right ? "right" : "wrong"}`,
      style: `--share: ${amount && 0.15 + (0.85 * amount) / total}`,
      disabled: !amount,
    });
  const heading = element("th", { scope: "row" }, name);
  return element("tr", {}, heading, ...cells.map((each) => element("td", {}, cell(each))));
}

export function confusionMatrix({ confusion: { labels, counts }, open }) {
  const rows = labels.map((truth, at) => {
    const cells = labels.map((predicted, column) => ({
      amount: counts[at][column],
      right: truth === predicted,
      title: `${truth} taken for ${predicted}`,
      filters: { truth, predicted },
    }));
    return row(truth, cells, open);
  });
  return table("matrix", labels, rows);
}

export function speciesTable({ species, open }) {
  const rows = species.map((counts) => {
    const cells = SPECIES_COLUMNS.map(({ key, title, right, filters }) => ({
      amount: counts[key],
      right,
      title: `${counts.label}, ${title.toLowerCase()}`,
      filters: Object.fromEntries(filters.map((filter) => [filter, counts.label])),
    }));
    return row(counts.label, cells, open);
  });
  return table("species", SPECIES_COLUMNS.map(({ title }) => title), rows);
}
