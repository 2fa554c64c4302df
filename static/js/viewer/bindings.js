// Ties commands to keys, and to the buttons that name them in `data-command`.

import { byId, element } from "../dom.js";
import { LABEL_KEYS } from "../label_keys.js";

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };
const REPEATING = /^(Arrow|Page|[-+=,.]$)/; // A key that labels must not run on while it is held.

function keyName({ keys: [key] }) {
  return KEY_NAMES[key] ?? key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** Whether the focused element has its own use for a key. */
function belongsToControl({ target, key }) {
  if (target.closest("dialog, [type=search]")) return true;
  if (target.matches("button, a")) return key === " " || key === "Enter";
  return target.matches("input, select") && (key === " " || key.startsWith("Arrow"));
}

/** `choose(label)` is what a label's key does. */
export function bindKeys(commands, labels, choose) {
  for (const command of Object.values(commands)) {
    const key = element("dt", {}, element("kbd", {}, keyName(command)));
    byId("keys").append(key, element("dd", {}, command.title));
  }
  document.addEventListener("keydown", (event) => {
    if (event.altKey || belongsToControl(event) || document.querySelector("main").inert) return;
    const plain = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${plain}` : plain;
    const label = labels[LABEL_KEYS.indexOf(key)];
    const command = Object.values(commands).find(({ keys }) => keys.includes(key));
    if (label || command) event.preventDefault();
    if (event.repeat && !REPEATING.test(key)) return;
    if (label) choose(label);
    else if (command?.possible()) command.run();
  });
}

/** A button is enabled while its command is possible, as checked whenever a source changes. */
export function bindButtons(commands, sources) {
  for (const button of document.querySelectorAll("[data-command]")) {
    const command = commands[button.dataset.command];
    button.disabled = !command?.possible();
    if (!command) continue;
    button.title = `${command.title} (${keyName(command)})`;
    button.onclick = command.run;
    for (const source of sources) {
      source.addEventListener("change", () => (button.disabled = !command.possible()));
    }
  }
  // A control that was used with the mouse hands the keys back to the spectrogram.
  document.querySelector("main").addEventListener("click", ({ target, detail }) => {
    if (detail) document.activeElement.closest("button, a, input:not([type=search])")?.blur();
    if (target.matches("select")) target.addEventListener("change", () => target.blur(), { once: true });
  });
}
