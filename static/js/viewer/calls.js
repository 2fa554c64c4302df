// A recording's calls and the selected one. An edit shows at once and is saved behind it.

import { get, getAll, send } from "../api.js";
import { matches, update } from "./save_queue.js";
import { hidesGuesses } from "./sight.js";

const BOX_FIELDS = ["start_s", "end_s", "low_hz", "high_hz", "channel", "label"];

function pick(call, names) {
  return Object.fromEntries(names.map((name) => [name, call[name]]));
}

function assign(call, changes) {
  Object.assign(call, changes);
  if (call.label !== call.proposed_label) call.confidence = null;
  if (!hidesGuesses) return;
  Object.assign(call, { scores: {}, confidence: null });
  if (call.status === "proposed") call.label = null;
}

/**
 * A call is the API's annotation with a `key`, which it has before it has an id. Fires "change",
 * and "saved" with the stretch of time that a saved edit touched as its `detail`.
 */
export class Calls extends EventTarget {
  /** All but the deleted and the hidden, in order of time. */
  list = [];
  selected = null;
  #all = new Map();
  #showsCandidates = true;
  #leftAt = -Infinity;
  #recordingId;
  #path;
  #colors;
  #queue;
  #history;

  constructor(recordingId, project, { queue, history }) {
    super();
    this.labels = project.labels;
    this.#recordingId = recordingId;
    this.#path = `recordings/${recordingId}/annotations/`;
    this.#colors = new Map(project.labels.map(({ name, color }) => [name, color]));
    this.proposesCandidates = project.clip_s !== null;
    this.#history = history;
    this.#queue = queue;
    queue.stores.call = this;
  }

  /** Whether it is only an event at some species' frequency, which no model has weighed. */
  isCandidate(call) {
    return this.proposesCandidates && call.status === "proposed";
  }

  /** Changing its box confirms its label, which a blind operator must have chosen first. */
  mayShape(call) {
    return !hidesGuesses || call.status === "confirmed";
  }

  colorOf(call) {
    return this.#colors.get(call.label) ?? "#ffffff";
  }

  showCandidates(shown) {
    this.#showsCandidates = shown;
    this.#changed();
  }

