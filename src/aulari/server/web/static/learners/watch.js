// A lecture's page: the player, its subtitles and its transcript.

import lists from "../texts/learners.js";
import texts from "../texts/watching.js";
import { get } from "../core/api.js";
import { courseLink } from "../core/controls.js";
import { h, useStyles } from "../core/dom.js";
import { choice, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { atLeast } from "../core/session.js";
import { editorLinks } from "./lectures.js";
import { Player } from "./player.js";
import { sharingButtons } from "./sharing.js";
import { NONE, trackName } from "./subtitles.js";
import { transcript } from "./transcript.js";

const t = translator({ ...lists, ...texts });

export default async function ({ params, query, signal, setTitle }) {
  const [lecture] = await Promise.all([
    get(`/lectures/${params.lecture}`, {}, { signal }),
    useStyles("learners"),
    useStyles("watching"),
  ]);
  setTitle(lecture.title);
  const player = new Player(lecture, query, signal);
  player.media.autoplay = query.has("t");
  return h(
    ".watch",
    h(".titles", courseLink(lecture.course), h("h1", { dir: "auto" }, lecture.title)),
    player.element,
    h(
      ".under.stack",
      draftNotice(lecture, player),
      h(".heading", subtitleMenu(lecture, player), h(".row", sharingButtons(lecture, player))),
    ),
    transcript(lecture, player),
    atLeast("reviewer", lecture.role) && reviewersTools(lecture),
  );
}

function subtitleMenu(lecture, player) {
  const menu = choice({ value: player.subtitles, onchange: () => player.choose(menu.value) }, [
    [NONE, t("noSubtitles")],
    ...lecture.tracks.map((track) => [track.language, trackName(track)]),
  ]);
  player.addEventListener("subtitles", () => (menu.value = player.subtitles));
  return field(t("subtitles"), menu);
}

function draftNotice(lecture, player) {
  const notice = h("p.notice", { role: "status" }, t("draftNotice"));
  const isShownDraft = (track) => track.language === player.subtitles && !track.is_published;
  const update = () => (notice.hidden = !lecture.tracks.some(isShownDraft));
  player.addEventListener("subtitles", update);
  update();
  return notice;
}

function reviewersTools(lecture) {
  const manage = h("a.button", { href: `/lectures/${lecture.id}/manage` }, t("manage"));
  return h(
    "section.tools.card.heading",
    h(
      ".titles",
      h("h2", t("review")),
      lecture.tracks.length ? editorLinks(lecture) : h("p.hint", t("noSubtitlesYet")),
    ),
    manage,
  );
}
