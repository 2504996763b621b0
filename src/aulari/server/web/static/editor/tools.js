// The buttons for the selected cue, and those over the list with what is left to look at.

import { h } from "../core/dom.js";
import { commandButton } from "./buttons.js";
import { keyLabel } from "./keys.js";
import { faultsAt } from "./model/faults.js";
import { setText, t } from "./wording.js";

const COUNT_AFTER_MS = 120;
const FOR_A_CUE = [
  "split",
  "merge",
  "insert",
  "remove",
  "setStart",
  "setEnd",
  "earlier",
  "later",
  "rebreak",
  "shift",
];

export function cueTools(editor) {
  const buttons = FOR_A_CUE.map((command) => {
    const picture = command === "insert" ? "plus" : command;
    return commandButton(editor, command, { picture, label: t(`${command}Short`) });
  });
  const hint = (command) => h("li", h("kbd", keyLabel(command)), " ", t(command));
  return [
    h(".cue-tools", { role: "group", "aria-label": t("thisCue") }, buttons),
    h("ul.key-hints", ["play", "replay", "confirm", "nextDoubt"].map(hint)),
  ];
}

export function listTools(editor) {
  const { draft, doubts, norm, undo } = editor;
  const [doubtCount, faultCount, progress] = [h("span"), h("span"), h("span.progress")];
  const counter = (kind, count) =>
    h(
      `.counter.${kind.toLowerCase()}s`,
      count,
      commandButton(editor, `previous${kind}`, { picture: "up" }),
      commandButton(editor, `next${kind}`, { picture: "down" }),
    );
  const [back, again, find] = ["undo", "redo", "find"].map((name) => commandButton(editor, name));

  let timer = null;
  function count() {
    timer = null;
    const { cues } = draft;
    const sum = (amount) => cues.reduce((total, cue, place) => total + amount(cue, place), 0);
    const show = (element, key, count) => {
      setText(element, t(key, { count }));
      element.classList.toggle("some", count > 0);
    };
    show(
      doubtCount,
      "doubtsLeft",
      sum((cue) => doubts.in(cue).length),
    );
    show(
      faultCount,
      "faultsLeft",
      sum((_, place) => faultsAt(cues, place, norm).length > 0),
    );
    setText(
      progress,
      t("progress", { done: sum((cue) => Boolean(cue.checked)), count: cues.length }),
    );
    [back.ariaDisabled, again.ariaDisabled] = [!undo.done.length, !undo.undone.length];
  }
  draft.addEventListener("change", () => (timer ??= setTimeout(count, COUNT_AFTER_MS)));
  count();
  return h(
    ".list-tools",
    counter("Doubt", doubtCount),
    counter("Fault", faultCount),
    progress,
    h(".steps", back, again, find),
  );
}
