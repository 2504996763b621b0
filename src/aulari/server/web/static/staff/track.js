// One language of a lecture: where it stands, and what can be done with it.

import texts from "../texts/staff-lecture.js";
import { api } from "../core/api.js";
import { action, asked } from "../core/controls.js";
import { h, newId } from "../core/dom.js";
import { clock, date, languageName, percent } from "../core/format.js";
import { choice, confirmed, dialog, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { atLeast, session } from "../core/session.js";
import { announce, toast } from "../core/states.js";
import { STATES, stateName } from "../core/tracks.js";
import { SUBTITLES } from "./pairing.js";

const t = translator(texts);
const FORMATS = { vtt: "WebVTT", srt: "SRT", ttml: "TTML", sbv: "SBV", ass: "ASS", txt: "TXT" };

export function trackCard(lecture, track, changed) {
  const name = languageName(track.language);
  const path = `/lectures/${lecture.id}/tracks/${track.language}`;
  const button = (key, work, look) =>
    action(t(key), () => work().finally(changed), { look, about: name });
  const agreed = (key, text) => confirmed(`${t(key)}: ${name}`, t(text), t(key), { danger: true });

  const moveTo = (state) => async () => {
    await api("PUT", `${path}/state`, { state, revision: track.revision });
    announce(`${name}: ${stateName(state)}`);
  };
  async function unpublish() {
    if (await agreed("unpublish", "unpublishLoss")) await api("DELETE", `${path}/publication`);
  }
  async function remove() {
    if (await agreed("remove", "removeLoss")) await api("DELETE", path);
  }

  const isOpen = track.state === "automatic" || track.state === "in_review";
  const editing = t({ automatic: "review", in_review: "goOn" }[track.state] ?? "edit");
  const href = `/lectures/${lecture.id}/edit/${track.language}`;
  const mayRemove = track.state === "automatic" || atLeast("administrator", lecture.role);
  const heading = h("h3", { id: newId() }, name);
  return h(
    "section.card.stack.track",
    { "aria-labelledby": heading.id },
    h(".row", heading, h("span.badge", t(track.is_transcript ? "transcript" : "translation"))),
    steps(track.state),
    notices(track).map((text) => h("p.notice", text)),
    facts(track),
    h(
      ".heading",
      h(
        ".row",
        track.state === "reviewed" && button("publish", moveTo("published"), "primary"),
        h(
          isOpen ? "a.button.primary" : "a.button",
          { href, "aria-label": `${editing}: ${name}` },
          editing,
        ),
        isOpen &&
          !track.outdated &&
          !track.isTranslating &&
          button("markReviewed", moveTo("reviewed")),
        track.is_published && button("unpublish", unpublish),
      ),
      h(
        ".row.minor",
        action(t("download"), () => offerDraft(lecture, track), {
          look: "quiet.small",
          about: name,
        }),
        button("replace", () => uploadSubtitles(lecture, track.language), "quiet.small"),
        !track.is_transcript && mayRemove && button("remove", remove, "quiet.small"),
      ),
    ),
  );
}

/** Without `language`, the user chooses it, and has to: a wrong one would replace its cues. */
export function uploadSubtitles(lecture, language) {
  const had = lecture.tracks.map((track) => track.language);
  const codes = language
    ? [language]
    : [...new Set([lecture.language, ...had, ...session.languages])];
  const options = codes.map((code) => [code, languageName(code)]);
  const which = choice({ required: true }, language ? options : [["", ""], ...options]);
  const accept = SUBTITLES.map((kind) => `.${kind}`).join();
  const file = h("input", { type: "file", name: "file", required: true, accept });
  async function submit(data) {
    const replaced = lecture.tracks.find((track) => track.language === which.value);
    if (replaced) data.set("revision", replaced.revision);
    await api("PUT", `/lectures/${lecture.id}/tracks/${which.value}/file`, data);
    toast(t("subtitlesIn", { language: languageName(which.value) }));
  }
  const fields = [field(t("language"), which), field(t("file"), file, t("fileHint"))];
  return asked(t("uploadSubtitles"), t("upload"), submit, fields);
}

function steps(current) {
  const step = (state, n) =>
    h(
      n <= STATES.indexOf(current) ? "li.reached" : "li",
      { "aria-current": state === current ? "step" : null },
      stateName(state),
    );
  return h("ol.steps", STATES.map(step));
}

function notices(track) {
  return [
    track.is_published && track.state !== "published" && t("earlierVersion"),
    track.outdated && t("outdated", { count: track.outdated }),
    track.isTranslating && t("translating"),
  ].filter(Boolean);
}

function facts(track) {
  const [error, key] =
    track.measured_error === null
      ? [track.expected_error, "expectedError"]
      : [track.measured_error, "measuredError"];
  const measure = track.is_transcript ? "WER" : "TER";
  const pairs = [
    [t("lastEdit"), [track.updated_by, date(track.updated_at)].filter(Boolean).join(" · ")],
    track.review_seconds >= 1 && [t("timeSpent"), clock(track.review_seconds)],
    error !== null && [t(key), `${percent(error / 100, 1)} ${measure}`],
  ].filter(Boolean);
  const fact = ([term, value]) => h("div", h("dt", term), h("dd", value));
  return h("dl.facts", pairs.map(fact));
}

function offerDraft(lecture, { language }) {
  const link = ([kind, label]) => {
    const href = `/api/lectures/${lecture.id}/subtitles/${language}.${kind}?draft=true`;
    return h("a.button", { href, download: true }, label);
  };
  const title = `${t("download")}: ${languageName(language)}`;
  dialog(title, h("p", t("draftHint")), h(".row", Object.entries(FORMATS).map(link)));
}
