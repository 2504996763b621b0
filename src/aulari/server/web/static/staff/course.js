// A course's settings.

import texts from "../texts/staff-course.js";
import { api, get } from "../core/api.js";
import { action, card, languageBoxes, pageHeading } from "../core/controls.js";
import { courseFields, courseValues } from "../core/courses.js";
import { h, useStyles } from "../core/dom.js";
import { choice, confirmed, field, form } from "../core/forms.js";
import { translator } from "../core/language.js";
import { navigate } from "../core/router.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";
import { membersCard } from "./members.js";

const t = translator(texts);
const NORMS = Object.entries({ ted: "TED", netflix: "Netflix", bbc: "BBC" });

export default async function ({ params, signal, setTitle }) {
  const path = `/courses/${params.course}`;
  const [course, members, lectures] = await Promise.all([
    get(path, {}, { signal }),
    get(`${path}/members`, {}, { signal }),
    get("/lectures", { course: params.course, limit: 1 }, { signal }),
    useStyles("staff"),
  ]);
  const heading = pageHeading(t("settings"), { course });
  function showTitle() {
    setTitle(`${t("settings")} · ${course.title}`);
    heading.querySelector("a").textContent = course.title;
  }
  showTitle();
  return h(
    ".staff.stack.narrow",
    heading,
    card(t("general"), general(course, showTitle)),
    membersCard(path, members),
    session.user.is_admin && removal(course, lectures.length > 0),
  );
}

function general(course, saved) {
  // Only what was changed is sent, so a page left open undoes nothing that others did meanwhile.
  async function submit(data) {
    const values = {
      ...courseValues(data),
      languages: data.getAll("languages"),
      norm: data.get("norm"),
    };
    const changes = Object.entries(values).filter(
      ([key, value]) => `${value}` !== `${course[key]}`,
    );
    Object.assign(course, await api("PATCH", `/courses/${course.id}`, Object.fromEntries(changes)));
    element.replaceChildren(...fields(), element.lastChild);
    element.querySelector("button").focus();
    saved();
    toast(t("saved"));
  }
  const fields = () => [
    ...courseFields(course),
    languageBoxes(t("languages"), course.languages),
    field(t("norm"), choice({ name: "norm", value: course.norm }, NORMS), t("normHint")),
    h(".row", h("button.primary", t("save"))),
  ];
  const element = form(submit, fields());
  return element;
}

function removal(course, hasLectures) {
  async function remove() {
    const title = t("deleteTitle", course);
    if (!(await confirmed(title, t("deleteLoss"), t("delete"), { danger: true }))) return;
    await api("DELETE", `/courses/${course.id}`);
    await navigate("/courses", { replace: true });
    toast(t("deleted", course));
  }
  const button = !hasLectures && h(".row", action(t("delete"), remove, { look: "danger" }));
  return card(t("delete"), h("p.muted", t(hasLectures ? "hasLectures" : "deleteLoss")), button);
}
