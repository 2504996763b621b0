// Where the machine may be wrong: words that it hardly heard, and sentences that it found hard.

import { common } from "./differences.js";
import { masked, wordsOf } from "./markup.js";

/** See docs/editor.md for what it catches. */
const LEAST_CONFIDENCE = 0.6;
/** A translation is doubtful if it is among its lecture's worst fifth, and not good anyway. */
const [TRUSTED_SHARE, GOOD_TER] = [0.8, 25];
const CORE = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/u;

const known = new WeakMap();

/** The recognised words that the text still has: `{ from, to, start, end, confidence, place }`. */
export function heardWords(cue) {
  if (!cue.words?.length) return [];
  const typed = wordsOf(cue.text).map(({ text, from }) => {
    const { 0: core, index } = CORE.exec(masked(text)) ?? { 0: text, index: 0 };
    return { core, from: from + index, to: from + index + core.length };
  });
  const heard = cue.words.map(([text]) => CORE.exec(text)?.[0] ?? text);
  return common(
    typed.map(({ core }) => core),
    heard,
  ).map(([at, place]) => {
    const [, start, end, confidence] = cue.words[place];
    return { from: typed[at].from, to: typed[at].to, start, end, confidence, place };
  });
}

export function doubtfulWords(cue) {
  if (!known.has(cue)) {
    const isLow = (confidence) => confidence !== null && confidence < LEAST_CONFIDENCE;
    const hasAny = !cue.checked && cue.words?.some((word) => isLow(word[3]));
    known.set(cue, hasAny ? heardWords(cue).filter((word) => isLow(word.confidence)) : []);
  }
  return known.get(cue);
}

export class Doubts {
  constructor(cues) {
    const rates = Float64Array.from(cues.flatMap((cue) => cue.expected_ter ?? [])).sort();
    this.limit = Math.max(rates[Math.floor(TRUSTED_SHARE * rates.length)] ?? 0, GOOD_TER);
  }

  isHard(cue) {
    return !cue.checked && !cue.author && cue.expected_ter >= this.limit;
  }

  /** Each `{ from, to }`. A doubt about the whole cue is an empty stretch at its start. */
  in(cue) {
    return cue.flag || this.isHard(cue) ? [{ from: 0, to: 0 }] : doubtfulWords(cue);
  }
}
