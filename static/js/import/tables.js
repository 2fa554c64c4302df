// The preview of an import, and the import itself.

import { getAll, upload } from "../api.js";
import { byId, element, pageData } from "../dom.js";
import { count, number } from "../format.js";
import { mappingRow } from "./mapping_row.js";
import { matchRow } from "./match_row.js";
import { folded, show, showOutcome, step } from "./stage.js";
import { zip } from "./zip.js";

const MAX_BYTES = 500e6;
const SHOWN_AT_ONCE = 200;
const { id, hasClips } = pageData();
const path = `projects/${id}/imports/`;
let draft;

/** Show what importing these files would do, and say whether any is a table of calls. */
export async function previewTables(files) {
  if (files.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error(`That is more than the limit of ${MAX_BYTES / 1e6} MB. Import it in parts.`);
  }
  const isZip = ({ name }) => /^[^/]+\.zip$/i.test(name);
  const [loose, recordings, labels] = await Promise.all([
    zip(files.filter((each) => !isZip(each))),
    getAll(`projects/${id}/recordings/`),
    getAll(`projects/${id}/labels/`),
  ]);
  const zips = files.filter(isZip).map(({ file }) => file);
  draft = {
    zips: zips.length < files.length ? [...zips, loose] : zips,
    names: new Map(recordings.map((recording) => [recording.id, recording.name])),
    labels: labels.map((label) => label.name),
    matches: new Map(),
    mappings: new Map(),
    order: new Map(),
    shown: SHOWN_AT_ONCE,
  };
  const options = recordings.map(({ name }) => element("option", { value: name }));
  byId("recording-names").replaceChildren(...options);
  if (hasClips) byId("every-call").checked = false;
  await refresh();
  return draft.plan.tables.some((table) => table.format || table.fault);
}

async function post(address) {
  const form = new FormData();
  for (const file of draft.zips) form.append("files", file, file.name ?? "tables.zip");
  const choices = {
    matches: [...draft.matches.values()],
    labels: [...draft.mappings.values()],
    skip_unmatched: true,
    every_call: hasClips && byId("every-call").checked,
  };
  form.append("choices", JSON.stringify(choices));
  return (await upload(address, form)).body;
}

const keyOf = ({ table, file }) => JSON.stringify([table, file]);
const isBlocking = (table) => table.fault && !table.left_out;
const urgency = (table) => (table.fault ? 0 : table.recording ? 2 : table.format ? 1 : 3);

async function refresh() {
  draft.plan = await post(`${path}preview/`);
  // What needs a look comes first, but a row stays in its place once it has been put right.
  for (const table of draft.plan.tables) {
    if (!draft.order.has(keyOf(table))) draft.order.set(keyOf(table), urgency(table));
  }
  draft.plan.tables.sort((a, b) => draft.order.get(keyOf(a)) - draft.order.get(keyOf(b)));
  render();
  show("tables-preview");
}

function choose(choices, key, choice) {
  choices.set(key, choice);
  step("Checking…", refresh);
}

function render() {
  const { tables, labels, unchecked } = draft.plan;
  const matches = tables.slice(0, draft.shown).map((table, at) =>
    matchRow(table, {
      id: `match-${at}`,
      names: draft.names,
      onChoice: (recording) =>
        choose(draft.matches, keyOf(table), { table: table.table, file: table.file, recording }),
    }),
  );
  byId("matches").replaceChildren(...matches);
  byId("more-matches").hidden = tables.length <= draft.shown;

  const added = labels.filter((label) => label.new).map((label) => label.label);
  const mappings = labels.map((label, at) =>
    mappingRow(label, {
      id: `mapping-${at}`,
      known: draft.labels,
      added,
      onChoice: (choice) => choose(draft.mappings, label.written, choice),
    }),
  );
  byId("mapping").replaceChildren(...mappings);
  byId("mapping-table").hidden = !labels.length;
  byId("unchecked").textContent = unchecked
    ? `${count(unchecked, "call")} will be labelled by Callbox and stay unconfirmed.`
    : "";
  summarize(tables);
}

function summarize(tables) {
  const taken = tables.filter((table) => table.recording);
  const rows = taken.reduce((sum, table) => sum + table.rows, 0);
  const recordings = new Set(taken.map((table) => table.recording)).size;
  const lost = tables.reduce((sum, table) => sum + (table.recording ? 0 : table.rows), 0);
  const faults = tables.filter(isBlocking).length;
  byId("tables-summary").textContent = [
    `${count(rows, "row")} for ${count(recordings, "recording")}.`,
    lost ? `${count(lost, "row")} with no recording will be left out.` : "",
    faults ? `Correct or leave out ${count(faults, "faulty table")} first.` : "",
  ].join(" ");
  byId("import-tables").disabled = faults > 0 || !taken.length;
}

function report(counts) {
  const line = (amount, text) => amount > 0 && element("p", {}, text);
  const { added, replaced, unchanged, kept, labels_added: labels } = counts;
  const done = [
    added + replaced > 0 && count(added + replaced, "call"),
    counts.clips_reviewed > 0 && count(counts.clips_reviewed, "reviewed clip"),
  ].filter(Boolean);
  const link = (text, tab) => element("a", { className: "button", href: `../${tab}/` }, text);
  showOutcome(
    done.length ? `Imported ${done.join(" and ")}.` : "There was nothing new to import.",
    line(replaced, `In place of the model's proposals: ${number(replaced)}`),
    line(unchanged, `In the project already: ${number(unchanged)}`),
    line(kept, `Left as a person had decided: ${number(kept)}`),
    line(labels.length, `New ${hasClips ? "species" : "labels"}: ${labels.join(", ")}`),
    folded(`Left out: ${count(counts.tables_left_out.length, "table")}`, counts.tables_left_out),
    element("p", { className: "row" }, link("Review them", "review"), link("Train a model", "models")),
  );
}

byId("more-matches").firstElementChild.onclick = () => {
  draft.shown += SHOWN_AT_ONCE;
  render();
};
byId("every-call")?.addEventListener("change", () => step("Checking…", refresh));
byId("import-tables").onclick = () =>
  step("Measuring and importing the calls. Many recordings take a few minutes…", async () =>
    report(await post(path)),
  );
