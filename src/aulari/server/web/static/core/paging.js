// Long lists: those that grow by a page from the server, and tables that turn their pages.

import texts from "../texts/controls.js";
import { get } from "./api.js";
import { action } from "./controls.js";
import { fill, h } from "./dom.js";
import { translator } from "./language.js";

const t = translator(texts);
const PAGE = 50;

/**
 * Resolves to `list` with its first page and a button for more, or to null if it is empty.
 * `addPage()` adds to `list`, and resolves to `{ added, hasMore }`: the new elements.
 */
export async function paged(list, addPage) {
  const first = await addPage();
  if (!first.added.length) return null;
  async function showMore() {
    const { added, hasMore } = await addPage();
    added[0]?.querySelector("a, button")?.focus();
    more.hidden = !hasMore;
  }
  const more = action(t("more"), showMore, { look: "more" });
  more.hidden = !first.hasMore;
  return h(".stack", list, more);
}

/** `paged` for what the API lists at `path`. `draw` may wait for what loads beside that. */
export function newestFirst(list, path, draw, { size, signal, ...query }) {
  let before;
  return paged(list, async () => {
    const found = await get(path, { ...query, before, limit: size + 1 }, { signal });
    const shown = found.slice(0, size);
    const added = await Promise.all(shown.map((one) => draw(one)));
    before = shown.at(-1)?.id;
    list.append(...added);
    return { added, hasMore: found.length > size };
  });
}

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
