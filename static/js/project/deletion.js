// Asks before deleting, and says what would go.

import { send } from "../api.js";
import { ask } from "../dialog.js";
import { element } from "../dom.js";
import { count, number } from "../format.js";

const UNITS = ["kB", "MB", "GB", "TB"];

function size(bytes) {
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), UNITS.length);
  return `${number(bytes / 1000 ** power, 1)} ${UNITS[power - 1]}`;
}

function losses({ recordings, audio_bytes, boxes, clips, opinions, models }) {
  return [
    recordings && `${count(recordings, "recording")}, with ${size(audio_bytes)} of audio`,
    boxes && `People's verdicts on ${count(boxes, "call")}`,
    clips && `People's tags of ${count(clips, "clip")}`,
    opinions && `${count(opinions, "opinion")} from independent labelling`,
    models && `${count(models, "model")}, trained or uploaded`,
  ].filter(Boolean);
}

async function askToDelete(projectPath, { recordings, others = [], ...question }) {
  const loss = await send("POST", `${projectPath}deletion-preview/`, { recordings });
  const items = [...losses(loss), ...others].map((text) => element("li", {}, text));
  const verdicts = loss.boxes + loss.clips + loss.opinions;
  const comfort = `${verdicts ? "" : "Nobody's verdicts would be lost. "}Your own files aren't touched.`;
  return ask({
    ...question,
    text: "This deletes, for good:",
    fields: [element("ul", { className: "losses" }, ...items), element("p", { className: "hint" }, comfort)],
    dangerous: true,
  });
}

/** `title` names them, and `onDeleted` is called only if they have gone. */
export function deleteRecordings(projectPath, { ids, title, onDeleted }) {
  return askToDelete(projectPath, {
    recordings: ids,
    title: `Delete ${title}?`,
    action: ids.length === 1 ? "Delete recording" : "Delete recordings",
    run: () => send("POST", `${projectPath}recordings/delete/`, { recordings: ids }).then(onDeleted),
  });
}

export function deleteProject(projectPath, name) {
  return askToDelete(projectPath, {
    title: `Delete ${name}?`,
    others: ["The project's labels and settings, for all of its members"],
    action: "Delete project",
    run: () => send("DELETE", projectPath).then(() => location.assign("/")),
  });
}
