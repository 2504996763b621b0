// Numbers, times and names of languages, as people read them.

import { LANGUAGES, language, locales } from "./language.js";

const languageNames = new Intl.DisplayNames(locales, { type: "language" });
// Where the browser lacks Basque, Japanese dates have the same form: 2027/01/04 15:18.
const dates = new Intl.DateTimeFormat([language, "ja"], {
  dateStyle: "medium",
  timeStyle: "short",
});

/** 75.5 gives `1:15`, or `1:15.50` with two decimals. */
export function clock(seconds, decimals = 0) {
  const scale = 10 ** decimals;
  const ticks = Math.floor(Math.max(seconds, 0) * scale + 1e-6);
  const whole = Math.floor(ticks / scale);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  const fraction = decimals ? `.${String(ticks % scale).padStart(decimals, "0")}` : "";
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}${fraction}`;
}

export function number(value, decimals = 0) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString(locales, digits);
}

/** 0.25 gives `25%`. Basque puts the sign first. */
export function percent(share, decimals = 0) {
  const digits = number(100 * share, decimals);
  return { en: `${digits}%`, eu: `%\u00a0${digits}` }[language] ?? `${digits}\u00a0%`;
}

/** `seconds` since 1970, as the API gives dates. */
export function date(seconds) {
  return dates.format(seconds * 1000);
}

/** The interface's own languages go by their own names, which every reader finds. */
export function languageName(code) {
  const name = LANGUAGES[code] ?? languageNames.of(code);
  return name[0].toLocaleUpperCase(language) + name.slice(1);
}
