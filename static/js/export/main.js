// The Export tab: filters, and a link for each format that follows them.

import { API, get, getAll } from "../api.js";
import { byId, element, pageData, showError } from "../dom.js";
import { count, number } from "../format.js";
import { checklist } from "./checklist.js";

const { id, hasClips } = pageData();
const project = `projects/${id}/`;
const form = byId("filters");
let latest = 0;

function formatRow(format, query, total) {
  const tooMany = format.max_boxes && total > format.max_boxes;
  const limit = tooMany && `Choose up to ${number(format.max_boxes)} at a time.`;
  const link = element(
    "a",
    { className: "button", download: "" },
    `Download ${format.file.slice(format.file.lastIndexOf("."))}`,
  );
  if (!tooMany) link.href = `${API}${project}${format.file}?${query}`;
  link.append(element("span", { className: "unseen" }, ` for ${format.title}`));
  const text = element("p", { className: limit ? "note" : "hint" }, limit || format.description);
  return element("li", {}, element("strong", {}, format.title), text, link);
}

function hold(text) {
  byId("chosen").textContent = text;
  for (const link of byId("formats").querySelectorAll("a")) link.removeAttribute("href");
}

async function refresh(labels, recordings) {
  const turn = ++latest;
  if (labels?.length === 0) return hold(`Choose at least one ${hasClips ? "species" : "label"}.`);
  if (recordings?.length === 0) return hold("Choose at least one recording.");
  hold("Counting…");
  const query = new URLSearchParams(new FormData(form));
  for (const label of labels ?? []) query.append("label", label);
  if (recordings) query.set("recording", recordings.join());
  const { formats, calls, tags } = await get(`${project}exports/?${query}`);
  if (turn !== latest) return;
  byId("formats").replaceChildren(...formats.map((each) => formatRow(each, query, calls + tags)));
  byId("chosen").textContent = hasClips
    ? `${count(tags, "species tag")} and ${count(calls, "boxed call")}`
    : count(calls, "call");
}

async function start() {
  const [labels, recordings] = await Promise.all(
    ["labels/", "recordings/"].map((list) => getAll(project + list)),
  );
  const chosenLabels = checklist(
    byId("labels"),
    labels.map(({ name, description }) => ({ value: name, name, words: description })),
  );
  const chosenRecordings = checklist(
    byId("recordings"),
    recordings.map(({ id: value, name, metadata }) => ({
      value,
      name,
      words: Object.values(metadata).join(" "),
    })),
  );
  form.onchange = (event) => {
    if (event?.target.type !== "search") refresh(chosenLabels(), chosenRecordings()).catch(showError);
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onchange();
}

start().catch(showError);
