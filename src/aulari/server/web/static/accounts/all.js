// Everyone's accounts, for the administrators of the server.

import texts from "../texts/accounts.js";
import { api, get } from "../core/api.js";
import { action, asked, pageHeading } from "../core/controls.js";
import { h, useStyles } from "../core/dom.js";
import { filterBox } from "../core/filtering.js";
import { date } from "../core/format.js";
import { confirmed, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { pagedTable } from "../core/paging.js";
import { navigate } from "../core/router.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";
import { nameField, newPasswordFields, ownerField } from "./fields.js";

const t = translator(texts);

export default async function ({ signal, setTitle }) {
  let [users] = await Promise.all([get("/users", {}, { signal }), useStyles("staff")]);
  setTitle(t("accounts"));
  const table = pagedTable(t("accounts"), [t("name"), t("created")], drawRow, () => t("noMatch"));
  const filter = filterBox(t("filter"), () => show(0));
  const onlyAdmins = h("input", { type: "checkbox", onchange: () => show(0) });

  function show(page) {
    const matches = filter.matcher();
    table.show(
      users.filter((user) => matches(user.name) && (user.is_admin || !onlyAdmins.checked)),
      page,
    );
  }

  function drawRow(user) {
    const path = `/users/${user.id}`;
    const isOwn = user.name === session.user.name;
    const button = (key, work) => action(t(key), work, { look: "quiet.small", about: user.name });
    const agreed = (key) =>
      confirmed(`${t(key)}: ${user.name}`, t(`${key}Means`), t(key), { danger: true });
    const badge = h("span.badge.reviewed", { hidden: !user.is_admin }, t("administrator"));
    const roleKey = () => (user.is_admin ? "unmakeAdmin" : "makeAdmin");
    let role = button(roleKey(), changeRole);

    function setPassword() {
      async function submit(data) {
        await api("PATCH", path, { password: data.get("password") });
        toast(t("passwordSet", user));
      }
      const fields = [
        h("p", t("setPasswordMeans")),
        ownerField(user.name),
        newPasswordFields(t("newPassword")),
      ];
      return asked(`${t("setPassword")}: ${user.name}`, t("setPassword"), submit, fields);
    }

    async function changeRole() {
      if (!(await agreed(roleKey()))) return;
      Object.assign(user, await api("PATCH", path, { is_admin: !user.is_admin }));
      if (isOwn) return navigate("/");
      badge.hidden = !user.is_admin;
      role.replaceWith((role = button(roleKey(), changeRole)));
      role.focus();
    }

    async function remove() {
      if (!(await agreed("remove"))) return;
      await api("DELETE", path);
      if (isOwn) return navigate("/");
      users = users.filter((one) => one !== user);
      show();
      toast(t("removed", user));
    }

    const password = isOwn
      ? h("a.button.quiet.small", { href: "/account" }, t("changePassword"))
      : button("setPassword", setPassword);
    return h(
      "tr",
      h("th", { scope: "row" }, user.name, " ", badge),
      h("td.muted", date(user.created_at)),
      h("td.ending", password, role, button("remove", remove)),
    );
  }

  function add() {
    async function submit(data) {
      const user = await api("POST", "/users", {
        ...Object.fromEntries(data),
        is_admin: data.has("is_admin"),
      });
      users.unshift(user);
      [filter.box.value, onlyAdmins.checked] = ["", false];
      show(0);
      toast(t("added", user));
    }
    const isAdmin = h("input", { type: "checkbox", name: "is_admin" });
    return asked(t("add"), t("create"), submit, [
      nameField({ autocomplete: "off", hint: t("nameHint") }),
      newPasswordFields(t("password")),
      field(t("serverAdministrator"), isAdmin, t("makeAdminMeans")),
    ]);
  }

  show(0);
  return h(
    ".staff.stack",
    pageHeading(t("accounts"), {
      lead: t("accountsLead"),
      actions: action(t("add"), add, { look: "primary" }),
    }),
    h(".card.stack", h(".row", filter.box, field(t("onlyAdmins"), onlyAdmins)), table.element),
  );
}
