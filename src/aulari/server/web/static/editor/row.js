// One cue in the list: its times, its source, its text with marks, and what is wrong with it.

import { fill, h, newId } from "../core/dom.js";
import { number } from "../core/format.js";
import { commandButton } from "./buttons.js";
import { NUDGE, retime } from "./commands.js";
import { icon } from "./icons.js";
import { marked } from "./marks.js";
import { changedStretch } from "./model/differences.js";
import { doubtfulWords } from "./model/doubts.js";
import { overlap } from "./model/draft.js";
import { faultsAt, measure } from "./model/faults.js";
import { matchesIn } from "./model/finding.js";
import { plain } from "./model/markup.js";
import * as operations from "./model/operations.js";
import { setText, t, timeText } from "./wording.js";

/** Of a neighbour in the source, so many seconds may reach into a cue without being shown. */
const STRAY = 0.25;
const DECIMALS = { overlap: 2, "min-duration": 2, "max-duration": 1, "reading-speed": 1 };

export class Row {
  /** Stays while the cue is selected, so that it can be read while typing. */
  suggestion;
  #drawn = [];

  constructor(editor, id) {
    Object.assign(this, { editor, id });
    const lang = editor.draft.track.language;
    this.number = h("span.number", { "aria-hidden": true });
    this.times = ["start", "end"].map((edge) => this.#timeField(edge));
    this.source =
      editor.source &&
      h("p.source", { id: newId(), lang: editor.source.track.language, dir: "auto" });
    this.mirror = h(".mirror", { "aria-hidden": true, lang, dir: "auto" });
    this.lengths = h(".lengths", { "aria-hidden": true });
    this.notes = h(".notes", { id: newId() });
    this.offer = h(".offer", { id: newId() });
    this.text = h("textarea", {
      lang,
      dir: "auto",
      rows: 1,
      maxlength: operations.MAX_TEXT,
      "aria-describedby": [this.source, this.notes, this.offer]
        .flatMap((one) => one?.id ?? [])
        .join(" "),
      oninput: () => this.#typed(),
      onbeforeinput: (event) => this.#undoFromMenu(event),
      onkeydown: (event) => this.#leaveByArrow(event),
    });
    const onclick = () => editor.undo.apply([{ id, checked: !this.cue.checked }]);
    this.tick = h("button.quiet.square.tick", { type: "button", onclick }, icon("tick"));
    const words = h(".words", h(".field-of-text", this.mirror, this.text), this.lengths);
    const onfocusin = () =>
      editor.list.selected?.id !== id && editor.goTo(id, { focus: false, reveal: false });
    const onpick = ({ target }) =>
      !target.closest("textarea, input, button") && getSelection().isCollapsed && editor.goTo(id);
    this.element = h(
      "li.cue",
      { onfocusin, onclick: onpick },
      this.number,
      h(".times", this.times),
      this.source,
      h(".body", words, this.notes, this.offer),
      this.tick,
    );
  }

  get cue() {
    return this.editor.draft.get(this.id);
  }

  get caret() {
    return this.text.selectionStart;
  }

  draw(place) {
    const { draft, source, list, finder, player } = this.editor;
    const cue = draft.cues[place];
    const [isSelected, isClashing] = [list.selected === cue, draft.isClashing(this.id)];
    this.element.classList.toggle("playing", player.cue?.id === this.id);
    const found = isSelected && finder.current;
    const inputs = [cue, place, draft.cues.length, draft.cues[place + 1], isSelected, isClashing];
    inputs.push(finder.pattern, found, source?.track.revision);
    if (inputs.every((input, at) => input === this.#drawn[at])) return;
    this.#drawn = inputs;

    const named = { number: String(place + 1) };
    Object.assign(this.element, { ariaPosInSet: place + 1, ariaSetSize: draft.cues.length });
    this.element.classList.toggle("selected", isSelected);
    setText(this.number, String(place + 1));
    ["start", "end"].forEach((edge, at) => {
      const field = this.times[at];
      field.ariaLabel = t(edge, named);
      if (field.dataset.shown !== timeText(cue[edge]))
        field.value = field.dataset.shown = timeText(cue[edge]);
    });
    this.text.ariaLabel = t("cue", named);
    Object.assign(this.tick, { ariaLabel: t("checked", named), ariaPressed: Boolean(cue.checked) });
    for (const control of [...this.times, this.text, this.tick])
      control.tabIndex = isSelected ? 0 : -1;
    if (source) setText(this.source, sourceOf(cue, source));
    this.#drawText(cue, found);
    this.#drawNotes(cue, place, isClashing);
    this.#drawOffer(cue, isSelected);
  }

  #drawText(cue, found) {
    const { text, editor } = this;
    if (text.value !== cue.text) {
      const { oldTo, to } = changedStretch(text.value, cue.text);
      const moved = (at) => (at >= oldTo ? at + to - oldTo : Math.min(at, to));
      const selection = [text.selectionStart, text.selectionEnd].map(moved);
      text.value = cue.text;
      if (text === document.activeElement) text.setSelectionRange(...selection);
    }
    const stretches = {
      doubt: doubtfulWords(cue),
      found: matchesIn(cue.text, editor.finder.pattern),
      current: found ? [found] : [],
    };
    // The space keeps an empty last line open.
    fill(this.mirror, marked(cue.text, stretches), "\u200b");
    const gauge = (length) => h(length > editor.norm.line_length ? "span.over" : "span", length);
    fill(this.lengths, measure(cue).lengths.map(gauge));
  }

  #drawNotes(cue, place, isClashing) {
    const { draft, doubts, norm } = this.editor;
    const { characters, seconds } = measure(cue);
    const words = doubtfulWords(cue).map(({ from, to }) => cue.text.slice(from, to));
    const pace = {
      seconds: number(seconds, 1),
      speed: number(seconds > 0 ? characters / seconds : 0),
    };
    const notes = [
      isClashing && h("span.note.grave", t("clashing")),
      cue.flag && h("span.note.doubtful", t(cue.flag)),
      !cue.flag &&
        doubts.isHard(cue) &&
        h("span.note.doubtful", t("hard", { ter: number(cue.expected_ter) })),
      words.length > 0 && h("span.unseen", t("doubtfulWords", { words: words.join(", ") })),
      ...faultsAt(draft.cues, place, norm).map((fault) => h("span.note.fault", faultText(fault))),
    ];
    fill(
      this.notes,
      h("span.pace", { "aria-hidden": true }, t("pace", pace)),
      notes.map((note) => note && [note, " "]),
    );
  }

  #drawOffer(cue, isSelected) {
    const { editor } = this;
    const suggestion = isSelected && !cue.checked ? (cue.suggestion ?? this.suggestion) : undefined;
    if (suggestion === this.suggestion) return;
    this.suggestion = suggestion;
    if (!suggestion) return void fill(this.offer);
    const buttons = [
      commandButton(editor, "accept", { picture: null, label: t("acceptShort") }),
      commandButton(editor, "confirm", { picture: null, label: t("keepMine") }),
    ];

    const text = h("span", { lang: this.text.lang, dir: "auto" }, plain(suggestion));
    fill(this.offer, h("p", h("b", t("suggestion")), " ", text), h(".choices", buttons));
  }

