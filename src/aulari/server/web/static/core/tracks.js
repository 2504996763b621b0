// How every page shows the state of a lecture's language.

import texts from "../texts/frame.js";
import { h } from "./dom.js";
import { translator } from "./language.js";

const t = translator(texts);

export const STATES = ["automatic", "in_review", "reviewed", "published"];

export function stateName(state) {
  return t(state);
}

export function stateBadge(state, prefix) {
  return h(`span.badge.${state}`, prefix ? `${prefix} · ${t(state)}` : t(state));
}
