/** What can be undone and redone. A step is { undo(view), redo(view) }. Fires "change". */
export class History extends EventTarget {
  done = [];
  undone = [];

  record(step) {
    this.done.push(step);
    this.undone = [];
    this.#changed();
  }

  /** Make one step of all those that `edit` records. */
  together(edit) {
    const first = this.done.length;
    edit();
    const steps = this.done.splice(first);
    this.record({
      undo: (view) => steps.toReversed().forEach((step) => step.undo(view)),
      redo: (view) => steps.forEach((step) => step.redo(view)),
    });
  }

  undo(view) {
    this.undone.push(this.done.pop());
    this.undone.at(-1).undo(view);
    this.#changed();
  }

  redo(view) {
    this.done.push(this.undone.pop());
    this.done.at(-1).redo(view);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
