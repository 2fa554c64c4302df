// Draws calls: dashed while they are the model's proposal, solid and ticked once confirmed.
// A candidate is dotted and colourless, so that nobody takes it for a species that is present.

import { percent } from "../format.js";
import { HALO, inkOn } from "./colors.js";

const TAG_HEIGHT = 17;
const TAG_ROWS = 3;
const HANDLE = 7;
const MOST_DETAILED = 150;
const CANDIDATE = "#dfe6f2";
const OUTSET = 2; // Keeps the outline off the sound that it surrounds.

function tagText({ label, status, confidence }) {
  const parts = [status === "confirmed" && "✓", label ?? "?", confidence && percent(confidence)];
  return parts.filter(Boolean).join(" ");
}

function candidateText({ label, scores }) {
  return `${Object.keys(scores ?? {}).join("/") || (label ?? "")}?`;
}

function outline(context, { left, top, right, bottom }, color, lineWidth) {
  const rectangle = [left - OUTSET, top - OUTSET, right - left + 2 * OUTSET, bottom - top + 2 * OUTSET];
  Object.assign(context, { strokeStyle: HALO, lineWidth: lineWidth + 1.5 }).strokeRect(...rectangle);
  Object.assign(context, { strokeStyle: color, lineWidth }).strokeRect(...rectangle);
}

function drawHandles(context, { left, top, right, bottom }) {
  Object.assign(context, { fillStyle: "#fff", strokeStyle: HALO, lineWidth: 1 }).setLineDash([]);
  for (const x of [left - OUTSET, right + OUTSET]) {
    for (const y of [top - OUTSET, bottom + OUTSET]) {
      const square = [x - HANDLE / 2, y - HANDLE / 2, HANDLE, HANDLE];
      context.fillRect(...square);
      context.strokeRect(...square);
    }
  }
}

/** Write a call's label above its box, in the nearest row that no tag in `placed` has taken. */
function drawTag(context, view, call, { color, text, rows }, placed) {
  const { left, top } = view.edges(call);
  const width = context.measureText(text(call)).width + 10;
  const x = Math.min(Math.max(left - OUTSET - 1, view.time.from), view.time.to - width);
  const isFree = (y) =>
    placed.every((tag) => x > tag.right || x + width < tag.x || Math.abs(y - tag.y) > TAG_HEIGHT);
  const heights = Array.from({ length: rows }, (_, row) =>
    Math.max(top - 6 - (row + 1) * (TAG_HEIGHT + 1), view.frequency.to),
  );
  const y = heights.find(isFree);
  if (y === undefined) return;
  placed.push({ x, y, right: x + width });

  const confirmed = call.status === "confirmed";
  context.fillStyle = color;
  context.fillRect(x, y, 2, Math.max(top - y - OUTSET, TAG_HEIGHT));
  context.fillStyle = confirmed ? color : "rgb(6 8 20 / 75%)";
  context.fillRect(x + 2, y, width - 2, TAG_HEIGHT);
  context.fillStyle = confirmed ? inkOn(color) : "#fff";
  context.fillText(text(call), x + 6, y + TAG_HEIGHT / 2 + 1);
}

function styleOf(call, calls) {
  if (calls.isCandidate(call)) return { color: CANDIDATE, dash: [2, 3], text: candidateText, rows: 1 };
  const dash = call.status === "proposed" ? [5, 3] : [];
  return { color: calls.colorOf(call), dash, text: tagText, rows: TAG_ROWS };
}

/** Mark calls on a line, one mark a pixel however many there are. */
export function drawMarks(context, view, calls, y, height) {
  let reached = -Infinity;
  for (const call of calls.list) {
    if (!view.shows(call)) continue;
    const right = view.time.pixel(call.end_s);
    if (right < reached) continue;
    const left = view.time.pixel(call.start_s);
    reached = Math.max(right, left + 1.5);
    context.fillStyle = styleOf(call, calls).color;
    context.fillRect(left, y, reached - left, height);
  }
}

/** `draft` is the box that is being dragged: the selected call's, or else a new one. */
export function drawBoxes(context, view, calls, draft) {
  const { low, high } = view.frequency;
  const others = calls.list.filter(
    (call) => view.shows(call) && call !== calls.selected && call.high_hz > low && call.low_hz < high,
  );
  const active = (draft || calls.selected) && { ...calls.selected, ...draft };
  const placed = [];
  const draw = (call, lineWidth) => {
    const style = styleOf(call, calls);
    context.textBaseline = "middle";
    context.setLineDash(style.dash);
    outline(context, view.edges(call), style.color, lineWidth);
    if (call.status) drawTag(context, view, call, style, placed);
  };

  if (active && view.shows(active)) {
    draw(active, 2.5);
    drawHandles(context, view.edges(active));
  }
  // So many boxes would hide the calls that they are there to show.
  if (others.length > MOST_DETAILED) drawMarks(context, view, calls, view.frequency.to, 10);
  else {
    // Candidates come last, so that their tags give way to the others'.
    for (const call of others) if (!calls.isCandidate(call)) draw(call, 1.5);
    for (const call of others) if (calls.isCandidate(call)) draw(call, 1.25);
  }
}
