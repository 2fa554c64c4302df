// The side panel's part on the current clip: people's species, and the model's.

import { byId, element } from "../../dom.js";
import { clock, number, percent, recorderTime } from "../../format.js";
import { showClipHistory } from "../panel/details.js";
import { showLabels } from "../panel/labels.js";
import { blind, hidesGuesses, readOnly } from "../sight.js";
import { suggestion } from "./clips.js";

function speciesParts(clip, { name, description }) {
  const tag = clip?.tags.find(({ label }) => label === name);
  const span = (className, text) => element("span", { className }, text);
  const tick = span("tick", clip?.labels.includes(name) && "✓");
  if (clip?.boxed.includes(name)) tick.title = "Tagged by a box: delete or relabel that to untag it";
  if (!tag) return [span("description", description), tick];
  return [
    span("present", tag.present && "present"),
    element("progress", { value: tag.score, className: tag.present ? "" : "absent", ariaLabel: "Score" }),
    span("score", percent(tag.score)),
    tick,
  ];
}

function verdict(clip) {
  const species = suggestion(clip).join(", ");
  if (clip.reviewed) return species || "No frogs";
  if (clip.tags.length) return `Suggested: ${species || "no frogs"}`;
  if (species) return `Boxed so far: ${species}`;
  return readOnly ? "Nobody has tagged it." : "Press the key of each species that you hear.";
}

function showClip(clip, start) {
  const stretch = `${clock(clip.start_s)} to ${clock(clip.end_s)}`;
  byId("clip-time").textContent = start ? recorderTime(start, clip.start_s) : stretch;
  byId("clip-status").textContent = clip.reviewed ? "✓ Reviewed" : "Not reviewed";
  byId("clip-status").className = clip.reviewed ? "status confirmed" : "status";
  byId("clip-verdict").textContent = verdict(clip);
  const accepts = !clip.reviewed && (clip.labels.length || clip.tags.length);
  byId("accept-text").textContent = accepts ? "Accept" : "Next";
  byId("no-model").hidden = hidesGuesses || clip.tags.length > 0;
}

export function showClipPanel({ clips, calls, recording }, choose) {
  const describeLabels = showLabels(calls, choose);
  showClipHistory(clips);
  const show = () => {
    const [{ list, current }, call] = [clips, calls.selected];
    const reviewed = list.filter((clip) => clip.reviewed).length;
    byId("position").textContent = current
      ? `Clip ${number(current.index + 1)} of ${number(list.length)}`
      : "No clips";
    byId("reviewed-count").textContent = `${number(reviewed)} of ${number(list.length)} reviewed`;
    byId("labels-title").textContent = call ? "Label the selected call" : "Species in this clip";
    byId("clip").hidden = !current;
    if (current) showClip(current, !blind && recording.fields.start);
    describeLabels((label) => ({
      pressed: call
        ? call.status === "confirmed" && call.label === label.name
        : Boolean(current?.labels.includes(label.name)),
      parts: speciesParts(current, label),
    }));
  };
  for (const source of [clips, calls]) source.addEventListener("change", show);
}
