// A live table of one page of recordings, so its cost doesn't grow with the project.

import { showTotals } from "../analyses.js";
import { get } from "../api.js";
import { byId, setChildren } from "../dom.js";
import { Poller } from "../poller.js";
import { recordingRow } from "./recording_row.js";
import { Selection } from "./selection.js";

const PAGE_SIZE = 100;
const SOON_MS = 100;

export class RecordingsTable {
  total = 0;
  #page = parseInt(new URLSearchParams(location.search).get("page")) || 1;
  #rows = new Map();
  #selection;
  #poller;

  constructor(projectPath) {
    this.#selection = new Selection(projectPath, () => this.refreshSoon());
    this.#poller = new Poller({
      load: () => this.#load(projectPath),
      show: (loaded) => this.#show(loaded),
      onError: (message) => (byId("totals").textContent = message),
    });
    this.#poller.refresh();
    byId("previous-page").onclick = () => this.#turn(-1);
    byId("next-page").onclick = () => this.#turn(1);
  }

  refreshSoon() {
    this.#poller.refreshWithin(SOON_MS);
  }

  get #pages() {
    return Math.max(Math.ceil(this.total / PAGE_SIZE), 1);
  }

  async #load(projectPath) {
    const totals = await get(`${projectPath}analyze/`);
    this.total = Object.values(totals).reduce((sum, amount) => sum + amount, 0);
    this.#page = Math.min(Math.max(this.#page, 1), this.#pages);
    const query = `page_size=${PAGE_SIZE}&page=${this.#page}`;
    return { totals, recordings: (await get(`${projectPath}recordings/?${query}`)).results };
  }

  #show({ totals, recordings }) {
    this.#showPager();
    this.#showRows(recordings);
    this.#selection.show(this.total);
    byId("table").hidden = byId("analyze-all").hidden = !recordings.length;
    byId("no-recordings").hidden = recordings.length > 0;
    return showTotals(totals);
  }

  #turn(step) {
    this.#page += step;
    history.replaceState(null, "", `?page=${this.#page}`);
    this.#poller.refresh();
  }

  #showPager() {
    byId("pager").hidden = this.#pages === 1;
    byId("page-number").textContent = `Page ${this.#page} of ${this.#pages}`;
    byId("previous-page").disabled = this.#page === 1;
    byId("next-page").disabled = this.#page === this.#pages;
  }

  /** Rows that haven't changed are kept, and with them the focus and any click under way. */
  #showRows(recordings) {
    const rows = recordings.map((recording) => {
      const key = JSON.stringify(recording);
      const make = () => recordingRow(recording, this.#selection, () => this.refreshSoon());
      return [key, this.#rows.get(key) ?? make()];
    });
    this.#rows = new Map(rows);
    setChildren(byId("recordings"), [...this.#rows.values()]);
  }
}
