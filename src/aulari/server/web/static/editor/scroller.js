// A long list of which only the rows near the window exist. Rows differ in height, and whatever
// changes above them, those in view stay where they are.

import { h } from "../core/dom.js";

const GUESSED_HEIGHT = 87;
/** Rows this far outside the window exist too, so that a screen reader always has a next one. */
const MARGIN = 300;

export class Scroller {
  rows = new Map();
  #heights = new Map();
  #items = [];
  #tops = [0];

  /** `make(id)` returns a row, which has `element` and `draw(place)`. */
  constructor(label, make) {
    this.make = make;
    this.list = h("ol", { role: "list", "aria-label": label });
    this.element = h(".scroller", this.list);
  }

  /** `items` have ids. The one at the place `pinned` exists wherever it is, to hold the focus. */
  draw(items, pinned) {
    const { scrollTop, clientHeight } = this.element;
    const anchor = this.#anchor(items, pinned, scrollTop, clientHeight);
    const wanted = () => (anchor ? this.#tops[anchor.place] - anchor.offset : scrollTop);
    this.#items = items;
    this.#addUp();
    const [first, last] = [wanted() - MARGIN, wanted() + clientHeight + MARGIN].map((y) =>
      this.#placeAt(y),
    );
    const places = items.length
      ? Array.from({ length: last - first + 1 }, (_, at) => first + at)
      : [];
    if (pinned >= 0 && pinned < first) places.unshift(pinned);
    else if (pinned > last) places.push(pinned);

    const rows = this.#keepOnly(places.map((place) => items[place].id));
    rows.forEach((row, at) => row.draw(places[at]));
    for (const { id, element } of rows)
      this.#heights.set(id, element.offsetHeight || GUESSED_HEIGHT);
    this.#addUp();
    rows.forEach(({ element }, at) => (element.style.top = `${this.#tops[places[at]]}px`));
    this.list.style.height = `${this.#tops.at(-1)}px`;
    if (Math.abs(wanted() - scrollTop) >= 1) this.element.scrollTop = wanted();
  }

  /** Scrolls so that the item has some room around it. Returns whether it had to. */
  reveal(place) {
    const { scrollTop, clientHeight } = this.element;
    const [top, bottom] = [this.#tops[place], this.#tops[place + 1]];
    const free = Math.max(clientHeight - (bottom - top), 0);
    const room = Math.min(GUESSED_HEIGHT, free / 2);
    const nearest = Math.min(Math.max(scrollTop, top - free + room), top - room);
    const isFar = Math.abs(nearest - scrollTop) > clientHeight / 2;
    if (nearest !== scrollTop) this.element.scrollTop = isFar ? top - free / 3 : nearest;
    return this.element.scrollTop !== scrollTop;
  }

  /** The item that must not move: the pinned one if it is in view, or else the first that is. */
  #anchor(items, pinned, scrollTop, clientHeight) {
    const inView = this.#items.slice(
      this.#placeAt(scrollTop),
      this.#placeAt(scrollTop + clientHeight) + 1,
    );
    const held = inView.filter(({ id }) => id === items[pinned]?.id);
    for (const item of [...held, ...inView]) {
      const place = items.findIndex(({ id }) => id === item.id);
      if (place >= 0) return { place, offset: this.#tops[this.#items.indexOf(item)] - scrollTop };
    }
    return null;
  }

  #keepOnly(ids) {
    const wanted = new Set(ids);
    for (const [id, row] of this.rows) {
      if (!wanted.has(id) && this.rows.delete(id)) row.element.remove();
    }
    for (const id of ids) if (!this.rows.has(id)) this.rows.set(id, this.make(id));
    const rows = ids.map((id) => this.rows.get(id));
    // An element that is moved loses the focus, so the others are put around it.
    let next = this.list.firstChild;
    for (const { element } of rows) {
      if (element === next || element.contains(document.activeElement)) next = element.nextSibling;
      else this.list.insertBefore(element, next);
    }
    return rows;
  }

  #addUp() {
    this.#tops = [0];
    for (const { id } of this.#items) {
      this.#tops.push(this.#tops.at(-1) + (this.#heights.get(id) ?? GUESSED_HEIGHT));
    }
  }

  #placeAt(y) {
    return Math.max(
      Math.min(
        this.#tops.findLastIndex((top) => top <= y),
        this.#items.length - 1,
      ),
      0,
    );
  }
}
