// The bar for finding and replacing.

import { h } from "../core/dom.js";
import { field } from "../core/forms.js";
import { toast } from "../core/states.js";
import { icon } from "./icons.js";
import { matchesIn, nextStretch, patternOf, replaced } from "./model/finding.js";
import { MAX_TEXT } from "./model/operations.js";
import { setText, t } from "./wording.js";

export class Finder {
  pattern = null;
  /** `{ cue, from, to }` of the match that is shown. */
  #match = null;

  constructor(editor) {
    this.editor = editor;
    const oninput = () => this.#search();
    const box = (name, more) =>
      h("input", {
        type: "text",
        "aria-label": t(name),
        placeholder: t(name),
        dir: "auto",
        ...more,
      });
    this.sought = box("sought", {
      oninput,
      onkeydown: onEnter((event) => this.#go(event.shiftKey ? -1 : 1)),
    });
    this.replacement = box("replacement", { onkeydown: onEnter(() => this.#replace()) });
    [this.matchCase, this.wholeWord] = [0, 1].map(() => h("input", { type: "checkbox", oninput }));
    this.count = h("span.count", { role: "status" });
    const button = (name, onclick) => h("button", { type: "button", onclick }, t(name));
    const small = (name, picture, onclick) =>
      h(
        "button.quiet.square",
        { type: "button", "aria-label": t(name), title: t(name), onclick },
        icon(picture),
      );
    const onkeydown = (event) => event.key === "Escape" && this.#close();
    this.element = h(
      ".finder",
      { role: "search", "aria-label": t("find"), hidden: true, onkeydown },
      h(".boxes", this.sought, this.replacement),
      h(
        ".row",
        button("replace", () => this.#replace()),
        button("replaceAll", () => this.#replaceAll()),
        field(t("matchCase"), this.matchCase),
        field(t("wholeWord"), this.wholeWord),
        h(
          ".steps",
          this.count,
          small("previousMatch", "up", () => this.#go(-1)),
          small("nextMatch", "down", () => this.#go(1)),
          small("closeFinder", "close", () => this.#close()),
        ),
      ),
    );
    editor.draft.addEventListener("change", () => this.pattern && this.#showCount());
  }

  /** Null once its cue has changed, or another is selected. */
  get current() {
    return this.#match?.cue === this.editor.list.selected ? this.#match : null;
  }

  open() {
    const { value = "", selectionStart, selectionEnd } = this.editor.list.row?.text ?? {};
    const chosen = value.slice(selectionStart, selectionEnd).replace(/\s/g, " ");
    if (chosen && this.editor.list.hasFocus) this.sought.value = chosen;
    this.element.hidden = false;
    this.#search();
    this.sought.focus();
    this.sought.select();
  }

  #close() {
    const { list } = this.editor;
    const { from, to } = this.current ?? {};
    this.element.hidden = true;
    this.pattern = this.#match = null;
    if (list.selected) list.select(list.selected.id, { from, to });
  }

  #search() {
    const options = { matchCase: this.matchCase.checked, wholeWord: this.wholeWord.checked };
    this.pattern = patternOf(this.sought.value, options);
    this.#go(1, (this.current?.from ?? this.editor.list.row?.caret ?? 0) - 1);
  }

  #go(step, offset = this.current?.from) {
    const { draft, list } = this.editor;
    const start = list.position(step);
    const stretchesAt = (at) => matchesIn(draft.cues[at].text, this.pattern);
    const found = nextStretch(
      draft.cues,
      { ...start, offset: offset ?? start.offset },
      step,
      stretchesAt,
    );
    this.#match = found && { cue: found.cue, ...found.stretch };
    if (found) this.editor.goTo(found.cue.id, { focus: false });
    else list.draw();
    this.#showCount();
  }

  #replace() {
    const match = this.current;
    if (!match) return this.#go(1);
    const { id, text } = match.cue;
    const changed = replaced(text, [match], this.replacement.value);
    if (this.#apply([{ id, text: changed }]))
      this.#go(1, match.to + changed.length - text.length - 1);
  }

  #replaceAll() {
    const found = this.#all();
    const patches = found.map(({ cue, matches }) => ({
      id: cue.id,
      text: replaced(cue.text, matches, this.replacement.value),
    }));
    if (patches.length && this.#apply(patches)) toast(t("replaced", { count: total(found) }));
  }

  #apply(patches) {
    const fits = patches.every(({ text }) => text.length <= MAX_TEXT);
    if (fits) this.editor.undo.apply(patches);
    else toast(t("tooLong"));
    return fits;
  }

  #all() {
    return this.editor.draft.cues
      .map((cue) => ({ cue, matches: matchesIn(cue.text, this.pattern) }))
      .filter(({ matches }) => matches.length);
  }

  #showCount() {
    const [found, match] = [this.#all(), this.current];
    const count = total(found);
    const at = found.findIndex(({ cue }) => cue === match?.cue);
    const place =
      at >= 0 &&
      total(found.slice(0, at)) +
        found[at].matches.findIndex(({ from }) => from === match.from) +
        1;
    setText(this.count, !this.pattern ? "" : t(place ? "matchOf" : "matches", { place, count }));
  }
}

function total(found) {
  return found.reduce((sum, { matches }) => sum + matches.length, 0);
}

function onEnter(listener) {
  return (event) =>
    event.key === "Enter" && !event.isComposing && (event.preventDefault(), listener(event));
}
