// The main canvas: spectrogram, boxes, playhead and axes, with the read-outs below it.

import { byId } from "../dom.js";
import { kilohertz } from "../format.js";
import { drawAxes } from "./axes.js";
import { drawBoxes } from "./boxes.js";
import { Gestures } from "./gestures.js";
import { drawSpectrogram } from "./spectrogram.js";
import { Surface, within } from "./surface.js";

export const MARGIN = { left: 56, top: 12, right: 14, bottom: 28 };

function showReadouts(view, tiles) {
  const { time, frequency } = view;
  const seconds = `${time.low.toFixed(4)} to ${time.high.toFixed(4)} s`;
  const kHz = `${(frequency.low / 1000).toFixed(1)} to ${(frequency.high / 1000).toFixed(1)} kHz`;
  byId("view-range").textContent = `In view: ${seconds}, ${kHz}`;
  byId("tile-problem").textContent = tiles.problem;
}

function followCursor(canvas, { time, frequency }) {
  canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
    const inside = x >= time.from && x <= time.to && y >= frequency.to && y <= frequency.from;
    const place = `${time.value(x).toFixed(4)} s, ${kilohertz(frequency.value(y))}`;
    byId("cursor").textContent = inside ? `Cursor: ${place}` : "";
  });
  canvas.addEventListener("pointerleave", () => (byId("cursor").textContent = ""));
}

/** Keep the canvas painted, and give its gestures. */
export function showPlot({ view, tiles, calls, player }, mode) {
  const canvas = byId("spectrogram");
  const gestures = new Gestures(canvas, view, calls, () => surface.redraw());
  const surface = new Surface(canvas, (context, width, height) => {
    view.fit({ ...MARGIN, right: width - MARGIN.right, bottom: height - MARGIN.bottom });
    within(context, view.area, () => {
      drawSpectrogram(context, view, tiles);
      mode.drawOver?.(context);
      drawBoxes(context, view, calls, gestures.draft);
      if (player.position === null) return;
      context.fillStyle = "#fff";
      context.fillRect(view.time.pixel(player.position), 0, 1.5, height);
      surface.redraw();
    });
    drawAxes(context, view);
    showReadouts(view, tiles);
    canvas.ariaBusy = tiles.busy;
  });
  for (const source of [view, tiles, player, ...mode.sources]) {
    source.addEventListener("change", () => surface.redraw());
  }
  followCursor(canvas, view);
  return gestures;
}
