// Taking a suggestion. It translates whole sentences, which may run over several cues and share
// the outer ones with sentences that have not changed.

import { common } from "./differences.js";
import { rebroken } from "./lines.js";
import { endsClause, endsSentence, plain, wordsOf } from "./markup.js";

/** How many cues a sentence may run on beyond those that are still flagged. */
const REACH = 4;
const INSIDE_A_SENTENCE = 0.25;

/** The patches that put `suggestion`, which is that of `cues[place]`, in place of the old words. */
export function takeSuggestion(cues, place, suggestion, norm) {
  const { first, last, text } = flaggedRun(cues, place, suggestion);
  let [from, to] = [first, last];
  while (from > Math.max(first - REACH, 0) && !endsSentence(plain(cues[from - 1].text))) from--;
  while (to < Math.min(last + REACH, cues.length - 1) && !endsSentence(plain(cues[to].text))) to++;
  const old = cues
    .slice(from, to + 1)
    .flatMap((cue, at) => textsOf(cue.text, "").map((word) => ({ word, place: from + at })));

  const fresh = textsOf(text);
  const [start, end] = likeliestStretch(old, fresh, first, last);
  const places = [...new Set(old.slice(start, end).map((one) => one.place))];
  const counts = places.map((at) => old.slice(start, end).filter((one) => one.place === at).length);
  const wordsIn = (some, at) => some.filter((one) => one.place === at).map(({ word }) => word);
  return sharedOut(fresh, counts).map((words, part) => {
    const at = places[part];
    const all = [...wordsIn(old.slice(0, start), at), ...words, ...wordsIn(old.slice(end), at)];
    const { id } = cues[at];
    return all.length
      ? { id, text: rebroken(all.join(" "), norm), checked: true }
      : { id, deleted: true };
  });
}

/** The words, or else `otherwise`. */
function textsOf(text, ...otherwise) {
  const words = wordsOf(text).map((word) => word.text);
  return words.length ? words : otherwise;
}

/** The neighbours whose suggestions share a sentence with this one, and all as one text. */
function flaggedRun(cues, place, text) {
  let [first, last] = [place, place];
  for (let more; (more = joined(cues[first - 1]?.suggestion, text)); first--) text = more;
  for (let more; (more = joined(text, cues[last + 1]?.suggestion)); last++) text = more;
  return { first, last, text };
}

function joined(one, other) {
  if (!one || !other) return null;
  const starts = wordsOf(one).filter((_, at, words) => !at || endsSentence(words[at - 1].text));
  const shared = starts.find(({ from }) => other.startsWith(one.slice(from)));
  return shared ? one.slice(0, shared.from) + other : null;
}

/** The whole sentences or cues that reach from `first` to `last` and are most like `fresh`. */
function likeliestStretch(old, fresh, first, last) {
  const isStop = (at) => at === 0 || at === old.length || endsSentence(plain(old[at - 1].word));
  const borders = [...old.keys(), old.length].filter(
    (at) => isStop(at) || old[at].place !== old[at - 1].place,
  );
  const folded = (word) => word.toLowerCase().replace(/\p{P}/gu, "");
  let best = { score: -Infinity };
  for (const start of borders.filter((at) => old[at]?.place <= first)) {
    for (const end of borders.filter((at) => at > start && old[at - 1].place >= last)) {
      const words = old.slice(start, end).map(({ word }) => folded(word));
      const alike =
        2 * common(words, fresh.map(folded)).length + Math.min(words.length, fresh.length);
      const score =
        alike / (words.length + fresh.length) - INSIDE_A_SENTENCE * (!isStop(start) + !isStop(end));
      if (score > best.score) best = { score, start, end };
    }
  }
  return [best.start, best.end];
}

/** `words` in parts that are about as long as `counts`, cut at a comma if one is near. */
function sharedOut(words, counts) {
  const total = counts.reduce((sum, count) => sum + count);
  let [start, before] = [0, 0];
  return counts.map((count, part) => {
    const even = Math.max(Math.round((words.length * (before += count)) / total), start);
    const isPause = (at) => at > start && at < words.length && endsClause(words[at - 1]);
    const end =
      part === counts.length - 1 ? even : ([even, even - 1, even + 1].find(isPause) ?? even);
    return words.slice(start, (start = end));
  });
}
