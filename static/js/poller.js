const BUSY_MS = 500;
const IDLE_MS = 10_000;

/** Keeps part of a page up to date: often while the server is at work, and seldom otherwise. */
export class Poller {
  #load;
  #show;
  #onError;
  #timer;
  #dueAt = Infinity;
  #latest = 0;

  /** `show` takes what `load` resolved to, and returns whether the server is still at work. */
  constructor({ load, show, onError }) {
    this.#load = load;
    this.#show = show;
    this.#onError = onError;
  }

  async refresh() {
    const turn = ++this.#latest;
    try {
      const loaded = await this.#load();
      if (turn === this.#latest) this.refreshWithin(this.#show(loaded) ? BUSY_MS : IDLE_MS);
    } catch (error) {
      this.#onError(`Not up to date. ${error.message}`);
      this.refreshWithin(IDLE_MS);
    }
  }

  refreshWithin(delayMs) {
    if (performance.now() + delayMs >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delayMs;
    this.#timer = setTimeout(() => {
      this.#dueAt = Infinity;
      this.refresh();
    }, delayMs);
  }
}
