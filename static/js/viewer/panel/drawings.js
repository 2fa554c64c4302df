// Small line drawings: a call's contour, and the shape of each of Scattoni's types.

import { shape } from "../../svg.js";

const [WIDTH, HEIGHT] = [200, 56];

/** By the label's name, in a box of 40 by 20 with the highest frequency at the top. */
const SKETCHES = new Map([
  ["complex", "M3 14C8 -2 13 2 17 11S26 19 29 8S35 6 37 12"],
  ["harmonics", "M6 11C13 6 17 14 24 10S31 9 34 11M10 3H30M10 18H30"],
  ["two_syllable", "M4 12L26 15M27 5H35"],
  ["upward", "M7 17Q22 15 33 3"],
  ["downward", "M7 3Q18 15 33 17"],
  ["chevron", "M6 17Q20 -9 34 14"],
  ["short", "M19 11L21 9"],
  ["composite", "M6 6Q20 2 34 6M6 15Q20 13 34 16"],
  ["frequency_steps", "M3 7H13M14 16H25M26 5H37"],
  ["flat", "M5 10H35"],
]);

function drawing(className, width, height, d) {
  const attributes = { class: `drawing ${className}`, viewBox: `0 0 ${width} ${height}`, "aria-hidden": true };
  return shape("svg", attributes, shape("path", { d }));
}

/** Nothing, for a label that isn't one of the types. */
export function sketch({ name }) {
  return SKETCHES.has(name) && drawing("sketch", 40, 20, SKETCHES.get(name));
}

/** A dot for each frame, within the call's own box. */
export function contourDrawing({ start_s, end_s, low_hz, high_hz }, { time_s, frequency_hz }) {
  const dots = time_s.map((seconds, frame) => {
    const x = (WIDTH * (seconds - start_s)) / (end_s - start_s);
    const y = (HEIGHT * (high_hz - frequency_hz[frame])) / (high_hz - low_hz);
    return `M${x.toFixed(1)} ${y.toFixed(1)}h0`;
  });
  return drawing("contour", WIDTH, HEIGHT, dots.join(""));
}
