// Sends files a few at a time. A file is listed while it is sent, and after that if it needs a look.

import { upload } from "../api.js";
import { button, byId, element, warnOnLeaving } from "../dom.js";
import { count, number } from "../format.js";

const AT_ONCE = 2;

export class Uploads {
  #path;
  #onArrival;
  #waiting = [];
  #sending = 0;
  #outcomes = { uploaded: 0, "already here": 0, failed: 0 };

  constructor(path, onArrival) {
    this.#path = path;
    this.#onArrival = onArrival;
    byId("clear-uploads").onclick = () => this.#clear();
    warnOnLeaving(() => this.#sending > 0);
  }

  add(files) {
    if (!byId("expansion").reportValidity()) return;
    const expansion = byId("expansion").value;
    for (const file of files) this.#waiting.push({ ...file, expansion });
    this.#advance();
  }

  #advance() {
    while (this.#sending < AT_ONCE && this.#waiting.length) this.#send(this.#waiting.shift());
    const left = this.#sending + this.#waiting.length;
    const parts = Object.entries({ ...this.#outcomes, "to go": left })
      .filter(([, amount]) => amount)
      .map(([what, amount], index) => `${index ? number(amount) : count(amount, "file")} ${what}`);
    byId("upload-summary").textContent = parts.join(", ");
    byId("uploads").hidden = !parts.length;
    byId("clear-uploads").hidden = left > 0;
  }

  async #send(job) {
    const progress = element("progress", { value: 0, ariaLabel: `Upload of ${job.name}` });
    const row = element("li", {}, element("span", {}, job.name), progress);
    byId("upload-list").prepend(row);
    const form = new FormData();
    form.set("file", job.file);
    form.set("name", job.name);
    if (job.expansion) form.set("time_expansion", job.expansion);

    this.#sending++;
    try {
      const { status, body } = await upload(this.#path, form, (done) => (progress.value = done));
      const isNew = status === 201;
      this.#outcomes[isNew ? "uploaded" : "already here"]++;
      if (isNew) row.remove();
      else progress.replaceWith(element("span", { className: "hint" }, `Same as ${body.name}`));
      this.#onArrival();
    } catch (error) {
      this.#outcomes.failed++;
      progress.replaceWith(
        element("span", { className: "error" }, error.message),
        button("Try again", () => this.#retry(job, row)),
      );
    }
    this.#sending--;
    this.#advance();
  }

  #retry(job, row) {
    row.remove();
    this.#outcomes.failed--;
    this.#waiting.push(job);
    this.#advance();
  }

  #clear() {
    for (const outcome in this.#outcomes) this.#outcomes[outcome] = 0;
    byId("upload-list").replaceChildren();
    this.#advance();
  }
}
