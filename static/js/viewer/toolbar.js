// The toolbar's choices. Its buttons are in commands.js.

import { byId } from "../dom.js";

function offerChannels(view, channels) {
  const select = byId("channel");
  for (let channel = 1; channel <= channels; channel++) {
    select.add(new Option(`Channel ${channel}`, channel));
  }
  select.hidden = channels === 1;
  select.onchange = () => view.setChannel(Number(select.value));
  view.addEventListener("change", () => (select.value = view.channel));
}

export function showToolbar({ view, tiles, player }, mode) {
  offerChannels(view, tiles.grid.channels);
  byId("slowdown").value = mode.slowdown;

  const contrast = byId("contrast");
  contrast.oninput = () => tiles.setContrast(contrast.value / contrast.max);
  contrast.oninput();

  player.addEventListener("change", () => {
    const button = document.querySelector("[data-command=playView]");
    button.textContent = player.active ? "Stop" : "Play view";
  });
}
