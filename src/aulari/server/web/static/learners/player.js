// The browser's own player, which alone shows subtitles in a phone's full screen.

import frame from "../texts/frame.js";
import texts from "../texts/watching.js";
import { api, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { translator } from "../core/language.js";
import { empty } from "../core/states.js";
import { posterAddress } from "./lectures.js";
import { poll } from "./polling.js";
import {
  NONE,
  firstSubtitles,
  rememberSubtitles,
  subtitlesAddress,
  trackName,
} from "./subtitles.js";

const t = translator({ ...frame, ...texts });
const SECONDS_OF_A_PLAY = 3;

/** Dispatches `subtitles` when their language changes. */
export class Player extends EventTarget {
  #lecture;
  #cover = h(".cover", { role: "status", hidden: true });

  /** `query` may hold `t` and `lang`. Sound is played as a video too: `<audio>` shows no cues. */
  constructor(lecture, query, signal) {
    super();
    this.#lecture = lecture;
    const attributes = { controls: true, playsinline: true, preload: "metadata" };
    this.video = h(
      "video",
      { ...attributes, poster: posterAddress(lecture), "aria-label": lecture.title },
      lecture.tracks.map((track) => trackElement(lecture, track)),
    );
    this.element = h(".player", this.video, this.#cover);
    this.#show(firstSubtitles(lecture, query.get("lang")));
    this.video.textTracks.addEventListener("change", () => this.#noteNativeChoice());
    this.video.addEventListener("loadedmetadata", () => this.#show(this.subtitles));
    this.video.addEventListener("error", () => this.#fail(), { signal });
    this.#countOnePlay();

    const asked = Number(query.get("t"));
    const start = asked > 0 && asked < (lecture.seconds ?? Infinity) ? asked : 0;
    if (lecture.is_playable) this.#load(start);
    else this.#awaitCopy(start, signal);
    signal.addEventListener("abort", () => {
      this.video.removeAttribute("src");
      this.video.load();
    });
  }

  choose(language) {
    this.#show(language);
    rememberSubtitles(language);
    this.dispatchEvent(new Event("subtitles"));
  }

  #show(language) {
    this.subtitles = language;
    for (const track of this.video.textTracks) {
      track.mode = track.language === language ? "showing" : "disabled";
    }
  }

  #noteNativeChoice() {
    // Before the recording has loaded, a change is the browser's own guess, not the user's choice.
    if (!this.video.readyState) return this.#show(this.subtitles);
    const showing = [...this.video.textTracks].find((track) => track.mode === "showing");
    const language = showing?.language ?? NONE;
    if (language !== this.subtitles) this.choose(language);
  }

  #load(start) {
    this.#coverWith(null);
    const fragment = start ? `#t=${start.toFixed(3)}` : "";
    this.video.src = `/api/lectures/${this.#lecture.id}/media${fragment}`;
    this.start = start;
  }

  #coverWith(state) {
    fill(this.#cover, state).hidden = !state;
    this.video.hidden = Boolean(state);
  }

  #fail() {
    const reached = this.video.currentTime || this.start;
    const onclick = () => {
      this.#load(reached);
      this.video.focus();
    };
    const retry = h("button", { type: "button", onclick }, t("retry"));
    this.#coverWith(empty(t("unplayable"), t("unplayableAdvice"), retry));
  }

  #awaitCopy(start, signal) {
    const explain = ({ jobs = [] }) => {
      const job = jobs.find(({ kind }) => kind === "prepare");
      const key = ["failed", "cancelled"].includes(job?.state) ? "noCopy" : "copying";
      if (this.#cover.dataset.state !== key) this.#coverWith(empty(t(key), t(`${key}Advice`)));
      this.#cover.dataset.state = key;
    };
    explain(this.#lecture);
    poll(signal, async () => {
      const now = await get(`/lectures/${this.#lecture.id}`, {}, { signal });
      if (!now.is_playable) return explain(now);
      this.video.poster = posterAddress(now);
      this.#load(start);
      return true;
    });
  }

  /** `played` leaves out what was skipped, so seeking is not watching. */
  #countOnePlay() {
    const check = () => {
      const { played, duration } = this.video;
      let seconds = 0;
      for (let n = 0; n < played.length; n++) seconds += played.end(n) - played.start(n);
      if (!(seconds >= Math.min(SECONDS_OF_A_PLAY, duration / 2))) return;
      this.video.removeEventListener("timeupdate", check);
      const subtitles = this.subtitles === NONE ? null : this.subtitles;
      // A count that is lost is no reason to disturb the viewer.
      api("POST", `/lectures/${this.#lecture.id}/plays`, { subtitles }).catch(() => {});
    };
    this.video.addEventListener("timeupdate", check);
  }
}

function trackElement(lecture, track) {
  const src = subtitlesAddress(lecture, track);
  return h("track", { kind: "subtitles", srclang: track.language, label: trackName(track), src });
}
