// What each key and each button does.

import { announce, toast } from "../core/states.js";
import { showConflicts } from "./conflicts.js";
import { showHelp, showShift } from "./dialogs.js";
import { commandOf } from "./keys.js";
import { changedStretch } from "./model/differences.js";
import { faultsAt } from "./model/faults.js";
import { nextStretch } from "./model/finding.js";
import { rebroken } from "./model/lines.js";
import * as operations from "./model/operations.js";
import { takeSuggestion } from "./model/suggestions.js";
import { spanText, t } from "./wording.js";

export const NUDGE = 0.1;
const SKIP = 3;
const BEFORE_A_WORD = 0.7;

const GENERAL = {
  play({ player, list, draft }) {
    player.toggle();
    // Whoever stops to correct something finds the caret in the cue that they have just heard.
    const [heard, cue] = [draft.cues.findLast((one) => one.start <= player.time), list.selected];
    const isFar = cue && (player.time > cue.end + 1.5 || player.time < cue.start - 1.5);
    if (!player.isPlaying && heard && isFar) list.select(heard.id, { focus: list.hasFocus });
  },
  back: ({ player }) => player.seek(player.time - SKIP),
  forward: ({ player }) => player.seek(player.time + SKIP),
  slower: ({ player }) => player.changeSpeed(-1),
  faster: ({ player }) => player.changeSpeed(1),
  zoomIn: ({ waveform }) => waveform.zoom(1.5),
  zoomOut: ({ waveform }) => waveform.zoom(1 / 1.5),
  nextDoubt: (editor) => goToDoubt(editor, 1),
  previousDoubt: (editor) => goToDoubt(editor, -1),
  nextFault: (editor) => goToFault(editor, 1),
  previousFault: (editor) => goToFault(editor, -1),
  undo: (editor) => editor.undo.done.length && showTurn(editor, editor.undo.undo(), "undone"),
  redo: (editor) => editor.undo.undone.length && showTurn(editor, editor.undo.redo(), "redone"),
  find: ({ finder }) => finder.open(),
  save: (editor) => (editor.draft.clashes().length ? showConflicts(editor) : editor.sync.now()),
  help: showHelp,
  insert(editor) {
    const { draft, list, player, norm } = editor;
    const patches = operations.insert(draft, list.selected, player.time, norm);
    if (apply(editor, patches, "noRoom", { tied: true })) editor.goTo(patches[0].id);
  },
};

const ON_A_CUE = {
  replay: ({ player }, cue) => player.playSpan(cue),
  next: (editor, cue) => step(editor, cue, 1),
  previous: (editor, cue) => step(editor, cue, -1),
  confirm(editor, cue) {
    if (!cue.checked || cue.flag) apply(editor, [{ id: cue.id, checked: true }]);
    if (!step(editor, cue, 1)) toast(t("lastCue"));
  },
  accept({ draft, list, norm, undo }, { id }) {
    const { suggestion } = list.row;
    if (!suggestion) return toast(t("noSuggestion"));
    const patches = takeSuggestion(draft.cues, draft.placeOf(id), suggestion, norm);
    undo.apply(patches, { tied: true });
    list.select(list.selected.id);
    toast(t("taken", { count: patches.length }));
  },
  rebreak: (editor, { id, text }) => apply(editor, [{ id, text: rebroken(text, editor.norm) }]),
  split(editor, cue) {
    const patches = operations.split(cue, editor.list.row.caret, editor.norm);
    if (apply(editor, patches, "cannotSplit", { tied: true }))
      editor.goTo(patches[1].id, { from: 0 });
  },
  merge(editor, cue) {
    const next = editor.draft.beside(cue.id, 1);
    const patches = next && operations.merge(cue, next, editor.norm);
    if (apply(editor, patches, next ? "tooLong" : "lastCue", { tied: true })) {
      editor.list.select(cue.id, { from: cue.text.length });
      announce(t("merged"));
    }
  },
  remove(editor, { id }) {
    apply(editor, [{ id, deleted: true }]);
    announce(t("removed"));
  },
  setStart: (editor, cue) => retime(editor, operations.retime(cue, "start", editor.player.time)),
  setEnd: (editor, cue) => retime(editor, operations.retime(cue, "end", editor.player.time)),
  earlier: (editor, cue) => retime(editor, operations.shift([cue], -NUDGE), `nudge ${cue.id}`),
  later: (editor, cue) => retime(editor, operations.shift([cue], NUDGE), `nudge ${cue.id}`),
  shift: showShift,
};

export function run(editor, command) {
  if (command in GENERAL) GENERAL[command](editor);
  else if (editor.list.selected) ON_A_CUE[command](editor, editor.list.selected);
}

export function onKey(editor, event) {
  const command = commandOf(event);
  if (event.defaultPrevented || !applies(command, event)) return;
  event.preventDefault();
  run(editor, command);
}

/** Returns whether the times were possible. */
export function retime(editor, patches, run) {
  if (apply(editor, patches, "badTimes", { run })) announce(spanText(patches[0]));
  return Boolean(patches);
}

/** Enter, the arrows, the space bar and undo keep their own meaning where they have one. */
function applies(command, { key, target }) {
  if (!command || command === "lineBreak" || document.querySelector("dialog[open]")) return false;
  if (command === "confirm") return target.matches(".cue textarea");
  if (key.startsWith("Arrow") && target.matches("select")) return false;
  if (key === " ") return !target.matches("textarea, input:not([type=range]), select, button");
  return !(["undo", "redo"].includes(command) && target.matches(".finder input[type=text]"));
}

function apply({ undo }, patches, refusal, options) {
  if (patches) undo.apply(patches, options);
  else toast(t(refusal));
  return Boolean(patches);
}

function step(editor, cue, by) {
  const other = editor.draft.beside(cue.id, by);
  if (other) editor.goTo(other.id);
  return Boolean(other);
}

function goToDoubt(editor, by) {
  const { draft, doubts, list, player } = editor;
  const found = nextStretch(draft.cues, list.position(by), by, (at) => doubts.in(draft.cues[at]));
  if (!found) return toast(t("noDoubts"));
  const { cue, stretch } = found;
  list.select(cue.id, stretch);
  player.seek(Math.max(cue.start, (stretch.start ?? 0) - BEFORE_A_WORD));
}

function goToFault(editor, by) {
  const { draft, list, norm } = editor;
  const stretchesAt = (at) => (faultsAt(draft.cues, at, norm).length ? [{ from: 0 }] : []);
  const found = nextStretch(draft.cues, { ...list.position(by), offset: 0 }, by, stretchesAt);
  if (found) editor.goTo(found.cue.id);
  else toast(t("noFaults"));
}

function showTurn({ draft, list }, { made, left }, news) {
  const living = made.filter(({ id }) => draft.get(id));
  const shown = living.find(({ id }) => id === list.selected?.id) ?? living[0];
  if (shown) {
    const [old, { text }] = [shown.before?.text, shown.after];
    list.select(
      shown.id,
      old === undefined || old === text ? {} : { from: changedStretch(old, text).to },
    );
  }
  if (left) toast(t("leftToOthers", { count: left }));
  else announce(t(news));
}
