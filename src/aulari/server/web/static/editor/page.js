// The subtitle editor. `model/` has the cues, undo and saving, and knows nothing of the page.

import { get } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { languageName } from "../core/format.js";
import { topBar } from "./bar.js";
import { Editor, trackPath } from "./editor.js";
import { savingStatus } from "./status.js";
import { cueTools, listTools } from "./tools.js";
import { t } from "./wording.js";

export default async function ({ params, query, signal, setTitle }) {
  const load = (language) => get(trackPath(params.lecture, language), {}, { signal });
  const [track, [lecture, transcript]] = await Promise.all([
    load(params.language),
    get(`/lectures/${params.lecture}`, {}, { signal }).then(async (lecture) => [
      lecture,
      lecture.language && lecture.language !== params.language
        ? await load(lecture.language)
        : null,
    ]),
    ...["editor", "editor-player", "editor-cues", "editor-dialogs"].map(useStyles),
  ]);
  signal.throwIfAborted();
  setTitle(`${lecture.title} · ${languageName(track.language)}`);

  const time = Number(query.get("t")) || whereReviewStopped(track.cues);
  const editor = new Editor(lecture, track, track.is_transcript ? null : transcript, time, signal);
  const { player, list, finder, waveform } = editor;
  const { label, banner } = savingStatus(editor);
  const page = h(
    ".editor",
    topBar(editor, label),
    banner,
    h("section.side", { "aria-label": t("recording") }, player.element, cueTools(editor)),
    h("section.work", { "aria-label": t("cues") }, listTools(editor), finder.element, list.element),
    waveform.element,
  );
  await editor.start();
  list.addEventListener("ready", () => player.seek(time), { once: true });
  return page;
}

function whereReviewStopped(cues) {
  const place = cues.findIndex((cue) => !cue.checked);
  return place > 0 ? cues[place].start : 0;
}
