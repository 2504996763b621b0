// The place where files and folders are dropped or chosen.

import texts from "../texts/staff-upload.js";
import { action } from "../core/controls.js";
import { h } from "../core/dom.js";
import { translator } from "../core/language.js";
import { messageOf, toast } from "../core/states.js";

const t = translator(texts);

/** Calls `take` with a list of `{ path, file }`. A drop counts anywhere on the page. */
export function dropZone(take, hint, signal) {
  const takeVisible = (files) => take(files.filter(({ path }) => !/(^|\/)\./.test(path)));

  function picker(label, attributes) {
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    function onchange() {
      takeVisible(
        [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })),
      );
      input.value = "";
    }
    return [action(label, () => input.click()), input];
  }

  const zone = h(
    ".drop",
    h("p.state-title", t("drop")),
    h(
      ".row",
      picker(t("chooseFiles"), { multiple: true }),
      picker(t("chooseFolder"), { webkitdirectory: true }),
    ),
    h("p.hint", hint),
  );

  async function ondrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    try {
      takeVisible((await Promise.all(items.map(filesOfItem))).flat());
    } catch (error) {
      toast(error instanceof DOMException ? t("unreadable") : messageOf(error), { failed: true });
    }
  }
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, ondrag, { signal });
  return zone;
}

function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesOf(entry) : [{ path: file.name, file }];
}

async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => entry.file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const [reader, entries] = [entry.createReader(), []];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return (await Promise.all(entries.map(filesOf))).flat();
    entries.push(...batch);
  }
}
