// One recording: its spectrogram, and its calls to correct.

import { get, getAll } from "../api.js";
import { byId, pageData } from "../dom.js";
import { percent } from "../format.js";
import { Calls } from "./calls.js";
import { bindButtons, bindKeys, defineCommands } from "./commands.js";
import { showOverview } from "./overview.js";
import { showPanel } from "./panel.js";
import { Player } from "./player.js";
import { showPlot } from "./plot.js";
import { SaveQueue } from "./save_queue.js";
import { showSaveStatus } from "./save_status.js";
import { Tiles } from "./tiles.js";
import { showToolbar } from "./toolbar.js";
import { Viewport } from "./viewport.js";

const POLL_MS = 500;

const { id, projectId, outbox } = pageData();
const path = `recordings/${id}/`;

function tell(message) {
  Object.assign(byId("analysis-state"), { textContent: message, hidden: !message });
}

function isPending({ status }) {
  return status === "queued" || status === "analyzing";
}

function analysisState({ status, progress, reason, call_count, notes }) {
  const state = {
    queued: "Waiting to be analysed. The calls will appear here.",
    analyzing: `Analysing: ${percent(progress)}. The calls will appear here.`,
    analyzed: call_count === 0 ? "The analysis has finished, and found no calls." : "",
    failed: `The analysis failed. ${reason}`,
  }[status];
  return [state, ...notes].join(" ").trim();
}

async function followAnalysis(recording, calls) {
  tell(analysisState(recording));
  while (isPending(recording)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    recording = await get(path);
    if (!isPending(recording)) calls.load(await getAll(`${path}annotations/`));
    tell(analysisState(recording));
  }
}

async function open() {
  // The status is read before the calls, so that an analysis can't finish unnoticed in between.
  const [project, grid, [recording, annotations]] = await Promise.all([
    get(`projects/${projectId}/`),
    get(`${path}spectrogram/`),
    get(path).then(async (recording) => [recording, await getAll(`${path}annotations/`)]),
  ]);
  const queue = new SaveQueue(path, outbox);
  const calls = new Calls(project.labels, queue);
  const view = new Viewport(grid);
  const parts = { view, calls, tiles: new Tiles(path, grid), player: new Player(path, grid) };

  showToolbar(parts);
  showPanel(calls, project.model);
  showSaveStatus(queue);
  const commands = defineCommands({ ...parts, gestures: showPlot(parts) });
  showOverview(parts);
  bindKeys(commands, calls);
  bindButtons(commands, calls);

  calls.load(annotations);
  calls.select(calls.list[0] ?? null);
  view.open(calls.selected);
  queue.flush();
  await followAnalysis(recording, calls);
}

open().catch((error) => tell(`${error.message} Reload the page to try again.`));
