// Who belongs to a course, and in which role.

import texts from "../texts/staff-course.js";
import { api, get } from "../core/api.js";
import { action, card } from "../core/controls.js";
import { h } from "../core/dom.js";
import { filterBox } from "../core/filtering.js";
import { choice, confirmed, field, form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { pagedTable } from "../core/paging.js";
import { navigate } from "../core/router.js";
import { session } from "../core/session.js";
import { toast, toastFailure } from "../core/states.js";

const t = translator(texts);
const ROLES = ["viewer", "reviewer", "administrator"];
const FEW = 10;

export function membersCard(coursePath, members) {
  const roles = ROLES.map((role) => [role, t(role)]);
  const nothing = () => t(members.length ? "noMatch" : "noMembers");
  const table = pagedTable(t("members"), [t("account"), t("role")], drawRow, nothing);
  const filter = filterBox(t("filter"), () => show(0));
  const name = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const role = choice({ value: "reviewer" }, roles);
  let lastChange = Promise.resolve();

  function show(page) {
    const matches = filter.matcher();
    table.show(
      members.filter((member) => matches(member.name)),
      page,
    );
    filter.box.hidden = members.length <= FEW && !filter.box.value;
  }

  /** With no role, the account leaves. Resolves to whether the course's settings are still ours. */
  async function setRole(account, wanted) {
    const isOwn = account.toLowerCase() === session.user.name && !session.user.is_admin;
    const isResigning = isOwn && wanted !== "administrator";
    if (
      isResigning &&
      !(await confirmed(t("resign"), t("resignLoss"), t("resign"), { danger: true }))
    ) {
      return false;
    }
    const path = `${coursePath}/members/${encodeURIComponent(account)}`;
    await (wanted ? api("PUT", path, { role: wanted }) : api("DELETE", path));
    if (isResigning) await navigate("/courses");
    toast(wanted ? `${account}: ${t(wanted)}` : t("removed", { name: account }));
    return !isResigning;
  }

  async function reload() {
    members = await get(`${coursePath}/members`);
    show();
  }

  function drawRow(member) {
    async function change() {
      const wanted = select.value;
      try {
        if (wanted === member.role) return;
        if (await setRole(member.name, wanted)) return (member.role = wanted);
      } catch (error) {
        toastFailure(error);
      }
      select.value = member.role;
    }
    // The arrow keys change a role several times in a row, and the last has to hold.
    const onchange = () => (lastChange = lastChange.then(change));
    const label = `${t("role")}: ${member.name}`;
    const select = choice({ value: member.role, onchange, "aria-label": label }, roles);
    const remove = async () => (await setRole(member.name, null)) && reload();
    return h(
      "tr",
      h("th", { scope: "row" }, member.name),
      h("td", select),
      h("td.ending", action(t("remove"), remove, { look: "quiet.small", about: member.name })),
    );
  }

  async function add() {
    if (!(await setRole(name.value.trim(), role.value))) return;
    name.value = "";
    name.focus();
    await reload();
  }

  show(0);
  const fields = [field(t("account"), name), field(t("role"), role), h("button", t("add"))];
  const meaning = (one) => h("div", h("dt", t(one)), h("dd", t(`${one}May`)));
  return card(
    t("members"),
    h("dl.roles", ROLES.map(meaning)),
    form(add, h(".inline", fields)),
    filter.box,
    table.element,
  );
}
