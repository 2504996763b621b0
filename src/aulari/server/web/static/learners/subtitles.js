// Which subtitles a lecture has, where they are, and which to start with.

import texts from "../texts/watching.js";
import { address } from "../core/api.js";
import { languageName } from "../core/format.js";
import { translator } from "../core/language.js";
import { remember, remembered } from "../core/storage.js";

const t = translator(texts);

export const NONE = "off";

/** Only reviewers are told of a track that is not published. They get it as it stands. */
export function subtitlesAddress(lecture, track, format = "vtt") {
  const path = `/api/lectures/${lecture.id}/subtitles/${track.language}.${format}`;
  return address(path, { draft: !track.is_published });
}

export function trackName(track) {
  const name = languageName(track.language);
  return track.is_published ? name : t("draftName", { name });
}

export function cueText(cue) {
  return cue.getCueAsHTML().textContent.replace(/\s+/g, " ").trim().normalize();
}

export function rememberSubtitles(language) {
  remember("subtitles", language);
}

/** Those asked for, else those chosen last time, else those that the browser's user needs. */
export function firstSubtitles(lecture, asked) {
  const published = lecture.tracks.filter((one) => one.is_published).map((one) => one.language);
  const last = remembered("subtitles");
  if (asked === NONE || lecture.tracks.some((one) => one.language === asked)) return asked;
  if (last === NONE || published.includes(last)) return last;
  const understood = navigator.languages
    .map((tag) => tag.split("-")[0])
    .find((code) => code === lecture.language || published.includes(code));
  return understood && understood !== lecture.language ? understood : NONE;
}
