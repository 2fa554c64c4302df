import { element } from "../dom.js";
import { number } from "../format.js";

const MAX_SHOWN = 200;
const SEARCH_FROM = 13;

/**
 * Fill a fieldset with a box to tick for each of `items`, which are `{value, name, words}`.
 * Gives a function that lists the ticked values, or returns null while all are ticked.
 */
export function checklist(fieldset, items) {
  const ticked = new Set(items);
  const all = element("input", { type: "checkbox" });
  const allText = element("span");
  const list = element("div", { className: "choices" });
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: `Search ${fieldset.textContent.toLowerCase()}`,
    hidden: items.length < SEARCH_FROM,
    oninput: draw,
  });

  function found() {
    const text = search.value.trim().toLowerCase();
    return items.filter((item) => `${item.name} ${item.words}`.toLowerCase().includes(text));
  }

  function row(item) {
    const box = element("input", { type: "checkbox", checked: ticked.has(item) });
    box.onchange = () => tick([item], box.checked);
    return element("label", { className: "row" }, box, item.name);
  }

  function tick(some, on) {
    for (const item of some) ticked[on ? "add" : "delete"](item);
    summarize();
  }

  function summarize() {
    const shown = found();
    all.checked = shown.every((item) => ticked.has(item));
    all.indeterminate = !all.checked && shown.some((item) => ticked.has(item));
    const total = `${number(ticked.size)} of ${number(items.length)}`;
    allText.textContent = `${search.value ? "All found" : "All"} (${total} chosen)`;
  }

  function draw() {
    const shown = found();
    const more = shown.length - MAX_SHOWN;
    list.replaceChildren(...shown.slice(0, MAX_SHOWN).map(row));
    if (more > 0) list.append(element("p", { className: "hint" }, `Search to see ${number(more)} more.`));
    summarize();
  }

  all.onchange = () => {
    tick(found(), all.checked);
    draw();
  };
  fieldset.append(search, element("label", { className: "row" }, all, allText), list);
  fieldset.hidden = !items.length;
  draw();
  return () => (ticked.size === items.length ? null : [...ticked].map((item) => item.value));
}
