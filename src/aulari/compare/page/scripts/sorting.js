// Sorting a table by a column of figures. The first column brings back the order it came in.

import { element } from "./elements.js";

export function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  headings.forEach((heading, column) => {
    const button = element("button", { type: "button" }, ...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const keyed = rows.map((row, index) => [column ? +row.cells[column].textContent : index, row]);
      keyed.sort(([one], [other]) => sign * (one - other));
      table.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
    });
  });
}
