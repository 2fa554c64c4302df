// The calls or clips behind a cell of a comparison, each a link into the viewer.

import { get } from "../api.js";
import { byId, element, showError } from "../dom.js";
import { number } from "../format.js";

const PAGE_SIZE = 100;

function outcomeRow({ recording, file, start_s, truth, predicted }) {
  const link = element("a", { href: `/recordings/${recording}/?t=${start_s}`, target: "_blank" }, file);
  return element(
    "tr",
    {},
    element("td", { className: "wide" }, link),
    element("td", { className: "number" }, `${number(start_s, 3)} s`),
    ...[truth, predicted].map((labels) => element("td", {}, labels.join(", ") || "nothing")),
  );
}

export function showOutcomes(title, version, filters) {
  const more = byId("more-outcomes");
  const addPage = async (page) => {
    more.hidden = true;
    const query = new URLSearchParams({ ...filters, page, page_size: PAGE_SIZE });
    const { results, next } = await get(`models/${version.id}/outcomes/?${query}`);
    if (page === 1) byId("outcome-rows").replaceChildren();
    byId("outcome-rows").append(...results.map(outcomeRow));
    byId("outcomes-title").textContent = title;
    more.hidden = !next;
    more.onclick = () => addPage(page + 1).catch(showError);
  };
  addPage(1).then(() => byId("outcomes").showModal(), showError);
}
