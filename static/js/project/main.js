// One project: its uploads, recordings and settings.

import { askToAnalyze } from "../analyses.js";
import { get, send } from "../api.js";
import { ask } from "../dialog.js";
import { byId, pageData, showError } from "../dom.js";
import { count } from "../format.js";
import { onFilesChosen } from "./file_choice.js";
import { RecordingsTable } from "./recordings_table.js";
import { showSettings } from "./settings_form.js";
import { Uploads } from "./uploads.js";

const { id, settingsSchema } = pageData();
const path = `projects/${id}/`;
const table = new RecordingsTable(path);

function deleteProject(project) {
  ask({
    title: `Delete ${project.name}?`,
    text: `Its ${count(table.total, "recording")}, every label and correction, and its models will be deleted for good.`,
    action: "Delete project",
    dangerous: true,
    run: () => send("DELETE", path).then(() => location.assign("/")),
  });
}

function showProject(project) {
  byId("model").textContent = project.model?.title ?? "None yet. Tag some clips, then train one.";
  byId("delete-project").onclick = () => deleteProject(project);
  showSettings(settingsSchema, project.settings, (settings) => send("PATCH", path, { settings }));
}

const uploads = new Uploads(`${path}recordings/`, () => table.refreshSoon());
onFilesChosen((files) => uploads.add(files));
byId("analyze-all").onclick = () => askToAnalyze(path).then(() => table.refreshSoon());
get(path).then(showProject, showError);
