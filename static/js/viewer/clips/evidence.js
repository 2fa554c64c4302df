// Lanes under the spectrogram, which show where the model hears each of its likeliest species.

import { byId } from "../../dom.js";
import { Surface, within } from "../surface.js";

const LANES = 4;
const FULL_LANE = 18;
const MOST_CLIPS = 30;
const [INK, FAINT_INK, LANE] = ["#fff", "#8792a8", "#1a2231"];

/** All that are present, then the best of the rest while there is room. */
function shownTags(clip) {
  const tags = (clip?.tags ?? []).filter(({ evidence }) => evidence.length);
  tags.sort((a, b) => b.present - a.present || b.score - a.score);
  return tags.filter(({ present }, rank) => present || rank < LANES);
}

function drawEvidence(context, view, clip, label, y, height) {
  const { evidence = [], present } = clip.tags.find((tag) => tag.label === label) ?? {};
  const { left, right } = view.edges(clip);
  const edge = (slice) => Math.round(left + (slice * (right - left)) / evidence.length);
  context.globalAlpha = present ? 1 : 0.4;
  evidence.forEach((value, slice) => {
    context.fillRect(edge(slice), y + height, edge(slice + 1) - edge(slice), -value * height);
  });
}

export function showEvidence({ view, clips, calls }) {
  const canvas = byId("evidence");
  canvas.style.height = `${LANES * FULL_LANE + 6}px`;
  const surface = new Surface(canvas, (context) => {
    const { from, pixels, low, high } = view.time;
    const tags = shownTags(clips.current);
    const lane = (LANES * FULL_LANE) / Math.max(tags.length, LANES);
    const inView = clips.list.filter((clip) => clip.end_s > low && clip.start_s < high);
    Object.assign(context, { textAlign: "right", textBaseline: "middle" });
    tags.forEach((tag, row) => {
      const area = [from, row * lane, pixels, lane - 2];
      context.fillStyle = tag.present ? INK : FAINT_INK;
      context.fillText(tag.label, from - 6, (row + 0.5) * lane, from - 8);
      context.fillStyle = LANE;
      context.fillRect(...area);
      context.fillStyle = calls.colorOf(tag);
      within(context, area, () => {
        for (const clip of inView.length > MOST_CLIPS ? [clips.current] : inView) {
          drawEvidence(context, view, clip, tag.label, row * lane, lane - 2);
        }
      });
    });
  });
  clips.addEventListener("change", () => {
    const names = shownTags(clips.current).map(({ label }) => label);
    canvas.hidden = !names.length;
    canvas.ariaLabel = `Where in the clip the model hears ${names.join(", ")}`;
    surface.redraw();
  });
  view.addEventListener("change", () => surface.redraw());
}
