// Unsaved edits in the browser's storage, so that they outlive the page.
//
// Each open editor writes under a key of its own and holds a lock of that name. Edits under a key
// that nobody holds were left behind, and the next editor takes them over.

import { newName } from "./draft.js";

const DELAY_MS = 150;

export class Shelf {
  /** False while the browser refuses to store them. */
  isKeeping = true;
  #timer = null;
  #release;

  constructor(draft, lecture) {
    const owner = [draft.author, lecture.id, lecture.created_at, draft.track.language];
    this.draft = draft;
    this.prefix = `aulari.unsaved.${JSON.stringify(owner)}.`;
    this.key = this.prefix + newName();
    const closed = new Promise((done) => (this.#release = done));
    navigator.locks?.request(this.key, () => closed).catch(() => {});
    draft.addEventListener("change", () => {
      if (draft.edits.size) this.#timer ??= setTimeout(() => this.store(), DELAY_MS);
      else this.store();
    });
  }

  store() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const edits = [...this.draft.edits.values()].map(({ base, ...edit }) => ({
      ...edit,
      base: base && { ...base, words: undefined },
    }));
    try {
      if (edits.length) localStorage.setItem(this.key, JSON.stringify(edits));
      else localStorage.removeItem(this.key);
      this.isKeeping = true;
    } catch {
      this.isKeeping = false;
    }
  }

  /**
   * Resolves to the number of edits taken over. Plain HTTP has no locks: there an open editor's
   * edits are taken too, and at worst the two pages clash.
   */
  async recover() {
    let count = 0;
    for (const key of this.#otherKeys()) {
      const take = (lock) => (count += lock ? this.#take(key) : 0);
      if (navigator.locks) await navigator.locks.request(key, { ifAvailable: true }, take);
      else take(true);
    }
    return count;
  }

  close() {
    this.store();
    this.#release();
  }

  #otherKeys() {
    try {
      return Object.keys(localStorage).filter(
        (key) => key.startsWith(this.prefix) && key !== this.key,
      );
    } catch {
      return [];
    }
  }

  /** Edits to a cue that has one here already wait until that is saved. */
  #take(key) {
    const edits = JSON.parse(localStorage.getItem(key)) ?? [];
    if (edits.some(({ id }) => this.draft.edits.has(id))) return 0;
    this.draft.adopt(edits);
    this.store();
    if (this.isKeeping) localStorage.removeItem(key);
    else this.key = key; // There is no room for a second copy.
    return edits.length;
  }
}
