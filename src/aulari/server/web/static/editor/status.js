// Saying whether the work is saved, and what to do if it is not.

import { fill, h } from "../core/dom.js";
import { signInAddress } from "../core/frame.js";
import { messageOf, toast } from "../core/states.js";

import { plain } from "./model/markup.js";
import { setText, t } from "./wording.js";

/** `label` is quiet, since it changes at every word; `banner` speaks up when there is trouble. */
export function savingStatus(editor) {
  const { draft, sync, shelf } = editor;
  const label = h("span.saving");
  const banner = h(".banner", { role: "alert" });
  let shown;

  function draw() {
    const [count, clashes] = [draft.edits.size, draft.clashes().length];
    const state = sync.trouble ?? (clashes ? "conflict" : count ? "saving" : "saved");
    label.dataset.state = state;
    const unsaved = count > 0 && state !== "saving" && t("unsaved", { count });
    setText(label, [t(state), unsaved].filter(Boolean).join(" · "));
    const news = [state, clashes, count > 0, shelf.isKeeping].join();
    if (news !== shown) fill(banner, advice(state, clashes, count));
    shown = news;
  }

  function advice(state, clashes, count) {
    const kept = count > 0 && t(shelf.isKeeping ? "keptHere" : "notKept");
    const button = (name, onclick) => h("button", { type: "button", onclick }, t(name));
    switch (state) {
      case "offline":
        return kept && [h("p", t("offlineAdvice"), " ", kept), button("save", () => sync.now())];
      case "signedOut":
        return [
          h("p", t("signedOutAdvice", { name: draft.author }), " ", kept),
          h("a.button", { href: signInAddress(), target: "_blank" }, t("signInAgain")),
        ];
      case "refused":
        return [
          h("p", messageOf(sync.error), " ", kept),
          button("reload", () => location.reload()),
        ];
      case "conflict":
        return [
          h("p", t("conflicts", { count: clashes })),
          button("resolve", () => editor.run("save")),
        ];
    }
  }

  draft.addEventListener("change", draw);
  sync.addEventListener("status", draw);
  sync.addEventListener("overruled", ({ detail }) => {
    toast(t("overruled", { text: detail.map((cue) => plain(cue.text)).join(" ") }));
  });
  draw();
  return { label, banner };
}
