// A recording's calls, the selected one, and undo. An edit shows at once and is saved behind it.

const BOX_FIELDS = ["start_s", "end_s", "low_hz", "high_hz", "channel", "label"];

function pick(call, names) {
  return Object.fromEntries(names.map((name) => [name, call[name]]));
}

function assign(call, changes) {
  Object.assign(call, changes);
  if (call.label !== call.proposed_label) call.confidence = null;
}

/** Fires "change". A call is the API's annotation with a `key`, which it has before it has an id. */
export class Calls extends EventTarget {
  /** All but the deleted, in order of time. */
  list = [];
  selected = null;
  #all = new Map();
  #undoable = [];
  #leftAt = -Infinity;
  #colors;
  #queue;

  constructor(labels, queue) {
    super();
    this.labels = labels;
    this.#colors = new Map(labels.map(({ name, color }) => [name, color]));
    this.#queue = queue;
    queue.onSaved = (key, annotation) => {
      this.#take(key, annotation);
      this.#changed();
    };
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  colorOf(call) {
    return this.#colors.get(call.label) ?? "#ffffff";
  }

  /** Take the server's list, and lay the edits that are still unsaved over it. */
  load(annotations) {
    const known = [...this.#all.values(), ...this.#queue.edits];
    const keys = new Map(known.map(({ id, key }) => [id, key]));
    const listed = new Set(annotations.map(({ id }) => id));
    for (const { key, id, status } of this.#all.values()) {
      if (status === "proposed" && !listed.has(id)) this.#all.delete(key);
    }
    for (const annotation of annotations) {
      const key = keys.get(annotation.id) ?? annotation.id;
      if (annotation.version >= (this.#all.get(key)?.version ?? 0)) this.#take(key, annotation);
    }
    for (const { key, id, version, box } of this.#queue.edits) {
      if (!this.#all.has(key)) this.#take(key, { id, version, ...box });
    }
    this.#changed();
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

  /** Add a box, which the model will label. */
  add(box) {
    const call = { key: `drawn-${Date.now()}-${Math.random()}`, status: "rejected", ...box };
    this.#all.set(call.key, call);
    this.change(call, {});
  }

  /** Change some of a call's fields. Any change but deleting confirms it. */
  change(call, changes) {
    const status = call.status === "rejected" ? "rejected" : "confirmed";
    this.#undoable.push([call, { ...pick(call, Object.keys(changes)), status }]);
    this.#apply(call, { status: "confirmed", ...changes });
  }

  remove(call) {
    this.#leftAt = call.start_s;
    this.change(call, { status: "rejected" });
  }

  /** Take back the last change, and give the call that it was made to. */
  undo() {
    const [call, before] = this.#undoable.pop();
    // A new box may have been relabelled before the model's label for it had arrived.
    if ("label" in before) before.label ??= call.proposed_label ?? call.label;
    this.#apply(call, before);
    return call;
  }

  #apply(call, changes) {
    assign(call, changes);
    this.#queue.add({ ...pick(call, ["key", "id", "version"]), changes, box: pick(call, BOX_FIELDS) });
    this.selected = call;
    this.#changed();
  }

  #take(key, annotation) {
    const call = Object.assign(this.#all.get(key) ?? { key }, annotation);
    for (const edit of this.#queue.editsOf(key)) assign(call, edit.changes);
    this.#all.set(key, call);
  }

  #changed() {
    this.list = [...this.#all.values()]
      .filter((call) => call.status !== "rejected")
      .sort((a, b) => a.start_s - b.start_s || a.channel - b.channel);
    this.select(this.list.includes(this.selected) ? this.selected : null);
  }
}
