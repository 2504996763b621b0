// A command's button, which names its key.

import { h } from "../core/dom.js";
import { icon } from "./icons.js";
import { ariaKey, keyLabel } from "./keys.js";
import { t } from "./wording.js";

/** With `label` it has those words; without, only the icon. */
export function commandButton(editor, command, { picture = command, label } = {}) {
  const key = keyLabel(command);
  const attributes = {
    type: "button",
    title: key ? `${t(command)} (${key})` : t(command),
    "aria-label": label ? null : t(command),
    "aria-keyshortcuts": ariaKey(command),
    onmousedown: keepCaret,
    onclick: () => editor.run(command),
  };
  return h(
    label ? "button.quiet" : "button.quiet.square",
    attributes,
    picture && icon(picture),
    label && h("span", label),
  );
}

/** A click on a button leaves the focus in the text. */
export function keepCaret(event) {
  event.preventDefault();
}

/** For a button that means something else once it is clicked: a double click counts as one. */
export function singly(listener) {
  return (event) => event.detail < 2 && listener();
}
