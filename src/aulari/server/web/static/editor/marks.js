// Text with stretches of it marked.

import { h } from "../core/dom.js";
import { common } from "./model/differences.js";

/** `stretches` has a list of `{ from, to }` for each class. They may overlap. */
export function marked(text, stretches) {
  const all = Object.entries(stretches).flatMap(([kind, list]) =>
    list.map((one) => ({ ...one, kind })),
  );
  const edges = [...new Set([0, text.length, ...all.flatMap(({ from, to }) => [from, to])])];
  edges.sort((one, other) => one - other);
  return edges.slice(1).map((to, at) => {
    const kinds = all.filter((one) => one.from < to && one.to >= to).map(({ kind }) => kind);
    const piece = text.slice(edges[at], to);
    return kinds.length ? h(`span.${kinds.join(".")}`, piece) : piece;
  });
}

/** `text`, with the words that `other` lacks inside elements named `tag`. */
export function compared(text, other, tag) {
  const shared = new Set(common(text.split(/\s+/), other.split(/\s+/)).map(([at]) => 2 * at));
  const isPlain = (piece, at) => shared.has(at) || !piece.trim();
  return text.split(/(\s+)/).map((piece, at) => (isPlain(piece, at) ? piece : h(tag, piece)));
}
