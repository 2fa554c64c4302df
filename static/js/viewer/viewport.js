// Which seconds and hertz are in view, and where they fall on the canvas in CSS pixels.

const SHORTEST_FRAMES = 16;
const NARROWEST_BINS = 12;
const OPENING_FRAMES = 2400;

export function clamp(value, lowest, highest) {
  return Math.min(Math.max(value, lowest), highest);
}

/** The visible part of 0 to `limit`, drawn from the pixel `from` to the pixel `to`. */
class Axis {
  from = 0;
  to = 1;
  #smallest;
  #onChange;

  constructor(limit, smallest, onChange) {
    this.limit = limit;
    this.low = 0;
    this.high = limit;
    this.#smallest = smallest;
    this.#onChange = onChange;
  }

  get span() {
    return this.high - this.low;
  }

  get pixels() {
    return Math.abs(this.to - this.from);
  }

  pixel(value) {
    return this.from + ((value - this.low) / this.span) * (this.to - this.from);
  }

  value(pixel) {
    return this.low + ((pixel - this.from) / (this.to - this.from)) * this.span;
  }

  /** Put `value` at `share` of the way along the axis, as far as the limits allow. */
  place(value, share = 0.5, span = this.span) {
    const allowed = clamp(span, this.#smallest, this.limit);
    this.low = clamp(value - share * allowed, 0, this.limit - allowed);
    this.high = this.low + allowed;
    this.#onChange();
  }

  /** Zoom out by `factor`, keeping the value `anchor` where it is. */
  zoom(factor, anchor = this.low + this.span / 2) {
    this.place(anchor, (anchor - this.low) / this.span, this.span * factor);
  }

  /** Move the picture by so many pixels. */
  drag(pixels) {
    this.place(this.value(this.from - pixels), 0);
  }

  showAll() {
    this.place(0, 0, this.limit);
  }

  /** Bring a range into view, if it isn't there yet. */
  reveal(low, high) {
    if (low >= this.low && high <= this.high) return;
    this.place((low + high) / 2, 0.5, Math.max(this.span, (high - low) * 1.5));
  }
}

export class Viewport extends EventTarget {
  channel = 1;
  #openingSpan;

  constructor(grid) {
    super();
    const changed = () => this.dispatchEvent(new Event("change"));
    this.time = new Axis(grid.duration_s, SHORTEST_FRAMES * grid.frame_s, changed);
    this.frequency = new Axis(grid.sample_rate_hz / 2, NARROWEST_BINS * grid.bin_hz, changed);
    this.#openingSpan = OPENING_FRAMES * grid.frame_s;
  }

  /** Draw in this part of the canvas. */
  fit({ left, top, right, bottom }) {
    const resized = this.time.from !== left || this.time.to !== right;
    Object.assign(this.time, { from: left, to: right });
    Object.assign(this.frequency, { from: bottom, to: top });
    if (resized) this.dispatchEvent(new Event("change")); // Other canvases share the time axis.
  }

  /** The part of the canvas that is drawn in, as x, y, width and height. */
  get area() {
    return [this.time.from, this.frequency.to, this.time.pixels, this.frequency.pixels];
  }

  /** All that is in view, as a box. */
  get box() {
    const { time, frequency, channel } = this;
    const edges = { start_s: time.low, end_s: time.high };
    return { ...edges, low_hz: frequency.low, high_hz: frequency.high, channel };
  }

  /** A box's edges in pixels. */
  edges(box) {
    return {
      left: this.time.pixel(box.start_s),
      right: this.time.pixel(box.end_s),
      top: this.frequency.pixel(box.high_hz),
      bottom: this.frequency.pixel(box.low_hz),
    };
  }

  shows(box) {
    const { time, channel } = this;
    return box.channel === channel && box.end_s >= time.low && box.start_s <= time.high;
  }

  setChannel(channel) {
    this.channel = channel;
    this.dispatchEvent(new Event("change"));
  }

  /** Start around a time, or with null from any `call` on, near enough to see a call's shape. */
  open(seconds, call) {
    this.channel = call?.channel ?? 1;
    this.time.place(seconds ?? call?.start_s ?? 0, seconds === null ? 0.08 : 0.5, this.#openingSpan);
  }

  reveal(box) {
    this.time.reveal(box.start_s, box.end_s);
    this.setChannel(box.channel);
    this.frequency.reveal(box.low_hz, box.high_hz);
  }

  zoomTo(box) {
    this.time.place((box.start_s + box.end_s) / 2, 0.5, (box.end_s - box.start_s) * 4);
  }
}
