// Letting the person choose between their edit and somebody else's.

import { fill, h } from "../core/dom.js";
import { singly } from "./buttons.js";
import { comparison } from "./comparison.js";
import { wideDialog } from "./dialogs.js";
import { keepMine } from "./model/clashes.js";
import { t } from "./wording.js";

export function showConflicts({ draft, list }) {
  const body = h(".stack");
  const element = wideDialog(t("conflictTitle"), body);
  const closing = new AbortController();
  element.addEventListener("close", () => {
    closing.abort();
    if (list.selected) list.select(list.selected.id);
  });
  let shown;
  // What is chosen must be what is shown, so news draws it again.
  draft.addEventListener("change", draw, closing);
  draw();

  function draw() {
    const groups = draft.clashes();
    if (!groups.length) return element.close();
    const [edits, all] = [groups[0], groups.flat()];
    const news = all.map(({ id }) => `${id} ${draft.saved.get(id)?.revision}`).join();
    if (news === shown) return;
    shown = news;
    const authors = new Set(
      edits
        .filter(({ id }) => draft.isClashing(id))
        .map(({ id }) => draft.saved.get(id).author ?? t("machine")),
    );
    const pairs = edits.map(({ id }) => [draft.saved.get(id), draft.get(id)]);
    const button = (name, onclick, kind = "") =>
      h(`button${kind}`, { type: "button", onclick: singly(onclick) }, t(name));
    function keepAll() {
      closing.abort();
      for (const group of groups) keepMine(draft, group);
      element.close();
    }
    const advice = h("p", { tabindex: -1 }, t("conflictAdvice", { count: groups.length }));
    fill(
      body,
      advice,
      comparison(
        [t("theirs", { name: [...authors].join(", ") }), t("mine")],
        pairs,
        draft.track.language,
      ),
      h(
        ".sides",
        button("takeTheirs", () => draft.discard(edits)),
        button("keepMine", () => keepMine(draft, edits)),
      ),
      groups.length > 1 &&
        h(
          ".sides",
          button("takeAllTheirs", () => draft.discard(all), ".quiet"),
          button("keepAllMine", keepAll, ".quiet"),
        ),
    );
    advice.focus();
  }
}
