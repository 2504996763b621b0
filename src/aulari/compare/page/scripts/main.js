// Brings the page to life. Its tables are readable without this.

import { byId } from "./elements.js";
import { offerExport } from "./exports.js";
import { startPicker } from "./pickers.js";
import { SentenceView } from "./sentences.js";
import { makeSortable } from "./sorting.js";

document.querySelectorAll(".picker").forEach(startPicker);
document.querySelectorAll(".sortable").forEach(makeSortable);

const tables = JSON.parse(byId("exports").textContent);
for (const card of document.querySelectorAll("[data-export]")) {
  offerExport(card, tables[card.dataset.export]);
}

const sentences = new SentenceView(JSON.parse(byId("view").textContent));
for (const button of document.querySelectorAll("[data-error]")) {
  const { system, error, kind } = button.dataset;
  button.disabled = false;
  button.addEventListener("click", () => {
    const words = [...button.cloneNode(true).children];
    sentences.seek({ system: Number(system), error: Number(error), kind, words });
  });
}
