// One recording: its spectrogram, and its calls to correct or its clips to tag.
//
// What differs between the two is in a mode, which has:
//   commands, choose(label)   its own commands, and what a label's key does
//   sources                   its data, each of which fires "change"
//   slowdown                  how much slower to play at first
//   load(), open(at)          fetch the data; start at a time, or with null where work starts
//   drawMarks, drawOver       paint under the overview, and optionally over the spectrogram

import { get } from "../api.js";
import { byId, pageData } from "../dom.js";
import { percent } from "../format.js";
import { bindButtons, bindKeys } from "./bindings.js";
import { callMode } from "./call_mode.js";
import { showCallPanel } from "./call_panel.js";
import { Calls } from "./calls.js";
import { clipMode } from "./clips/mode.js";
import { command, commonCommands } from "./commands.js";
import { showOverview } from "./overview.js";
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

function analysisState({ status, progress, reason, call_count, clip_count, notes }) {
  const state = {
    queued: "Waiting to be analysed. The results will appear here.",
    analyzing: `Analysing: ${percent(progress)}. The results will appear here.`,
    analyzed: call_count || clip_count ? "" : "The analysis has finished, and found no calls.",
    failed: `The analysis failed. ${reason}`,
  }[status];
  return [state, ...notes].join(" ").trim();
}

async function followAnalysis(recording, mode) {
  tell(analysisState(recording));
  while (isPending(recording)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    recording = await get(path);
    if (!isPending(recording)) await mode.load();
    tell(analysisState(recording));
  }
}

async function open() {
  // The status is read before the results, so that an analysis can't finish unnoticed in between.
  const [project, grid, recording] = await Promise.all(
    [`projects/${projectId}/`, `${path}spectrogram/`, path].map(get),
  );
  const editing = { queue: new SaveQueue(outbox), history: [] };
  const parts = {
    ...editing,
    view: new Viewport(grid),
    calls: new Calls(path, project, editing),
    tiles: new Tiles(path, grid),
    player: new Player(path, grid),
  };
  const mode = project.clip_s ? clipMode(parts, { project, recording }) : callMode(parts);
  await mode.load();

  byId("model").textContent = project.model ? `Model: ${project.model.title}` : "";
  showToolbar(parts, mode);
  showCallPanel(parts.calls);
  showSaveStatus(parts.queue);
  showOverview(parts, mode);
  const common = commonCommands(parts, showPlot(parts, mode));
  const commands = { ...mode.commands, ...common, ...mode.commands }; // Its own lead the list of keys.
  const search = byId("find-label");
  if (!search.hidden) commands.find = command("Find a label", ["/"], () => search.focus());
  bindKeys(commands, project.labels, mode.choose);
  bindButtons(commands, mode.sources);

  const at = parseFloat(new URLSearchParams(location.search).get("at"));
  mode.open(Number.isNaN(at) ? null : at);
  parts.queue.flush();
  await followAnalysis(recording, mode);
}

open().catch((error) => tell(`${error.message} Reload the page to try again.`));
