// One line as it was written, with its edits and the matches of a search marked.

import { element } from "./elements.js";
import { hitsIn } from "./search.js";

/** Five numbers for each edit, as the page holds them. Places count code points. */
export function unpackEdits(numbers) {
  const edits = [];
  for (let at = 0; at < numbers.length; at += 5) {
    const [start, end, from, to, error] = numbers.slice(at, at + 5);
    const kind = start === end ? "missing" : from === to ? "extra" : "replaced";
    edits.push({ kind, start, end, from, to, error });
  }
  return edits;
}

/** Neighbours of one kind read better as one phrase. A `sought` error stays by itself. */
function joinEdits(edits, characters, sought) {
  const runs = [];
  for (const edit of edits) {
    const last = runs.at(-1);
    const isSought = edit.error === sought;
    const joins = last?.kind === edit.kind && !last.isSought && !isSought;
    if (joins && !characters.slice(last.end, edit.start).join("").trim()) {
      Object.assign(last, { end: edit.end, to: edit.to });
    } else {
      runs.push({ ...edit, isSought });
    }
  }
  return runs;
}

function withHits(characters, hits, start, end) {
  const nodes = [];
  for (let at = start, next = at; at < end; at = next) {
    while (next < end && hits[next] === hits[at]) next++;
    const text = characters.slice(at, next).join("");
    nodes.push(hits[at] ? element("mark", {}, text) : text);
  }
  return nodes;
}

function editElements({ kind, isSought }, written, wanted, corrected) {
  const className = `edit ${kind}${isSought ? " sought" : ""}`;
  if (kind === "extra") return [element("del", { className, title: "extra" }, ...written)];
  const correction = element("ins", { className: `${className} correction`, title: kind }, wanted);
  if (kind === "missing") {
    const title = `missing: ${wanted}`;
    const gap = { className: `${className} gap`, title, role: "img", ariaLabel: title };
    return [corrected || isSought ? correction : element("span", gap)];
  }
  const wrong = element("span", { className, title: `reference: ${wanted}` }, ...written);
  return corrected || isSought ? [wrong, correction] : [wrong];
}

export function markedLine(line, query, { edits = [], reference = "", corrected, sought } = {}) {
  const paragraph = element("p", { className: "line", dir: "auto", lang: "" });
  const characters = [...line];
  const wanted = [...reference];
  const hits = hitsIn(characters, query);
  let at = 0;
  for (const run of joinEdits(edits, characters, sought)) {
    const written = withHits(characters, hits, run.start, run.end);
    paragraph.append(
      ...withHits(characters, hits, at, run.start),
      ...editElements(run, written, wanted.slice(run.from, run.to).join(""), corrected),
    );
    at = run.end;
  }
  paragraph.append(...withHits(characters, hits, at, characters.length));
  if (!line.trim()) paragraph.prepend(element("small", { lang: "en" }, "(empty) "));
  return paragraph;
}
