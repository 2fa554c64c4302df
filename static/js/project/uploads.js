// Sends files a few at a time. A file is listed while it is sent, and after that if it needs a look.

import { getAll, send } from "../api.js";
import { button, byId, element, showError, warnOnLeaving } from "../dom.js";
import { count, number, percent } from "../format.js";
import { Transfer } from "./transfer.js";

const AT_ONCE = 3;
const UNREADABLE = "This file has changed, moved or can't be read. Choose it again.";

// Browsers differ in which of these a file's stream fails with.
function isReadError(error) {
  return error instanceof DOMException || error instanceof TypeError;
}

function listed(name, ...others) {
  const row = element("li", {}, element("span", {}, name), ...others);
  byId("upload-list").prepend(row);
  return row;
}

export class Uploads {
  #projectPath;
  #onArrival;
  #waiting = [];
  #sending = new Set();
  #unfinished = new Map(); // From each row to its upload's name.
  #outcomes = { uploaded: 0, "already here": 0 };
  #unsent = new Map(); // From each row to its job.

  constructor(projectPath, onArrival) {
    this.#projectPath = projectPath;
    this.#onArrival = onArrival;
    byId("clear-uploads").onclick = () => this.#clear();
    byId("stop-uploads").onclick = () => this.#stop();
    byId("retry-uploads").onclick = () => this.#retry();
    warnOnLeaving(() => this.#sending.size > 0);
    getAll(`${projectPath}uploads/`).then((left) => this.#listUnfinished(left), showError);
  }

  add(files) {
    if (!byId("expansion").reportValidity()) return;
    const expansion = byId("expansion").valueAsNumber || null;
    const names = new Set(files.map(({ name }) => name));
    for (const [row, name] of this.#unfinished) if (names.has(name)) this.#unlist(row);
    for (const file of files) this.#waiting.push({ ...file, expansion });
    this.#advance();
  }

  #listUnfinished(uploads) {
    for (const { id, name, size, received } of uploads) {
      const discard = async () => {
        await send("DELETE", `${this.#projectPath}uploads/${id}/`);
        this.#unlist(row);
        this.#advance();
      };
      const advice = `${percent(received / size)} was sent. Choose it again to go on.`;
      const row = listed(
        name,
        element("span", { className: "note" }, advice),
        button("Discard", () => discard().catch(showError)),
      );
      this.#unfinished.set(row, name);
    }
    this.#advance();
  }

  #unlist(row) {
    row.remove();
    this.#unfinished.delete(row);
    this.#unsent.delete(row);
  }

  #advance() {
    while (this.#sending.size < AT_ONCE && this.#waiting.length) this.#send(this.#waiting.shift());
    const left = this.#sending.size + this.#waiting.length;
    const others = { "not sent": this.#unsent.size, unfinished: this.#unfinished.size, "to go": left };
    const parts = Object.entries({ ...this.#outcomes, ...others })
      .filter(([, amount]) => amount)
      .map(([what, amount], index) => `${index ? number(amount) : count(amount, "file")} ${what}`);
    byId("upload-summary").textContent = parts.join(", ");
    byId("uploads").hidden = !parts.length;
    byId("clear-uploads").hidden = left > 0;
    byId("stop-uploads").hidden = !left;
    byId("retry-uploads").hidden = !this.#unsent.size;
  }

  async #send(job) {
    const words = element("span", { className: "note" });
    const progress = element("progress", { value: 0, ariaLabel: `Upload of ${job.name}` });
    const row = listed(job.name, words, progress);
    const transfer = new Transfer(this.#projectPath, job, ({ share = progress.value, state }) => {
      progress.value = share;
      words.textContent = state;
    });
    this.#sending.add(transfer);
    try {
      const { recording, duplicate } = await transfer.run();
      this.#outcomes[duplicate ? "already here" : "uploaded"]++;
      if (duplicate) listed(job.name, element("span", { className: "hint" }, `Same as ${recording.name}`));
      this.#onArrival();
    } catch (error) {
      this.#listUnsent(job, isReadError(error) ? UNREADABLE : error.message);
    }
    row.remove();
    this.#sending.delete(transfer);
    this.#advance();
  }

  #listUnsent(job, reason) {
    this.#unsent.set(listed(job.name, element("span", { className: "error" }, reason)), job);
  }

  #stop() {
    for (const job of this.#waiting.splice(0).reverse()) this.#listUnsent(job, "Not started.");
    for (const transfer of this.#sending) transfer.cancel();
  }

  #retry() {
    for (const [row, job] of [...this.#unsent].reverse()) {
      this.#unlist(row);
      this.#waiting.push(job);
    }
    this.#advance();
  }

  #clear() {
    for (const outcome in this.#outcomes) this.#outcomes[outcome] = 0;
    for (const row of [...byId("upload-list").children]) this.#unlist(row);
    this.#advance();
  }
}
