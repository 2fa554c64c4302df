// The rulers of seconds and kilohertz.

const INK = "#b7c1d3";
const TICK = 5;

/** Round values along an axis, at least `spacing` pixels apart, as [pixel, text in `unit`s]. */
function ticks(axis, unit, spacing) {
  const least = (axis.span / unit) * (spacing / axis.pixels);
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= least);
  const decimals = Math.max(-Math.floor(Math.log10(step) + 1e-9), 0);
  const found = [];
  for (let n = Math.ceil(axis.low / unit / step); n * step * unit <= axis.high; n++) {
    found.push([Math.round(axis.pixel(n * step * unit)), (n * step).toFixed(decimals)]);
  }
  return found;
}

export function drawAxes(context, { time, frequency }) {
  const left = time.from;
  const bottom = frequency.from;
  context.fillStyle = INK;

  Object.assign(context, { textAlign: "center", textBaseline: "top" });
  for (const [x, text] of ticks(time, 1, 80)) {
    const label = `${text} s`;
    context.fillRect(x, bottom, 1, TICK);
    const rightmost = time.to + 10 - context.measureText(label).width / 2;
    context.fillText(label, Math.min(x, rightmost), bottom + TICK + 3);
  }

  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  for (const [y, text] of ticks(frequency, 1000, 40)) {
    context.fillRect(left - TICK, y, TICK, 1);
    context.fillText(text, left - TICK - 3, y);
  }
  context.textAlign = "center";
  context.translate(11, bottom - frequency.pixels / 2);
  context.rotate(-Math.PI / 2);
  context.fillText("Frequency (kHz)", 0, 0);
}
