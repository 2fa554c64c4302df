// A recording's clips and the current one. A tag shows at once and is saved behind it.

import { get, getAll } from "../../api.js";
import { update } from "../save_queue.js";
import { hidesGuesses } from "../sight.js";

const UNREVIEWED = { reviewed: false };

function union(...lists) {
  return [...new Set(lists.flat())];
}

/** The species that a person has tagged without a box. */
function tagged({ labels, boxed }) {
  return labels.filter((name) => !boxed.includes(name));
}

function assign(clip, { labels }) {
  Object.assign(clip, { reviewed: Boolean(labels), labels: union(labels ?? [], clip.boxed) });
}

/** What a person would accept: their own labels and, until they review it, the model's. */
export function suggestion(clip) {
  const found = clip.reviewed ? [] : clip.tags.filter(({ present }) => present);
  return union(clip.labels, found.map(({ label }) => label));
}

/** Fires "change". A clip is the API's, with its `index` in the recording. */
export class Clips extends EventTarget {
  list = [];
  current = null;
  #byStart = new Map();
  #refreshing = null;
  #path;
  #queue;
  #history;

  constructor(recordingPath, { queue, history }) {
    super();
    this.#path = `${recordingPath}clips/`;
    this.#history = history;
    this.#queue = queue;
    queue.stores.clip = this;
  }

  async load() {
    this.list = (await getAll(this.#path)).map((clip, index) => this.#take({ ...clip, index }));
    this.select(this.list.includes(this.current) ? this.current : null);
  }

  /** Fetch a stretch again, as its boxes have changed. */
  refresh(stretch) {
    const fetched = async (earlier) => {
      await earlier?.catch(() => {});
      for (const clip of await getAll(this.#path, stretch)) this.#take(clip);
      this.select(this.current);
    };
    return (this.#refreshing = fetched(this.#refreshing));
  }

  at(seconds) {
    return this.list.findLast((clip) => clip.start_s <= seconds) ?? null;
  }

  select(clip) {
    this.current = clip;
    this.dispatchEvent(new Event("change"));
  }

  /** Review a clip: it holds these species, and any that are boxed. */
  tag(clip, labels) {
    this.#change(clip, { labels: tagged({ labels, boxed: clip.boxed }) });
  }

  /** Taking away the last species leaves the clip unreviewed, so "no frogs" is never a slip. */
  toggle(clip, name) {
    if (clip.boxed.includes(name)) return this.tag(clip, clip.labels);
    if (!clip.labels.includes(name)) return this.tag(clip, [...clip.labels, name]);
    const others = clip.labels.filter((other) => other !== name);
    return others.length ? this.tag(clip, others) : this.clear(clip);
  }

  clear(clip) {
    this.#change(clip, UNREVIEWED);
  }

  async save({ id, version, changes, start_s }) {
    await this.#refreshing?.catch(() => {});
    const clip = this.at(start_s);
    const path = `clips/${id ?? clip.id}/`;
    const send = ({ boxed }) =>
      update(path, changes.labels ? { labels: union(changes.labels, boxed) } : changes, version);
    // The server refuses to leave out a boxed species, and may know of boxes that this page doesn't.
    return send(clip).catch(async (error) =>
      error.status === 400 ? send(await get(path)) : Promise.reject(error),
    );
  }

  saved(edit, clip) {
    this.#take(clip);
    this.select(this.current);
  }

  #change(clip, changes) {
    const before = clip.reviewed ? { labels: tagged(clip) } : UNREVIEWED;
    const restore = (state) => (view) => {
      this.#apply(clip, state);
      view.time.reveal(clip.start_s, clip.end_s);
    };
    this.#history.record({ undo: restore(before), redo: restore(changes) });
    this.#apply(clip, changes);
  }

  #apply(clip, changes) {
    const { id, version, start_s } = clip;
    assign(clip, changes);
    this.#queue.add({ kind: "clip", key: `clip-${start_s}`, id, version, changes, start_s });
    this.select(clip);
  }

  #take(fetched) {
    if (hidesGuesses) fetched.tags = [];
    const clip = this.#byStart.get(fetched.start_s) ?? fetched;
    if (clip.id !== fetched.id || clip.version <= fetched.version) Object.assign(clip, fetched);
    for (const edit of this.#queue.editsOf(`clip-${clip.start_s}`)) assign(clip, edit.changes);
    this.#byStart.set(clip.start_s, clip);
    return clip;
  }
}
