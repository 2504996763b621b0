// Suggestions that wait for approval, and the corrections that courses have learnt.

import texts from "../texts/staff-corrections.js";
import { address, api } from "../core/api.js";
import { action, asked, pageHeading, tabs } from "../core/controls.js";
import { courseOptions, coursesByTitle } from "../core/courses.js";
import { h, useStyles } from "../core/dom.js";
import { date, languageName } from "../core/format.js";
import { choice, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { newestFirst } from "../core/paging.js";
import { noteAddress } from "../core/router.js";
import { empty, failure, toast } from "../core/states.js";

const t = translator(texts);
const STATUSES = ["waiting", "learnt", "rejected"];
const PAGE = 50;

export default async function ({ query, signal, setTitle }) {
  const status = STATUSES.find((one) => one === query.get("status")) ?? "waiting";
  const wanted = query.get("course") ?? "";
  const known = coursesByTitle(signal, "reviewer");
  const [courses, first] = await Promise.all([
    known,
    listing({ course: wanted, status }, known, signal),
    useStyles("staff"),
  ]);
  const options = [["", t("allCourses")], ...courseOptions(courses)];
  const filter = choice({ value: wanted, onchange, "aria-label": t("course") }, options);
  const statusTabs = () =>
    tabs(
      t("byStatus"),
      STATUSES.map((one) => [
        address("/corrections", { course: filter.value, status: one }),
        t(one),
        one === status,
      ]),
    );
  const [bar, place] = [h(".heading", statusTabs(), filter), h(".card", first)];

  async function onchange() {
    const course = filter.value;
    noteAddress(address("/corrections", { course, status }));
    bar.firstChild.replaceWith(statusTabs());
    const shown = await listing({ course, status }, courses, signal).catch((error) =>
      signal.aborted ? "" : failure(error, onchange),
    );
    if (course === filter.value) place.replaceChildren(shown);
  }

  setTitle(t("corrections"));
  return h(
    ".staff.stack.medium",
    pageHeading(t("corrections"), { lead: t(`${status}Lead`) }),
    bar,
    place,
  );
}

async function listing(query, courses, signal) {
  const list = h("ul.rows.corrections", { "aria-label": t(query.status), tabindex: -1 });
  const nothing = empty(t(`${query.status}None`));

  function gone(item) {
    (item.nextSibling ?? item.previousSibling ?? list).focus();
    item.remove();
    if (!list.children.length && shown.querySelector(".more").hidden) list.after(nothing);
  }

  const draw = async (correction) => row(correction, await courses, gone);
  const shown = await newestFirst(list, "/corrections", draw, { ...query, size: PAGE, signal });
  return shown ?? nothing;
}

function row(correction, courses, gone) {
  const { source, target, status, course_id: courseId } = correction;
  const send = (decision) => api("PATCH", `/corrections/${correction.id}`, decision);

  function learnWhere() {
    const options = [["", ""], ...courseOptions(courses)];
    const which = choice({ required: true }, options);
    const submit = () => send({ status: "learnt", course_id: Number(which.value) });
    return asked(t("whichCourse"), t("approve"), submit, field(t("course"), which, t("whichHint")));
  }

  function button(key, wanted, look) {
    async function decide() {
      const isPlaced = courseId || wanted !== "learnt";
      if (!(await (isPlaced ? send({ status: wanted }) : learnWhere()))) return;
      gone(element);
      toast(t(`${wanted}Now`));
    }
    return action(t(key), decide, { look, about: source.slice(0, 60) });
  }

  const side = (text, lang) =>
    h("div", h("p.hint", languageName(lang)), h("p", { lang, dir: "auto" }, text));
  const course = courses.find(({ id }) => id === courseId);
  const place = course ? h("a", { href: `/courses/${course.id}` }, course.title) : t("noCourse");
  const facts = [
    t(correction.is_suggestion ? "suggested" : "edited"),
    correction.author,
    date(correction.created_at),
  ];
  const element = h(
    "li",
    { tabindex: -1 },
    h(".pair", side(source, correction.source_language), side(target, correction.target_language)),
    h(".what", h("p.hint", place, " · ", facts.filter(Boolean).join(" · "))),
    status === "waiting" && [
      button("approve", "learnt", "primary.small"),
      button("reject", "rejected", "small"),
    ],
    status === "learnt" && button("takeOut", "rejected", "small"),
    status === "rejected" && button("putBack", "learnt", "small"),
  );
  return element;
}
