// Long lists, a page at a time.

import texts from "../texts/learners.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { translator } from "../core/language.js";
import { messageOf, toast } from "../core/states.js";

const t = translator(texts);

/**
 * Resolves to `list` with its first page and a button for more, or to null if it is empty.
 * `addPage()` adds to `list`, and resolves to `{ added, hasMore }`: the new elements.
 */
export async function paged(list, addPage) {
  const first = await addPage();
  if (!first.added.length) return null;
  const more = h("button.more", { type: "button", hidden: !first.hasMore, onclick }, t("more"));
  async function onclick() {
    if (more.ariaDisabled === "true") return;
    more.ariaDisabled = "true";
    try {
      const { added, hasMore } = await addPage();
      added[0]?.querySelector("a")?.focus();
      more.hidden = !hasMore;
    } catch (error) {
      if (error.name !== "AbortError") toast(messageOf(error), { failed: true });
    } finally {
      more.ariaDisabled = "false";
    }
  }
  return h(".stack", list, more);
}

/** The lectures that `query` asks for, the newest first, each drawn by `draw`. */
export function pagedLectures(list, draw, { size, signal, ...query }) {
  let before;
  return paged(list, async () => {
    const found = await get("/lectures", { ...query, before, limit: size + 1 }, { signal });
    const shown = found.slice(0, size);
    const added = shown.map(draw);
    before = shown.at(-1)?.id;
    list.append(...added);
    return { added, hasMore: found.length > size };
  });
}
