// Making and revoking API keys.

import texts from "../texts/accounts-keys.js";
import { api } from "../core/api.js";
import { action, card, copyable } from "../core/controls.js";
import { courseOptions } from "../core/courses.js";
import { fill, h } from "../core/dom.js";
import { date } from "../core/format.js";
import { choice, confirmed, field, form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { pagedTable } from "../core/paging.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";

const t = translator(texts);

export function keysCard(listed, courses) {
  let keys = listed.toReversed();
  let freshId;
  const seesAll = session.user.is_admin;
  const headings = [t("label"), t("course"), ...(seesAll ? [t("owner")] : []), t("created")];
  const table = pagedTable(t("keys"), headings, drawRow, () => t("noKeys"));
  const fresh = h("div");
  const label = h("input", { required: true, maxlength: 300, autocomplete: "off" });
  const course = choice({}, [["", t("anyCourse")], ...courseOptions(courses)]);

  function drawRow(key) {
    async function revoke() {
      if (!(await confirmed(t("revokeTitle", key), t("revokeLoss"), t("revoke"), { danger: true })))
        return;
      await api("DELETE", `/keys/${key.id}`);
      table.show((keys = keys.filter((one) => one !== key)));
      if (key.id === freshId) fill(fresh);
      toast(t("revoked"));
    }
    const title = courses.find(({ id }) => id === key.course_id)?.title ?? `#${key.course_id}`;
    return h(
      "tr",
      h("th", { scope: "row", dir: "auto" }, key.label),
      h("td", key.course_id ? title : t("anyCourse")),
      seesAll && h("td", key.owner),
      h("td.muted", date(key.created_at)),
      h("td.ending", action(t("revoke"), revoke, { look: "quiet.small", about: key.label })),
    );
  }

  async function add() {
    const wanted = { label: label.value, course_id: Number(course.value) || null };
    const { key: secret, ...key } = await api("POST", "/keys", wanted);
    table.show((keys = [key, ...keys]), 0);
    [label.value, freshId] = ["", key.id];
    fill(fresh, shownOnce(secret)).querySelector("input").focus();
  }

  table.show(keys);
  return card(
    t("keys"),
    h("p.muted", t("lead"), " ", h("a", { href: "/developers" }, t("reference"))),
    form(
      add,
      h(".inline", field(t("label"), label), field(t("course"), course), h("button", t("create"))),
    ),
    fresh,
    table.element,
  );
}

function shownOnce(value) {
  const box = h("input", { value, readonly: true });
  return h(".secret", copyable(t("newKey"), box, t("onlyOnce")));
}
