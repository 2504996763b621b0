// The language of the interface, and texts in it.

import { remember, remembered } from "./storage.js";

export const LANGUAGES = { en: "English", es: "Español", ca: "Català", eu: "Euskara" };

const asked = new URLSearchParams(location.search).get("ui");

export const language =
  [asked, remembered("language"), ...navigator.languages.map((tag) => tag.split("-")[0])].find(
    (code) => Object.hasOwn(LANGUAGES, code),
  ) ?? "en";

/** For `Intl`. Chrome has no data for Basque, whose numbers are written as in Spanish. */
export const locales = [language, "es"];

export function chooseLanguage(code) {
  remember("language", code);
  const address = new URL(location);
  address.searchParams.delete("ui");
  history.replaceState(null, "", address);
  location.reload();
}

/**
 * `const t = translator(texts)`, where `texts` is `{ key: { en, es, ca, eu } }`.
 * `t("key", { name })` fills in `{name}`. A text that is a pair holds the forms for a `count` of
 * one and for any other.
 */
export function translator(texts) {
  return (key, values = {}) => {
    const text = texts[key][language];
    const form = Array.isArray(text) ? text[values.count === 1 ? 0 : 1] : text;
    return form.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(locales));
  };
}
