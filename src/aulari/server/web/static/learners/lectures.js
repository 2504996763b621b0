// A lecture in a list: as a card for learners, and as a row for reviewers.

import texts from "../texts/learners.js";
import { courseLink } from "../core/controls.js";
import { h } from "../core/dom.js";
import { clock, languageName } from "../core/format.js";
import { translator } from "../core/language.js";
import { stateBadge } from "../core/tracks.js";

const t = translator(texts);

const SOUND_POSTER = "/static/learners/sound.svg";

export function posterAddress(lecture) {
  return lecture.has_video ? `/api/lectures/${lecture.id}/poster` : SOUND_POSTER;
}

export function editorAddress(lectureId, language) {
  return `/lectures/${lectureId}/edit/${language}`;
}

export function lectureCard(lecture, { withCourse = true } = {}) {
  const published = lecture.tracks.filter((track) => track.is_published);
  const names = published.map((track) => languageName(track.language));
  return h(
    "li.lecture-card",
    poster(lecture),
    about(
      lecture,
      withCourse,
      names.length
        ? h("p.hint.languages", h("span.unseen", `${t("subtitles")}: `), names.join(" · "))
        : h("p", h("span.badge", t("unpublished"))),
    ),
  );
}

export function lectureRow(lecture, { withCourse = true } = {}) {
  const manage = {
    href: `/lectures/${lecture.id}/manage`,
    "aria-label": `${t("manage")}: ${lecture.title}`,
  };
  return h(
    "li.lecture-row",
    poster(lecture),
    about(
      lecture,
      withCourse,
      lecture.tracks.length ? editorLinks(lecture) : h("p.hint", t("noSubtitlesYet")),
    ),
    h("a.button.quiet", manage, t("manage")),
  );
}

/** Each language's state, leading into the editor. */
export function editorLinks(lecture) {
  const link = ({ language, state }) =>
    h(
      "a",
      { href: editorAddress(lecture.id, language) },
      h("span.unseen", `${t("edit")} `),
      stateBadge(state, languageName(language)),
    );
  return h("p.editor-links", lecture.tracks.map(link));
}

function about(lecture, withCourse, subtitles) {
  return h(
    ".about",
    h("h3", { dir: "auto" }, h("a", { href: `/lectures/${lecture.id}` }, lecture.title)),
    withCourse && h("p.hint", courseLink(lecture.course)),
    subtitles,
  );
}

/** Without its image, the box shows the stand-in that is its background. */
function poster(lecture) {
  const onerror = (event) => event.target.remove();
  return h(
    ".poster",
    h("img", { loading: "lazy", src: posterAddress(lecture), alt: "", onerror }),
    lecture.seconds > 0 && h("span.length", clock(lecture.seconds)),
  );
}