  #typed() {
    const { undo, player, list } = this.editor;
    list.noteTyping();
    player.noteTyping();
    undo.apply([{ id: this.id, text: this.text.value }], { run: `typing ${this.id}` });
  }

  #undoFromMenu(event) {
    const command = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
    if (!command) return;
    event.preventDefault();
    this.editor.run(command);
  }

  /** Up from the first line and down from the last go to the neighbour, as in one long text. */
  #leaveByArrow(event) {
    const command = { ArrowUp: "previous", ArrowDown: "next" }[event.key];
    const { altKey, ctrlKey, metaKey, shiftKey, isComposing } = event;
    if (!command || altKey || ctrlKey || metaKey || shiftKey || isComposing) return;
    const { value } = this.text;
    const rest = command === "next" ? value.slice(this.caret) : value.slice(0, this.caret);
    const lines = this.mirror.clientHeight / parseFloat(getComputedStyle(this.mirror).lineHeight);
    const wraps = Math.floor(lines) > Math.max(value.split("\n").length, 2);
    if (rest.includes("\n") || (wraps && rest)) return;
    event.preventDefault();
    this.editor.run(command);
  }

  #timeField(edge) {
    const set = (time, run) => {
      if (!retime(this.editor, operations.retime(this.cue, edge, time), run))
        field.value = field.dataset.shown;
      else field.value = field.dataset.shown = timeText(this.cue[edge]);
    };
    const onchange = () =>
      this.cue && field.value !== field.dataset.shown && set(operations.parseTime(field.value));
    const onkeydown = (event) => {
      const by = { ArrowUp: NUDGE, ArrowDown: -NUDGE }[event.key];
      if (event.key === "Escape") field.value = field.dataset.shown;
      if (!by || event.altKey) return;
      event.preventDefault();
      set(this.cue[edge] + by * (event.shiftKey ? 10 : 1), `${edge} ${this.id}`);
    };
    const field = h("input", {
      type: "text",
      autocomplete: "off",
      spellcheck: "false",
      onchange,
      onkeydown,
    });
    return field;
  }
}

function sourceOf(cue, source) {
  const all = source.between(cue.start, cue.end);
  const own = all.filter((one) => overlap(one, cue) > Math.min(STRAY, (one.end - one.start) / 2));
  return (own.length ? own : all).map((one) => plain(one.text)).join(" ");
}

function faultText({ rule, value, limit }) {
  const shown = (amount) => Number(amount.toFixed(DECIMALS[rule] ?? 0));
  return t(rule, { value: shown(value), limit: shown(limit) });
}
