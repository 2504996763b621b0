// The files that were chosen, as the lectures that they will make.

import texts from "../texts/staff-upload.js";
import { fill, h } from "../core/dom.js";
import { steadyList } from "../core/following.js";
import { translator } from "../core/language.js";
import { announce } from "../core/states.js";
import { isRecording, paired } from "./pairing.js";
import { Sending } from "./sending.js";

const t = translator(texts);
const MOST_NAMED = 200;

export function uploadList(changed) {
  const files = new Map();
  let sendings = new Map();
  const list = h("ul.rows.uploads", { "aria-label": t("recordings") });
  const showRows = steadyList(list, String, (key) => sendings.get(key).element);
  const leftOut = h("div");

  function pair() {
    const found = paired([...files.values()]);
    const before = sendings;
    sendings = new Map();
    for (const parts of found.lectures) {
      const sending = before.get(keyOf(parts.media)) ?? new Sending(parts.media, remove);
      if (sending.isOpen) sending.setParts(parts);
      sendings.set(keyOf(parts.media), sending);
    }
    showRows([...sendings.keys()]);
    const count = found.leftOut.length;
    fill(leftOut, count > 0 && namesOf(found.leftOut));
    announce(
      [t("chosen", { count: sendings.size }), count ? t("leftOut", { count }) : ""].join(" "),
    );
    changed();
  }

  function add(chosen) {
    for (const one of chosen) files.set(keyOf(one), one);
    pair();
  }

  function remove(...gone) {
    const [first] = gone;
    const others = [...sendings].filter(([key]) => key !== keyOf(first));
    // A file that another recording of the same name has too stays with that one.
    const shared = isRecording(first)
      ? others.flatMap(([, { parts }]) => [parts.slides, ...parts.subtitles])
      : [];
    const kept = new Set(shared.map((one) => one?.file));
    for (const one of gone) if (!kept.has(one.file)) files.delete(keyOf(one));
    pair();
  }

  return { elements: [list, leftOut], add, all: () => [...sendings.values()] };
}

/** Subtitles that are chosen again replace the earlier ones. Two recordings may share a name. */
function keyOf(one) {
  return isRecording(one) ? `${one.path}/${one.file.size}` : one.path;
}

function namesOf(files) {
  const names = files.slice(0, MOST_NAMED).map(({ path }) => h("li", path));
  return h(
    "details.notice",
    { open: files.length <= 5 },
    h("summary", t("leftOut", { count: files.length })),
    h("ul", names, files.length > MOST_NAMED && h("li", "…")),
    h("p", t("leftOutHint")),
  );
}
