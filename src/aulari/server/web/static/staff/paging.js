// A table that shows a long list one page at a time, and the box that filters it.

import { fill, h } from "../core/dom.js";
import { translator } from "../core/language.js";
import { folded } from "../learners/words.js";
import texts from "../texts/staff.js";
import { action } from "./controls.js";

const t = translator(texts);
const PAGE = 50;

/** `drawRow(item, position)` makes a row. `show` stays on the page, unless it is given one. */
export function pagedTable(label, headings, drawRow, nothing) {
  let [items, page] = [[], 0];
  const body = h("tbody");
  const cells = [...headings, h("span.unseen", t("actions"))];
  const head = h(
    "thead",
    h(
      "tr",
      cells.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  const table = h("table.records", { "aria-label": label }, head, body);
  const count = h("p.hint", { role: "status" });
  const turn = (by) => () => show(items, page + by);
  const back = action(t("previous"), turn(-1), { about: label });
  const next = action(t("next"), turn(1), { about: label });
  const turning = h(".row", back, next);
  const element = h(".stack", { tabindex: -1 }, table, h(".heading", count, turning));

  function show(all, wanted = page) {
    const hadFocus = body.contains(document.activeElement);
    const lastPage = Math.max(Math.ceil(all.length / PAGE) - 1, 0);
    [items, page] = [all, Math.max(Math.min(wanted, lastPage), 0)];
    const first = page * PAGE;
    const shown = items.slice(first, first + PAGE);
    fill(
      body,
      shown.map((item, n) => drawRow(item, first + n + 1)),
    );
    const range = { first: first + 1, last: first + shown.length, total: items.length };
    count.textContent = !items.length ? nothing() : lastPage ? t("range", range) : "";
    [table.hidden, turning.hidden] = [!items.length, !lastPage];
    [back.ariaDisabled, next.ariaDisabled] = [String(!page), String(page === lastPage)];
    if (hadFocus) element.focus({ preventScroll: true });
  }

  return { element, body, show, pageSize: PAGE, page: () => page };
}

/** `matcher()` gives a test for texts, which ignores case and accents. */
export function filterBox(label, oninput) {
  const box = h("input", { type: "search", "aria-label": label, placeholder: label, oninput });
  const matcher = () => {
    const wanted = folded(box.value.trim());
    return (text) => !wanted || folded(text).includes(wanted);
  };
  return { box, matcher };
}
