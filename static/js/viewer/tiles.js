// Fetches a recording's tiles, keeps the recent ones, and colours them.

import { get, request } from "../api.js";
import { colorize, palette } from "./colors.js";

const KEPT = 64;
const AT_ONCE = 3;
const RETRY_MS = 2000;

/**
 * Fires "change" whenever there is something new to draw. `grid` is that of the usual FFT size.
 * A layer is { grid, channel, level }: one row of tiles.
 */
export class Tiles extends EventTarget {
  #path;
  #palette;
  #fftSize;
  #chosenGrid;
  #kept = new Map();
  #loading = new Set();
  #failed = new Map();

  constructor(recordingPath, grid) {
    super();
    this.#path = `${recordingPath}spectrogram/`;
    this.grid = this.#chosenGrid = grid;
  }

  get busy() {
    return this.#loading.size > 0;
  }

  /** Why some tile couldn't be fetched just now, or "". */
  get problem() {
    return this.#failed.values().next().value ?? "";
  }

  setColors({ stops }, contrast) {
    this.silence = `rgb(${stops[0]})`;
    this.#palette = palette(this.grid, stops, contrast);
    for (const tile of this.#kept.values()) tile.image = null;
    this.#changed();
  }

  async setFftSize(size) {
    this.#fftSize = size;
    const grid = size === this.grid.fft_size ? this.grid : await get(`${this.#path}?fft_size=${size}`);
    if (size === this.#fftSize) this.#chosenGrid = grid;
    this.#changed();
  }

  /** The finest layer whose columns are at least a pixel wide, so that none is skipped or dimmed. */
  layerFor({ time, channel }) {
    const framesPerPixel = time.span / this.grid.frame_s / (time.pixels * devicePixelRatio);
    const level = Math.max(Math.ceil(Math.log2(framesPerPixel)), 0);
    const grid = level < this.#chosenGrid.levels ? this.#chosenGrid : this.grid;
    return { grid, channel, level: Math.min(level, grid.levels - 1) };
  }

  /** How far above the background noise a point of the view is, or null until its tile has come. */
  decibelsAt(view, seconds, hertz) {
    const layer = this.layerFor(view);
    const { frame_s, bins, bin_hz, tile_columns: columns, noise_grey, db_per_grey } = layer.grid;
    const column = Math.floor(seconds / frame_s / 2 ** layer.level);
    const tile = this.#kept.get(this.#address(layer, Math.floor(column / columns)));
    const grey = tile?.greys[(column % columns) * bins + Math.min(Math.round(hertz / bin_hz), bins - 1)];
    return grey === undefined ? null : (grey - noise_grey) * db_per_grey;
  }

  /** A tile's image, if it has been fetched. */
  image(layer, index) {
    const address = this.#address(layer, index);
    const tile = this.#kept.get(address);
    if (!tile) return null;
    this.#kept.delete(address);
    this.#kept.set(address, tile);
    return (tile.image ??= colorize(tile.greys, layer.grid.bins, this.#palette));
  }

  /**
   * Start fetching a tile, unless enough are on their way. Nothing is queued: each arrival causes
   * a redraw, which asks again for what is in view by then.
   */
  async fetch(layer, index) {
    const address = this.#address(layer, index);
    const known = [this.#kept, this.#loading, this.#failed].some((set) => set.has(address));
    if (known || this.#loading.size >= AT_ONCE) return;
    this.#loading.add(address);
    try {
      const response = await request(address);
      this.#kept.set(address, { greys: new Uint8Array(await response.arrayBuffer()) });
      if (this.#kept.size > KEPT) this.#kept.delete(this.#kept.keys().next().value);
    } catch (error) {
      this.#failed.set(address, error.message);
      setTimeout(() => {
        this.#failed.delete(address);
        this.#changed();
      }, RETRY_MS);
    }
    this.#loading.delete(address);
    this.#changed();
  }

  #address({ grid: { fft_size, revision }, channel, level }, index) {
    return `${this.#path}${level}/${index}/?channel=${channel}&fft_size=${fft_size}&revision=${revision}`;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
