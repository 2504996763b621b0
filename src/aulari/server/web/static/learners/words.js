// Asking for words, finding them, and showing them marked.

import texts from "../texts/learners.js";
import { address } from "../core/api.js";
import { h } from "../core/dom.js";
import { folded, searchField } from "../core/filtering.js";
import { translator } from "../core/language.js";
import { navigate } from "../core/router.js";

const t = translator(texts);

export function searchForm(box, submit) {
  function onsubmit(event) {
    event.preventDefault();
    submit();
  }
  return h("form.search-form", { role: "search", onsubmit }, box, h("button.primary", t("find")));
}

/** A form that leads to the page of results. */
export function searchEntrance(label, course) {
  const box = searchField(label);
  return searchForm(box, () => navigate(address("/search", { q: box.value, course })));
}

/** `text` in pieces, of which every second one is `wanted`, which is folded. */
export function piecesOf(text, wanted) {
  let done = 0;
  const take = (length) => text.slice(done, (done += length));
  return folded(text)
    .split(wanted)
    .flatMap((between) => [take(between.length), take(wanted.length)])
    .slice(0, -1);
}

export function marked(pieces) {
  return pieces.map((piece, index) => (index % 2 ? h("mark", piece) : piece));
}
