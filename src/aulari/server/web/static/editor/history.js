// The versions of a language: how each differs from now, and going back to one.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { date } from "../core/format.js";
import { form } from "../core/forms.js";
import { empty, failure, loading, messageOf, toast } from "../core/states.js";
import { comparison } from "./comparison.js";
import { wideDialog } from "./dialogs.js";
import { changesBetween } from "./model/differences.js";
import { t } from "./wording.js";

const AT_A_TIME = 100;

export function showHistory(editor) {
  const { path, draft, sync, undo } = editor;
  const body = h(".history");
  const detail = h(".detail", { role: "region", tabindex: 0, "aria-label": t("differences") });
  const element = wideDialog(t("history"), body);
  let chosen;
  list();

  async function list() {
    fill(body, loading());
    try {
      await sync.now();
      const buttons = (await get(`${path}/versions`)).map(versionButton);
      fill(
        body,
        h(
          "ul.versions",
          buttons.map((button) => h("li", button)),
        ),
        detail,
      );
      buttons[0].focus();
      buttons[0].click();
    } catch (error) {
      fill(body, failure(error, list));
    }
  }

  function versionButton(version) {
    function onclick() {
      for (const other of body.querySelectorAll(".versions button"))
        other.ariaCurrent = other === button;
      open((chosen = version));
    }
    const by = [t(`version-${version.reason}`), version.author].filter(Boolean).join(" · ");
    const button = h(
      "button.quiet",
      { type: "button", onclick },
      h("b", by),
      h("span.hint", date(version.created_at)),
    );
    return button;
  }

  async function open(version, notice) {
    fill(detail, loading());
    try {
      const cues = await get(`${path}/versions/${version.id}`);
      if (version === chosen)
        fill(detail, notice, differences(version, changesBetween(draft.cues, cues)));
    } catch (error) {
      if (version === chosen)
        fill(
          detail,
          failure(error, () => open(version)),
        );
    }
  }

  function differences(version, changes) {
    if (!changes.length) return empty(t("sameAsNow"));
    const seen = draft.arrivals;
    async function restore() {
      try {
        await sync.act("POST", `/versions/${version.id}/restore`, seen);
      } catch (error) {
        if (error.code !== "changed") throw error;
        detail.focus();
        return open(version, h("p.notice", { role: "alert" }, messageOf(error)));
      }
      undo.record(changes);
      element.close();
      toast(t("restored"));
    }
    const table = h("div");
    function show(count) {
      const pairs = changes.slice(0, count).map(({ before, after }) => [before, after]);
      const onclick = () => (show(2 * count), detail.focus({ preventScroll: true }));
      const more =
        changes.length > count && h("button", { type: "button", onclick }, t("showMore"));
      fill(table, comparison([t("now"), t("thisVersion")], pairs, draft.track.language), more);
    }
    show(AT_A_TIME);
    const summary = h("p", t("cuesDiffer", { count: changes.length }));
    return [form(restore, h(".heading", summary, h("button.primary", t("restore")))), table];
  }
}
