// The time spent on review since the editor was opened, without the breaks.

import { newName } from "./draft.js";

const LONGEST_GAP = 30;
const REPORT_AFTER = 12;

export class Sitting {
  /** Whether the time should be reported even if little has gathered. */
  isWanted = false;
  #id = newName();
  #seconds = 0;
  #reported = 0;
  #reportedAt = -Infinity;
  #lastActive = -Infinity;

  /** The person has typed, or the recording has played on. */
  touch() {
    if (document.hidden) return this.rest();
    const gap = now() - this.#lastActive;
    if (gap <= LONGEST_GAP) this.#seconds += gap;
    this.#lastActive = now();
  }

  rest() {
    this.#lastActive = -Infinity;
  }

  get isAhead() {
    return this.#seconds > this.#reported;
  }

  get isDue() {
    return this.isAhead && (this.isWanted || now() - this.#reportedAt >= REPORT_AFTER);
  }

  report() {
    [this.#reported, this.#reportedAt, this.isWanted] = [this.#seconds, now(), false];
    return { id: this.#id, seconds: this.#seconds };
  }
}

function now() {
  return performance.now() / 1000;
}
