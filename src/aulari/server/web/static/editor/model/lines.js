// Breaking a cue's text into the fewest lines of the norm, where a reader minds it least.

import { endsClause, endsSentence, plain, width, wordsOf } from "./markup.js";

// Costs, on the scale of aulari/subtitles/lines.py, with a word's length in place of its grammar.
const [AFTER_CLAUSE, BEFORE_SHORT_WORD, ANYWHERE, AFTER_SHORT_WORD] = [0.4, 1.6, 2.4, 5];
const [UNEVEN, UNBALANCED] = [3, 100];
const SHORT_WORD = /^\p{Ll}{1,3}$/u;
const DIALOGUE = /^[-–—].*\n[-–—].*$/;

export function rebroken(text, norm) {
  if (DIALOGUE.test(text)) return text;
  const words = wordsOf(text).map((word) => word.text);
  const read = words.map(plain);
  const rights = [0];
  for (const word of read) rights.push(rights.at(-1) + width(word) + 1);
  const length = (first, last) => rights[last] - rights[first] - 1;

  // From the end backwards: the best lines for the words from each place on.
  const best = [];
  best[words.length] = { count: 0, cost: 0, breaks: 0, short: Infinity, long: 0 };
  for (let first = words.length - 1; first >= 0; first--) {
    for (let last = first + 1; last <= words.length; last++) {
      const [own, rest] = [length(first, last), best[last]];
      if (own > norm.line_length && last > first + 1) break;
      const [short, long] = [Math.min(own, rest.short), Math.max(own, rest.long)];
      const breaks = rest.breaks + (rest.count ? breakCost(read[last - 1], read[last]) : 0);
      const cost =
        breaks + UNEVEN * (1 - short / (long || 1)) + UNBALANCED * (short < norm.balance * long);
      const lines = { count: rest.count + 1, cost, breaks, short, long, last };
      const known = best[first];
      if (!known || (lines.count - known.count || cost - known.cost) < 0) best[first] = lines;
    }
  }
  const lines = [];
  for (let at = 0; at < words.length; at = best[at].last) {
    lines.push(words.slice(at, best[at].last).join(" "));
  }
  return lines.join("\n");
}

function breakCost(before, after) {
  if (endsSentence(before)) return 0;
  if (endsClause(before)) return AFTER_CLAUSE;
  if (SHORT_WORD.test(before)) return AFTER_SHORT_WORD;
  return SHORT_WORD.test(after) ? BEFORE_SHORT_WORD : ANYWHERE;
}
