// The person's own steps, to take back and to do again.

import { same } from "./draft.js";

const MOST_STEPS = 500;
const PAUSE_MS = 1500;

export class Undo {
  done = [];
  undone = [];

  constructor(draft) {
    this.draft = draft;
  }

  /** Makes the change. Steps of one `run`, such as typing in a cue, join until there is a pause. */
  apply(patches, { tied = false, run } = {}) {
    const { draft } = this;
    const before = patches.map(({ id }) => draft.get(id));
    const last = this.done.at(-1);
    const goesOn =
      run &&
      !this.undone.length &&
      last?.run === run &&
      performance.now() - last.time < PAUSE_MS &&
      same(last.changes[0].after, before[0]);
    // The step is there before the draft tells the views, which show whether there is one.
    const step = goesOn ? last : this.record([], { tied, run });
    draft.change(patches, { tied });
    step.time = performance.now();
    step.changes = patches.map(({ id }, at) => ({
      id,
      before: goesOn ? last.changes[at].before : before[at],
      after: draft.get(id),
    }));
  }

  /** Notes changes, each `{ id, before, after }`, that were made in another way. */
  record(changes, options = {}) {
    this.undone = [];
    if (this.done.push({ changes, ...options }) > MOST_STEPS) this.done.shift();
    return this.done.at(-1);
  }

  undo() {
    return this.#turn(this.done, this.undone);
  }

  redo() {
    return this.#turn(this.undone, this.done);
  }

  /** Returns the changes made, and how many cues were left because others have changed them. */
  #turn(from, to) {
    const { changes, tied } = from.pop();
    const untouched = changes.filter(({ id, after }) => same(this.draft.get(id), after));
    const free = tied && untouched.length < changes.length ? [] : untouched;
    const made = free.map(({ id, before, after }) => ({ id, before: after, after: before }));
    if (made.length) to.push({ changes: made, tied });
    this.draft.change(made.map(patchOf), { tied });
    return { made, left: changes.length - made.length };
  }
}

function patchOf({ id, before, after }) {
  if (!after) return { id, deleted: true };
  const { start, end, text, checked = false, words = [] } = after;
  const patch = { id, text };
  if (start !== before?.start || end !== before.end) Object.assign(patch, { start, end });
  if (checked !== (before?.checked ?? false)) patch.checked = checked;
  if (after.words !== before?.words) patch.words = words;
  return patch;
}
