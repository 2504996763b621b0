// The side-by-side view: which sentences are listed, in what order, a page at a time.

import { byId, counted, element } from "./elements.js";
import { markedLine, unpackEdits } from "./marking.js";
import { fold, holds } from "./search.js";

const PAGE_SIZE = 20;
const VERBS = { replaced: "has", missing: "lacks", extra: "has an extra" };

export class SentenceView {
  /** The frequent error whose sentences are listed, if any. */
  sought = null;
  rows = [];
  page = 0;

  constructor(view) {
    this.view = view;
    this.boxes = [...byId("systems").querySelectorAll("input")];
    for (const article of new Set(byId("article") ? view.article : [])) {
      byId("article").add(new Option(view.articles[article], article));
    }
    document.querySelector(".controls").addEventListener("input", () => this.list());
    byId("previous").addEventListener("click", () => this.turn(this.page - 1));
    byId("next").addEventListener("click", () => this.turn(this.page + 1));
    byId("page").addEventListener("change", ({ target }) => this.turn(target.value - 1));
    byId("all-errors").addEventListener("click", () => this.seek(null));
    addEventListener("pageshow", () => this.list());
    this.list();
  }

  /** Lists the sentences in which a system makes one error or, with null, all of them. */
  seek(sought) {
    this.sought = sought;
    if (sought) {
      this.boxes[sought.system].checked = true;
      byId("query").value = "";
      if (byId("article")) byId("article").value = "";
      if (byId("marking").value === "plain") byId("marking").value = "marked";
    }
    this.list();
    this.turn(0);
  }

  list() {
    const { view } = this;
    this.chosen = this.boxes.filter((box) => box.checked).map((box) => Number(box.value));
    if (!this.chosen.includes(this.sought?.system)) this.sought = null;
    this.query = fold(byId("query").value.trim());
    this.measure = view.measures[byId("measure").value];
    const { sought, query } = this;
    const article = byId("article")?.value;
    const texts = [view.source ?? [], view.references, this.chosen.map((s) => view.systems[s])].flat();
    const hasError = (row) =>
      unpackEdits(view.systems[sought.system].edits[row]).some((e) => e.error === sought.error);
    const rows = [...view.line.keys()].filter(
      (row) =>
        (!article || view.article[row] === Number(article)) &&
        (!sought || hasError(row)) &&
        (!query || texts.some((text) => holds(text, row, query))),
    );
    const keyed = rows.map((row) => [this.sortKey(row), row]);
    this.rows = keyed.sort(([one], [other]) => one - other).map(([, row]) => row);
    this.show(0);
  }

  sortKey(row) {
    const order = byId("order").value;
    if (order === "document" || !this.chosen.length) return row;
    const { scores, lowerIsBetter } = this.measure;
    const merits = this.chosen.map((system) => scores[system][row] * (lowerIsBetter ? -1 : 1));
    if (order === "difference") return Math.min(...merits) - Math.max(...merits);
    return merits.reduce((sum, merit) => sum + merit) * (order === "worst" ? 1 : -1);
  }

  turn(page) {
    this.show(page);
    byId("found").focus({ preventScroll: true });
    byId("found").scrollIntoView();
  }

  show(wanted) {
    const pages = Math.max(Math.ceil(this.rows.length / PAGE_SIZE), 1);
    this.page = Math.min(Math.max(Math.trunc(wanted), 0), pages - 1);
    const rows = this.rows.slice(this.page * PAGE_SIZE, (this.page + 1) * PAGE_SIZE);
    byId("rows").replaceChildren(...rows.map((row) => this.sentence(row)));
    byId("found").replaceChildren(...this.summary(rows.length));
    byId("all-errors").hidden = !this.sought;
    byId("edit-key").hidden = byId("marking").value === "plain";
    byId("edit-key").classList.toggle("corrected", byId("marking").value === "corrected");
    byId("pager").hidden = pages === 1;
    byId("previous").disabled = this.page === 0;
    byId("next").disabled = this.page === pages - 1;
    byId("pages").textContent = pages.toLocaleString("en");
    Object.assign(byId("page"), { max: pages, value: this.page + 1 });
  }

  summary(shown) {
    const { rows, sought } = this;
    const [first, last] = [1, shown].map((n) => (this.page * PAGE_SIZE + n).toLocaleString("en"));
    const parts = [shown < rows.length ? `${first}–${last} of ` : "", counted(rows.length, "sentence")];
    if (sought) {
      const name = element("bdi", {}, this.view.systems[sought.system].name);
      const [word, wanted] = sought.words;
      parts.push(" in which ", name, ` ${VERBS[sought.kind]} `, word);
      if (wanted) parts.push(" for ", wanted);
    }
    if (byId("order").value === "difference" && this.chosen.length < 2) {
      parts.push(". Choose two systems to see where they differ most.");
    }
    return parts;
  }

  sentence(row) {
    const { articles, article, line, source, references } = this.view;
    const place = articles.length ? [element("bdi", {}, articles[article[row]]), " · "] : [];
    const given = references.map((text, n) => [`Reference ${references[1] ? n + 1 : ""}`, text]);
    if (source) given.unshift(["Source", source]);
    const entries = given.flatMap(([name, text]) => [
      element("dt", {}, name),
      element("dd", { className: text === source ? "source" : "" }, this.line(text, row)),
    ]);
    return element(
      "li",
      { className: "card" },
      element("h3", {}, ...place, `Line ${line[row].toLocaleString("en")}`),
      element("dl", {}, ...entries),
      element("div", { className: "outputs" }, ...this.chosen.map((s) => this.output(s, row))),
    );
  }

  output(index, row) {
    const { references, systems } = this.view;
    const system = systems[index];
    const marking = byId("marking").value;
    const heading = element("h4", {}, element("bdi", { className: "label" }, system.name));
    if (references[1] && marking !== "plain") {
      heading.append(element("small", {}, `against reference ${system.closest[row] + 1}`));
    }
    const score = element("b", {}, this.measure.scores[index][row].toFixed(1));
    heading.append(element("span", { className: "score" }, `${this.measure.title} `, score));
    const line = this.line(system, row, {
      edits: marking === "plain" ? [] : unpackEdits(system.edits[row]),
      reference: references[system.closest[row]].lines[row],
      corrected: marking === "corrected",
      sought: this.sought?.system === index ? this.sought.error : null,
    });
    return element("div", { className: "output" }, heading, line);
  }

  line(text, row, marks) {
    const line = markedLine(text.lines[row], this.query, marks);
    if (text.cut.includes(row)) line.append(element("small", { lang: "en" }, " … (cut here)"));
    return line;
  }
}
