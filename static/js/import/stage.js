// The page shows one preview or outcome, and waits for one request at a time.

import { byId, element } from "../dom.js";

const PANELS = ["tables-preview", "sheet-preview", "outcome"];
const MAX_LISTED = 1000;
let queue = Promise.resolve();

export function isBusy() {
  return byId("busy").textContent !== "";
}

export function show(panel) {
  for (const id of PANELS) byId(id).hidden = id !== panel;
  byId("problem").textContent = "";
}

export function showOutcome(title, ...details) {
  byId("outcome").replaceChildren(element("h2", {}, title), ...details.filter(Boolean));
  show("outcome");
}

/** Do `work` once earlier work is done, with the previews locked, and show what goes wrong. */
export function step(message, work) {
  queue = queue.then(async () => {
    const focused = document.activeElement.id;
    setBusy(message);
    byId("problem").textContent = "";
    try {
      await work();
    } catch (error) {
      byId("problem").textContent = error.message;
      byId("problem").scrollIntoView({ block: "nearest" });
    }
    setBusy("");
    if (focused) byId(focused)?.focus({ preventScroll: true });
  });
}

/** A list that is folded away under its title, or nothing if it is empty. */
export function folded(title, items) {
  const lines = items.slice(0, MAX_LISTED).map((item) => element("li", {}, item));
  const list = element("ul", { tabIndex: 0 }, ...lines);
  const parts = [element("summary", {}, title), list];
  return items.length > 0 && element("details", { open: items.length <= 5 }, ...parts);
}

function setBusy(message) {
  byId("busy").textContent = message;
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = message !== "";
}
