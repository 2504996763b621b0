// The first page: a search, what waits for a reviewer, and the newest lectures.

import frame from "../texts/frame.js";
import texts from "../texts/learners.js";
import { get } from "../core/api.js";
import { firstCourse } from "../core/courses.js";
import { fill, h, useStyles } from "../core/dom.js";
import { signInAddress } from "../core/frame.js";
import { translator } from "../core/language.js";
import { newestFirst } from "../core/paging.js";
import { atLeast, session } from "../core/session.js";
import { empty } from "../core/states.js";
import { lectureCard, lectureRow } from "./lectures.js";
import { processing } from "./processing.js";
import { searchEntrance } from "./words.js";

const t = translator({ ...frame, ...texts });
const WAITING_SHOWN = 6;

export default async function ({ signal }) {
  const isReviewer = atLeast("reviewer");
  const [newest, work] = await Promise.all([
    newestFirst(h("ul.lecture-cards"), "/lectures", lectureCard, { size: 12, signal }),
    isReviewer && reviewersWork(signal),
    useStyles("learners"),
  ]);
  if (!newest) return [h("h1.unseen", t("lectures")), await nothingYet(signal)];
  return [
    h(
      isReviewer ? ".welcome.brief" : ".welcome",
      h("h1", isReviewer ? t("lectures") : t("welcome")),
      !isReviewer && h("p.muted", t("welcomeMore")),
      searchEntrance(t("search")),
    ),
    work,
    h("section.stack", h("h2", t("newest")), newest),
  ];
}

async function reviewersWork(signal) {
  const waiting = h("div");
  async function drawWaiting() {
    // A list that is in use, or that the reviewer has made longer, stays as it is.
    const isInUse = () =>
      waiting.contains(document.activeElement) ||
      waiting.querySelectorAll("li").length > WAITING_SHOWN;
    const query = { state: ["automatic", "in_review"], size: WAITING_SHOWN, signal };
    const list = await newestFirst(h("ul.lecture-rows"), "/lectures", lectureRow, query);
    if (isInUse()) return;
    fill(waiting, list ?? h("p.card.muted", t("nothingWaiting")));
  }
  const [underWay] = await Promise.all([processing(signal, drawWaiting), drawWaiting()]);
  return [h("section.stack", h("h2", t("waiting")), waiting), underWay];
}

async function nothingYet(signal) {
  if (!session.user) {
    const signIn = h("a.button.primary", { href: signInAddress() }, t("signIn"));
    return empty(t("nothingPublic"), t("nothingPublicAdvice"), signIn);
  }
  if (!atLeast("reviewer")) return empty(t("noLectures"), t("noLecturesAdvice"));
  if (session.user.is_admin && !(await get("/courses", {}, { signal })).length) {
    return firstCourse();
  }
  const upload = h("a.button.primary", { href: "/upload" }, t("uploadLecture"));
  return empty(t("noLectures"), t("uploadAdvice"), upload);
}
