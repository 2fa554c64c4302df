// The toolbar's read-outs and choices. Its buttons are in commands.js.

import { byId } from "../dom.js";
import { count, number } from "../format.js";

const ULTRASONIC_RATE_HZ = 96_000;
const ULTRASONIC_SLOWDOWN = 10;

function offerChannels(view, channels) {
  const select = byId("channel");
  for (let channel = 1; channel <= channels; channel++) {
    select.add(new Option(`Channel ${channel}`, channel));
  }
  select.hidden = channels === 1;
  select.onchange = () => view.setChannel(Number(select.value));
  view.addEventListener("change", () => (select.value = view.channel));
}

export function showToolbar({ view, tiles, calls, player }) {
  offerChannels(view, tiles.grid.channels);
  byId("slowdown").value = tiles.grid.sample_rate_hz > ULTRASONIC_RATE_HZ ? ULTRASONIC_SLOWDOWN : 1;

  const contrast = byId("contrast");
  contrast.oninput = () => tiles.setContrast(contrast.value / contrast.max);
  contrast.oninput();

  calls.addEventListener("change", () => {
    const { list, selected } = calls;
    byId("position").textContent = selected
      ? `Call ${number(list.indexOf(selected) + 1)} of ${number(list.length)}`
      : count(list.length, "call");
  });
  player.addEventListener("change", () => {
    const button = document.querySelector("[data-command=playView]");
    button.textContent = player.active ? "Stop" : "Play view";
  });
}
