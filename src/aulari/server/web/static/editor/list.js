// The list of cues: which is selected, where the caret is, and following the playback.

import { h } from "../core/dom.js";
import { empty } from "../core/states.js";
import { commandButton, keepCaret } from "./buttons.js";
import { Row } from "./row.js";
import { Scroller } from "./scroller.js";
import { t } from "./wording.js";

const AFTER_TYPING_MS = 4000;

/** Events: `ready` once it is on the page, and `select` when another cue is selected. */
export class CueList extends EventTarget {
  #selected;
  #isUntouched = true;
  #isFollowing = true;
  #typedAt = -Infinity;
  #isDrawing = false;
  #isOnPage = false;
  /** Where this list last scrolled to by itself. Any other place is the person's doing. */
  #ownTop = 0;

  constructor(editor, first) {
    super();
    const { draft, source, player, signal } = (this.editor = editor);
    this.#selected = first;
    this.scroller = new Scroller(t("cues"), (id) => new Row(editor, id));
    const onclick = () => this.#follow();
    this.resume = h(
      "button.resume",
      { type: "button", hidden: true, onmousedown: keepCaret, onclick },
      t("follow"),
    );
    this.none = empty(
      t("noCues"),
      t("noCuesAdvice"),
      commandButton(editor, "insert", { picture: "plus", label: t("insert") }),
    );
    this.element = h(
      source ? ".cues.translated" : ".cues",
      this.none,
      this.scroller.element,
      this.resume,
    );

    this.scroller.element.addEventListener("scroll", () => this.#scrolled());
    draft.addEventListener("change", () => this.#changed());
    source?.addEventListener("change", () => this.draw());
    player.addEventListener("cue", () => this.#played());
    player.addEventListener("jump", () => this.#follow());
    player.addEventListener("state", () => this.#showResume());
    const sizes = new ResizeObserver(() => this.#resized());
    sizes.observe(this.element);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  get selected() {
    return this.editor.draft.get(this.#selected?.id);
  }

  get row() {
    return this.scroller.rows.get(this.#selected?.id);
  }

  get hasFocus() {
    return this.element.contains(document.activeElement);
  }

  /** Where a search in the direction `step` starts. The first one includes the selected cue. */
  position(step) {
    const place = Math.max(this.editor.draft.placeOf(this.#selected?.id), 0);
    const { selectionStart = 0, selectionEnd = 0 } = this.row?.text ?? {};
    const isAtWord = selectionStart === selectionEnd && !this.editor.source && step > 0;
    return { place, offset: this.#isUntouched && !selectionStart ? -1 : selectionStart - isAtWord };
  }

  /** `from` and `to` select some of its text. */
  select(id, { from, to = from, focus = true, reveal = true } = {}) {
    const isNew = id !== this.#selected?.id;
    this.#selected = this.editor.draft.get(id);
    this.#isUntouched = false;
    this.draw();
    if (reveal) this.reveal(id);
    const { text } = this.row;
    if (focus) text.focus({ preventScroll: true });
    // On a phone, or zoomed in, the page scrolls too.
    if (focus && reveal) text.scrollIntoView({ block: "nearest" });
    if (from !== undefined) text.setSelectionRange(from, to);
    else if (isNew && focus) text.setSelectionRange(0, 0);
    if (isNew) this.dispatchEvent(new Event("select"));
  }

  reveal(id) {
    // Once the rows there have been measured, the place is a little different.
    for (let turn = 0; turn < 3 && this.scroller.reveal(this.editor.draft.placeOf(id)); turn++) {
      this.#ownTop = this.scroller.element.scrollTop;
      this.draw();
    }
  }

  noteTyping() {
    this.#typedAt = performance.now();
    this.#isUntouched = false;
  }

  draw() {
    // Removing a field fires its `change`, which may ask for another drawing.
    if (this.#isDrawing) return queueMicrotask(() => this.draw());
    const { draft } = this.editor;
    this.#isDrawing = true;
    this.none.hidden = draft.cues.length > 0;
    const before = this.scroller.element.scrollTop;
    this.scroller.draw([...draft.cues], draft.placeOf(this.#selected?.id));
    this.#ownTop += this.scroller.element.scrollTop - before;
    this.#isDrawing = false;
  }

  /** If the selected cue has gone, the one in its place gets the caret. */
  #changed() {
    const old = this.#selected;
    const heir = this.selected ?? this.editor.draft.near(old ? (old.start + old.end) / 2 : 0);
    if (heir && heir.id !== old?.id) {
      return this.select(heir.id, { from: this.row?.caret, focus: this.hasFocus, reveal: false });
    }
    const hadFocus = this.hasFocus;
    this.#selected = heir;
    this.draw();
    if (!heir && hadFocus) this.none.querySelector("button").focus();
  }

  /** The first time, the list has just come into the page. */
  #resized() {
    if (!this.element.isConnected) return;
    const isFirst = !this.#isOnPage;
    this.#isOnPage = true;
    this.draw();
    if (!isFirst) return;
    this.dispatchEvent(new Event("ready"));
    if (!matchMedia("(pointer: coarse)").matches) this.row?.text.focus({ preventScroll: true });
    this.row?.text.setSelectionRange(0, 0);
  }

  #scrolled() {
    const { scrollTop } = this.scroller.element;
    if (Math.abs(scrollTop - this.#ownTop) > 1 && !this.#isTyping) this.#isFollowing = false;
    this.#ownTop = scrollTop;
    this.#showResume();
    this.draw();
  }

  get #isTyping() {
    return performance.now() - this.#typedAt < AFTER_TYPING_MS;
  }

  #played() {
    const { cue, isPlaying } = this.editor.player;
    this.draw();
    if (cue && isPlaying && this.#isFollowing && !this.#isTyping) this.reveal(cue.id);
  }

  #follow() {
    const { draft, player } = this.editor;
    [this.#isFollowing, this.#typedAt] = [true, -Infinity];
    this.#showResume();
    if (draft.cues.length) this.reveal(draft.near(player.time).id);
  }

  #showResume() {
    this.resume.hidden = this.#isFollowing || !this.editor.player.isPlaying;
  }
}
