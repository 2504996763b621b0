// Listing courses and adding one.

import texts from "../texts/controls.js";
import { api, get } from "./api.js";
import { action, asked, titleBox } from "./controls.js";
import { h } from "./dom.js";
import { field } from "./forms.js";
import { locales, translator } from "./language.js";
import { navigate } from "./router.js";
import { atLeast } from "./session.js";
import { empty } from "./states.js";

const t = translator(texts);

/** All that the user may see, or those in which they have at least `role`. */
export async function coursesByTitle(signal, role = null) {
  const { compare } = new Intl.Collator(locales, { numeric: true });
  const all = await get("/courses", {}, { signal });
  return all.filter((one) => atLeast(role, one.role)).sort((a, b) => compare(a.title, b.title));
}

/** For `choice`. */
export function courseOptions(courses) {
  return courses.map(({ id, title }) => [id, title]);
}

export function courseFields({ title, is_public = false } = {}) {
  const box = h("input", { type: "checkbox", name: "is_public", checked: is_public });
  return [field(t("title"), titleBox(title)), field(t("public"), box, t("publicHint"))];
}

export function courseValues(data) {
  return { title: data.get("title"), is_public: data.has("is_public") };
}

/** Resolves to the new course, if the user made one. */
export function askForCourse() {
  const submit = (data) => api("POST", "/courses", courseValues(data));
  return asked(t("addCourse"), t("add"), submit, courseFields());
}

/** `addressOf(id)` is where the new course leads. */
export function addCourseButton(addressOf = (id) => `/courses/${id}`) {
  async function add() {
    const course = await askForCourse();
    if (course) await navigate(addressOf(course.id));
  }
  return action(t("addCourse"), add, { look: "primary" });
}

export function firstCourse(addressOf) {
  return empty(t("firstCourse"), t("firstCourseAdvice"), addCourseButton(addressOf));
}
