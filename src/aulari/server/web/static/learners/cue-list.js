// A transcript's lines. They follow the recording until the user scrolls, and are one tab stop.

import { fill, h } from "../core/dom.js";
import { folded } from "../core/filtering.js";
import { clock } from "../core/format.js";
import { marked, piecesOf } from "./words.js";

/** Browsers land a little short of the time that they were sent to. */
const SEEK_ERROR = 0.02;
const STEPS = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export class CueList {
  #media;
  #onfollowing;
  #rows = [];
  #current;
  #tabStop;
  #isFollowing = true;
  #scrolledTo = 0;

  /** `onfollowing(isFollowing)` is called when that changes. */
  constructor(media, onfollowing) {
    this.#media = media;
    this.#onfollowing = onfollowing;
    this.element = h("ol.cues", {
      onclick: (event) => this.#click(event),
      onkeydown: (event) => this.#press(event),
      onfocusin: (event) => this.#setTabStop(this.#rowOf(event)),
      onscroll: () => this.#noteScrolling(),
    });
    media.addEventListener("timeupdate", () => this.#update());
    media.addEventListener("seeking", () => this.follow());
  }

  /** `cues` are `{ start, text }`, in order. */
  show(cues, language) {
    this.#rows = cues.map(({ start, text }) => {
      const words = h("span", { dir: "auto" }, text);
      const time = h("span.time", clock(start));
      const button = h("button.moment", { type: "button", tabindex: -1 }, time, " ", words);
      return { start, text, plain: folded(text), words, button, item: h("li", button) };
    });
    this.#current = undefined;
    fill(
      this.element,
      this.#rows.map((row) => row.item),
    ).lang = language;
  }

  /** Keeps the lines that hold `query`, and returns how many they are. */
  filter(query) {
    const wanted = folded(query.normalize());
    for (const row of this.#rows) {
      row.item.hidden = !row.plain.includes(wanted);
      const isMarked = Boolean(wanted) && !row.item.hidden;
      if (isMarked) fill(row.words, marked(piecesOf(row.text, wanted)));
      else if (row.words.firstElementChild) fill(row.words, row.text);
    }
    const shown = this.#shown();
    this.#setTabStop(shown[0]);
    this.#scrollTo(0);
    if (wanted) this.#setFollowing(false);
    else this.follow();
    return shown.length;
  }

  follow() {
    this.#scrolledTo = this.element.scrollTop;
    this.#setFollowing(true);
    this.#update();
  }

  #update() {
    const time = this.#media.currentTime + SEEK_ERROR;
    const row = this.#rows.findLast(({ start }) => start <= time);
    if (row !== this.#current) {
      this.#current?.button.removeAttribute("aria-current");
      row?.button.setAttribute("aria-current", "true");
      this.#current = row;
    }
    this.#noteScrolling();
    const wanted = row ?? this.#rows[0];
    if (!this.#isFollowing || !wanted || wanted.item.hidden) return;
    if (!this.element.contains(document.activeElement)) this.#setTabStop(wanted);
    const { scrollTop, clientHeight } = this.element;
    const { offsetTop, offsetHeight } = wanted.item;
    const isInView = offsetTop >= scrollTop && offsetTop + offsetHeight <= scrollTop + clientHeight;
    if (!isInView) this.#scrollTo(offsetTop - clientHeight / 5);
  }

  /** Not `scrollIntoView`, which would move the page too. */
  #scrollTo(top) {
    this.element.scrollTop = top;
    this.#scrolledTo = this.element.scrollTop;
  }

  #noteScrolling() {
    if (Math.abs(this.element.scrollTop - this.#scrolledTo) > 2) this.#setFollowing(false);
  }

  #setFollowing(isFollowing) {
    if (isFollowing !== this.#isFollowing) this.#onfollowing((this.#isFollowing = isFollowing));
  }

  #setTabStop(row) {
    if (!row || row === this.#tabStop) return;
    if (this.#tabStop) this.#tabStop.button.tabIndex = -1;
    (this.#tabStop = row).button.tabIndex = 0;
  }

  #click(event) {
    const row = this.#rowOf(event);
    const isSelecting =
      event.detail &&
      row &&
      getSelection().toString() &&
      getSelection().containsNode(row.item, true);
    if (!row || isSelecting) return;
    this.#media.currentTime = row.start;
    // The player shows for itself why it cannot play.
    this.#media.play().catch(() => {});
  }

  #press(event) {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const shown = this.#shown();
    const index = shown.indexOf(this.#rowOf(event)) + step;
    shown[Math.max(0, Math.min(index, shown.length - 1))]?.button.focus();
  }

  #shown() {
    return this.#rows.filter((row) => !row.item.hidden);
  }

  #rowOf(event) {
    const item = event.target.closest("li");
    return this.#rows.find((row) => row.item === item);
  }
}
