// Plays a box of the recording, from a clip that the server has slowed down or shifted.

import { request } from "../api.js";
import { clamp } from "./viewport.js";

const LOWEST_HEARD_HZ = 2000;
const WIDEST_SHIFTED_HZ = 14_000;

/** Just below a narrow band, which then keeps its shape; a wide one is heard around its middle. */
function tuningFor(low_hz, high_hz) {
  if (high_hz - low_hz > WIDEST_SHIFTED_HZ) return (low_hz + high_hz) / 2;
  return Math.max(low_hz - LOWEST_HEARD_HZ, 0);
}

/** Fires "change" when it starts or stops. */
export class Player extends EventTarget {
  #path;
  #longestS;
  #context;
  #playing = null;

  constructor(recordingPath, grid) {
    super();
    this.#path = `${recordingPath}clip.wav`;
    this.#longestS = (slowdown) => Math.min(grid.max_clip_s / slowdown, grid.max_source_s);
  }

  get active() {
    return this.#playing !== null;
  }

  /** The time in the recording that is being heard, or null. */
  get position() {
    if (!this.#playing?.source) return null;
    const { start_s, slowdown, startedAt, source } = this.#playing;
    const heard = this.#context.currentTime - this.#context.outputLatency - startedAt;
    return start_s + clamp(heard, 0, source.buffer.duration) / slowdown;
  }

  /** The frequency that is being shifted to zero, or 0. */
  get tunedHz() {
    return this.#playing?.heterodyne_hz ?? 0;
  }

  /** Play as much of a box as one clip may hold. `way` is "shifted", or how many times slower. */
  async play({ start_s, end_s, low_hz, high_hz, channel }, way) {
    this.stop();
    const [slowdown, heterodyne_hz] = way === "shifted" ? [1, tuningFor(low_hz, high_hz)] : [Number(way), 0];
    const context = (this.#context ??= new AudioContext());
    const playing = (this.#playing = { start_s, slowdown, heterodyne_hz });
    const stopIfCurrent = () => this.#playing === playing && this.stop();
    end_s = Math.min(end_s, start_s + this.#longestS(slowdown));
    const query = new URLSearchParams({ start_s, end_s, low_hz, high_hz, channel, slowdown, heterodyne_hz });
    try {
      const response = await request(`${this.#path}?${query}`);
      const buffer = await context.decodeAudioData(await response.arrayBuffer());
      if (this.#playing !== playing) return;
      const source = new AudioBufferSourceNode(context, { buffer });
      // The sound is still on its way to the ears when its source has ended.
      source.onended = () => setTimeout(stopIfCurrent, context.outputLatency * 1000);
      source.connect(context.destination);
      source.start();
      Object.assign(playing, { source, startedAt: context.currentTime });
      this.dispatchEvent(new Event("change"));
    } catch (error) {
      stopIfCurrent();
      throw error;
    }
  }

  stop() {
    this.#playing?.source?.stop();
    this.#playing = null;
    this.dispatchEvent(new Event("change"));
  }
}
