// The header and the footer around a page.

import texts from "../texts/frame.js";
import { address, api } from "./api.js";
import { h } from "./dom.js";
import { choice } from "./forms.js";
import { LANGUAGES, chooseLanguage, language, translator } from "./language.js";
import { mayLeave } from "./leaving.js";
import { navigate } from "./router.js";
import { atLeast, session } from "./session.js";
import { toastFailure } from "./states.js";

const t = translator(texts);
const HAVE_THEIR_OWN_SEARCH = ["/", "/search"];

export function signInAddress() {
  const isHere = location.pathname === "/sign-in";
  return isHere
    ? location.href
    : address("/sign-in", { next: location.pathname + location.search });
}

export function header(navigate) {
  const links = [
    ["/courses", "courses", true],
    ["/upload", "upload", atLeast("reviewer")],
    ["/jobs", "jobs", atLeast("reviewer")],
    ["/corrections", "corrections", atLeast("reviewer")],
    ["/dashboard", "dashboard", atLeast("administrator")],
    ["/accounts", "accounts", session.user?.is_admin],
  ];
  return h(
    "header.top",
    h("a.skip", { href: "#main" }, t("skip")),
    h("a.brand", { href: "/" }, h("img", { src: "/static/icon.svg", alt: "" }), "Aulari"),
    h(
      "nav",
      { "aria-label": t("sections") },
      links.map(([path, key, shown]) => shown && link(path, t(key))),
    ),
    !HAVE_THEIR_OWN_SEARCH.includes(location.pathname) && searchBox(navigate),
    h(".own", session.user ? ownLinks() : h("a.button", { href: signInAddress() }, t("signIn"))),
  );
}

export function footer() {
  const onchange = (event) => chooseLanguage(event.target.value);
  const languages = choice({ value: language, onchange }, Object.entries(LANGUAGES));
  for (const option of languages.options) option.lang = option.value;
  return h(
    "footer.bottom",
    h("label", t("language"), languages),
    h("span", t("modelTranslated")),
    h("a", { href: "/developers" }, t("developers")),
  );
}

function link(href, label) {
  return h("a", { href, "aria-current": location.pathname === href ? "page" : null }, label);
}

function searchBox(navigate) {
  const box = h("input", { type: "search", "aria-label": t("search"), placeholder: t("search") });
  function onsubmit(event) {
    event.preventDefault();
    navigate(address("/search", { q: box.value }));
  }
  return h("form", { role: "search", onsubmit }, box);
}

function ownLinks() {
  async function onclick() {
    if (!(await mayLeave())) return;
    try {
      await api("DELETE", "/session");
      location.assign("/");
    } catch (error) {
      toastFailure(error);
    }
  }
  return [
    link("/account", session.user.name),
    h("button.quiet", { type: "button", onclick }, t("signOut")),
  ];
}
