// All that a key or a button can do. Buttons name their command in `data-command`.

import { byId, element, showError } from "../dom.js";

const ZOOM = 2;
const PAN_SHARE = 0.8;
const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };

export const LABEL_KEYS = [..."1234567890"];

/** A command has a `title` and `keys`, and is `run` if it is `possible`. */
export function defineCommands({ view, calls, player, gestures }) {
  const { time, frequency } = view;
  const command = (title, keys, run, possible = () => true) => ({ title, keys, run, possible });
  const onCall = (title, keys, run, possible = () => true) =>
    command(title, keys, () => run(calls.selected), () => calls.selected && possible(calls.selected));
  const go = (step) => {
    const call = calls.neighbour(step, view);
    if (!call) return;
    calls.select(call);
    view.reveal(call);
  };
  const anyCalls = () => calls.list.length > 0;
  const play = (box) =>
    player.active ? player.stop() : player.play(box, byId("slowdown").value).catch(showError);
  // Zooming keeps the selected call in sight.
  const zoom = (axis, factor, low, high) => {
    const middle = (calls.selected?.[low] + calls.selected?.[high]) / 2;
    axis.zoom(factor, middle > axis.low && middle < axis.high ? middle : undefined);
  };
  const zoomTime = (factor) => () => zoom(time, factor, "start_s", "end_s");
  const zoomFrequency = (factor) => () => zoom(frequency, factor, "low_hz", "high_hz");

  return {
    previous: command("Previous call", ["ArrowLeft"], () => go(-1), anyCalls),
    next: command("Next call", ["ArrowRight"], () => go(1), anyCalls),
    confirm: onCall(
      "Confirm the call",
      ["c"],
      (call) => calls.change(call, {}),
      (call) => call.status === "proposed",
    ),
    remove: onCall("Delete the call", ["Delete", "Backspace"], (call) => calls.remove(call)),
    undo: command("Undo", ["Ctrl+z"], () => view.reveal(calls.undo()), () => calls.canUndo),
    playCall: onCall("Play the call", ["p"], play),
    playView: command("Play the view, or stop", [" "], () => play(view.box)),
    timeIn: command("Zoom time in", ["+", "="], zoomTime(1 / ZOOM)),
    timeOut: command("Zoom time out", ["-"], zoomTime(ZOOM)),
    frequencyIn: command("Zoom frequency in", ["ArrowUp"], zoomFrequency(1 / ZOOM)),
    frequencyOut: command("Zoom frequency out", ["ArrowDown"], zoomFrequency(ZOOM)),
    earlier: command("Pan back", ["PageUp"], () => time.drag(PAN_SHARE * time.pixels)),
    later: command("Pan on", ["PageDown"], () => time.drag(-PAN_SHARE * time.pixels)),
    toCall: onCall("Zoom to the call", ["z"], (call) => view.zoomTo(call)),
    whole: command("Show all", ["a"], () => [time, frequency].forEach((axis) => axis.showAll())),
    cancel: command("Deselect, or cancel a drag", ["Escape"], () => {
      gestures.cancel();
      calls.select(null);
    }),
    help: command("Mouse and keys", ["?"], () => byId("help").showModal()),
  };
}

export function relabel(calls, label) {
  const call = calls.selected;
  if (!call || (call.label === label.name && call.status === "confirmed")) return;
  calls.change(call, { label: label.name });
}

function keyName({ keys: [key] }) {
  return KEY_NAMES[key] ?? key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

/** Whether the focused element has its own use for a key. */
function belongsToControl({ target, key }) {
  if (target.closest("dialog")) return true;
  if (target.matches("button, a")) return key === " ";
  return target.matches("input, select") && (key === " " || key.startsWith("Arrow"));
}

export function bindKeys(commands, calls) {
  for (const command of Object.values(commands)) {
    const key = element("dt", {}, element("kbd", {}, keyName(command)));
    byId("keys").append(key, element("dd", {}, command.title));
  }
  document.addEventListener("keydown", (event) => {
    if (event.altKey || belongsToControl(event)) return;
    const plain = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${plain}` : plain;
    const label = calls.labels[LABEL_KEYS.indexOf(key)];
    const command = Object.values(commands).find(({ keys }) => keys.includes(key));
    if (label || command) event.preventDefault();
    if (label) relabel(calls, label);
    else if (command?.possible()) command.run();
  });
}

export function bindButtons(commands, calls) {
  for (const button of document.querySelectorAll("[data-command]")) {
    const command = commands[button.dataset.command];
    button.title = `${command.title} (${keyName(command)})`;
    button.onclick = command.run;
    calls.addEventListener("change", () => (button.disabled = !command.possible()));
  }
  // A control that was used with the mouse hands the keys back to the spectrogram.
  document.querySelector("main").addEventListener("click", ({ target, detail }) => {
    if (detail) target.closest("button, a, input")?.blur();
  });
}
