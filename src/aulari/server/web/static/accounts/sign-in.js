// Signing in.

import texts from "../texts/accounts.js";
import { api } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { enter } from "../core/router.js";
import { nameField, passwordField } from "./fields.js";

const t = translator(texts);

export default async function ({ query, setTitle }) {
  await useStyles("staff");
  setTitle(t("signIn"));
  async function submit(data) {
    await api("POST", "/session", Object.fromEntries(data));
    await enter(destination(query.get("next") ?? "/"));
  }
  return h(
    ".staff.card.stack.door",
    h("h1", t("signIn")),
    form(
      submit,
      nameField({ autofocus: true }),
      passwordField(t("password"), "password"),
      h("button.primary", t("signIn")),
    ),
    h("p.hint", t("forgotten")),
  );
}

/** A link from elsewhere must not lead someone who has just signed in to another site. */
function destination(next) {
  const url = URL.canParse(next, location.origin) && new URL(next, location.origin);
  const isOurs = url && url.href.startsWith(`${location.origin}/`);
  return isOurs && url.pathname !== location.pathname ? url.href : "/";
}
