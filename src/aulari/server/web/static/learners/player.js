// The browser's own player, which alone shows subtitles in a phone's full screen.

import frame from "../texts/frame.js";
import texts from "../texts/watching.js";
import { api, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { follow } from "../core/following.js";
import { translator } from "../core/language.js";
import { empty } from "../core/states.js";
import { posterAddress } from "./lectures.js";
import {
  NONE,
  cueText,
  firstSubtitles,
  rememberSubtitles,
  subtitlesAddress,
  trackName,
} from "./subtitles.js";

const t = translator({ ...frame, ...texts });
const SECONDS_OF_A_PLAY = 3;
const MS_BETWEEN_LOOKS = 3000;

/** Dispatches `subtitles` when their language changes. */
export class Player extends EventTarget {
  #lecture;
  #stage;
  #start;
  #cover = h(".cover", { role: "status", hidden: true });

  /** `query` may hold `t` and `lang`. */
  constructor(lecture, query, signal) {
    super();
    this.#lecture = lecture;
    const picture = lecture.has_video && { playsinline: true, poster: posterAddress(lecture) };
    this.media = h(
      picture ? "video.media" : "audio.media",
      { controls: true, preload: "metadata", "aria-label": lecture.title, ...picture },
      lecture.tracks.map((track) => trackElement(lecture, track)),
    );
    this.#stage = picture ? this.media : h(".sound", this.#caption(), this.media);
    this.element = h(".player", this.#stage, this.#cover);
    this.#show(firstSubtitles(lecture, query.get("lang")));
    this.media.textTracks.addEventListener("change", () => this.#noteNativeChoice());
    this.media.addEventListener("loadedmetadata", () => this.#show(this.subtitles));
    this.media.addEventListener("error", () => this.#fail(), { signal });
    this.#countOnePlay();

    const asked = Number(query.get("t"));
    const start = asked > 0 && asked < (lecture.seconds ?? Infinity) ? asked : 0;
    if (lecture.is_playable) this.#load(start);
    else this.#awaitCopy(start, signal);
    signal.addEventListener("abort", () => {
      this.media.removeAttribute("src");
      this.media.load();
    });
  }

  choose(language) {
    this.#show(language);
    rememberSubtitles(language);
    this.dispatchEvent(new Event("subtitles"));
  }

  #show(language) {
    this.subtitles = language;
    for (const track of this.media.textTracks) {
      track.mode = track.language === language ? "showing" : "disabled";
    }
  }

  #showing() {
    return [...this.media.textTracks].find((track) => track.mode === "showing");
  }

  /** Browsers draw no subtitles for sound, or draw them behind their controls. */
  #caption() {
    const caption = h("p.caption", { lang: "", dir: "auto" });
    const draw = () => {
      const track = this.#showing();
      caption.lang = track?.language ?? "";
      caption.textContent = [...(track?.activeCues ?? [])].map(cueText).join(" ");
    };
    this.media.textTracks.addEventListener("change", draw);
    for (const track of this.media.textTracks) track.addEventListener("cuechange", draw);
    return caption;
  }

  #noteNativeChoice() {
    // Before the recording has loaded, a change is the browser's own guess, not the user's choice.
    if (!this.media.readyState) return this.#show(this.subtitles);
    const language = this.#showing()?.language ?? NONE;
    if (language !== this.subtitles) this.choose(language);
  }

  #load(start) {
    this.#coverWith(null);
    const fragment = start ? `#t=${start.toFixed(3)}` : "";
    this.media.src = `/api/lectures/${this.#lecture.id}/media${fragment}`;
    this.#start = start;
  }

  #coverWith(state) {
    fill(this.#cover, state).hidden = !state;
    this.#stage.hidden = Boolean(state);
  }

  #fail() {
    const reached = this.media.currentTime || this.#start;
    const onclick = () => {
      this.#load(reached);
      this.media.focus();
    };
    const retry = h("button", { type: "button", onclick }, t("retry"));
    this.#coverWith(empty(t("unplayable"), t("unplayableAdvice"), retry));
  }

  #awaitCopy(start, signal) {
    let said;
    const draw = ({ is_playable, has_video, jobs = [] }) => {
      if (this.media.src) return null;
      if (is_playable) {
        if (has_video) this.media.poster = posterAddress(this.#lecture);
        return this.#load(start);
      }
      const job = jobs.find(({ kind }) => kind === "prepare");
      const key = ["failed", "cancelled"].includes(job?.state) ? "noCopy" : "copying";
      if (key !== said) this.#coverWith(empty(t(key), t(`${key}Advice`)));
      said = key;
      return MS_BETWEEN_LOOKS;
    };
    const load = () => get(`/lectures/${this.#lecture.id}`, {}, { signal });
    follow(this.#lecture, load, draw, signal);
  }

  /** `played` leaves out what was skipped, so seeking is not watching. */
  #countOnePlay() {
    const check = () => {
      const { played, duration } = this.media;
      let seconds = 0;
      for (let n = 0; n < played.length; n++) seconds += played.end(n) - played.start(n);
      if (!(seconds >= Math.min(SECONDS_OF_A_PLAY, duration / 2))) return;
      this.media.removeEventListener("timeupdate", check);
      const subtitles = this.subtitles === NONE ? null : this.subtitles;
      // A count that is lost is no reason to disturb the viewer.
      api("POST", `/lectures/${this.#lecture.id}/plays`, { subtitles }).catch(() => {});
    };
    this.media.addEventListener("timeupdate", check);
  }
}

function trackElement(lecture, track) {
  const src = subtitlesAddress(lecture, track);
  return h("track", { kind: "subtitles", srclang: track.language, label: trackName(track), src });
}
