// Fetches a recording's tiles, keeps the recent ones, and colours them.

import { request } from "../api.js";
import { colorize, palette } from "./colors.js";

const KEPT = 64;
const AT_ONCE = 3;
const RETRY_MS = 2000;

/** Fires "change" whenever there is something new to draw. */
export class Tiles extends EventTarget {
  #path;
  #palette;
  #kept = new Map();
  #loading = new Set();
  #failed = new Map();

  constructor(recordingPath, grid) {
    super();
    this.#path = `${recordingPath}spectrogram/`;
    this.grid = grid;
  }

  get busy() {
    return this.#loading.size > 0;
  }

  /** Why some tile couldn't be fetched just now, or "". */
  get problem() {
    return this.#failed.values().next().value ?? "";
  }

  setContrast(contrast) {
    this.#palette = palette(this.grid, contrast);
    for (const tile of this.#kept.values()) tile.image = null;
    this.#changed();
  }

  /** A tile's image, if it has been fetched. */
  image(channel, level, index) {
    const address = this.#address(channel, level, index);
    const tile = this.#kept.get(address);
    if (!tile) return null;
    this.#kept.delete(address);
    this.#kept.set(address, tile);
    return (tile.image ??= colorize(tile.greys, this.grid.bins, this.#palette));
  }

  /**
   * Start fetching a tile, unless enough are on their way. Nothing is queued: each arrival causes
   * a redraw, which asks again for what is in view by then.
   */
  async fetch(channel, level, index) {
    const address = this.#address(channel, level, index);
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

  #address(channel, level, index) {
    return `${this.#path}${level}/${index}/?channel=${channel}&revision=${this.grid.revision}`;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
