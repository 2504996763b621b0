// The small dialogs: the keys, shifting cues, and downloading.

import { address } from "../core/api.js";
import { h } from "../core/dom.js";
import { dialog, field, form } from "../core/forms.js";
import { toast } from "../core/states.js";
import { KEYS, keyLabel } from "./keys.js";
import { LATEST, shift } from "./model/operations.js";
import { t } from "./wording.js";

const FORMATS = {
  srt: "SubRip",
  vtt: "WebVTT",
  ttml: "TTML",
  ass: "ASS",
  sbv: "SBV",
  json: "JSON",
};

export function wideDialog(title, ...children) {
  const element = dialog(title, children);
  element.classList.add("editor-dialog");
  return element;
}

export function showHelp() {
  const line = (command) => h("div", h("dt", t(command)), h("dd", h("kbd", keyLabel(command))));
  const groups = Object.entries(KEYS).map(([name, keys]) =>
    h("section", h("h3", t(name)), h("dl", Object.keys(keys).map(line))),
  );
  const keys = h(".keys", { tabindex: 0, role: "group", "aria-label": t("help") }, groups);
  wideDialog(t("help"), keys, h("p.hint", t("helpAdvice")));
}

export function showShift({ draft, undo }, cue) {
  const following = () => (draft.get(cue.id) ? draft.cues.slice(draft.placeOf(cue.id)) : []);
  const range = { min: -cue.start, max: Math.floor(LATEST - draft.cues.at(-1).end) };
  const seconds = h("input", {
    type: "number",
    step: "any",
    required: true,
    autofocus: true,
    ...range,
  });
  function submit() {
    const patches = shift(following(), seconds.valueAsNumber);
    element.close();
    if (patches?.length) undo.apply(patches);
    toast(patches ? t("shifted", { count: patches.length }) : t("badTimes"));
  }
  const amount = field(t("shiftSeconds"), seconds, t("shiftAdvice", { count: following().length }));
  const element = dialog(
    t("shift"),
    form(submit, amount, h(".actions", h("button.primary", t("shiftNow")))),
  );
}

export async function showDownloads({ lecture, draft, sync }) {
  await sync.now();
  const links = Object.entries({ ...FORMATS, txt: t("plainText") }).map(([format, name]) => {
    const path = `/api/lectures/${lecture.id}/subtitles/${draft.track.language}.${format}`;
    return h("a.button", { href: address(path, { draft: true }), download: true }, name);
  });
  dialog(
    t("download"),
    draft.edits.size > 0 && h("p.notice", t("withoutUnsaved")),
    h(".row", links),
  );
}
