// One course and its lectures.

import frame from "../texts/frame.js";
import texts from "../texts/learners.js";
import { address, get } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { translator } from "../core/language.js";
import { newestFirst } from "../core/paging.js";
import { atLeast } from "../core/session.js";
import { empty } from "../core/states.js";
import { audienceBadge } from "./courses.js";
import { lectureCard, lectureRow } from "./lectures.js";
import { searchEntrance } from "./words.js";

const t = translator({ ...frame, ...texts });

export default async function ({ params, signal, setTitle }) {
  const known = get(`/courses/${params.course}`, {}, { signal });
  const list = h("ul");
  async function draw(lecture) {
    const { role } = await known;
    return (atLeast("reviewer", role) ? lectureRow : lectureCard)(lecture, { withCourse: false });
  }
  const [course, lectures] = await Promise.all([
    known,
    newestFirst(list, "/lectures", draw, { course: params.course, size: 24, signal }),
    useStyles("learners"),
  ]);
  setTitle(course.title);
  const isReviewer = atLeast("reviewer", course.role);
  list.className = isReviewer ? "lecture-rows" : "lecture-cards";
  return [
    h(
      ".titles",
      h("a.course-link", { href: "/courses" }, t("courses")),
      h(".row", h("h1", { dir: "auto" }, course.title), audienceBadge(course)),
    ),
    isReviewer && tools(course),
    lectures
      ? h(
          "section.stack",
          h(".heading", h("h2", t("lectures")), searchEntrance(t("searchCourse"), course.id)),
          lectures,
        )
      : empty(t("noLectures"), t(isReviewer ? "uploadAdvice" : "noLecturesAdvice")),
  ];
}

function tools({ id, role }) {
  const link = (href, key) => h("a.button", { href }, t(key));
  return h(
    "nav.row",
    { "aria-label": t("courseTools") },
    h("a.button.primary", { href: address("/upload", { course: id }) }, t("uploadLecture")),
    link(`/courses/${id}/glossary`, "glossary"),
    link(address("/corrections", { course: id }), "corrections"),
    atLeast("administrator", role) && [
      link(address("/dashboard", { course: id }), "dashboard"),
      link(`/courses/${id}/settings`, "settings"),
    ],
  );
}
