import { byId } from "./dom.js";

/**
 * Ask before an action, and resolve once the dialog has closed. `fields` are shown for `run` to
 * read. If it fails, the dialog stays open with the reason, and all that was typed.
 */
export function ask({ title, text = "", fields = [], action, dangerous = false, run }) {
  const [dialog, yes, problem] = ["ask", "ask-yes", "ask-problem"].map(byId);
  byId("ask-title").textContent = title;
  byId("ask-text").textContent = text;
  byId("ask-fields").replaceChildren(...fields);
  problem.textContent = "";
  Object.assign(yes, { textContent: action, className: dangerous ? "primary danger" : "primary" });
  byId("ask-no").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    yes.disabled = true;
    try {
      await run();
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    yes.disabled = false;
  };
  dialog.showModal();
  if (dangerous) byId("ask-no").focus();
  return new Promise((resolve) => (dialog.onclose = resolve));
}
