// Finding text in cues, and going from one find to the next.

import { masked } from "./markup.js";

const LETTER = String.raw`[\p{L}\p{N}\p{M}_]`;

/** The pattern for literal `text`, in which a space also finds a line break. Null for no text. */
export function patternOf(text, { matchCase, wholeWord }) {
  if (!text) return null;
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s/g, "\\s");
  const source = wholeWord ? `(?<!${LETTER})${literal}(?!${LETTER})` : literal;
  return new RegExp(source, matchCase ? "gu" : "giu");
}

/** Each `{ from, to }`. Tags are searched only for a pattern that has a bracket of one. */
export function matchesIn(text, pattern) {
  if (!pattern || text.search(pattern) < 0) return [];
  const searched = /(?<!\(\?)<|>/.test(pattern.source) ? text : masked(text);
  return Array.from(searched.matchAll(pattern), ({ 0: found, index }) => ({
    from: index,
    to: index + found.length,
  }));
}

/** A line break inside a match stays, at the replacement's first space. */
export function replaced(text, matches, replacement) {
  return matches.reduceRight((rest, { from, to }) => {
    const isBroken = text.slice(from, to).includes("\n");
    const put = isBroken ? replacement.replace(" ", "\n") : replacement;
    return rest.slice(0, from) + put + rest.slice(to);
  }, text);
}

/**
 * The first stretch after (`step` 1) or before (-1) an `offset` in the cue at `place`, going round
 * the ends. `stretchesAt(place)` lists a cue's. Returns `{ cue, stretch }`, or null.
 */
export function nextStretch(cues, { place, offset }, step, stretchesAt) {
  for (let gone = 0; cues.length && gone <= cues.length; gone++) {
    const at = (place + step * gone + 2 * cues.length) % cues.length;
    const stretches = stretchesAt(at).filter(({ from }) => gone || step * (from - offset) > 0);
    if (stretches.length) return { cue: cues[at], stretch: stretches.at(step > 0 ? 0 : -1) };
  }
  return null;
}
