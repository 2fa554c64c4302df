// Sends edits to the server one at a time, in order. Each waits in the browser's storage until it
// is saved or given up by the user, so that it outlasts a reload or a server that is down.
//
// An edit is { kind, key, id, version, changes }, with whatever else its store needs. `key` names
// the call or clip in this page, and `id` and `version` name it on the server once it is there.

import { get, send } from "../api.js";

const RETRY_MS = 2000;
const REFUSALS = [400, 404, 409];

export function matches(resource, fields) {
  const text = (value) => JSON.stringify(Array.isArray(value) ? value.toSorted() : value);
  return Object.entries(fields).every(([name, value]) => text(resource[name]) === text(value));
}

/** PATCH a resource. It is no conflict if it has already become what was wanted. */
export async function update(path, changes, version) {
  try {
    return await send("PATCH", path, { ...changes, version });
  } catch (error) {
    const present = error.status === 409 && (await get(path));
    if (present && matches(present, changes)) return present;
    throw error;
  }
}

/** Fires "change" when `edits` or `problem` has changed. */
export class SaveQueue extends EventTarget {
  /** Why the first edit isn't saved: an error, which is `refused` if trying again can't help. */
  problem = null;
  /** By kind of edit. `save(edit)` resolves to the resource, which `saved(edit, resource)` takes. */
  stores = {};
  #outbox;
  #sending = false;
  #timer;
  #lastStamp = 0;

  constructor(outbox) {
    super();
    this.#outbox = outbox;
    this.edits = Object.keys(localStorage)
      .filter((slot) => slot.startsWith(outbox))
      .sort()
      .map((slot) => JSON.parse(localStorage.getItem(slot)));
  }

  add(edit) {
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    this.edits.push({ ...edit, slot: this.#outbox + this.#lastStamp });
    this.#store(this.edits.at(-1));
    if (this.problem) this.#changed();
    else this.flush();
  }

  editsOf(key) {
    return this.edits.filter((edit) => edit.key === key);
  }

  /** Resolves once the edits have been tried, to whether they are all saved. */
  async settled() {
    while (this.edits.length && !this.problem) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    return !this.problem;
  }

  async flush() {
    clearTimeout(this.#timer);
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (this.edits.length) {
        this.#changed();
        const edit = this.edits[0];
        this.#store(Object.assign(edit, { tries: (edit.tries ?? 0) + 1 }));
        this.#finish(edit, await this.stores[edit.kind].save(edit));
      }
    } catch (error) {
      this.problem = Object.assign(error, { refused: REFUSALS.includes(error.status) });
      if (!error.refused) this.#timer = setTimeout(() => this.flush(), RETRY_MS);
    }
    this.#sending = false;
    this.#changed();
  }

  /** Save the refused edit over somebody else's, or anew if what it changed has gone. */
  insist() {
    const gone = this.problem.status === 404;
    this.#store(Object.assign(this.edits[0], { version: undefined }, gone && { id: undefined }));
    this.flush();
  }

  /** Drop the refused edit, and the later ones to the same call or clip. */
  giveUp() {
    this.editsOf(this.edits[0].key).forEach((edit) => this.#remove(edit));
    this.problem = null;
    this.flush();
  }

  #finish(edit, resource) {
    this.problem = null;
    const { id, version } = resource;
    // A box is always created confirmed, so an edit that deletes it has a second step.
    if (edit.id || edit.changes.status !== "rejected") this.#remove(edit);
    for (const later of this.editsOf(edit.key)) this.#store(Object.assign(later, { id, version }));
    this.stores[edit.kind].saved(edit, resource);
  }

  #store(edit) {
    localStorage.setItem(edit.slot, JSON.stringify(edit));
  }

  #remove(edit) {
    this.edits.splice(this.edits.indexOf(edit), 1);
    localStorage.removeItem(edit.slot);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
