// The patches that split, merge, insert and retime cues. Null means that it cannot be done.

import { heardWords } from "./doubts.js";
import { newName } from "./draft.js";
import { gapOf } from "./faults.js";
import { rebroken } from "./lines.js";
import { cut, plain } from "./markup.js";

/** The server's limits. */
export const [MAX_TEXT, LATEST] = [2000, 24 * 3600];
export const SHORTEST = 0.1;
const NEW_SECONDS = 2;
const LEAST_ROOM = 0.5;

export function split(cue, position, norm) {
  const [first, second] = cut(cue.text, position);
  const [before, after] = [plain(first).length, plain(second).length];
  const gap = gapOf(norm);
  const [earliest, latest] = [cue.start + SHORTEST + gap, cue.end - SHORTEST];
  if (!before || !after || earliest > latest) return null;

  const heard = heardWords(cue);
  const last = heard.findLast((word) => word.to <= position);
  const next = heard.find((word) => word.from >= position);
  const isBeside = (from, to) => !/[\p{L}\p{N}]/u.test(plain(cue.text.slice(from, to)));
  const spoken = [
    next && isBeside(position, next.from) ? next.start : null,
    last && isBeside(last.to, position) ? last.end : null,
  ].find((time) => time !== null && time >= earliest && time <= latest);
  const share = cue.start + ((cue.end - cue.start) * before) / (before + after);
  const time = spoken ?? clamped(share, earliest, latest);

  const patches = [
    { id: cue.id, end: rounded(time - gap), text: rebroken(first, norm) },
    { id: newName(), start: rounded(time), end: cue.end, text: rebroken(second, norm) },
  ];
  if (cue.checked) patches[1].checked = true;
  if (cue.words) {
    const count = next?.place ?? (last ? last.place + 1 : 0);
    [patches[0].words, patches[1].words] = [cue.words.slice(0, count), cue.words.slice(count)];
  }
  return patches;
}

export function merge(cue, next, norm) {
  const text = rebroken(`${cue.text} ${next.text}`, norm);
  const words = [cue, next].flatMap((one) => one.words ?? []).slice(0, MAX_TEXT / 2);
  const patch = { id: cue.id, end: Math.max(cue.end, next.end), text };
  if (words.length) patch.words = words;
  if (cue.checked && !next.checked) patch.checked = false;
  return text.length > MAX_TEXT ? null : [patch, { id: next.id, deleted: true }];
}

/** An empty cue, which is the first patch: at `time` in a silence, or else after `cue`. */
export function insert(draft, cue, time, norm) {
  const gap = gapOf(norm);
  const fitting = (start) => {
    const following = draft.cues.find((other) => other.end > start);
    const end = Math.min(start + NEW_SECONDS, (following?.start ?? LATEST) - gap);
    return end - start >= LEAST_ROOM ? [empty(start, end)] : null;
  };
  const inSilence = fitting(time) ?? (cue && fitting(rounded(cue.end + gap)));
  if (inSilence || !cue) return inSilence ?? null;
  const start = Math.max((cue.start + cue.end) / 2, cue.end - NEW_SECONDS / 2);
  if (start - gap - cue.start < SHORTEST) return null;
  return [empty(start, cue.end), { id: cue.id, end: rounded(start - gap) }];
}

/** `edge` is `start` or `end`. */
export function retime(cue, edge, time) {
  const times = { start: cue.start, end: cue.end, [edge]: rounded(time) };
  const fits = times.start >= 0 && times.end <= LATEST && times.end > times.start;
  return fits ? [{ id: cue.id, ...times }] : null;
}

export function shift(cues, seconds) {
  const patches = cues.map(({ id, start, end }) => ({
    id,
    start: rounded(start + seconds),
    end: rounded(end + seconds),
  }));
  return patches.every(({ start, end }) => start >= 0 && end <= LATEST) ? patches : null;
}

/** The times of `cue` with its `start`, its `end` or `both` dragged, up to its neighbours. */
export function dragged(draft, cue, part, seconds, norm) {
  const [before, after] = [draft.beside(cue.id, -1), draft.beside(cue.id, 1)];
  const earliest = Math.min(before ? before.end + gapOf(norm) : 0, cue.start);
  const latest = Math.max(after ? after.start - gapOf(norm) : LATEST, cue.end);
  const slack = Math.max(cue.end - cue.start - SHORTEST, 0);
  const least = part === "end" ? -slack : earliest - cue.start;
  const by = clamped(seconds, least, part === "start" ? slack : latest - cue.end);
  return {
    id: cue.id,
    start: rounded(cue.start + (part === "end" ? 0 : by)),
    end: rounded(cue.end + (part === "start" ? 0 : by)),
  };
}

/** The seconds of `1:02:03.5`, `2:03,5` or `123.5`; NaN of anything else. */
export function parseTime(text) {
  const parts = /^(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?)$/.exec(text.trim());
  if (!parts) return NaN;
  return 3600 * (parts[1] ?? 0) + 60 * (parts[2] ?? 0) + Number(parts[3].replace(",", "."));
}

export function clamped(value, least, most) {
  return Math.max(Math.min(value, most), least);
}

function empty(start, end) {
  return { id: newName(), start: rounded(start), end: rounded(end), text: "" };
}

function rounded(seconds) {
  return Math.round(seconds * 1000) / 1000;
}
