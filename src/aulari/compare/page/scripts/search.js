// Literal search that ignores case and accents.

const foldedLines = new WeakMap();

export function fold(text) {
  return text
    .normalize("NFD")
    .replace(/(?=\p{Mn})\p{Diacritic}/gu, "")
    .toLowerCase()
    .replace(/[ςßı’‘\s]/g, (sign) => ({ ς: "σ", ß: "ss", ı: "i", "’": "'", "‘": "'" })[sign] ?? " ");
}

/** Whether line `row` of a text holds a query that is folded already. */
export function holds(text, row, query) {
  if (!foldedLines.has(text)) foldedLines.set(text, text.lines.map(fold));
  return foldedLines.get(text)[row].includes(query);
}

/** For each of a line's characters, whether it is part of a match. */
export function hitsIn(characters, query) {
  const hits = new Uint8Array(characters.length);
  if (!query) return hits;
  const pieces = characters.map(fold);
  const owners = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
  const folded = pieces.join("");
  for (let at = folded.indexOf(query); at >= 0; at = folded.indexOf(query, at + query.length)) {
    const last = at + query.length - 1;
    // Up to the next letter, so that an accent stays with its own.
    hits.fill(1, owners[at], Math.max(owners[last] + 1, owners[last + 1] ?? characters.length));
  }
  return hits;
}
