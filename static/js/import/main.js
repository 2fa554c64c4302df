// Importing tables of calls and sheets of metadata.

import { send } from "../api.js";
import { byId, pageData, warnOnLeaving } from "../dom.js";
import { count } from "../format.js";
import { onFilesChosen } from "../project/file_choice.js";
import { previewSheet } from "./sheet.js";
import { isBusy, show, showOutcome, step } from "./stage.js";
import { previewTables } from "./tables.js";

const AUDIO = /\.(wave?|flac|mp3|ogg|opus|wac|w4v|w64|rf64|aif[cf]?)$/i;

async function take(chosen) {
  const files = chosen.filter(({ name }) => !AUDIO.test(name));
  show(null);
  if (!files.length) throw new Error("There are no tables here. Recordings go on the Recordings tab.");
  const hasCalls = await previewTables(files);
  // A sheet that was dropped on the page is no table of calls.
  if (!hasCalls && files.length === 1) await previewSheet(files[0].file).catch(() => {});
}

onFilesChosen((files) => step("Reading the tables…", () => take(files)));

byId("pick-sheet").onclick = () => byId("sheet").click();
byId("sheet").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  step("Reading the sheet…", () => {
    show(null);
    return previewSheet(file);
  });
};

byId("classify")?.addEventListener("click", () =>
  step("Classifying…", async () => {
    const { classified } = await send("POST", `projects/${pageData().id}/imports/classify/`);
    showOutcome(`Classified ${count(classified, "imported call")}.`);
  }),
);

for (const cancel of document.querySelectorAll(".cancel")) cancel.onclick = () => show(null);
warnOnLeaving(isBusy);
