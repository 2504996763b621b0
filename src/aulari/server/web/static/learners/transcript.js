// The transcript beside the player: its language, finding words in it, and its lines.

import texts from "../texts/watching.js";
import { ApiError } from "../core/api.js";
import { fill, h, newId } from "../core/dom.js";
import { searchField } from "../core/filtering.js";
import { choice } from "../core/forms.js";
import { translator } from "../core/language.js";
import { empty, failure, loading } from "../core/states.js";
import { CueList } from "./cue-list.js";
import { cueText, subtitlesAddress, trackName } from "./subtitles.js";

const t = translator(texts);

export function transcript(lecture, player) {
  const heading = h("h2", { id: newId() }, t("transcript"));
  const section = h("section.transcript.card", { "aria-labelledby": heading.id });
  if (!lecture.tracks.length) return fill(section, h("header", heading), empty(t("noTranscript")));

  const trackIn = (language) => lecture.tracks.find((track) => track.language === language);
  const languages = choice(
    { "aria-label": t("transcriptLanguage"), onchange: () => ((isChosen = true), load()) },
    lecture.tracks.map((track) => [track.language, trackName(track)]),
  );
  const box = searchField(t("findInTranscript"), { oninput: find });
  const count = h("p.hint", { role: "status" });
  const state = h("div");
  const back = h(
    "button.primary.follow",
    { type: "button", hidden: true, onclick: resume },
    t("follow"),
  );
  const list = new CueList(player.media, (isFollowing) => (back.hidden = isFollowing));
  const reader = h("audio", { hidden: true });
  const keys = h("p.unseen", t("transcriptKeys"));
  let isChosen = false;

  function find() {
    const query = box.value.trim();
    const found = list.filter(query);
    count.textContent = query ? t("linesFound", { count: found }) : "";
  }

  function resume() {
    box.value = "";
    find();
    list.element.querySelector("[tabindex='0']")?.focus({ preventScroll: true });
  }

  /** The browser reads the WebVTT, in a track that the player's own menu cannot turn off. */
  function load() {
    const language = languages.value;
    const src = subtitlesAddress(lecture, trackIn(language));
    const element = h("track", { kind: "metadata", src, onload, onerror });
    function onload() {
      if (!element.parentNode) return;
      const cues = [...element.track.cues]
        .map((cue) => ({ start: cue.startTime, text: cueText(cue) }))
        .filter(({ text }) => text);
      fill(state, !cues.length && empty(t("noTranscript")));
      list.show(cues, language);
      find();
    }
    function onerror() {
      if (element.parentNode) fill(state, failure(new ApiError(0, { code: "unavailable" }), load));
    }
    list.show([], language);
    fill(state, loading());
    fill(reader, element);
    element.track.mode = "hidden";
  }

  player.addEventListener("subtitles", () => {
    if (isChosen || !trackIn(player.subtitles) || languages.value === player.subtitles) return;
    languages.value = player.subtitles;
    load();
  });
  if (trackIn(player.subtitles)) languages.value = player.subtitles;
  load();
  const header = h("header", heading, languages, box, count);
  return fill(section, header, keys, state, list.element, back, reader);
}
