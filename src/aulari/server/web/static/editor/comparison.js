// Two forms of some cues side by side, with the words that differ marked.

import { h } from "../core/dom.js";
import { compared } from "./marks.js";
import { spanText, t } from "./wording.js";

/** `pairs` are `[left, right]`; a cue that one side lacks is undefined or deleted. */
export function comparison(headings, pairs, lang) {
  const living = (cue) => (cue?.deleted ? undefined : cue);
  const cell = (cue, other, tag) => {
    if (!cue) return h("td.muted", t("notThere"));
    const times =
      other && spanText(other) !== spanText(cue) ? h(tag, spanText(cue)) : spanText(cue);
    return h(
      "td",
      h("p.hint", times),
      h("p.text", { lang, dir: "auto" }, compared(cue.text, other?.text ?? "", tag)),
    );
  };
  const rows = pairs.map((pair) => {
    const [left, right] = pair.map(living);
    return h("tr", cell(left, right, "del"), cell(right, left, "ins"));
  });
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return h("table.comparison", h("thead", head), h("tbody", rows));
}
