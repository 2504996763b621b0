// All the courses that the user may see.

import frame from "../texts/frame.js";
import texts from "../texts/learners.js";
import { addCourseButton, coursesByTitle, firstCourse } from "../core/courses.js";
import { h, useStyles } from "../core/dom.js";
import { folded, searchField } from "../core/filtering.js";
import { signInAddress } from "../core/frame.js";
import { translator } from "../core/language.js";
import { atLeast, session } from "../core/session.js";
import { empty } from "../core/states.js";

const t = translator({ ...frame, ...texts });

export default async function ({ signal, setTitle }) {
  setTitle(t("courses"));
  const [courses] = await Promise.all([coursesByTitle(signal), useStyles("learners")]);
  if (!courses.length) return [h("h1", t("courses")), noCourses()];

  const rows = courses.map((course) => ({ title: folded(course.title), element: row(course) }));
  const count = h("p.hint", { role: "status" }, t("courseCount", { count: rows.length }));
  const noMatch = h("div", { hidden: true }, empty(t("noSuchCourse"), t("noSuchCourseAdvice")));
  function oninput(event) {
    const words = folded(event.target.value).split(/\s+/);
    for (const { title, element } of rows) {
      element.hidden = !words.every((word) => title.includes(word));
    }
    const shown = rows.filter(({ element }) => !element.hidden).length;
    count.textContent = t("courseCount", { count: shown });
    noMatch.hidden = shown > 0;
  }
  return [
    h(".heading", h("h1", t("courses")), session.user?.is_admin && addCourseButton()),
    h(".row.course-filter", searchField(t("filterCourses"), { oninput }), count),
    h(
      "ul.courses",
      rows.map(({ element }) => element),
    ),
    noMatch,
  ];
}

/** Only those who work on a course need to know who else sees it. */
export function audienceBadge(course) {
  if (!atLeast("reviewer", course.role)) return null;
  return course.is_public ? h("span.badge.published", t("public")) : h("span.badge", t("members"));
}

function row(course) {
  const title = h("span", { dir: "auto" }, course.title);
  return h("li", h("a", { href: `/courses/${course.id}` }, title, " ", audienceBadge(course)));
}

function noCourses() {
  if (session.user?.is_admin) {
    return firstCourse();
  }
  if (session.user) return empty(t("noCourses"), t("noCoursesAdvice"));
  const signIn = h("a.button.primary", { href: signInAddress() }, t("signIn"));
  return empty(t("nothingPublic"), t("nothingPublicAdvice"), signIn);
}
