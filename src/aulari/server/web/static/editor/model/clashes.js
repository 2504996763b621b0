// Settling a clash in favour of the edit made here.

import { overlap } from "./draft.js";

/** Returns the machine's cues that had to give way. */
export function keepMine(draft, edits) {
  const replaced = edits.filter((edit) => isReplacedByMachine(draft, edit));
  draft.insist(edits);
  const mine = edits.flatMap((edit) => draft.get(edit.id) ?? []);
  if (!replaced.length || !mine.length) return [];
  const span = {
    start: Math.min(...mine.map((cue) => cue.start)),
    end: Math.max(...mine.map((cue) => cue.end)),
  };
  const rivals = draft
    .between(span.start, span.end)
    .filter((cue) => !cue.author && !draft.edits.has(cue.id));
  const isDouble = (cue) => overlap(cue, span) >= (cue.end - cue.start) / 2;
  const patches = rivals.map((cue) => {
    if (isDouble(cue)) return { id: cue.id, deleted: true };
    const isEarlier = span.start - cue.start > cue.end - span.end;
    return isEarlier ? { id: cue.id, end: span.start } : { id: cue.id, start: span.end };
  });
  draft.change([...mine.map(({ id }) => ({ id })), ...patches], { tied: true });
  return rivals.filter(isDouble);
}

/** A person's words beat a new machine translation, unasked. Returns the cues that gave way. */
export function overruleMachine(draft) {
  const isReworded = ({ base, fields }) => "text" in fields && fields.text !== base?.text;
  const isMachines = (edit) => !draft.isClashing(edit.id) || isReplacedByMachine(draft, edit);
  return draft
    .clashes()
    .filter((edits) => edits.some(isReworded) && edits.every(isMachines))
    .flatMap((edits) => keepMine(draft, edits));
}

function isReplacedByMachine(draft, { id }) {
  const theirs = draft.saved.get(id);
  return draft.isClashing(id) && theirs.deleted && !theirs.author;
}
