// The editor's texts, and times as it writes them.

import { clock } from "../core/format.js";
import { translator } from "../core/language.js";
import commands from "../texts/editor-commands.js";
import dialogs from "../texts/editor-dialogs.js";
import texts from "../texts/editor.js";

export const t = translator({ ...texts, ...commands, ...dialogs });

export function timeText(seconds) {
  return clock(seconds, 2);
}

export function spanText({ start, end }) {
  return `${timeText(start)} – ${timeText(end)}`;
}

/** Leaves an element alone if it says that already, so that a live region does not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
