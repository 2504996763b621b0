// Labelled fields, forms that show their own failures, and dialogs.

import texts from "../texts/frame.js";
import { fill, h, newId } from "./dom.js";
import { translator } from "./language.js";
import { messageOf } from "./states.js";

const t = translator(texts);

export function field(label, control, hint) {
  control.id ||= newId();
  const note = hint && h("p.hint", { id: newId() }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  const name = h("label", { for: control.id }, label);
  const isTicked = control.type === "checkbox" || control.type === "radio";
  return isTicked ? h(".field.ticked", control, name, note) : h(".field", name, control, note);
}

/** `options` are `[value, label]`. */
export function choice(attributes, options) {
  return h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value }, label)),
  );
}

/** Calls `submit(formData)`, one at a time, and shows what it throws. */
export function form(submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const element = h("form.stack", { onsubmit }, children, problem);
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    problem.textContent = "";
    try {
      await submit(new FormData(element, event.submitter));
    } catch (error) {
      fill(problem, messageOf(error));
    } finally {
      element.ariaBusy = "false";
    }
  }
  return element;
}

/** Opens a modal dialog, which leaves the page when it closes. */
export function dialog(title, ...children) {
  const heading = h("h2", { id: newId() }, title);
  const onclick = () => element.close();
  const close = h("button.quiet.close", { type: "button", "aria-label": t("close"), onclick }, "×");
  const attributes = { "aria-labelledby": heading.id, onclose: () => element.remove() };
  const element = h("dialog", attributes, heading, children, close);
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to whether the user chose `action`. */
export function confirmed(title, text, action, { danger = false } = {}) {
  const cancel = h("button", { autofocus: danger }, t("cancel"));
  const agree = h(
    `button.${danger ? "danger" : "primary"}`,
    { value: "yes", autofocus: !danger },
    action,
  );
  const element = dialog(
    title,
    h("p", text),
    h("form.actions", { method: "dialog" }, cancel, agree),
  );
  return new Promise((done) => {
    element.addEventListener("close", () => done(element.returnValue === "yes"));
  });
}
