// The controls that the pages of the staff and of accounts are made of.

import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { languageName } from "../core/format.js";
import { dialog, field, form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { atLeast, session } from "../core/session.js";
import { messageOf, toast } from "../core/states.js";
import texts from "../texts/staff.js";

const t = translator(texts);

/** Throws what the server would. By default `role` is the user's highest in any course. */
export function requireRole(wanted, role) {
  if (!session.user) throw new ApiError(401, { code: "sign_in" });
  if (!atLeast(wanted, role)) throw new ApiError(403, { code: "role" });
}

/**
 * A button that does one thing at a time and shows its failure. `about` tells it from its like in
 * other rows, for a screen reader.
 */
export function action(label, work, { look, about } = {}) {
  const attributes = { type: "button", onclick, "aria-label": about && `${label}: ${about}` };
  const button = h(look ? `button.${look}` : "button", attributes, label);
  let isBusy = false;
  async function onclick() {
    if (isBusy) return;
    isBusy = true;
    try {
      await work();
    } catch (error) {
      toast(messageOf(error), { failed: true });
    } finally {
      isBusy = false;
    }
  }
  return button;
}

/** A form in a dialog. Resolves, once that has closed, to what `submit` returned, if anything. */
export function asked(title, label, submit, ...fields) {
  let result;
  const cancel = action(t("cancel"), () => element.close());
  async function onsubmit(data) {
    result = await submit(data);
    element.close();
  }
  const buttons = h(".actions", cancel, h("button.primary", label));
  const element = dialog(title, form(onsubmit, fields, buttons));
  element.classList.add("staff");
  return new Promise((done) => element.addEventListener("close", () => done(result)));
}

/** `title` is a text or the `<h1>`. A `course` is linked to above it. */
export function pageHeading(title, { course, lead, actions } = {}) {
  return h(
    ".heading",
    h(
      ".titles",
      course && h("a", { href: `/courses/${course.id}`, dir: "auto" }, course.title),
      title instanceof Node ? title : h("h1", title),
      lead && h("p.muted", lead),
    ),
    actions && h(".row", actions),
  );
}

export function card(title, ...children) {
  return h("section.card.stack", h("h2", title), children);
}

/** `tabs` are `[address, label, isCurrent]`. */
export function tabs(label, links) {
  const link = ([href, text, isCurrent]) =>
    h("a", { href, "aria-current": isCurrent ? "page" : null }, text);
  return h("nav.tabs", { "aria-label": label }, links.map(link));
}

/** A box named `languages` for each language that the server translates. */
export function languageBoxes(legend, ticked) {
  const box = (value) =>
    h("input", { type: "checkbox", name: "languages", value, checked: ticked.includes(value) });
  const boxes = session.languages.map((code) => field(languageName(code), box(code)));
  const none = !boxes.length && h("p.hint", t("noTranslator"));
  return h("fieldset", h("legend", legend), h(".row.boxes", boxes, none));
}

export function titleBox(value = "") {
  return h("input", { name: "title", value, required: true, maxlength: 300, dir: "auto" });
}
