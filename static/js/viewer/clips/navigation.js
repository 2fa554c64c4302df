// Keeps the current clip and the view together, and goes on into other recordings.

import { byId } from "../../dom.js";
import { leaveFor, neighbour } from "../neighbours.js";

const SLACK_S = 1e-6;

export class Navigation {
  #view;
  #calls;
  #player;
  #queue;
  #clips;
  #clipS;

  constructor({ view, calls, player, queue }, clips, clipS) {
    this.#view = view;
    this.#calls = calls;
    this.#player = player;
    this.#queue = queue;
    this.#clips = clips;
    this.#clipS = clipS;
  }

  /** Start at a time, or with null at the first clip that is unreviewed. */
  open(at) {
    const clips = this.#clips;
    this.go(at === null ? (this.#unreviewedAfter(-1) ?? clips.at(0)) : clips.at(Math.max(at, 0)));
    this.#view.addEventListener("change", () => this.#followView());
    this.#calls.addEventListener("change", () => this.#followCall());
    clips.addEventListener("change", () => {
      byId("end-of-clips").hidden = true;
      if (!clips.current) this.#followView();
    });
  }

  go(clip) {
    this.#player.stop();
    this.#calls.select(null);
    this.#clips.select(clip);
    this.#view.time.place(clip?.start_s ?? 0, 0, this.#clipS);
  }

  step(step) {
    this.#goOrLeave(this.#clips.list[this.#clips.current?.index + step], step);
  }

  toUnreviewed() {
    this.#goOrLeave(this.#unreviewedAfter(this.#clips.current.index), 1);
  }

  #unreviewedAfter(index) {
    return this.#clips.list.find((clip) => clip.index > index && !clip.reviewed);
  }

  #goOrLeave(clip, step) {
    const recording = neighbour(step);
    if (clip) this.go(clip);
    else if (recording) leaveFor(recording, this.#queue, step < 0 ? { t: recording.duration_s } : {});
    else if (step > 0) this.#queue.settled().then(() => (byId("end-of-clips").hidden = false));
  }

  /** The clip in the middle of the view becomes current, unless the current one shows whole. */
  #followView() {
    const { low, high } = this.#view.time;
    const { current } = this.#clips;
    const showsWhole = current?.start_s > low - SLACK_S && current?.end_s < high + SLACK_S;
    if (!showsWhole) this.#select(this.#clips.at((low + high) / 2));
    // Otherwise a species' key would relabel a call that is out of sight.
    const call = this.#calls.selected;
    if (call && (call.end_s < low || call.start_s > high)) this.#calls.select(null);
  }

  #followCall() {
    const call = this.#calls.selected;
    if (call && this.#view.shows(call)) this.#select(this.#clips.at((call.start_s + call.end_s) / 2));
  }

  #select(clip) {
    if (clip !== this.#clips.current) this.#clips.select(clip);
  }
}
