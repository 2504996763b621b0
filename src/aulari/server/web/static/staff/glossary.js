// A course's glossary: its terms by language, and the names that stay as they are.

import texts from "../texts/staff-glossary.js";
import { api, get } from "../core/api.js";
import { action, asked, pageHeading } from "../core/controls.js";
import { fill, h, useStyles } from "../core/dom.js";
import { filterBox } from "../core/filtering.js";
import { languageName } from "../core/format.js";
import { confirmed, field } from "../core/forms.js";
import { translator } from "../core/language.js";
import { pagedTable } from "../core/paging.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";
import { Draft } from "./glossary-draft.js";

const t = translator(texts);
/** By address, the edits on pages that the browser left without asking. */
const leftBehind = new Map();

addEventListener("beforeunload", (event) => leftBehind.size && event.preventDefault());

export default async function ({ params, signal, setTitle, beforeLeaving }) {
  const path = `/courses/${params.course}/glossary`;
  const [course, stored] = await Promise.all([
    get(`/courses/${params.course}`, {}, { signal }),
    get(path, {}, { signal }),
    useStyles("staff"),
  ]);
  setTitle(`${t("glossary")} · ${course.title}`);
  let draft = leftBehind.get(path) ?? new Draft(stored);
  if (leftBehind.delete(path)) draft.rebase(stored);

  const status = h("p", { role: "status" });
  const news = h("p.notice", { hidden: true });
  const filter = filterBox(t("filter"), () => parts.forEach((part) => part.show(0)));
  const sections = h(".columns");
  const discard = action(t("discard"), discardEdits);
  let parts;

  function noteState() {
    const text = t(draft.isChanged ? "unsaved" : "saved");
    if (status.textContent !== text) status.textContent = text;
    status.className = draft.isChanged ? "unsaved" : "muted";
    discard.hidden = !draft.isChanged;
  }

  function edited() {
    draft.isChanged = true;
    noteState();
  }

  function draw(notice, pages = [0, 0]) {
    const codes = new Set([...session.languages, ...draft.terms.flatMap(Object.keys)]);
    const columns = [...codes].map((code) => ({
      key: code,
      label: languageName(code),
      lang: code,
    }));
    parts = [
      part("terms", draft.terms, columns, filter, edited),
      part("names", draft.names, [{ key: "name", label: t("name") }], filter, edited),
    ];
    parts.forEach((one, n) => one.show(pages[n]));
    fill(
      sections,
      parts.map(({ element }) => element),
    );
    sections.classList.toggle("wide", codes.size > 3);
    [news.textContent, news.hidden] = [notice ?? "", !notice];
    noteState();
  }

  async function save() {
    if (!draft.isChanged) return;
    const sent = draft.content();
    try {
      draft.rebase(await api("PUT", path, sent), sent);
      draw(
        null,
        parts.map((one) => one.page()),
      );
    } catch (error) {
      if (error.code !== "changed") throw error;
      draft.rebase(await get(path));
      draw(t("merged"));
    }
  }

  async function discardEdits() {
    if (!(await confirmed(t("discard"), t("loss"), t("discard"), { danger: true }))) return;
    draft = new Draft(await get(path));
    draw();
    saving.focus();
  }

  function importFile() {
    async function submit(data) {
      draft.rebase(await api("POST", path, data));
      draw(draft.isChanged ? t("importedBeside") : null);
      toast(t("imported", { terms: draft.terms.length, names: draft.names.length }));
    }
    const accept = ".csv,.tsv,.txt,.xlsx,.tmx";
    const file = h("input", { type: "file", name: "file", required: true, accept });
    return asked(t("importFile"), t("import"), submit, field(t("file"), file, t("fileHint")));
  }

  function onForced() {
    leftBehind.set(path, draft);
    toast(t("leftBehind"), { failed: true });
  }

  beforeLeaving({ isAtRisk: () => draft.isChanged, warning: t("loss"), onForced });
  const saving = action(t("save"), save, { look: "primary" });
  draw();
  return h(
    ".staff.stack",
    pageHeading(t("glossary"), {
      course,
      lead: t("lead"),
      actions: action(t("importFile"), importFile),
    }),
    h(
      ".bar",
      h(".heading", filter.box, h(".row", status, discard, saving)),
      h("div", { role: "alert" }, news),
    ),
    sections,
  );
}

/** The table of `rows`, which it edits in place. */
function part(name, rows, columns, filter, edited) {
  const nothing = () => t(rows.length ? "noMatch" : `${name}None`);
  const table = pagedTable(
    t(name),
    columns.map(({ label }) => label),
    drawRow,
    nothing,
  );
  let shown;

  function show(page) {
    const matches = filter.matcher();
    shown = rows.filter((row) => matches(Object.values(row).join("\n")));
    table.show(shown, page);
  }

  function drawRow(row, number) {
    const about = t("row", { table: t(name), number });
    function cell({ key, label, lang }) {
      function oninput(event) {
        row[key] = event.target.value;
        edited();
      }
      const attributes = { value: row[key] ?? "", lang, dir: "auto", maxlength: 500, oninput };
      return h(
        "td",
        { "data-label": label },
        h("input", { ...attributes, "aria-label": `${label}, ${about}` }),
      );
    }
    function remove() {
      for (const list of [rows, shown]) list.splice(list.indexOf(row), 1);
      table.show(shown);
      edited();
      const place = [...table.body.rows][(number - 1) % table.pageSize] ?? table.body.lastChild;
      place?.querySelector("input").focus();
    }
    const removal = { type: "button", "aria-label": `${t("remove")}: ${about}`, onclick: remove };
    return h("tr", columns.map(cell), h("td.ending", h("button.quiet", removal, "×")));
  }

  function add() {
    const row = {};
    for (const list of [rows, shown]) list.unshift(row);
    table.show(shown, 0);
    table.body.querySelector("input").focus();
  }

  const element = h(
    "section.card.stack.entries",
    h(".heading", h("h2", t(name)), columns.length > 0 && action(t(`${name}Add`), add)),
    h("p.hint", t(`${name}Hint`)),
    table.element,
  );
  return { element, show, page: table.page };
}
