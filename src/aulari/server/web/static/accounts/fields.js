// The fields for names and passwords, marked so that password managers understand them.

import texts from "../texts/accounts.js";
import { h } from "../core/dom.js";
import { field } from "../core/forms.js";
import { translator } from "../core/language.js";

const t = translator(texts);
const SHORTEST = 10;

export function nameField({ hint, ...attributes } = {}) {
  const plain = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };
  return field(
    t("name"),
    h("input", { name: "name", required: true, ...plain, ...attributes }),
    hint,
  );
}

/** Tells a password manager whose password a form changes. */
export function ownerField(value) {
  return h("input", { hidden: true, readonly: true, autocomplete: "username", value });
}

export function passwordField(label, name) {
  return field(
    label,
    h("input", { type: "password", name, required: true, autocomplete: "current-password" }),
  );
}

/** The one named `password`, and its repetition. */
export function newPasswordFields(label) {
  const oninput = () => again.setCustomValidity(again.value === first.value ? "" : t("differ"));
  const shared = { type: "password", required: true, autocomplete: "new-password", oninput };
  const first = h("input", { ...shared, name: "password", minlength: SHORTEST });
  const again = h("input", shared);
  return [field(label, first, t("passwordHint", { count: SHORTEST })), field(t("repeat"), again)];
}
