// Taking a lecture elsewhere: its files, a link to a moment, and the code that embeds it.

import texts from "../texts/watching.js";
import { address } from "../core/api.js";
import { copyable } from "../core/controls.js";
import { h } from "../core/dom.js";
import { clock } from "../core/format.js";
import { dialog } from "../core/forms.js";
import { translator } from "../core/language.js";
import { NONE, subtitlesAddress, trackName } from "./subtitles.js";

const t = translator(texts);
const FORMATS = ["vtt", "srt", "txt"];

export function sharingButtons(lecture, player) {
  const button = (key, open) =>
    h("button", { type: "button", onclick: () => open(lecture, player) }, t(key));
  return [
    lecture.tracks.length > 0 && button("download", offerFiles),
    button("link", offerLink),
    button("embed", offerCode),
  ];
}

/** The full page, where the player is now. */
export function momentAddress(lecture, player) {
  const seconds = Math.floor(player.media.currentTime);
  return address(`/lectures/${lecture.id}`, { t: seconds || null, lang: shownLanguage(player) });
}

function shownLanguage(player) {
  return player.subtitles === NONE ? null : player.subtitles;
}

function offerFiles(lecture) {
  const link = (track, format) => {
    const href = subtitlesAddress(lecture, track, format);
    const label = `${trackName(track)}, ${format.toUpperCase()}`;
    return h("a.button", { href, download: true, "aria-label": label }, format.toUpperCase());
  };
  const row = (track) =>
    h(
      "li.heading",
      trackName(track),
      h(
        ".row",
        FORMATS.map((format) => link(track, format)),
      ),
    );
  dialog(t("download"), h("p.hint", t("formats")), h("ul.stack", lecture.tracks.map(row)));
}

function offerLink(lecture, player) {
  const value = location.origin + momentAddress(lecture, player);
  const label = t("linkAt", { time: clock(player.media.currentTime) });
  const note = hindrance(lecture, "linkForMembers");
  dialog(t("link"), copyable(label, h("input", { readonly: true, value })), note);
}

function offerCode(lecture, player) {
  const src = location.origin + address(`/embed/${lecture.id}`, { lang: shownLanguage(player) });
  const size = { width: 640, height: 360, frameborder: 0 };
  const value = h("iframe", {
    src,
    title: lecture.title,
    ...size,
    allowfullscreen: true,
  }).outerHTML;
  const box = h("textarea", { readonly: true, rows: 4, value });
  const note = hindrance(lecture, "embedForNobody") ?? h("p.hint", t("embedWhilePublic"));
  dialog(t("embed"), copyable(t("embedCode"), box), note);
}

function hindrance(lecture, ifNotPublic) {
  if (!lecture.tracks.some((track) => track.is_published)) return h("p.notice", t("notPublished"));
  return lecture.is_public ? null : h("p.notice", t(ifNotPublic));
}
