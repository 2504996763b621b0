// What two texts, or two versions of a language, have in common.

import { same } from "./draft.js";

/** The places `[i, j]` of a longest common subsequence of two lists. */
export function common(one, other) {
  const longest = Array.from({ length: one.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = one.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      const without = Math.max(longest[i + 1][j], longest[i][j + 1]);
      longest[i][j] = one[i] === other[j] ? longest[i + 1][j + 1] + 1 : without;
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < one.length && j < other.length;) {
    if (one[i] === other[j]) pairs.push([i++, j++]);
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}

/** The stretch that differs: it starts at `from` in both, and ends at `oldTo` and at `to`. */
export function changedStretch(old, text) {
  let [from, oldTo, to] = [0, old.length, text.length];
  while (from < oldTo && from < to && old[from] === text[from]) from++;
  while (oldTo > from && to > from && old[oldTo - 1] === text[to - 1])
    [oldTo, to] = [oldTo - 1, to - 1];
  return { from, oldTo, to };
}

/** Each `{ id, before, after }` that differs between two lists of cues, in the order of time. */
export function changesBetween(earlier, later) {
  const changes = new Map(earlier.map((cue) => [cue.id, { id: cue.id, before: cue }]));
  for (const cue of later) changes.set(cue.id, { ...changes.get(cue.id), id: cue.id, after: cue });
  const start = ({ before, after }) => (before ?? after).start;
  return [...changes.values()]
    .filter(({ before, after }) => !same(before, after))
    .sort((one, other) => start(one) - start(other));
}
