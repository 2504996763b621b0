// Searching what is said in the lectures.

import frame from "../texts/frame.js";
import texts from "../texts/learners.js";
import { address, get } from "../core/api.js";
import { courseLink } from "../core/controls.js";
import { courseOptions, coursesByTitle } from "../core/courses.js";
import { fill, h, useStyles } from "../core/dom.js";
import { searchField } from "../core/filtering.js";
import { clock, languageName } from "../core/format.js";
import { choice, field } from "../core/forms.js";
import { signInAddress } from "../core/frame.js";
import { translator } from "../core/language.js";
import { paged } from "../core/paging.js";
import { noteAddress } from "../core/router.js";
import { session } from "../core/session.js";
import { announce, empty, failure } from "../core/states.js";
import { editorAddress } from "./lectures.js";
import { marked, searchForm } from "./words.js";

const t = translator({ ...frame, ...texts });
const TYPING_MS = 200;

export default async function ({ query, signal, setTitle }) {
  const box = searchField(t("search"), {
    value: query.get("q"),
    autofocus: !query.get("q"),
    oninput,
  });
  const languages = choice({ onchange: search }, [["", t("allLanguages")]]);
  // The course that is asked for stands in for the list, so that the search need not wait for it.
  const wanted = query.get("course") ?? "";
  let courses = choice({}, [[wanted]]);
  const output = h(".search-results");
  let typing, asking;

  /** Lectures may be spoken in languages that the server does not translate. */
  function offer(code) {
    if (!/^[a-z]{2,3}$/.test(code) || [...languages.options].some((o) => o.value === code)) return;
    languages.append(h("option", { value: code }, languageName(code)));
  }

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  }

  function searchEverywhere() {
    languages.value = courses.value = "";
    box.focus();
    search();
  }

  async function search() {
    clearTimeout(typing);
    asking?.abort();
    if (signal.aborted) return;
    const own = (asking = new AbortController()).signal;
    const asked = { q: box.value.trim(), language: languages.value, course: courses.value };
    noteAddress(address("/search", asked));
    setTitle(asked.q || t("search"));
    output.ariaBusy = "true";
    const content = await answerTo(asked, own).catch(
      (error) => !own.aborted && failure(error, search),
    );
    if (own.aborted) return;
    output.ariaBusy = "false";
    fill(output, content);
  }

  async function answerTo(asked, own) {
    if (!asked.q) return empty(t("welcome"), t("searchAdvice"));
    const list = h("ol.stack");
    const found = await paged(list, pagesOfResults(list, asked, own, offer));
    announce(
      found ? t("lecturesShown", { count: list.children.length }) : t("nothingFound", asked),
    );
    if (found) return found;
    return empty(
      t("nothingFound", asked),
      t("nothingFoundAdvice"),
      (asked.language || asked.course) &&
        h("button", { type: "button", onclick: searchEverywhere }, t("searchEverywhere")),
      !session.user && h("a", { href: signInAddress() }, t("signInToSearch")),
    );
  }

  [...session.languages, query.get("language") ?? ""].forEach(offer);
  languages.value = query.get("language");
  if (languages.selectedIndex < 0) languages.value = "";
  signal.addEventListener("abort", () => asking?.abort());
  const [known] = await Promise.all([coursesByTitle(signal), search(), useStyles("learners")]);
  const options = [["", t("allCourses")], ...courseOptions(known)];
  courses = choice({ value: wanted, onchange: search }, options);
  if (courses.selectedIndex < 0) {
    courses.value = "";
    await search();
  }
  return h(
    ".search-page.stack",
    h("h1.unseen", t("search")),
    searchForm(box, search),
    h(".filters", field(t("inLanguage"), languages), field(t("course"), courses)),
    output,
  );
}

/** The server answers for each language apart. A lecture's languages share its card. */
function pagesOfResults(list, asked, signal, onlanguage) {
  const cards = new Map();
  let offset = 0;
  return async () => {
    const { results, has_more } = await get("/search", { ...asked, offset }, { signal });
    offset += results.length;
    const added = results.map((result) => {
      onlanguage(result.language);
      const isNew = !cards.has(result.lecture_id);
      if (isNew) cards.set(result.lecture_id, list.appendChild(card(result)));
      const own = cards.get(result.lecture_id);
      const part = result.moments.length ? own.appendChild(moments(result)) : own;
      return isNew ? own : part;
    });
    return { added, hasMore: has_more };
  };
}

function card({ lecture_id, title, course }) {
  return h(
    "li.card.result",
    h("h2", { dir: "auto" }, h("a", { href: `/lectures/${lecture_id}` }, title)),
    h("p.hint", courseLink(course)),
  );
}

function moments({ lecture_id, language, is_published, moments }) {
  const place = (start) =>
    is_published
      ? address(`/lectures/${lecture_id}`, { t: start, lang: language })
      : address(editorAddress(lecture_id, language), { t: start });
  const moment = ({ start, parts }) =>
    h(
      "li",
      h(
        "a.moment",
        { href: place(start) },
        h("span.time", clock(start)),
        " ",
        h("span", { lang: language, dir: "auto" }, marked(parts)),
      ),
    );
  return h(
    ".moments",
    h("h3", languageName(language), " ", !is_published && h("span.badge.in_review", t("inEditor"))),
    h("ul.lines", moments.map(moment)),
  );
}
