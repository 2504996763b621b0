// The dashboard's tables, and how it writes figures and languages.

import texts from "../texts/dashboard.js";
import { h } from "../core/dom.js";
import { languageName, number } from "../core/format.js";
import { translator } from "../core/language.js";

const t = translator(texts);

export const UNKNOWN = "–";

/** `columns` are `[heading, cell(row)]`. The first names the row, and the others are figures. */
export function table(label, rows, [[firstHeading, name], ...columns]) {
  const headings = columns.map(([heading]) => h("th.figure", { scope: "col" }, heading));
  const line = (row) =>
    h(
      "tr",
      h("th", { scope: "row" }, name(row)),
      columns.map(([, cell], n) =>
        h("td.figure", { "data-label": headings[n].textContent }, cell(row)),
      ),
    );
  return h(
    ".scrolling",
    { role: "group", "aria-label": label, tabindex: 0 },
    h(
      "table",
      h("thead", h("tr", h("th", { scope: "col" }, firstHeading), headings)),
      h("tbody", rows.map(line)),
    ),
  );
}

export function groupName({ source, target }) {
  const name = languageName(source);
  return source === target ? t("transcriptIn", { name }) : `${name} → ${languageName(target)}`;
}

export function figure(value, decimals) {
  return value === null || value === undefined ? UNKNOWN : number(value, decimals);
}

/** A few minutes must not read as none. */
export function hours(value, decimals = 1) {
  return `${number(value, value && Math.abs(value) < 1 ? 2 : decimals)}\u00a0h`;
}

export function sum(rows, valueOf) {
  return rows.reduce((total, row) => total + valueOf(row), 0);
}
