import { byId } from "../dom.js";

/** Ask before an action, and resolve to whether it was chosen. `extra` is a field to fill in. */
export function confirm({ title, text, action, dangerous = false, extra = "" }) {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = title;
  byId("confirm-text").textContent = text;
  byId("confirm-extra").replaceChildren(extra);
  byId("confirm-yes").textContent = action;
  byId("confirm-yes").className = dangerous ? "primary danger" : "primary";
  dialog.returnValue = "";
  dialog.showModal();
  byId(dangerous ? "confirm-no" : "confirm-yes").focus();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
