// What a viewer reads of a cue's text. It follows aulari/subtitles/markup.py.

const TAG = new RegExp(
  String.raw`</\s?(?<closing>[bisucv]|font|lang|ruby|rt)(?:\.[\w.-]+)?\s?>|<(?<opening>` +
    String.raw`(?:[bisuc]|ruby|rt|font|v)(?:\.[\w.-]+)?|font[ \t]+\w+\s?=[^<>\n]*|` +
    String.raw`lang(?:\.[\w.-]+)?[ \t]+[\w-]+|(?<![\p{L}\p{N}_]<)v(?:\.[\w.-]+)?[ \t][^<>\n]*)>`,
  "giu",
);
const ENTITY = /&#?\w{1,32};/g;
const SPACES = /(?:[^\S\xa0\u202f]|(?<![\d«])[\xa0\u202f](?![\d?!:;»%]))+/g;

/** The lines with single spaces, and without tags or empty lines. */
export function plainLines(text) {
  return unescaped(text.replace(TAG, ""))
    .split("\n")
    .map((line) => line.replace(SPACES, " ").replace(/^ | $/g, ""))
    .filter((line) => line.trim());
}

export function plain(text) {
  return plainLines(text).join(" ");
}

export function endsSentence(text) {
  return /[.!?…]["'”’»)\]]*$/.test(text);
}

export function endsClause(text) {
  return endsSentence(text) || /[,;:—–)\]]["'”’»]*$/.test(text);
}

/** A letter with its accent is one character, however it is stored. */
export function width(text) {
  return /^[\0-\u02ff]*$/.test(text) ? text.length : [...text.normalize("NFC")].length;
}

/** `text` with each character of a tag replaced by `\0`, so that positions stay. */
export function masked(text) {
  return text.replace(TAG, (tag) => "\0".repeat(tag.length));
}

/** Each stretch between spaces, as `{ text, from, to }`. */
export function wordsOf(text) {
  return Array.from(masked(text).matchAll(/(?:\S|[\xa0\u202f])+/g), ({ 0: word, index }) => ({
    text: text.slice(index, index + word.length),
    from: index,
    to: index + word.length,
  }));
}

/** The stretches of `text` as `{ text, tags }`. The last has the tags that are left open. */
export function runsOf(text) {
  const runs = [];
  let [tags, position] = [[], 0];
  for (const { 0: markup, index, groups } of text.matchAll(TAG)) {
    runs.push({ text: unescaped(text.slice(position, index)), tags });
    position = index + markup.length;
    const name = /[a-z]+/i.exec(markup)[0].toLowerCase();
    const open = tags.findLast((tag) => tag.name === name);
    tags = groups.closing ? tags.filter((tag) => tag !== open) : [...tags, { name, markup }];
  }
  return [...runs, { text: unescaped(text.slice(position)), tags }];
}

/** The two sides of `position`. A style that runs across it is closed and opened again. */
export function cut(text, position) {
  const mask = masked(text);
  while (mask[position - 1] === "\0" && mask[position] === "\0") position++;
  const [before, after] = [text.slice(0, position).trim(), text.slice(position).trim()];
  const { tags } = runsOf(before).at(-1);
  const closing = tags.map(({ name }) => `</${name}>`).reverse();
  return [before + closing.join(""), tags.map(({ markup }) => markup).join("") + after];
}

function unescaped(text) {
  // Only an entity's own few letters reach the parser. The dot keeps a space from being dropped.
  const read = (entity) => new DOMParser().parseFromString(`.${entity}`, "text/html");
  return text.replace(ENTITY, (entity) => read(entity).body.textContent.slice(1));
}
