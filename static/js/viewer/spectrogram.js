// Draws the tiles that are in view.

import { SILENCE } from "./colors.js";
import { clamp } from "./viewport.js";

// Tiles are joined here, column for column, and scaled as one picture. Scaled one by one, they
// would be smoothed against nothing at their edges, and show seams.
const strip = new OffscreenCanvas(1, 1);

/** The finest level whose columns are at least a pixel wide, so that none is skipped or dimmed. */
function levelFor(time, grid) {
  const framesPerPixel = time.span / grid.frame_s / (time.pixels * devicePixelRatio);
  return clamp(Math.ceil(Math.log2(framesPerPixel)), 0, grid.levels - 1);
}

/** Draw a tile at `x`. While it is on its way, its part of a coarser one stands in. */
function drawTile(context, tiles, channel, level, index, x) {
  const { tile_columns: columns, levels, bins } = tiles.grid;
  tiles.fetch(channel, level, index);
  for (let scale = 1; level < levels; level++, scale *= 2) {
    const image = tiles.image(channel, level, Math.floor(index / scale));
    if (!image) continue;
    const width = columns / scale;
    context.drawImage(image, (index % scale) * width, 0, width, bins, x, 0, columns, bins);
    return;
  }
}

export function drawSpectrogram(context, view, tiles) {
  const { time, frequency, channel } = view;
  const { frames, frame_s, bins, bin_hz, tile_columns: columns } = tiles.grid;
  const level = levelFor(time, tiles.grid);
  const column_s = frame_s * 2 ** level;
  const first = Math.max(Math.floor(time.low / column_s) - 1, 0);
  const stop = Math.min(Math.ceil(time.high / column_s) + 1, Math.ceil(frames / 2 ** level));

  Object.assign(strip, { width: stop - first, height: bins });
  for (let index = Math.floor(first / columns); index * columns < stop; index++) {
    drawTile(strip.getContext("2d"), tiles, channel, level, index, index * columns - first);
  }

  const { left, right, top, bottom } = view.edges({
    start_s: first * column_s,
    end_s: stop * column_s,
    low_hz: -0.5 * bin_hz,
    high_hz: (bins - 0.5) * bin_hz,
  });
  context.fillStyle = SILENCE;
  context.fillRect(time.from, frequency.to, time.pixels, frequency.pixels);
  context.drawImage(strip, left, top, right - left, bottom - top);
}
