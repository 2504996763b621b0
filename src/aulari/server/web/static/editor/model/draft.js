// A language's cues as the person sees them: those of the server, with the unsaved edits on top.
//
// Cues are never changed in place. An edit is `{ id, base, fields, sent, tie }`: the server's cue
// that it was made to, what it changes, the fields last sent, and the name that it shares with the
// edits that must be saved with it. The event `change` tells of every difference.

const SHORTEST = 0.001;

/** Whether two cues read the same at the same times. A missing cue is a deleted one. */
export function same(one, other) {
  if (isGone(one) || isGone(other)) return isGone(one) === isGone(other);
  return one.text === other.text && one.start === other.start && one.end === other.end;
}

export function overlap(one, other) {
  return Math.min(one.end, other.end) - Math.max(one.start, other.start);
}

export function newName() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function isGone(cue) {
  return !cue || Boolean(cue.deleted);
}

export class Draft extends EventTarget {
  /** In the order of time. */
  cues = [];
  saved = new Map();
  edits = new Map();
  /** Grows whenever somebody else's change is shown. */
  arrivals = 0;
  #shown = new Map();
  #places = new Map();

  constructor(answer, author) {
    super();
    this.author = author;
    this.receive(answer);
  }

  get(id) {
    return this.#shown.get(id);
  }

  placeOf(id) {
    return this.#places.get(id) ?? -1;
  }

  beside(id, step) {
    return this.cues[this.placeOf(id) + step];
  }

  between(start, end) {
    return this.cues.filter((cue) => cue.end > start && cue.start < end);
  }

  at(time) {
    return this.cues.findLast((cue) => cue.start <= time && time < cue.end);
  }

  /** The cue at `time`, or else the next, or else the last. */
  near(time) {
    return this.at(time) ?? this.cues.find((cue) => cue.start > time) ?? this.cues.at(-1);
  }

  /** Each patch is `{ id, ...fields }`. Tied ones are saved together or not at all. */
  change(patches, { tied = false } = {}) {
    const edits = patches.map(({ id, ...fields }) => {
      const edit = this.edits.get(id) ?? { id, base: this.saved.get(id), fields: {} };
      edit.fields = { ...edit.fields, deleted: false, ...fields };

      this.edits.set(id, edit);
      return edit;
    });
    if (tied) this.#tie(edits);
    this.#show(
      edits.map((edit) => edit.id),
      true,
    );
  }

  /** Takes an answer of the server, and the changes that it has thereby accepted. */
  receive({ cues, ...track }, accepted = []) {
    const own = new Set(accepted.map((change) => change.id));
    if (track.revision) this.track = track;
    for (const cue of cues) {
      if (!own.has(cue.id) && !same(cue, this.saved.get(cue.id))) this.arrivals++;
      this.saved.set(cue.id, cue);
    }
    for (const id of own) this.#acknowledge(this.edits.get(id));
    for (const { id } of cues) this.#reconcile(this.edits.get(id));
    this.#show([...own, ...cues.map((cue) => cue.id)]);
  }

  /** Takes over the edits that a closed page left unsaved. */
  adopt(edits) {
    for (const edit of edits) {
      this.edits.set(edit.id, edit);
      this.#reconcile(edit);
    }
    this.#show(
      edits.map((edit) => edit.id),
      true,
    );
  }

  /** The changes for a save: all but those that wait for the person to settle a clash. */
  send() {
    const waiting = new Set(this.clashes().flat());
    const edits = [...this.edits.values()].filter((edit) => !waiting.has(edit));
    return edits.map((edit) => {
      const { id, base, fields } = edit;
      const { start, end, text } = { ...base, ...fields };
      edit.sent = fields;
      if (fields.deleted) return { id, base: base?.revision, deleted: true };
      // An imported cue may last no time. The server keeps one, but refuses to move or revive it.
      const isMoved = start !== base?.start || end !== base.end;
      const until = isMoved ? Math.max(end, start + SHORTEST) : end;
      return { id, base: base?.revision, ...fields, start, end: until, text };
    });
  }

  /** Groups of edits, in each of which some cue has changed since it was edited here. */
  clashes() {
    const edits = [...this.edits.values()];
    const nameOf = (edit) => edit.tie ?? edit.id;
    const clashing = edits.filter((edit) => this.isClashing(edit.id));
    const groups = new Map(clashing.map((edit) => [nameOf(edit), []]));
    for (const edit of edits) groups.get(nameOf(edit))?.push(edit);
    return [...groups.values()];
  }

  isClashing(id) {
    const [edit, theirs] = [this.edits.get(id), this.saved.get(id)];
    return Boolean(edit && theirs && theirs.revision !== edit.base?.revision);
  }

  /** Lets these edits replace what the server has now. */
  insist(edits) {
    for (const edit of edits) {
      const { start, end, text } = { ...edit.base, ...edit.fields };
      edit.fields = { ...edit.fields, start, end, text };
      edit.base = this.saved.get(edit.id) ?? edit.base;
    }
    this.#show(
      edits.map((edit) => edit.id),
      true,
    );
  }

  discard(edits) {
    for (const { id } of edits) this.edits.delete(id);
    this.#show(
      edits.map((edit) => edit.id),
      true,
    );
  }

  #tie(edits) {
    const [tie, earlier] = [newName(), new Set(edits.map((edit) => edit.tie).filter(Boolean))];
    for (const edit of this.edits.values()) if (earlier.has(edit.tie)) edit.tie = tie;
    for (const edit of edits) edit.tie = tie;
  }

  #acknowledge(edit) {
    if (!edit) return;
    if (edit.fields === edit.sent) return void this.edits.delete(edit.id);
    edit.base = this.saved.get(edit.id);
    // A tick sent again would clear a flag that has come since.
    if (edit.fields.checked === edit.sent?.checked) delete edit.fields.checked;
    edit.sent = undefined;
  }

  /** An edit moves to a newer base only if that holds nothing that the person has not seen. */
  #reconcile(edit) {
    const theirs = edit && this.saved.get(edit.id);
    if (!theirs) return;
    const { base, fields, sent } = edit;
    const seen = [base, { ...base, ...fields }, sent && { ...base, ...sent }];
    if (seen.some((cue) => cue && same(cue, theirs))) {
      if (theirs.flag && !base?.flag) delete fields.checked;
      edit.base = theirs;
    } else if (!edit.tie && same(base, { ...base, ...fields }) && !("text" in fields)) {
      this.edits.delete(edit.id); // Only a tick, and for a text that is no more.
    }
  }

  #edited({ id, base, fields }) {
    const cue = { ...base, ...fields, id };
    if (!same(cue, base)) cue.author = this.author;
    if (cue.text !== base?.text || fields.checked) cue.flag = cue.suggestion = undefined;
    return cue;
  }

  #show(ids, isOwn = false) {
    let isMoved = false;
    for (const id of ids) {
      const [edit, old] = [this.edits.get(id), this.#shown.get(id)];
      const cue = edit ? this.#edited(edit) : this.saved.get(id);
      if (isGone(cue)) this.#shown.delete(id);
      else this.#shown.set(id, cue);
      if (old?.start !== this.get(id)?.start) isMoved = true;
      else if (old && !isMoved) this.cues[this.placeOf(id)] = cue;
    }
    if (isMoved) {
      this.cues = [...this.#shown.values()];
      this.cues.sort((one, other) => one.start - other.start || (one.id < other.id ? -1 : 1));
      this.#places = new Map(this.cues.map((cue, place) => [cue.id, place]));
    }
    if (ids.length) this.dispatchEvent(new CustomEvent("change", { detail: { isOwn } }));
  }
}
