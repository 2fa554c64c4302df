// A project's labels or species.

import { getAll, send } from "../api.js";
import { byId, pageData, showError } from "../dom.js";
import { labelRow, valueOf } from "./label_row.js";

const { id, hasClips } = pageData();
const path = `projects/${id}/labels/`;

async function refresh() {
  const labels = await getAll(path);
  const rows = labels.map((label) => labelRow(label, { labels, hasClips, onChange: refresh }));
  byId("labels").replaceChildren(...rows);
}

async function add(form) {
  const inputs = [...form.querySelectorAll("input")];
  await send("POST", path, Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)])));
  form.reset();
  inputs[0].focus();
  await refresh();
}

byId("new-label").onsubmit = (event) => {
  event.preventDefault();
  add(event.target).catch(showError);
};
refresh().catch(showError);
