// One project: its uploads, recordings and settings.

import { get, send } from "../api.js";
import { byId, pageData, showError } from "../dom.js";
import { confirm } from "./confirm.js";
import { onFilesChosen } from "./file_choice.js";
import { RecordingsTable } from "./recordings_table.js";
import { showSettings } from "./settings_form.js";
import { Uploads } from "./uploads.js";

const { id, settingsSchema } = pageData();
const path = `projects/${id}/`;

async function deleteProject(project) {
  const sure = await confirm({
    title: `Delete ${project.name}?`,
    text: "All its recordings, their calls and every correction will be deleted for good.",
    action: "Delete project",
    dangerous: true,
  });
  if (!sure) return;
  await send("DELETE", path);
  location.assign("/");
}

function showProject(project) {
  byId("model").textContent = project.model?.title ?? "This project has no model yet.";
  byId("delete-project").onclick = () => deleteProject(project).catch(showError);
  showSettings(settingsSchema, project.settings, (settings) => send("PATCH", path, { settings }));
}

const table = new RecordingsTable(id);
const uploads = new Uploads(`${path}recordings/`, () => table.refreshSoon());
onFilesChosen((files) => uploads.add(files));
table.refresh();
get(path).then(showProject, showError);
