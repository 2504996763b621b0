// The controls that pages are made of.

import texts from "../texts/controls.js";
import { h } from "./dom.js";
import { languageName } from "./format.js";
import { dialog, field, form } from "./forms.js";
import { translator } from "./language.js";
import { session } from "./session.js";
import { toastFailure } from "./states.js";

const t = translator(texts);

/**
 * A button that does one thing at a time and shows its failure. `about` tells it from its like in
 * other rows, for a screen reader.
 */
export function action(label, work, { look, about } = {}) {
  const attempt = oneAtATime();
  const attributes = { type: "button", "aria-label": about && `${label}: ${about}` };
  const onclick = () => attempt(work);
  return h(look ? `button.${look}` : "button", { ...attributes, onclick }, label);
}

/** Returns a function that runs some work, unless it is still running other, and shows failure. */
export function oneAtATime() {
  let isBusy = false;
  return async (work) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await work();
    } catch (error) {
      toastFailure(error);
    } finally {
      isBusy = false;
    }
  };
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
  return new Promise((done) => element.addEventListener("close", () => done(result)));
}

/** `title` is a text or the `<h1>`. A `course` is linked to above it. */
export function pageHeading(title, { course, lead, actions } = {}) {
  return h(
    ".heading",
    h(
      ".titles",
      course && courseLink(course),
      title instanceof Node ? title : h("h1", title),
      lead && h("p.muted", lead),
    ),
    actions && h(".row", actions),
  );
}

export function courseLink(course) {
  return h("a.course-link", { href: `/courses/${course.id}`, dir: "auto" }, course.title);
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
  const limits = { required: true, pattern: ".*\\S.*", maxlength: 300 };
  return h("input", { name: "title", value, dir: "auto", ...limits });
}

/** A labelled `box` with a button that copies what it holds. */
export function copyable(label, box, hint) {
  const outcome = h("span.hint", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(box.value);
      outcome.textContent = t("copied");
    } catch {
      // Over plain HTTP there is no `navigator.clipboard`.
      box.focus();
      outcome.textContent = t(document.execCommand("copy") ? "copied" : "copyByHand");
    }
  }
  box.addEventListener("focus", () => box.select());
  const button = action(t("copy"), copy, { look: "primary" });
  return [field(label, box, hint), h(".actions", outcome, button)];
}
