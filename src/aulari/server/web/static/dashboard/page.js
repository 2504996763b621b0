// The dashboard: what has been subtitled, what reviewing it costs and saves, and who watches.

import frame from "../texts/frame.js";
import texts from "../texts/dashboard.js";
import { address, get } from "../core/api.js";
import { courseOptions, coursesByTitle } from "../core/courses.js";
import { fill, h, useStyles } from "../core/dom.js";
import { number, percent } from "../core/format.js";
import { choice, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { noteAddress } from "../core/router.js";
import { announce, failure } from "../core/states.js";
import {
  hoursSection,
  isPredicted,
  playsSection,
  plotsSection,
  reviewsSection,
  subtitled,
  waitingSection,
} from "./sections.js";
import { UNKNOWN, hours, sum } from "./table.js";

const t = translator({ ...frame, ...texts });

export default async function ({ query, signal, setTitle }) {
  setTitle(t("dashboard"));
  const load = (course) => get("/dashboard", { course }, { signal });
  const [first, courses] = await Promise.all([
    load(query.get("course")),
    coursesByTitle(signal, "administrator"),
    useStyles("dashboard"),
  ]);
  const menu = choice({ value: query.get("course") ?? "", onchange }, [
    ["", t("allCourses")],
    ...courseOptions(courses),
  ]);
  const body = h(".stack", figures(first));

  async function onchange() {
    const course = menu.value;
    noteAddress(address("/dashboard", { course }));
    body.ariaBusy = "true";
    const content = await load(course).then(
      figures,
      (error) => !signal.aborted && failure(error, onchange),
    );
    if (signal.aborted || course !== menu.value) return;
    fill(body, content).ariaBusy = "false";
    announce(menu.selectedOptions[0].text);
  }
  return h(
    ".dashboard.stack",
    h(".heading", h("h1", t("dashboard")), field(t("course"), menu)),
    body,
  );
}

function figures(data) {
  return [
    headlines(data),
    hoursSection(transcriptsFirst(data.hours)),
    reviewsSection(transcriptsFirst(data.reviews)),
    plotsSection(data.plots),
    waitingSection(transcriptsFirst(data.waiting)),
    playsSection(data.plays),
  ];
}

function transcriptsFirst(rows) {
  return [...ofMeasure(rows, "wer"), ...ofMeasure(rows, "ter")];
}

function ofMeasure(rows, measure) {
  return rows.filter((row) => row.measure === measure);
}

function headlines(data) {
  const total = (rows, name) => {
    const value = sum(rows, (row) => row[name]);
    return hours(value, value < 100 ? 1 : 0);
  };
  const plays = sum(data.plays, (row) => row.plays);
  const isUnknown = data.waiting.length > 0 && !data.waiting.some(isPredicted);
  const headline = (name, value, meaning) =>
    h(".card", h("dt", t(name)), h("dd.value", value), h("dd.hint", meaning));
  return h(
    "dl.headlines",
    headline(
      "transcribed",
      total(ofMeasure(data.hours, "wer"), "hours"),
      t("transcribedMeans", { hours: total(ofMeasure(data.hours, "ter"), "hours") }),
    ),
    headline("saved", total(data.reviews, "hours_saved"), t("savedMeans")),
    headline(
      "ahead",
      isUnknown ? UNKNOWN : total(data.waiting, "review_hours"),
      t("aheadMeans", { hours: total(data.waiting, "hours") }),
    ),
    headline(
      "plays",
      number(plays),
      plays
        ? t("playsMeans", { share: percent(sum(data.plays, subtitled) / plays) })
        : t("noPlays"),
    ),
  );
}
