// The sound's outline with the cues on it: click to go there, drag a cue or its edge to retime it.

import { h } from "../core/dom.js";
import { commandButton } from "./buttons.js";
import { retime } from "./commands.js";
import { same } from "./model/draft.js";
import { clamped, dragged } from "./model/operations.js";
import { RULER, paint } from "./painting.js";
import { t } from "./wording.js";

const [LEAST_SCALE, MOST_SCALE] = [6, 500];
/** In pixels: how near an edge takes hold of it, and how far a click may slip. */
const [GRIP, SLIP] = [7, 3];
const CURSORS = { start: "ew-resize", end: "ew-resize", both: "grab" };

export class Waveform {
  peaks = null;
  /** The time at the left edge, and the pixels of a second. */
  #view = { from: 0, scale: 70 };
  #drag = null;
  #frame = null;
  #isFollowing = true;

  constructor(editor) {
    const { draft, player, list, signal } = (this.editor = editor);
    this.canvas = h("canvas", {
      role: "img",
      "aria-label": t("waveform"),
      onmousedown: (event) => event.preventDefault(),
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: () => ((this.#drag = null), this.#redraw()),
    });
    this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.notice = h("p.wave-notice", { hidden: true }, t("noWaveform"));
    const zoom = [
      commandButton(editor, "zoomIn", { picture: "plus" }),
      commandButton(editor, "zoomOut", { picture: "minus" }),
    ];
    this.element = h(
      "section.waveform",
      { "aria-label": t("timeline") },
      this.canvas,
      this.notice,
      h(".zoom", zoom),
    );

    const redraw = () => this.#redraw();
    draft.addEventListener("change", redraw);
    list.addEventListener("select", () => this.#showSelected());
    player.addEventListener("time", () => this.#followPlayhead());
    player.addEventListener("jump", () => ((this.#isFollowing = true), this.#followPlayhead()));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
    const sizes = new ResizeObserver(redraw);
    sizes.observe(this.canvas);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  /** It is absent until the recording has been prepared. */
  async load() {
    const { lecture, signal } = this.editor;
    try {
      const response = await fetch(`/api/lectures/${lecture.id}/waveform`, { signal });
      if (response.ok) this.peaks = new Uint8Array(await response.arrayBuffer());
    } catch {
      // The next poll asks again.
    }
    this.notice.hidden = Boolean(this.peaks);
    this.#redraw();
  }

  /** Around `x`, or else around the playhead. */
  zoom(factor, x) {
    const view = this.#view;
    x ??= clamped((this.editor.player.time - view.from) * view.scale, 0, this.canvas.clientWidth);
    const time = this.#timeAt(x);
    view.scale = clamped(view.scale * factor, LEAST_SCALE, MOST_SCALE);
    this.#scrollTo(time - x / view.scale);
  }

  get #seconds() {
    return this.canvas.clientWidth / this.#view.scale;
  }

  #timeAt(x) {
    return this.#view.from + x / this.#view.scale;
  }

  #scrollTo(from) {
    this.#view.from = clamped(from, 0, this.editor.player.seconds - this.#seconds / 2);
    this.#redraw();
  }

  /** It turns like a page, since blocks that stand still are easier to take hold of. */
  #followPlayhead() {
    const { time, isPlaying } = this.editor.player;
    const share = (time - this.#view.from) / this.#seconds;
    const isOut = share < 0 || share > (isPlaying ? 0.92 : 1);
    if (isOut && this.#isFollowing && !this.#drag) this.#scrollTo(time - 0.15 * this.#seconds);
    this.#redraw();
  }

  #showSelected() {
    const { list, player } = this.editor;
    const { start, end } = list.selected;
    const isInView = start >= this.#view.from && end <= this.#view.from + this.#seconds;
    if (!isInView && !player.isPlaying && !this.#drag) this.#scrollTo(start - 0.15 * this.#seconds);
    this.#isFollowing = true;
    this.#redraw();
  }

  /** `{ cue, part }` under the pointer. Where two cues touch, each has its own side of the edge. */
  #grabbed({ offsetX, offsetY }) {
    const [time, reach] = [this.#timeAt(offsetX), GRIP / this.#view.scale];
    const { draft } = this.editor;
    const cue = offsetY > RULER && (draft.at(time) ?? draft.between(time - reach, time + reach)[0]);
    if (!cue) return {};
    const edge = Math.min(reach, (cue.end - cue.start) / 3);
    return {
      cue,
      part: time < cue.start + edge ? "start" : time > cue.end - edge ? "end" : "both",
    };
  }

  #press(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    const grabbed = this.#grabbed(event);
    // A finger scrolls, unless it is on the selected cue.
    const scrolls = event.pointerType === "touch" && grabbed.cue !== this.editor.list.selected;
    this.#drag = {
      ...grabbed,
      scrolls: scrolls || !grabbed.cue,
      x: event.offsetX,
      from: this.#view.from,
    };
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return void (this.canvas.style.cursor = CURSORS[this.#grabbed(event).part] ?? "");
    drag.isMoved ||= Math.abs(event.offsetX - drag.x) > SLIP;
    if (!drag.isMoved) return;
    const seconds = (event.offsetX - drag.x) / this.#view.scale;
    if (drag.scrolls) return this.#scrollByHand(drag.from - seconds);
    drag.times = dragged(this.editor.draft, drag.cue, drag.part, seconds, this.editor.norm);
    this.#redraw();
  }

  #release(event) {
    const { draft, list, player } = this.editor;
    const { cue, isMoved, times } = this.#drag ?? {};
    if (!this.#drag) return;
    const now = draft.get(cue?.id);
    if (now && times && same(now, { ...cue, text: now.text })) retime(this.editor, [times]);
    if (now && (times || !isMoved)) list.select(now.id, { focus: event.pointerType !== "touch" });
    if (!isMoved) player.seek(this.#timeAt(event.offsetX));
    this.#drag = null;
    this.#redraw();
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = (event.deltaX + event.deltaY) * (event.deltaMode ? 20 : 1);
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-pixels / 300), event.offsetX);
    else this.#scrollByHand(this.#view.from + pixels / this.#view.scale);
  }

  #scrollByHand(from) {
    this.#isFollowing = false;
    this.#scrollTo(from);
  }

  #redraw() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      const { draft, list, player } = this.editor;
      const [view, times] = [this.#view, this.#drag?.times];
      const inView = draft.between(view.from, view.from + this.#seconds);
      const cues = inView.map((cue) => (cue.id === times?.id ? { ...cue, ...times } : cue));
      const selected = times?.id ?? list.selected?.id;
      paint(this.canvas, { ...view, peaks: this.peaks, cues, selected, time: player.time });
    });
  }
}
