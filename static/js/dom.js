const TOAST_MS = 6000;
let toastTimer;

export function byId(id) {
  return document.getElementById(id);
}

/** A new element. Children that are strings become text, never markup; false ones are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** What the server put in the page for its script. */
export function pageData() {
  return JSON.parse(byId("page").textContent);
}

export function showError(error) {
  const toast = Object.assign(byId("toast"), { textContent: error.message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

/** Have the browser ask before leaving the page, whenever `isBusy()`. */
export function warnOnLeaving(isBusy) {
  addEventListener("beforeunload", (event) => {
    if (isBusy()) event.preventDefault();
  });
}
