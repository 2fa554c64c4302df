// What the mouse does on the spectrogram: select, draw, move, resize, pan and zoom.

import { hidesGuesses, readOnly } from "./sight.js";
import { clamp } from "./viewport.js";

const REACH = 6;
const LEAST_DRAG = 4;
const ZOOM_PER_PIXEL = 0.002;
const LINE_PIXELS = 30;
const COMPASS = { high_hz: "n", low_hz: "s", start_s: "w", end_s: "e" };

/** The side of `from` to `to` that `at` grips, if either. A small box keeps its inside for moving. */
function grippedSide(at, from, to, names) {
  const inward = to - from > 3 * REACH ? REACH / 2 : 0;
  if (at < from + inward) return [names[0]];
  return at > to - inward ? [names[1]] : [];
}

function ordered(box) {
  const [start_s, end_s] = [box.start_s, box.end_s].sort((a, b) => a - b);
  const [low_hz, high_hz] = [box.low_hz, box.high_hz].sort((a, b) => a - b);
  return { start_s, end_s, low_hz, high_hz };
}

function shifted(low, high, by, limit) {
  const allowed = clamp(by, -low, limit - high);
  return [low + allowed, Math.min(high + allowed, limit)];
}

export class Gestures {
  /** The box under the hand, until it is let go. */
  draft = null;
  #view;
  #calls;
  #onDraft;
  #drag = null;
  #hover = null;

  constructor(canvas, view, calls, onDraft) {
    this.#view = view;
    this.#calls = calls;
    this.#onDraft = onDraft;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#drag = { from: event, ...this.#gestureAt(event) };
      this.#drag.begin?.();
    };
    canvas.onpointerleave = () => (this.#hover = null);
    canvas.onpointermove = (event) => {
      this.#hover = { offsetX: event.offsetX, offsetY: event.offsetY };
      if (this.#drag) this.#move(event);
      else canvas.style.cursor = this.#gestureAt(event).cursor;
    };
    canvas.onpointerup = () => this.#finish();
    canvas.onpointercancel = () => this.cancel();
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.ondblclick = () => calls.selected && view.zoomTo(calls.selected);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** The `s` and `hz` under the mouse, or null while it is off the spectrogram. */
  get pointer() {
    return this.#hover && !this.#onAxis(this.#hover) ? this.#pointAt(this.#hover) : null;
  }

  cancel() {
    this.#drag = this.draft = null;
    this.#onDraft();
  }

  #move(event) {
    const drag = this.#drag;
    drag.moved ||= Math.hypot(event.x - drag.from.x, event.y - drag.from.y) >= LEAST_DRAG;
    if (!drag.moved) return;
    this.draft = drag.move(event);
    this.#onDraft();
  }

  #finish() {
    const { left, right, top, bottom } = this.#view.edges(this.draft ?? {});
    if (right - left > 0 && bottom - top >= 1) this.#drag.end(this.draft);
    this.cancel();
  }

  #gestureAt(event) {
    const { offsetX: x, offsetY: y } = event;
    const pans = this.#onAxis(event) || event.shiftKey || event.buttons > 1 || event.pointerType === "touch";
    if (pans) return this.#pan(event);
    const grab = this.#pointAt(event);
    const call = this.#callAt(x, y);
    // A box that is drawn takes the model's label, which mustn't be confirmed unseen.
    const fixed = readOnly || (call ? !this.#calls.mayShape(call) : hidesGuesses);
    if (fixed) return { ...this.#pan(event), begin: () => this.#calls.select(call ?? null) };
    // Candidates may cover a whole chorus, so a drag on one draws, and only a click selects it.
    if (!call || (this.#calls.isCandidate(call) && call !== this.#calls.selected)) {
      return this.#draw(grab, call ?? null);
    }
    return this.#reshape(call, grab, x, y);
  }

  #onAxis({ offsetX, offsetY }) {
    return offsetX < this.#view.time.from || offsetY > this.#view.frequency.from;
  }

  #pointAt({ offsetX, offsetY }) {
    const { time, frequency } = this.#view;
    return {
      s: clamp(time.value(offsetX), 0, time.limit),
      hz: clamp(frequency.value(offsetY), 0, frequency.limit),
    };
  }

  /** The smallest call at a place, so that one inside another can be reached. */
  #callAt(x, y) {
    const area = (call) => (call.end_s - call.start_s) * (call.high_hz - call.low_hz);
    const isThere = (call) => {
      const { left, right, top, bottom } = this.#view.edges(call);
      return x > left - REACH && x < right + REACH && y > top - REACH && y < bottom + REACH;
    };
    const found = this.#calls.list.filter((call) => this.#view.shows(call) && isThere(call));
    return found.sort((a, b) => area(a) - area(b))[0];
  }

  #pan(last) {
    const move = (event) => {
      this.#view.time.drag(event.x - last.x);
      this.#view.frequency.drag(event.y - last.y);
      last = event;
      return null;
    };
    return { cursor: "grab", move };
  }

  #draw(grab, clicked) {
    return {
      cursor: "crosshair",
      begin: () => this.#calls.select(clicked),
      move: (event) => {
        if (this.#calls.selected) this.#calls.select(null);
        const { s, hz } = this.#pointAt(event);
        const box = ordered({ start_s: grab.s, end_s: s, low_hz: grab.hz, high_hz: hz });
        return { ...box, channel: this.#view.channel };
      },
      end: (box) => this.#calls.add(box),
    };
  }

  /** Move the sides of a call that are gripped, or with none gripped the whole call. */
  #reshape(call, grab, x, y) {
    const { time, frequency } = this.#view;
    const { left, right, top, bottom } = this.#view.edges(call);
    const sides = [
      ...grippedSide(y, top, bottom, ["high_hz", "low_hz"]),
      ...grippedSide(x, left, right, ["start_s", "end_s"]),
    ];
    const move = (event) => {
      const { s, hz } = this.#pointAt(event);
      const box = ordered(call);
      for (const side of sides) {
        const [by, axis] = side.endsWith("_s") ? [s - grab.s, time] : [hz - grab.hz, frequency];
        box[side] = clamp(box[side] + by, 0, axis.limit);
      }
      if (sides.length) return ordered(box);
      const [start_s, end_s] = shifted(box.start_s, box.end_s, s - grab.s, time.limit);
      const [low_hz, high_hz] = shifted(box.low_hz, box.high_hz, hz - grab.hz, frequency.limit);
      return { start_s, end_s, low_hz, high_hz };
    };
    return {
      cursor: sides.length ? `${sides.map((side) => COMPASS[side]).join("")}-resize` : "move",
      begin: () => this.#calls.select(call),
      move,
      end: (box) => this.#calls.change(call, box),
    };
  }

  #wheel(event) {
    event.preventDefault();
    const { time, frequency } = this.#view;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    const factor = Math.exp(down * ZOOM_PER_PIXEL);
    const { s, hz } = this.#pointAt(event);
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) time.drag(-(across || down));
    else if (event.altKey || event.offsetX < time.from) frequency.zoom(factor, hz);
    else time.zoom(factor, s);
  }
}
