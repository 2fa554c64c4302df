/** A canvas that is sharp at any pixel density, and is painted at most once a frame. */
export class Surface {
  #canvas;
  #paint;
  #scheduled = false;

  /** `paint(context, width, height)` works in CSS pixels. */
  constructor(canvas, paint) {
    this.#canvas = canvas;
    this.#paint = paint;
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  redraw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  #draw() {
    const canvas = this.#canvas;
    const { clientWidth, clientHeight } = canvas;
    const width = Math.round(clientWidth * devicePixelRatio);
    const height = Math.round(clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    this.#paint(context, clientWidth, clientHeight);
  }
}

/** Run `paint` so that it can't draw outside `area`. */
export function within(context, area, paint) {
  context.save();
  context.beginPath();
  context.rect(...area);
  context.clip();
  paint();
  context.restore();
}
