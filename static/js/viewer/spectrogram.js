// Draws the tiles that are in view.

// Tiles are joined here, column for column, and scaled as one picture. Scaled one by one, they
// would be smoothed against nothing at their edges, and show seams.
const strip = new OffscreenCanvas(1, 1);

/** Draw a tile at `x`. While it is on its way, its part of a coarser one stands in. */
function drawTile(context, tiles, layer, index, x) {
  const { tile_columns: columns, levels, bins } = layer.grid;
  tiles.fetch(layer, index);
  for (let level = layer.level, scale = 1; level < levels; level++, scale *= 2) {
    const image = tiles.image({ ...layer, level }, Math.floor(index / scale));
    if (!image) continue;
    const width = columns / scale;
    context.drawImage(image, (index % scale) * width, 0, width, bins, x, 0, columns, bins);
    return;
  }
}

export function drawSpectrogram(context, view, tiles) {
  const { time, frequency } = view;
  const layer = tiles.layerFor(view);
  const { frames, frame_s, bins, bin_hz, tile_columns: columns } = layer.grid;
  const column_s = frame_s * 2 ** layer.level;
  const allColumns = Math.ceil(frames / 2 ** layer.level);
  const first = Math.max(Math.floor(time.low / column_s) - 1, 0);
  const stop = Math.min(Math.ceil(time.high / column_s) + 1, allColumns);

  Object.assign(strip, { width: stop - first, height: bins });
  let index = Math.floor(first / columns);
  for (; index * columns < stop; index++) {
    drawTile(strip.getContext("2d"), tiles, layer, index, index * columns - first);
  }
  // Work goes forwards, so the next tile is fetched before it is needed.
  if (!tiles.busy && index * columns < allColumns) tiles.fetch(layer, index);

  const { left, right, top, bottom } = view.edges({
    start_s: first * column_s,
    end_s: stop * column_s,
    low_hz: -0.5 * bin_hz,
    high_hz: (bins - 0.5) * bin_hz,
  });
  context.fillStyle = tiles.silence;
  context.fillRect(time.from, frequency.to, time.pixels, frequency.pixels);
  context.drawImage(strip, left, top, right - left, bottom - top);
}
