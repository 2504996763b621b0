// What breaks the norm. A test holds this equal to aulari/subtitles/faults.py.

import { plainLines, width } from "./markup.js";

const ROUNDING = 0.0005;

const measures = new WeakMap();

/** `{ lengths, characters, words, seconds }`, with the length of each line. */
export function measure(cue) {
  if (!measures.has(cue)) {
    const lines = plainLines(cue.text);
    const text = lines.join("\n");
    measures.set(cue, {
      lengths: lines.map(width),
      characters: width(text),
      words: text.match(/\S+/g)?.length ?? 0,
      seconds: cue.end - cue.start,
    });
  }
  return measures.get(cue);
}

/** The faults of `cues[place]`, the gravest first, each `{ rule, value, limit }`. */
export function faultsAt(cues, place, norm) {
  const { lengths, characters, words, seconds } = measure(cues[place]);
  if (!characters) return [{ rule: "empty", value: 0, limit: 1 }];
  const faults = [];
  const add = (rule, value, limit) => faults.push({ rule, value, limit });
  const [short, long] = [Math.min(...lengths), Math.max(...lengths)];
  const gap = gapAfter(cues, place);
  const frames = roundedToEven(gap * norm.frame_rate);
  const least = Math.max(norm.min_seconds, words * norm.min_seconds_per_word);
  const isTooFast = (amount, rate) => rate && seconds > 0 && seconds < amount / rate - ROUNDING;

  if (gap < -ROUNDING) add("overlap", -gap, 0);
  if (lengths.length > norm.lines) add("lines", lengths.length, norm.lines);
  if (long > norm.line_length) add("line-length", long, norm.line_length);
  if (short < norm.balance * long) add("balance", short / long, norm.balance);
  if (norm.max_seconds && seconds > norm.max_seconds + ROUNDING) {
    add("max-duration", seconds, norm.max_seconds);
  }
  if (gap >= -ROUNDING && frames < norm.gap_frames) add("gap", frames, norm.gap_frames);
  if (seconds < least - ROUNDING || seconds <= 0) {
    add("min-duration", seconds, Math.max(least, 0.001));
  }
  if (isTooFast(characters, norm.characters_per_second)) {
    add("reading-speed", characters / seconds, norm.characters_per_second);
  } else if (isTooFast(60 * words, norm.words_per_minute)) {
    add("word-speed", (60 * words) / seconds, norm.words_per_minute);
  }
  return faults;
}

/** The least seconds between two cues. */
export function gapOf(norm) {
  return norm.gap_frames / norm.frame_rate;
}

function gapAfter(cues, place) {
  let next = place + 1;
  while (next < cues.length && !measure(cues[next]).characters) next++;
  return next < cues.length ? cues[next].start - cues[place].end : Infinity;
}

function roundedToEven(number) {
  return Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
}
