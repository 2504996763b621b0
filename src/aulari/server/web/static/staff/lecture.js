// One lecture's way from its upload to its publication.

import texts from "../texts/staff-lecture.js";
import { api, get } from "../core/api.js";
import { action, asked, card, pageHeading, titleBox } from "../core/controls.js";
import { h, useStyles } from "../core/dom.js";
import { follow, steadyList } from "../core/following.js";
import { clock, date, languageName } from "../core/format.js";
import { choice, confirmed, field } from "../core/forms.js";
import { isUnfinished } from "../core/jobs.js";
import { translator } from "../core/language.js";
import { navigate } from "../core/router.js";
import { atLeast, requireRole, session } from "../core/session.js";
import { empty, toast } from "../core/states.js";
import { announceEnded, jobList, noWorkerNotice } from "./job-list.js";
import { trackCard, uploadSubtitles } from "./track.js";

const t = translator(texts);
const BUSY_MS = 1000;

export default async function ({ params, signal, setTitle }) {
  const path = `/lectures/${params.lecture}`;

  async function load() {
    const found = await get(path, {}, { signal });
    requireRole("reviewer", found.role);
    const isStuck = found.jobs.some(isUnfinished) && !(await get("/jobs", { limit: 1 })).workers;
    return { ...found, isStuck };
  }
  let [lecture] = await Promise.all([load(), useStyles("staff")]);

  const changed = () => refresh();
  const [title, facts, cards] = [h("h1", { dir: "auto" }), h("span"), h(".stack")];
  const showTracks = steadyList(
    cards,
    (track) => track.language,
    (track) => trackCard(lecture, track, changed),
  );
  const [jobs, noWorker] = [jobList(changed), noWorkerNotice()];
  const coming = h(".card", empty(t("coming"), t("comingAdvice")));
  const stopped = h(".card", empty(t("stopped"), t("stoppedAdvice")));
  const add = action(t("addTranslation"), () => addTranslation(lecture).then(changed));
  const upload = action(t("uploadSubtitles"), () => uploadSubtitles(lecture).then(changed));
  const spoken = action(t("setSpoken"), () => setSpoken(lecture).then(changed));
  const remove = action(t("delete"), () => removeLecture(lecture), { look: "danger" });

  function draw(now) {
    announceEnded(lecture.jobs, now.jobs);
    lecture = now;
    setTitle(lecture.title);
    if (title.textContent !== lecture.title) title.textContent = lecture.title;
    if (facts.textContent !== factsOf(lecture)) facts.textContent = factsOf(lecture);
    const isTranslating = ({ language }) => isComing(lecture, "translate", language);
    showTracks(lecture.tracks.map((track) => ({ ...track, isTranslating: isTranslating(track) })));
    jobs.show(lecture.jobs);
    const hasTranscript = lecture.tracks.some((track) => track.is_transcript);
    coming.hidden = hasTranscript || !isComing(lecture, "transcribe");
    stopped.hidden = hasTranscript || !coming.hidden;
    noWorker.hidden = !lecture.isStuck;
    add.hidden = !hasTranscript || !missingLanguages(lecture).length;
    upload.hidden = !lecture.language;
    const hasWork = lecture.tracks.some((track) => track.state !== "automatic");
    spoken.hidden = hasWork;
    remove.hidden = hasWork && !atLeast("administrator", lecture.role);
    return lecture.jobs.some(isUnfinished) && BUSY_MS;
  }

  const { refresh, problem } = follow(lecture, load, draw, signal);
  const actions = [
    h("a.button", { href: path }, t("watch")),
    action(t("rename"), () => rename(lecture).then(changed)),
    remove,
  ];
  return h(
    ".staff.stack",
    pageHeading(title, { course: lecture.course, lead: facts, actions }),
    problem,
    h(
      ".columns",
      h(
        "section.stack",
        h("h2.unseen", t("languages")),
        coming,
        stopped,
        cards,
        h(".row", add, upload, spoken),
      ),
      card(t("jobs"), h("div", { role: "status" }, noWorker), jobs.element),
    ),
  );
}

function factsOf(lecture) {
  return [
    lecture.seconds && clock(lecture.seconds),
    t("uploaded", { date: date(lecture.created_at) }),
    t(lecture.is_public ? "publicCourse" : "privateCourse"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function isComing(lecture, kind, language = null) {
  return lecture.jobs.some(
    (job) => job.kind === kind && job.language === language && isUnfinished(job),
  );
}

function missingLanguages(lecture) {
  const had = [lecture.language, ...lecture.tracks.map((track) => track.language)];
  return session.languages.filter(
    (code) => !had.includes(code) && !isComing(lecture, "translate", code),
  );
}

function addTranslation(lecture) {
  const options = missingLanguages(lecture).map((code) => [code, languageName(code)]);
  async function submit(data) {
    await api("POST", `/lectures/${lecture.id}/tracks`, { language: data.get("language") });
    toast(t("willTranslate", { language: languageName(data.get("language")) }));
  }
  const which = field(t("language"), choice({ name: "language" }, options));
  return asked(t("addTranslation"), t("translate"), submit, which);
}

function setSpoken(lecture) {
  const codes = [...new Set([lecture.language, ...session.languages])].filter(Boolean);
  const options = codes.map((code) => [code, languageName(code)]);
  const which = field(t("language"), choice({ name: "language" }, options), t("spokenHint"));
  const submit = (data) => api("PATCH", `/lectures/${lecture.id}`, Object.fromEntries(data));
  return asked(t("setSpoken"), t("save"), submit, which);
}

function rename(lecture) {
  const submit = (data) => api("PATCH", `/lectures/${lecture.id}`, { title: data.get("title") });
  return asked(t("rename"), t("save"), submit, field(t("title"), titleBox(lecture.title)));
}

async function removeLecture({ id, title, course, tracks }) {
  const languages = tracks.map((track) => languageName(track.language)).join(", ");
  const loss = tracks.length ? t("deleteLoss", { languages }) : t("deleteRecording");
  if (!(await confirmed(t("deleteTitle", { title }), loss, t("delete"), { danger: true }))) return;
  await api("DELETE", `/lectures/${id}`);
  await navigate(`/courses/${course.id}`, { replace: true });
  toast(t("deleted", { title }));
}
