// The toolbars' choices. Their buttons are in commands.js.

import { byId, showError } from "../dom.js";
import { COLOR_MAPS } from "./colors.js";

function offerChannels(view, channels) {
  const select = byId("channel");
  for (let channel = 1; channel <= channels; channel++) select.add(new Option(channel));
  select.parentElement.hidden = channels === 1;
  select.onchange = () => view.setChannel(Number(select.value));
  view.addEventListener("change", () => (select.value = view.channel));
}

function offerColors(tiles) {
  const [colors, contrast] = [byId("colors"), byId("contrast")];
  for (const [name, { title }] of Object.entries(COLOR_MAPS)) colors.add(new Option(title, name));
  colors.oninput = contrast.oninput = () =>
    tiles.setColors(COLOR_MAPS[colors.value], contrast.value / contrast.max);
}

function offerFftSizes(tiles) {
  const select = byId("fft");
  select.append(...tiles.grid.fft_sizes.map((size) => new Option(size)));
  select.value = tiles.grid.fft_size;
  select.oninput = () => tiles.setFftSize(Number(select.value)).catch(showError);
}

export function showToolbar({ view, tiles, player, recording }, mode) {
  offerChannels(view, tiles.grid.channels);
  offerColors(tiles);
  offerFftSizes(tiles);
  byId("listen").value = mode.slowdown;
  byId("listen").oninput = () => player.stop();

  player.addEventListener("change", () => {
    byId("play").textContent = player.active ? "Stop" : "Play view";
  });
  recording.addEventListener("change", () => {
    byId("reviewed").textContent = recording.reviewed ? "✓ Reviewed" : "Mark as reviewed";
    byId("reviewed").classList.toggle("done", recording.reviewed);
  });
}
