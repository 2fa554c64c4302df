// Files and folders, dropped or picked, as a list of { file, name }.

import { byId, showError } from "../dom.js";

const HIDDEN = /(^|\/)(\.|Thumbs\.db$|desktop\.ini$)/i;

async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, name: entry.fullPath.slice(1) }];
  }
  const reader = entry.createReader();
  const children = [];
  // A folder is listed in batches, ending with an empty one.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return (await Promise.all(children.map(filesIn))).flat();
    children.push(...batch);
  }
}

function named(file) {
  return { file, name: file.webkitRelativePath || file.name };
}

async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : [named(item.getAsFile())];
  });
  return (await Promise.all(lists)).flat();
}

/** Call `take` with each choice, in order of name and without the system's hidden files. */
export function onFilesChosen(take) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const choose = (files) =>
    take(files.filter(({ name }) => !HIDDEN.test(name)).sort((a, b) => compare(a.name, b.name)));

  for (const kind of ["files", "folder"]) {
    const input = byId(kind);
    byId(`pick-${kind}`).onclick = () => input.click();
    input.onchange = () => {
      choose([...input.files].map(named));
      input.value = "";
    };
    if (input.files.length) input.onchange(); // They were chosen before this script had loaded.
  }

  // The whole page takes drops: a near miss would otherwise open the file in its place.
  const highlight = (on) => byId("drop").classList.toggle("over", on);
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    dropped(event.dataTransfer).then(choose, showError);
  });
}
