// The recording, with the cue as it is being edited on top, and the buttons that play it.
//
// Events: `time` at every frame, `cue` when another is on screen, `state` on play and pause, and
// `jump` when the person starts it or moves it.

import { fill, h } from "../core/dom.js";
import { clock } from "../core/format.js";
import { choice, field } from "../core/forms.js";
import { locales } from "../core/language.js";
import { announce } from "../core/states.js";
import { remember, remembered } from "../core/storage.js";
import { commandButton } from "./buttons.js";
import { icon } from "./icons.js";
import { runsOf } from "./model/markup.js";
import { clamped } from "./model/operations.js";
import { setText, t } from "./wording.js";

const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const RESUME_AFTER_MS = 1000;
const REWIND = 1;
const STYLES = ["i", "b", "u", "s"];

export class Player extends EventTarget {
  /** The cue on screen. */
  cue;
  /** The time while there is nothing to play. */
  #time = 0;
  #stopAt = Infinity;
  #resuming = null;
  #frame;

  constructor(editor) {
    super();
    const { lecture, draft, signal } = (this.editor = editor);
    this.video = h("video", {
      preload: "auto",
      playsinline: true,
      "aria-hidden": true,
      tabindex: -1,
    });
    this.caption = h(".caption", { lang: draft.track.language, dir: "auto", "aria-hidden": true });
    this.notice = h("p.stage-notice", { role: "status" });
    this.stage = h(
      ".stage",
      { onclick: () => editor.run("play") },
      this.video,
      this.notice,
      this.caption,
    );
    this.element = h(".player", this.stage, this.#controls());

    const on = (name, listener) => this.video.addEventListener(name, listener, { signal });
    on("loadedmetadata", () => {
      this.load(editor.lecture);
      this.seek(this.#time, { quietly: true });
    });
    on("play", () => this.#showState());
    on("pause", () => this.#showState());
    on("timeupdate", () => (this.isPlaying && editor.sitting.touch(), this.#tick()));
    on("error", () => setText(this.notice, t("cannotPlay")));
    draft.addEventListener("change", () => this.#showCue());
    signal.addEventListener("abort", () => {
      clearTimeout(this.#resuming);
      this.video.removeAttribute("src");
      this.video.load();
    });
    this.load(lecture);
  }

  get time() {
    return this.video.readyState ? this.video.currentTime : this.#time;
  }

  get seconds() {
    const { lecture, draft } = this.editor;
    return Math.max(lecture.seconds ?? 0, draft.cues.at(-1)?.end ?? 0);
  }

  get isPlaying() {
    return !this.video.paused && this.video.readyState > 0;
  }

  get isLoaded() {
    return this.video.hasAttribute("src") && !this.video.error;
  }

  load({ id, is_playable, has_video, jobs }) {
    const isFailed = jobs.some(
      ({ kind, state }) => kind === "prepare" && ["failed", "cancelled"].includes(state),
    );
    const notice = is_playable ? !has_video && "soundOnly" : isFailed ? "noCopy" : "preparing";
    if (!this.video.error) setText(this.notice, notice ? t(notice) : "");
    this.stage.classList.toggle("blank", !has_video || !is_playable);
    if (!is_playable || this.isLoaded) return;
    this.video.src = `/api/lectures/${id}/media`;
    this.#applySpeed();
  }

  toggle() {
    if (this.isPlaying || this.#resuming) return this.#pause();
    this.#play();
    this.#tell("jump");
  }

  playSpan({ start, end }) {
    this.seek(start);
    this.#play(end);
  }

  /** `quietly` leaves the list where it is. */
  seek(time, { quietly = false } = {}) {
    this.#time = clamped(time, 0, this.seconds);
    this.#stopAt = Infinity;
    // The browser may land a hair before the time, and so in the cue before.
    if (this.video.readyState) this.video.currentTime = this.#time + 1e-4;
    this.#tick();
    if (!quietly) this.#tell("jump");
  }

  changeSpeed(step) {
    this.speed.selectedIndex = clamped(this.speed.selectedIndex + step, 0, SPEEDS.length - 1);
    this.#applySpeed();
    announce(this.speed.selectedOptions[0].text);
  }

  noteTyping() {
    if (!this.waits.checked || !(this.isPlaying || this.#resuming)) return;
    const stopAt = this.#stopAt;
    this.#pause();
    this.#resuming = setTimeout(() => {
      this.seek(this.time - REWIND, { quietly: true });
      this.#play(stopAt);
    }, RESUME_AFTER_MS);
  }

  #play(stopAt = Infinity) {
    clearTimeout(this.#resuming);
    [this.#stopAt, this.#resuming] = [stopAt, null];
    // It fails if a pause comes first, or with an error that the stage shows.
    if (this.isLoaded) this.video.play().catch(() => {});
  }

  #pause() {
    clearTimeout(this.#resuming);
    this.#resuming = null;
    this.video.pause();
  }

  #controls() {
    const { editor } = this;
    const oninput = () => this.seek(this.slider.valueAsNumber);
    this.slider = h("input", {
      type: "range",
      min: 0,
      step: 1,
      value: 0,
      "aria-label": t("position"),
      oninput,
    });
    this.clock = h("span.clock");
    this.button = commandButton(editor, "play");
    this.button.className = "primary square";
    const speeds = SPEEDS.map((speed) => [speed, `${speed.toLocaleString(locales)}×`]);
    const value = SPEEDS.find((speed) => speed === remembered("editor.speed")) ?? 1;
    this.speed = choice(
      { value, "aria-label": t("speed"), onchange: () => this.#applySpeed() },
      speeds,
    );
    const onchange = () => remember("editor.waits", this.waits.checked);
    this.waits = h("input", {
      type: "checkbox",
      checked: remembered("editor.waits") ?? true,
      onchange,
    });
    const buttons = ["replay", "back", "forward"].map((name) => commandButton(editor, name));
    return [
      h(".seeking", this.slider, this.clock),
      h(".transport", this.button, buttons, this.speed, field(t("pauseWhileTyping"), this.waits)),
    ];
  }

  #applySpeed() {
    this.video.defaultPlaybackRate = this.video.playbackRate = Number(this.speed.value);
    remember("editor.speed", this.video.playbackRate);
  }

  #showState() {
    fill(this.button, icon(this.video.paused ? "play" : "pause"));
    this.#tick();
    this.#tell("state");
  }

  #tick() {
    cancelAnimationFrame(this.#frame);
    if (this.isPlaying && this.time >= this.#stopAt) {
      this.video.pause();
      return this.seek(this.#stopAt - 0.002, { quietly: true });
    }
    if (this.isPlaying) this.#frame = requestAnimationFrame(() => this.#tick());
    const text = `${clock(this.time)} / ${clock(this.seconds)}`;
    if (this.clock.textContent !== text) {
      this.clock.textContent = text;
      Object.assign(this.slider, {
        max: Math.ceil(this.seconds),
        value: this.time,
        ariaValueText: text,
      });
    }
    this.#time = this.time;
    this.#showCue();
    this.#tell("time");
  }

  #showCue() {
    const [old, cue] = [this.cue, this.editor.draft.at(this.time)];
    if (cue === old) return;
    this.cue = cue;
    const styled = ({ text, tags }) =>
      tags.reduce((inner, { name }) => (STYLES.includes(name) ? h(name, inner) : inner), text);
    fill(this.caption, cue?.text.trim() && h("span", runsOf(cue.text.trim()).map(styled)));
    // After the list has heard of the change that may have caused this.
    if (cue?.id !== old?.id) queueMicrotask(() => this.#tell("cue"));
  }

  #tell(name) {
    this.dispatchEvent(new Event(name));
  }
}
