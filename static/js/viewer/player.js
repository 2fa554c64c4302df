// Plays a box of the recording, from a clip that the server has slowed down.

import { request } from "../api.js";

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
    const { start_s, slowdown, startedAt } = this.#playing;
    const heard = this.#context.currentTime - this.#context.outputLatency - startedAt;
    return start_s + Math.max(heard, 0) / slowdown;
  }

  /** Play as much of a box as one clip may hold. */
  async play({ start_s, end_s, low_hz, high_hz, channel }, slowdown) {
    this.stop();
    const context = (this.#context ??= new AudioContext());
    const playing = (this.#playing = { start_s, slowdown });
    const stopIfCurrent = () => this.#playing === playing && this.stop();
    end_s = Math.min(end_s, start_s + this.#longestS(slowdown));
    const query = new URLSearchParams({ start_s, end_s, low_hz, high_hz, channel, slowdown });
    try {
      const response = await request(`${this.#path}?${query}`);
      const buffer = await context.decodeAudioData(await response.arrayBuffer());
      if (this.#playing !== playing) return;
      const source = new AudioBufferSourceNode(context, { buffer });
      source.onended = stopIfCurrent;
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
