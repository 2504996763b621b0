// Saying what is going on: loading, nothing here, a failure, or news.

import texts from "../texts/frame.js";
import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { language, translator } from "./language.js";

const t = translator(texts);
const TOAST_MS = 5000;

export const announcer = h(".unseen", { role: "status" });
export const toasts = h(".toasts", { role: "status" });

export function loading(label = t("loading")) {
  return h(".state.loading", { role: "status" }, h("span.spinner"), label);
}

export function empty(title, advice, ...actions) {
  return h(".state", h("p.state-title", title), advice && h("p", advice), actions);
}

export function failure(error, retry) {
  return h(
    ".state.failed",
    { role: "alert" },
    h("p.state-title", t("failed")),
    h("p", messageOf(error)),
    retry && h("button", { type: "button", onclick: retry }, t("retry")),
  );
}

/** A text or an element. */
export function messageOf(error) {
  if (error instanceof ApiError)
    return error.isInEnglish ? inEnglish(error.message) : error.message;
  console.error(error);
  return t("unexpected");
}

/** Words of the server's own, which are never translated. */
export function inEnglish(text) {
  if (language === "en") return text;
  return h("span", t("inEnglish"), " ", h("span", { lang: "en" }, text));
}

/** For screen readers only. */
export function announce(message) {
  announcer.replaceChildren(h("p", message));
}

export function toast(message, { failed = false } = {}) {
  const note = h(failed ? ".toast.failed" : ".toast", message);
  toasts.append(note);
  setTimeout(() => note.remove(), failed ? 2 * TOAST_MS : TOAST_MS);
}

export function toastFailure(error) {
  if (error.name !== "AbortError") toast(messageOf(error), { failed: true });
}
