// The one-time link that makes the first administrator.

import texts from "../texts/accounts.js";
import { api } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { enter, noteAddress, show } from "../core/router.js";
import { nameField, newPasswordFields } from "./fields.js";

const t = translator(texts);
const TOKEN = "aulari.setup";

export default async function ({ signal, setTitle }) {
  // The token leaves the address bar, but outlasts a reload, which choosing a language causes.
  if (location.hash && location.hash !== "#main") {
    sessionStorage.setItem(TOKEN, location.hash.slice(1));
    noteAddress(location.pathname + location.search);
  }
  addEventListener("hashchange", () => location.hash !== "#main" && show(), { signal });
  const token = sessionStorage.getItem(TOKEN);
  await useStyles("staff");
  setTitle(t("welcome"));

  async function submit(data) {
    await api("POST", "/setup", { ...Object.fromEntries(data), token });
    sessionStorage.removeItem(TOKEN);
    await enter("/");
  }
  const fields = [
    nameField({ autofocus: true, hint: t("nameHint") }),
    newPasswordFields(t("password")),
    h("button.primary", t("createAdministrator")),
  ];
  return h(
    ".staff.card.stack.door",
    h("h1", t("welcome")),
    h("p.muted", t(token ? "setupLead" : "noToken")),
    token ? form(submit, fields) : h("a.button", { href: "/sign-in" }, t("signIn")),
  );
}
