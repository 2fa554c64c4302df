// A strip of the whole recording, which shows where the calls or clips and the view are.

import { byId } from "../dom.js";
import { MARGIN } from "./plot.js";
import { drawSpectrogram } from "./spectrogram.js";
import { Surface, within } from "./surface.js";
import { Viewport } from "./viewport.js";

const MARK_HEIGHT = 5;

export function showOverview({ view, tiles }, mode) {
  const canvas = byId("overview");
  const whole = new Viewport(tiles.grid);
  // The frame is not on the canvas, so that panning repaints none of the marks.
  const placeFrame = () => {
    const { left, right } = whole.edges(view.box);
    Object.assign(byId("overview-frame").style, { left: `${left}px`, width: `${right - left}px` });
  };
  const surface = new Surface(canvas, (context, width, height) => {
    const bottom = height - MARK_HEIGHT - 2;
    whole.channel = view.channel;
    whole.fit({ left: MARGIN.left, top: 1, right: width - MARGIN.right, bottom });
    context.imageSmoothingQuality = "high";
    within(context, whole.area, () => drawSpectrogram(context, whole, tiles));
    mode.drawMarks(context, whole, bottom + 2, MARK_HEIGHT);
    placeFrame();
  });
  for (const source of [tiles, ...mode.sources]) source.addEventListener("change", () => surface.redraw());
  view.addEventListener("change", () => (whole.channel === view.channel ? placeFrame() : surface.redraw()));

  const goTo = (event) => view.time.place(whole.time.value(event.offsetX));
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    goTo(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && goTo(event);
}
