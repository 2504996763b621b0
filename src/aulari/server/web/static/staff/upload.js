// Uploading recordings to a course, one after the other.

import texts from "../texts/staff-upload.js";
import { address } from "../core/api.js";
import { action, card, languageBoxes, pageHeading } from "../core/controls.js";
import { askForCourse, courseOptions, coursesByTitle, firstCourse } from "../core/courses.js";
import { fill, h, useStyles } from "../core/dom.js";
import { languageName } from "../core/format.js";
import { choice, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { navigate, noteAddress } from "../core/router.js";
import { requireRole, session } from "../core/session.js";
import { toast } from "../core/states.js";
import { dropZone } from "./dropping.js";
import { size } from "./sending.js";
import { uploadList } from "./upload-list.js";

const t = translator(texts);
/** The next recording would fail in the same way: no connection, session, allowance or disk. */
const HOPELESS = [0, 401, 429, 507];

export default async function ({ query, signal, setTitle, beforeLeaving }) {
  requireRole("reviewer");
  const [courses] = await Promise.all([
    coursesByTitle(signal, "reviewer"),
    useStyles("staff"),
    useStyles("staff-upload"),
  ]);
  setTitle(t("title"));
  const content = courses.length
    ? uploader(courses, query.get("course"), signal, beforeLeaving)
    : firstCourse((course) => address("/upload", { course }));
  return h(".staff.stack.narrow", pageHeading(t("title"), { lead: t("lead") }), content);
}

function uploader(courses, wanted, signal, beforeLeaving) {
  let isRunning = false;
  const list = uploadList(update);
  const settings = settingsOf(courses, wanted);
  const start = h("button.primary");
  const stop = action(t("cancelAll"), () => list.all().forEach((one) => one.cancel()));
  const outcome = h("p", { role: "status", tabindex: -1 });
  const due = () => list.all().filter((one) => one.isOpen && !one.isTooLarge);

  function update() {
    const open = due();
    const isRetry = open.length > 0 && open.every((one) => one.state === "failed");
    const count = open.length;
    start.textContent = isRetry ? t("retry", { count }) : t("start", { count: count || 1 });
    [start.hidden, start.disabled, stop.hidden] = [isRunning, !count, !isRunning];
    settings.element.disabled = isRunning;
    if (!isRunning) settings.noteSubtitles(open.flatMap((one) => one.parts.subtitles));
  }

  async function run(queue, { course, ...fields }) {
    for (const one of queue) one.setState("waiting");
    let isHopeless = false;
    for (const [n, one] of queue.entries()) {
      if (one.state !== "waiting") continue;
      if (isHopeless) {
        one.setState("ready");
        continue;
      }
      outcome.textContent = t("progress", { number: n + 1, total: queue.length });
      await one.send(course, fields);
      isHopeless = HOPELESS.includes(one.error?.status);
    }
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (isRunning || !due().length) return;
    const chosen = settings.values();
    isRunning = true;
    update();
    outcome.focus({ preventScroll: true });
    await run(due(), chosen);
    isRunning = false;
    const all = list.all();
    if (signal.aborted) return;
    if (all.length === 1 && all[0].state === "done") {
      return navigate(`/lectures/${all[0].lectureId}/manage`);
    }
    const done = all.filter((one) => one.state === "done").length;
    const link = h("a", { href: `/courses/${chosen.course}` }, t("toCourse"));
    fill(outcome, t("outcome", { done, total: all.length }), " ", done > 0 && link);
    const hadFocus = document.activeElement === stop;
    update();
    if (hadFocus) outcome.focus();
  }

  beforeLeaving({
    isAtRisk: () => isRunning,
    warning: t("leaving"),
    onForced: () => toast(t("stopped"), { failed: true }),
  });
  signal.addEventListener("abort", () => list.all().forEach((one) => one.cancel()));
  update();
  const zone = dropZone(list.add, t("dropHint", { limit: size(session.max_upload) }), signal);
  return h(
    "form.stack",
    { onsubmit },
    card(t("recordings"), zone, list.elements),
    card(t("settings"), settings.element),
    h(".row.starting", start, stop, outcome),
  );
}

/** What holds for all the recordings. */
function settingsOf(courses, wanted) {
  const options = courseOptions(courses);
  const isKnown = courses.some(({ id }) => String(id) === wanted);
  const blank = courses.length > 1 && !isKnown ? [["", t("choose")]] : [];
  const course = choice(
    { required: true, onchange: courseChosen, value: isKnown ? wanted : null },
    [...blank, ...options],
  );
  const spoken = choice({ onchange: spokenChosen }, [["", t("detect")]]);
  const reviewed = h("input", { type: "checkbox" });
  const reviewedField = field(t("areReviewed"), reviewed, t("areReviewedHint"));
  const targets = languageBoxes(t("targets"), []);
  const boxes = [...targets.elements];
  let hasSubtitles = false;

  function tickTargets() {
    const { languages = [] } = courses.find(({ id }) => String(id) === course.value) ?? {};
    for (const box of boxes) box.checked = languages.includes(box.value);
  }

  function courseChosen() {
    noteAddress(address("/upload", { course: course.value }));
    tickTargets();
  }

  function spokenChosen() {
    for (const box of boxes) box.parentElement.hidden = box.value === spoken.value;
    spoken.setCustomValidity(hasSubtitles && !spoken.value ? t("spokenNeeded") : "");
  }

  function noteSubtitles(subtitles) {
    hasSubtitles = subtitles.length > 0;
    const offered = [...spoken.options].map((option) => option.value);
    for (const value of new Set([...session.languages, ...subtitles.map((one) => one.language)])) {
      if (value && !offered.includes(value))
        spoken.append(h("option", { value }, languageName(value)));
    }
    spoken.options[0].text = t(hasSubtitles ? "choose" : "detect");
    reviewedField.hidden = !hasSubtitles;
    spokenChosen();
  }

  async function newCourse() {
    const made = await askForCourse();
    if (!made) return;
    courses.push(made);
    course.append(h("option", { value: made.id, selected: true }, made.title));
    courseChosen();
  }

  const values = () => ({
    course: course.value,
    language: spoken.value,
    targets: boxes.flatMap((box) => (box.checked ? [box.value] : [])).join(),
    state: reviewed.checked ? "reviewed" : "in_review",
  });
  tickTargets();
  const element = h(
    "fieldset.stack",
    h(
      ".inline",
      field(t("course"), course),
      session.user.is_admin && action(t("newCourse"), newCourse),
    ),
    field(t("spoken"), spoken, t("spokenHint")),
    targets,
    reviewedField,
  );
  return { element, values, noteSubtitles };
}
