// Sends edits to the server one at a time, in order. Each waits in the browser's storage until it
// is saved or given up by the user, so that it outlasts a reload or a server that is down.
//
// An edit is { key, id, version, changes, box }: `key` names the call in this page, `id` and
// `version` name it on the server once it is there, and `box` is all that it takes to create it.

import { get, getAll, send } from "../api.js";

const RETRY_MS = 2000;
const REFUSALS = [400, 404, 409];

function matches(annotation, fields) {
  return Object.entries(fields).every(([name, value]) => annotation[name] === value);
}

/** Fires "change" when `edits` or `problem` has changed. */
export class SaveQueue extends EventTarget {
  /** Why the first edit isn't saved: an error, which is `refused` if trying again can't help. */
  problem = null;
  onSaved = () => {};
  #path;
  #outbox;
  #sending = false;
  #timer;
  #lastStamp = 0;

  constructor(recordingPath, outbox) {
    super();
    this.#path = `${recordingPath}annotations/`;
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

  async flush() {
    clearTimeout(this.#timer);
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (this.edits.length) {
        this.#changed();
        const edit = this.edits[0];
        this.#finish(edit, await (edit.id ? this.#update(edit) : this.#create(edit)));
      }
    } catch (error) {
      this.problem = Object.assign(error, { refused: REFUSALS.includes(error.status) });
      if (!error.refused) this.#timer = setTimeout(() => this.flush(), RETRY_MS);
    }
    this.#sending = false;
    this.#changed();
  }

  /** Save the refused edit over somebody else's, or as a new box if its call has gone. */
  insist() {
    const gone = this.problem.status === 404;
    this.#store(Object.assign(this.edits[0], { version: undefined }, gone && { id: undefined }));
    this.flush();
  }

  /** Drop the refused edit, and the later ones to the same call. */
  giveUp() {
    this.editsOf(this.edits[0].key).forEach((edit) => this.#remove(edit));
    this.problem = null;
    this.flush();
  }

  async #create(edit) {
    const { start_s, end_s, low_hz, channel } = edit.box;
    // An earlier try may have arrived although its answer didn't.
    const earlier = edit.tried ? await getAll(this.#path) : [];
    const same = earlier.find((other) => matches(other, { start_s, end_s, low_hz, channel }));
    this.#store(Object.assign(edit, { tried: true }));
    return same ?? send("POST", this.#path, edit.box);
  }

  async #update({ id, version, changes }) {
    const path = `annotations/${id}/`;
    try {
      return await send("PATCH", path, { ...changes, version });
    } catch (error) {
      const present = error.status === 409 && (await get(path));
      if (present && matches(present, changes)) return present;
      throw error;
    }
  }

  #finish(edit, annotation) {
    this.problem = null;
    const { id, version } = annotation;
    // A box is always created confirmed, so an edit that deletes it has a second step.
    if (annotation.status === edit.changes.status) this.#remove(edit);
    for (const later of this.editsOf(edit.key)) this.#store(Object.assign(later, { id, version }));
    this.onSaved(edit.key, annotation);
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
