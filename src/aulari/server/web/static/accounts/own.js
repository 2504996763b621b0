// The user's own account: its password and its API keys.

import texts from "../texts/accounts.js";
import { api, get } from "../core/api.js";
import { card, pageHeading } from "../core/controls.js";
import { h, useStyles } from "../core/dom.js";
import { form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";
import { newPasswordFields, ownerField, passwordField } from "./fields.js";
import { keysCard } from "./keys.js";

const t = translator(texts);

export default async function ({ signal, setTitle }) {
  const [keys, courses] = await Promise.all([
    get("/keys", {}, { signal }),
    get("/courses", {}, { signal }),
    useStyles("staff"),
  ]);
  setTitle(t("own"));

  async function submit(data) {
    await api("PUT", "/session/password", {
      current: data.get("current"),
      new: data.get("password"),
    });
    password.reset();
    toast(t("passwordChanged"));
  }
  const password = form(
    submit,
    ownerField(session.user.name),
    passwordField(t("currentPassword"), "current"),
    newPasswordFields(t("newPassword")),
    h(".row", h("button.primary", t("changePassword"))),
  );
  return h(
    ".staff.stack.narrow",
    pageHeading(t("own"), { lead: t("signedInAs", session.user) }),
    card(t("password"), password),
    keysCard(keys, courses),
  );
}