  /** Fetch all the calls, or those in a `stretch`, and lay the unsaved edits over them. */
  async load(stretch = {}) {
    const annotations = await getAll(this.#path, stretch);
    const edits = this.#queue.edits.filter(({ kind }) => kind === "call");
    const keys = new Map([...this.#all.values(), ...edits].map(({ id, key }) => [id, key]));
    const listed = new Set(annotations.map(({ id }) => id));
    const { start_s = 0, end_s = Infinity } = stretch;
    for (const call of this.#all.values()) {
      const unlisted = call.start_s >= start_s && call.start_s < end_s && !listed.has(call.id);
      if (unlisted && call.status === "proposed") this.#all.delete(call.key);
    }
    for (const annotation of annotations) {
      const key = keys.get(annotation.id) ?? annotation.id;
      if (annotation.version >= (this.#all.get(key)?.version ?? 0)) this.#take(key, annotation);
    }
    for (const { key, id, version, box } of edits) {
      if (!this.#all.has(key)) this.#take(key, { id, version, ...box });
    }
    this.#changed();
  }

  /** The call with an id, even a rejected one, or null if it is of another recording. */
  async fetch(id) {
    const known = () => [...this.#all.values()].find((call) => call.id === id);
    if (known()) return known();
    const annotation = await get(`annotations/${id}/`);
    if (annotation.recording !== this.#recordingId) return null;
    this.#take(known()?.key ?? id, annotation);
    this.#changed();
    return known();
  }

  select(call) {
    this.selected = call;
    this.dispatchEvent(new Event("change"));
  }

  /** The next call, or with a `step` of -1 the previous one. With none selected, start in `view`. */
  neighbour(step, view) {
    if (this.selected) return this.list[this.list.indexOf(this.selected) + step];
    const { low, high } = view.time;
    const resume = this.#leftAt >= low && this.#leftAt <= high;
    if (step > 0) return this.list.find((call) => call.start_s >= (resume ? this.#leftAt : low));
    return this.list.findLast((call) => call.start_s < (resume ? this.#leftAt : high));
  }

  /** The next call in `view` that could be part of the same one. Among species, it is of its kind. */
  follower(call, view) {
    for (let at = this.list.indexOf(call) + 1; this.list[at]?.start_s < view.time.high; at++) {
      const other = this.list[at];
      const alike = !this.proposesCandidates || matches(other, pick(call, ["label", "status"]));
      if (alike && other.channel === call.channel) return other;
    }
    return null;
  }

  /** Add a box. If it has no label, the server gives it one. */
  add(box) {
    const call = { key: `drawn-${Date.now()}-${Math.random()}`, status: "rejected", ...box };
    this.#all.set(call.key, call);
    this.change(call, {});
  }

  /** Change some of a call's fields. Any change but deleting confirms it. */
  change(call, changes) {
    const before = pick(call, [...Object.keys(changes), "status"]);
    const after = { status: "confirmed", ...changes };
    const restore = (fields, view) => {
      this.#apply(call, fields);
      view.reveal(call);
    };
    this.#history.record({
      undo: (view) => {
        // Its label was hidden, or the server's label for a new box hadn't arrived.
        if ("label" in before) before.label ??= call.proposed_label ?? call.label;
        restore(before, view);
      },
      redo: (view) => restore(after, view),
    });
    this.#apply(call, after);
  }

  /** Cut a call in two at a time. Both parts keep its label, and the first stays selected. */
  split(call, seconds) {
    this.#history.together(() => {
      this.add({ ...pick(call, BOX_FIELDS), start_s: seconds });
      this.change(call, { end_s: seconds });
    });
  }

  /** Stretch a call over a later one, which is rejected. */
  merge(call, later) {
    this.#history.together(() => {
      this.remove(later);
      this.change(call, {
        end_s: Math.max(call.end_s, later.end_s),
        low_hz: Math.min(call.low_hz, later.low_hz),
        high_hz: Math.max(call.high_hz, later.high_hz),
      });
    });
  }

  relabel(call, { name }) {
    if (call.label !== name || call.status !== "confirmed") this.change(call, { label: name });
  }

  remove(call) {
    this.#leftAt = call.start_s;
    this.change(call, { status: "rejected" });
  }

  async save({ id, version, changes, box, tries }) {
    if (id) return update(`annotations/${id}/`, changes, version);
    // An earlier try may have arrived although its answer didn't.
    const earlier = tries > 1 ? await getAll(this.#path, pick(box, ["start_s", "end_s"])) : [];
    const place = pick(box, ["start_s", "end_s", "low_hz", "channel"]);
    return earlier.find((other) => matches(other, place)) ?? send("POST", this.#path, box);
  }

  saved({ key, touched }, annotation) {
    this.#take(key, annotation);
    this.#changed();
    this.dispatchEvent(new CustomEvent("saved", { detail: touched }));
  }

  #apply(call, changes) {
    const { start_s, end_s } = call;
    assign(call, changes);
    this.#queue.add({
      kind: "call",
      ...pick(call, ["key", "id", "version"]),
      changes,
      box: pick(call, BOX_FIELDS),
      touched: { start_s: Math.min(start_s, call.start_s), end_s: Math.max(end_s, call.end_s) },
    });
    this.selected = call;
    this.#changed();
  }

  #take(key, annotation) {
    const call = this.#all.get(key) ?? { key };
    assign(call, annotation);
    for (const edit of this.#queue.editsOf(key)) assign(call, edit.changes);
    this.#all.set(key, call);
  }

  #changed() {
    this.list = [...this.#all.values()]
      .filter((call) => call.status !== "rejected" && (this.#showsCandidates || !this.isCandidate(call)))
      .sort((a, b) => a.start_s - b.start_s || a.channel - b.channel);
    this.select(this.list.includes(this.selected) ? this.selected : null);
  }
}
