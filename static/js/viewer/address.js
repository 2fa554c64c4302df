// The address holds the view, so that it can be reloaded or sent to a colleague.

import { byId } from "../dom.js";
import { blind } from "./sight.js";

const DELAY_MS = 200; // Browsers limit how often the address may change.

/** The ids of the controls whose values are in the address, and go on to the next recording. */
const CHOICES = ["contrast", "colors", "fft", "listen"];

const opened = new URLSearchParams(location.search);
const usual = new Map();

/** A number in the address that the page was opened at, or null. */
export function asked(name) {
  const value = parseFloat(opened.get(name));
  return Number.isFinite(value) ? value : null;
}

/** Set the controls as the address has them. Their present values are the usual ones. */
export function restoreChoices() {
  for (const control of CHOICES.map(byId)) {
    usual.set(control.id, control.value);
    control.value = opened.get(control.id) ?? control.value;
    if (!control.value) control.value = usual.get(control.id);
    control.dispatchEvent(new Event("input"));
  }
}

export function restoreView(view, channels) {
  const restore = (axis, low, high) => low !== null && high > low && axis.place(low, 0, high - low);
  restore(view.time, asked("from"), asked("to"));
  restore(view.frequency, asked("low"), asked("high"));
  const channel = Math.round(asked("channel"));
  if (channel >= 1 && channel <= channels) view.setChannel(channel);
}

/** A query with these values, but for the undefined, and with the choices that aren't usual. */
export function query(values = {}) {
  const chosen = CHOICES.map((id) => [id, byId(id).value]).filter(([id, value]) => value !== usual.get(id));
  const all = [...Object.entries(values), ...chosen, ["blind", blind || undefined]];
  return `?${new URLSearchParams(all.filter(([, value]) => value !== undefined))}`;
}

export function keepAddress({ view, calls }, mode) {
  const { time, frequency } = view;
  let timer;
  const write = () => {
    const address = query({
      call: calls.selected?.id,
      t: mode.moment?.(),
      from: Number(time.low.toFixed(6)),
      to: Number(time.high.toFixed(6)),
      low: Math.round(frequency.low),
      high: Math.round(frequency.high),
      channel: view.channel,
    });
    // Changing the address would cancel the way to another recording.
    if (!document.querySelector("main").inert) history.replaceState(null, "", address);
  };
  const writeSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(write, DELAY_MS);
  };
  for (const source of [view, ...mode.sources]) source.addEventListener("change", writeSoon);
  for (const id of CHOICES) byId(id).addEventListener("input", writeSoon);
  addEventListener("beforeunload", () => clearTimeout(timer));
}
