// The dashboard's sections, each from its part of `/api/dashboard`.

import texts from "../texts/dashboard.js";
import { h } from "../core/dom.js";
import { languageName, number, percent } from "../core/format.js";
import { translator } from "../core/language.js";
import { STATES, stateName } from "../core/tracks.js";
import { plot } from "./plot.js";
import { UNKNOWN, figure, groupName, hours, sum, table } from "./table.js";

const t = translator(texts);
const LANGUAGE = [t("language"), groupName];
const LECTURES = [t("lectures"), (row) => number(row.lectures)];

export function hoursSection(rows) {
  const most = Math.max(...rows.map((row) => row.hours));
  const ofState = (state) => [
    [h(`span.swatch.${state}`), stateName(state)],
    (row) => (row.by_state[state] ? hours(row.by_state[state]) : UNKNOWN),
  ];
  const named = (row) => [
    groupName(row),
    bar(STATES.map((state) => [state, row.by_state[state] / most])),
  ];
  return section("hours", rows, () =>
    table(t("hours"), rows, [
      [t("language"), named],
      LECTURES,
      ...STATES.map(ofState),
      [t("total"), (row) => h("strong", hours(row.hours))],
    ]),
  );
}

export function reviewsSection(rows) {
  const ifTimed = (row, value) => (row.timed ? hours(value) : UNKNOWN);
  return section("reviews", rows, () => [
    table(t("reviews"), rows, [
      LANGUAGE,
      LECTURES,
      [t("error"), (row) => `${row.measure.toUpperCase()}\u00a0${percent(row.error / 100, 1)}`],
      [t("timed"), (row) => number(row.timed)],
      ["RTF", (row) => figure(row.rtf, 1)],
      ["β", (row) => figure(row.fit?.beta, 2)],
      ["R²", (row) => figure(row.fit?.r2, 2)],
      [t("spent"), (row) => ifTimed(row, row.review_hours)],
      [t("saved"), (row) => h("strong", ifTimed(row, row.hours_saved))],
    ]),
    terms([
      ["WER", "werMeans"],
      ["TER", "terMeans"],
      ["RTF", "rtfMeans"],
      [t("timed"), "timedMeans"],
    ]),
  ]);
}

export function plotsSection(plots) {
  return section("plots", plots, () => [
    h(".plots", plots.map(plot)),
    terms([
      ["β", "betaMeans"],
      ["R²", "r2Means"],
      ["p", "pMeans"],
      ["n", "nMeans"],
    ]),
  ]);
}

export function waitingSection(rows) {
  const unpredicted = sum(rows, (row) => row.unpredicted_hours);
  return section("waiting", rows, () => [
    table(t("waiting"), rows, [
      LANGUAGE,
      LECTURES,
      [t("length"), (row) => hours(row.hours)],
      [t("basis"), (row) => (isPredicted(row) ? t(`${row.coefficients}Basis`) : UNKNOWN)],
      [t("predicted"), (row) => h("strong", isPredicted(row) ? hours(row.review_hours) : UNKNOWN)],
    ]),
    unpredicted > 0 && h("p.hint", t("unpredicted", { hours: hours(unpredicted) })),
  ]);
}

export function isPredicted(waiting) {
  return waiting.unpredicted_hours < waiting.hours;
}

export function playsSection(rows) {
  const share = (part, row) => [
    number(part),
    " ",
    h("span.muted", `(${percent(part / row.plays)})`),
  ];
  const shown = [...new Set(rows.flatMap((row) => Object.keys(row.subtitles)))].sort();
  const ofSubtitles = (code) => [
    t("subtitlesIn", { name: languageName(code) }),
    (row) => (row.subtitles[code] ? share(row.subtitles[code], row) : UNKNOWN),
  ];
  return section("audience", rows, () => [
    table(t("audience"), rows, [
      [t("spoken"), (row) => languageName(row.language)],
      [t("plays"), (row) => h("strong", number(row.plays))],
      [t("withSubtitles"), (row) => share(subtitled(row), row)],
      ...shown.map(ofSubtitles),
      [
        t("otherLanguage"),
        ({ other_language_share: other }) => (other === null ? UNKNOWN : percent(other)),
      ],
    ]),
    terms([[t("otherLanguage"), "otherLanguageMeans"]]),
  ]);
}

export function subtitled(plays) {
  return sum(Object.values(plays.subtitles), Number);
}

function section(key, rows, draw) {
  return h(
    "section.card.stack",
    h("header", h("h2", t(key)), h("p.muted", t(`${key}Means`))),
    rows.length ? draw() : h("p.nothing", t(`${key}Empty`)),
  );
}

function terms(pairs) {
  return h(
    "dl.terms",
    pairs.map(([term, key]) => h("div", h("dt", term), h("dd", t(key)))),
  );
}

/** `parts` are `[class, share of the width]`. The figures beside it say the same. */
function bar(parts) {
  const piece = ([name, share]) => {
    const element = h(`span.${name}`);
    element.style.width = `${100 * share}%`;
    return element;
  };
  return h("span.bar", parts.filter(([, share]) => share > 0).map(piece));
}
