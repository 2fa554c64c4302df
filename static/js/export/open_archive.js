// Opening a project's archive, on the list of projects.

import { upload } from "../api.js";
import { byId, warnOnLeaving } from "../dom.js";

const PIECE_BYTES = 64 * 2 ** 20;
const [pick, input, progress, state] = ["pick", "file", "progress", "state"].map((part) =>
  byId(`archive-${part}`),
);

/** Sent in pieces, since a season of audio is more than one request may hold. */
async function send(file) {
  for (let offset = 0; ; offset += PIECE_BYTES) {
    const piece = file.slice(offset, offset + PIECE_BYTES);
    const form = new FormData();
    form.set("file", piece, "archive.zip");
    form.set("offset", offset);
    form.set("size", file.size);
    const { body } = await upload("archives/", form, (share) => {
      progress.value = (offset + share * piece.size) / file.size;
      if (progress.value === 1) state.textContent = "Checking and unpacking…";
    });
    if (body) return body;
  }
}

function show({ busy, text, failed = false }) {
  pick.disabled = busy;
  Object.assign(progress, { hidden: !busy, value: 0 });
  Object.assign(state, { textContent: text, className: failed ? "error" : "hint" });
}

pick.onclick = () => input.click();
input.onchange = async () => {
  const [file] = input.files;
  if (!file) return;
  show({ busy: true, text: `Uploading ${file.name}…` });
  try {
    if (!file.size) throw new Error("This file is empty. Its download may have broken off.");
    const project = await send(file);
    show({ busy: false, text: "" });
    location.assign(`/projects/${project.id}/`);
  } catch (error) {
    show({ busy: false, text: error.message, failed: true });
  }
  input.value = "";
};
warnOnLeaving(() => pick.disabled);
