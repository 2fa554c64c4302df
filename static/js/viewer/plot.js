// The main canvas: spectrogram, boxes, playhead and axes, with the read-outs below it.

import { byId } from "../dom.js";
import { kilohertz, number } from "../format.js";
import { drawAxes } from "./axes.js";
import { drawBoxes } from "./boxes.js";
import { HALO } from "./colors.js";
import { Gestures } from "./gestures.js";
import { drawSpectrogram } from "./spectrogram.js";
import { Surface, within } from "./surface.js";

export const MARGIN = { left: 56, top: 6, right: 14, bottom: 28 };

function cursorText(view, tiles, { s, hz }) {
  const level = tiles.decibelsAt(view, s, hz);
  const loudness = level === null ? "" : `, ${number(level, 1)} dB over noise`;
  return `Cursor: ${s.toFixed(4)} s, ${kilohertz(hz, 2)}${loudness}`;
}

function playingText({ position, tunedHz }) {
  return `Playing: ${position.toFixed(3)} s${tunedHz ? `, tuned to ${kilohertz(tunedHz)}` : ""}`;
}

function showReadouts({ view, tiles, player }, pointer) {
  const { time, frequency } = view;
  const seconds = `${time.low.toFixed(4)} to ${time.high.toFixed(4)} s`;
  const kHz = `${(frequency.low / 1000).toFixed(1)} to ${(frequency.high / 1000).toFixed(1)} kHz`;
  byId("view-range").textContent = `In view: ${seconds}, ${kHz}`;
  byId("cursor").textContent = pointer ? cursorText(view, tiles, pointer) : "";
  byId("playing").textContent = player.position === null ? "" : playingText(player);
  if (byId("tile-problem").textContent !== tiles.problem) byId("tile-problem").textContent = tiles.problem;
}

function drawPlayhead(context, x, height) {
  context.fillStyle = HALO;
  context.fillRect(x - 2, 0, 4, height);
  context.fillStyle = "#fff";
  context.fillRect(x - 1, 0, 2, height);
}

/** Keep the canvas painted, and give its gestures. */
export function showPlot(parts, mode) {
  const { view, tiles, calls, player } = parts;
  const canvas = byId("spectrogram");
  const gestures = new Gestures(canvas, view, calls, () => surface.redraw());
  const surface = new Surface(canvas, (context, width, height) => {
    view.fit({ ...MARGIN, right: width - MARGIN.right, bottom: height - MARGIN.bottom });
    within(context, view.area, () => {
      drawSpectrogram(context, view, tiles);
      mode.drawOver?.(context);
      drawBoxes(context, view, calls, gestures.draft);
      if (player.position === null) return;
      drawPlayhead(context, view.time.pixel(player.position), height);
      surface.redraw();
    });
    drawAxes(context, view);
    showReadouts(parts, gestures.pointer);
    canvas.ariaBusy = tiles.busy;
  });
  for (const source of [view, tiles, player, ...mode.sources]) {
    source.addEventListener("change", () => surface.redraw());
  }
  for (const type of ["pointermove", "pointerleave"]) {
    canvas.addEventListener(type, () => showReadouts(parts, gestures.pointer));
  }
  return gestures;
}
