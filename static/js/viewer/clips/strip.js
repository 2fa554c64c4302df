// Where the clips are, and what is known of each.

import { byId, element, swatch } from "../../dom.js";
import { clock } from "../../format.js";
import { clamp } from "../viewport.js";
import { suggestion } from "./clips.js";

const IN_STRIP = 12;
const MARK_COLORS = { tagged: "#2dd4bf", empty: "#b7c1d3", unreviewed: "#2a3447" };

function stateOf({ reviewed, labels }) {
  if (!reviewed) return "unreviewed";
  return labels.length ? "tagged" : "empty";
}

function clipButton(clip, calls, onclick) {
  const [state, species] = [stateOf(clip), suggestion(clip)];
  const words = { tagged: species.join(", "), empty: "no frogs", unreviewed: "not reviewed" }[state];
  const title = `Clip ${clip.index + 1}: ${words}`;
  const contents = state === "empty" ? [words] : species.map((label) => swatch(calls.colorOf({ label })));
  return element(
    "button",
    { className: state, title, onclick },
    element("span", {}, clip.reviewed && "✓ ", clock(clip.start_s)),
    element("span", { className: "found" }, ...contents),
    state !== "empty" && element("span", { className: "unseen" }, words),
  );
}

/** A button for each of the clips around the current one. */
export function showStrip(clips, calls, go) {
  clips.addEventListener("change", () => {
    const { list, current } = clips;
    const first = clamp((current?.index ?? 0) - IN_STRIP / 2, 0, Math.max(list.length - IN_STRIP, 0));
    const buttons = list.slice(first, first + IN_STRIP).map((clip) =>
      Object.assign(clipButton(clip, calls, () => go(clip)), { ariaCurrent: clip === current }),
    );
    byId("clip-strip").replaceChildren(...buttons);
  });
}

/** Every clip's state on one line. Reviewed ones go on top, so that a single one still shows. */
export function drawClipMarks(context, view, clips, y, height) {
  for (const clip of clips.list.toSorted((a, b) => a.reviewed - b.reviewed)) {
    const { left, right } = view.edges(clip);
    context.fillStyle = MARK_COLORS[stateOf(clip)];
    context.fillRect(left, y, right - left > 4 ? right - left - 1 : Math.max(right - left, 1), height);
  }
}

export function dimOtherClips(context, view, current) {
  if (!current) return;
  const { left, right } = view.edges(current);
  const [x, y, width, height] = view.area;
  context.fillStyle = "rgb(17 23 34 / 55%)";
  if (left > x) context.fillRect(x, y, left - x, height);
  if (right < x + width) context.fillRect(right, y, x + width - right, height);
}
