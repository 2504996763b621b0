// Line drawings on a square of 24, for buttons.

import { svg } from "../core/dom.js";

const PATHS = {
  leave: "M19 12H5m6-6-6 6 6 6",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  replay: "M4 5v5h5M4.6 10A8 8 0 1 1 5 16M11 9.5v5l4-2.5z",
  back: "m11 7-5 5 5 5m7-10-5 5 5 5",
  forward: "m13 7 5 5-5 5M6 7l5 5-5 5",
  up: "m6 15 6-6 6 6",
  down: "m6 9 6 6 6-6",
  tick: "m5 12.5 4.5 4.5L19 7.5",
  undo: "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "m15 14 5-5-5-5m5 5H10a5.5 5.5 0 0 0 0 11h3",
  find: "m20 20-5-5m2-4.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0",
  split: "M12 3v18M8 8H3v8h5m8-8h5v8h-5",
  merge: "M3 12h6M6 8l4 4-4 4m15-4h-6m3-4-4 4 4 4",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  rebreak: "M4 6h16M4 12h13a3 3 0 0 1 0 6h-5m2-2-2 2 2 2M4 18h4",
  setStart: "M9 4H5v16h4m1-8h10m-4-4 4 4-4 4",
  setEnd: "M15 4h4v16h-4m-1-8H4m4-4-4 4 4 4",
  earlier: "m14 7-5 5 5 5",
  later: "m10 7 5 5-5 5",
  shift: "M4 6h9M4 12h9M4 18h9m4-10 4 4-4 4",
  history: "M12 7v5l3 2m6-2a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  help: "M3 6h18v12H3zm4 4h.01M12 10h.01M17 10h.01M8 14h8",
  close: "M6 6l12 12M18 6 6 18",
};

export function icon(name) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}
