// Finding things by what is typed, whatever its case and accents.

import { h } from "./dom.js";

/** Without case and accents. Every letter keeps its place, so that a match can be marked. */
export function folded(text) {
  return text.replace(/[A-Z]|\P{ASCII}/gu, (letter) => {
    const plain = letter.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    return plain.length === letter.length ? plain : letter;
  });
}

export function searchField(label, attributes = {}) {
  const names = { "aria-label": label, placeholder: label };
  return h("input", { type: "search", maxlength: 500, dir: "auto", ...names, ...attributes });
}

/** `matcher()` gives a test of whether a text holds what is in `box`. */
export function filterBox(label, oninput) {
  const box = searchField(label, { oninput });
  const matcher = () => {
    const wanted = folded(box.value.trim());
    return (text) => !wanted || folded(text).includes(wanted);
  };
  return { box, matcher };
}
