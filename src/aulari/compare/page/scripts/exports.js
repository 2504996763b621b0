// Copying and downloading tables, which come rendered in every format.

import { byId, element } from "./elements.js";

export function offerExport(card, formats) {
  const tools = byId("export-tools").content.firstElementChild.cloneNode(true);
  const format = tools.querySelector("select");
  const status = tools.querySelector("[role=status]");
  tools.ariaLabel = `Export: ${card.querySelector("h3 bdi").textContent}`;
  tools.querySelector("[name=copy]").addEventListener("click", async () => {
    status.textContent = (await copy(formats[format.value])) ? "Copied" : "Cannot copy here";
    setTimeout(() => status.replaceChildren(), 2500);
  });
  tools.querySelector("[name=download]").addEventListener("click", () => {
    const name = `${card.dataset.file.toLowerCase()}.${format.selectedOptions[0].dataset.suffix}`;
    download(formats[format.value], name);
  });
  card.querySelector("figcaption").append(tools);
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served without TLS has only the older way.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return done;
  }
}

function download(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
