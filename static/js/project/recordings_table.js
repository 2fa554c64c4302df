// A live table of one page of recordings, so its cost doesn't grow with the project.

import { get } from "../api.js";
import { byId } from "../dom.js";
import { number } from "../format.js";
import { recordingRow } from "./recording_row.js";

const PAGE_SIZE = 100;
const SOON_MS = 100;
const BUSY_MS = 500;
const IDLE_MS = 10_000;
const JOB_STATES = { done: "analysed", running: "analysing", queued: "queued", failed: "failed" };

export class RecordingsTable {
  #projectId;
  #page = Math.max(parseInt(new URLSearchParams(location.search).get("page")) || 1, 1);
  #rows = new Map();
  #timer;
  #dueAt = Infinity;
  #latest = 0;

  constructor(projectId) {
    this.#projectId = projectId;
    byId("previous-page").onclick = () => this.#turn(-1);
    byId("next-page").onclick = () => this.#turn(1);
  }

  refreshSoon() {
    this.#refreshWithin(SOON_MS);
  }

  async refresh() {
    const turn = ++this.#latest;
    try {
      const totals = await get(`/projects/${this.#projectId}/totals/`);
      const total = Object.values(totals).reduce((sum, amount) => sum + amount, 0);
      const pages = Math.max(Math.ceil(total / PAGE_SIZE), 1);
      this.#page = Math.min(Math.max(this.#page, 1), pages);
      const query = `page_size=${PAGE_SIZE}&page=${this.#page}`;
      const { results } = await get(`projects/${this.#projectId}/recordings/?${query}`);
      if (turn !== this.#latest) return;
      this.#showTotals(totals, pages);
      this.#showRows(results);
      this.#refreshWithin(totals.queued || totals.running ? BUSY_MS : IDLE_MS);
    } catch (error) {
      byId("totals").textContent = `Not up to date. ${error.message}`;
      this.#refreshWithin(IDLE_MS);
    }
  }

  #refreshWithin(delayMs) {
    if (performance.now() + delayMs >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delayMs;
    this.#timer = setTimeout(() => {
      this.#dueAt = Infinity;
      this.refresh();
    }, delayMs);
  }

  #turn(step) {
    this.#page += step;
    history.replaceState(null, "", `?page=${this.#page}`);
    this.refresh();
  }

  #showTotals(totals, pages) {
    byId("totals").textContent = Object.entries(JOB_STATES)
      .filter(([state]) => totals[state])
      .map(([state, name]) => `${number(totals[state])} ${name}`)
      .join(" · ");
    byId("pager").hidden = pages === 1;
    byId("page-number").textContent = `Page ${this.#page} of ${pages}`;
    byId("previous-page").disabled = this.#page === 1;
    byId("next-page").disabled = this.#page === pages;
  }

  /** Rows that haven't changed stay in place, so that they keep the focus and any click on them. */
  #showRows(recordings) {
    const rows = new Map(
      recordings.map((recording) => {
        const key = JSON.stringify(recording);
        return [key, this.#rows.get(key) ?? recordingRow(recording, () => this.refresh())];
      }),
    );
    for (const [key, row] of this.#rows) if (!rows.has(key)) row.remove();
    const body = byId("recordings");
    [...rows.values()].forEach((row, index) => {
      if (body.rows[index] !== row) body.insertBefore(row, body.rows[index] ?? null);
    });
    this.#rows = rows;
    byId("table").hidden = !rows.size;
    byId("no-recordings").hidden = rows.size > 0;
  }
}
