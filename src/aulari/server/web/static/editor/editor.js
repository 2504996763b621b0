// One open editor: its model and its views, which reach each other through it.

import { ApiError, get } from "../core/api.js";
import { session } from "../core/session.js";
import { toast } from "../core/states.js";
import { onKey, run } from "./commands.js";
import { Finder } from "./finder.js";
import { CueList } from "./list.js";
import { Doubts } from "./model/doubts.js";
import { Draft } from "./model/draft.js";
import { Shelf } from "./model/shelf.js";
import { Sitting } from "./model/sitting.js";
import { Sync } from "./model/sync.js";
import { Undo } from "./model/undo.js";
import { Player } from "./player.js";
import { Waveform } from "./waveform.js";
import { t } from "./wording.js";

const UNFINISHED = ["waiting", "running"];

export function trackPath(lectureId, language) {
  return `/lectures/${lectureId}/tracks/${language}`;
}

export class Editor {
  /** `track` and `transcript` are the server's answers; the second only for a translation. */
  constructor(lecture, track, transcript, time, signal) {
    Object.assign(this, { lecture, signal, norm: track.norm });
    this.path = trackPath(lecture.id, track.language);
    this.draft = new Draft(track, session.user.name);
    this.source = transcript && new Draft(transcript);
    this.doubts = new Doubts(this.draft.cues);
    this.undo = new Undo(this.draft);
    this.sitting = new Sitting();
    this.sync = new Sync(this.path, this.draft, this.sitting);
    this.shelf = new Shelf(this.draft, lecture);

    this.player = new Player(this);
    this.list = new CueList(this, this.draft.near(time));
    this.finder = new Finder(this);
    this.waveform = new Waveform(this);
  }

  async start() {
    const { signal, sync, shelf, sitting } = this;
    document.addEventListener("keydown", (event) => onKey(this, event), { signal });
    for (const name of ["keydown", "input", "pointerdown"]) {
      document.addEventListener(name, () => sitting.touch(), { signal, capture: true });
    }
    document.addEventListener("visibilitychange", () => (sitting.rest(), shelf.store()), {
      signal,
    });
    addEventListener("pagehide", () => shelf.store(), { signal });
    signal.addEventListener("abort", () => sync.now(true).then(() => shelf.close()));
    sync.addEventListener("sending", () => shelf.store());
    sync.start(signal, () => this.#refresh());
    this.waveform.load();
    await this.#recover();
  }

  run(command) {
    run(this, command);
  }

  /** Selects a cue, and takes a paused recording to it. */
  goTo(id, options) {
    const { player, list } = this;
    list.select(id, options);
    if (!player.isPlaying) player.seek(list.selected.start, { quietly: true });
  }

  async #recover() {
    const count = await this.shelf.recover();
    if (count) toast(t("recovered", { count }));
  }

  /** What else may have changed: another page's edits, the transcript, and what jobs are making. */
  async #refresh() {
    const { lecture, source, player, waveform, signal } = this;
    try {
      if (navigator.locks && !signal.aborted) await this.#recover();
      if (this.sync.trouble) return;
      if (source) {
        const { language, revision } = source.track;
        source.receive(await get(trackPath(lecture.id, language), { since: revision }, { signal }));
      }
      if (!player.isLoaded || lecture.jobs.some(({ state }) => UNFINISHED.includes(state))) {
        this.lecture = await get(`/lectures/${lecture.id}`, {}, { signal });
        player.load(this.lecture);
      }
      if (!waveform.peaks) await waveform.load();
    } catch (error) {
      // The next poll asks again, and the status tells if the server is out of reach.
      if (!(error instanceof ApiError || signal.aborted)) console.error(error);
    }
  }
}
