// Saving the draft and fetching others' changes, one request at a time.
//
// `trouble` is null, or `offline`, `signedOut` or `refused` with its `error`. The event `status`
// follows every exchange, and `overruled` has the machine's cues that gave way to an edit.

import { ApiError, api, get } from "../../core/api.js";
import { overruleMachine } from "./clashes.js";

const AFTER_TYPING_MS = 1000;
const LONGEST_WAIT_MS = 5000;
const POLL_MS = 3000;
const PATIENCE_MS = 30_000;
/** Browsers let a request outlive its page only up to 64 KiB. */
const KEEPALIVE_BYTES = 60_000;

export class Sync extends EventTarget {
  trouble = null;
  #unanswered = null;
  #queue = Promise.resolve();
  #waiting = null;
  #timer;
  #firstEdit = null;

  constructor(path, draft, sitting) {
    super();
    Object.assign(this, { path, draft, sitting });
  }

  /** Keeps in step until `signal` aborts. `alongside` is awaited at each poll. */
  start(signal, alongside) {
    const leave = () => (this.draft.edits.size || this.sitting.isAhead) && this.now(true);
    const poll = async () => {
      if (!document.hidden || this.draft.edits.size) {
        if (this.#firstEdit === null) await this.now();
        await alongside();
      }
      if (!signal.aborted) timer = setTimeout(poll, POLL_MS);
    };
    let timer = setTimeout(poll, POLL_MS);
    const warn = (event) => this.draft.edits.size && (leave(), event.preventDefault());
    const onvisibility = () => (document.hidden ? leave() : this.now());
    this.draft.addEventListener("change", ({ detail }) => detail.isOwn && this.#soon(), { signal });
    document.addEventListener("visibilitychange", onvisibility, { signal });
    addEventListener("online", () => this.now(), { signal });
    addEventListener("pagehide", leave, { signal });
    addEventListener("beforeunload", warn, { signal });
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  /** Resolves once what is edited now has been saved, or has failed to be. */
  now(isLeaving = false) {
    clearTimeout(this.#timer);
    this.#firstEdit = null;
    this.sitting.isWanted ||= isLeaving;
    return (this.#waiting ??= this.#queue =
      this.#queue.then(() => {
        this.#waiting = null;
        return this.#attempt();
      }));
  }

  /**
   * Saves, and then does something to the whole language, unless others have changed it since the
   * person looked, which was when `draft.arrivals` was `seen`.
   */
  async act(method, path, seen, body = {}) {
    await this.now();
    if (this.trouble) throw this.error;
    if (this.draft.clashes().length) throw new ApiError(409, { code: "conflict" });
    if (this.draft.arrivals !== seen) throw new ApiError(409, { code: "changed" });
    try {
      await api(method, this.path + path, { ...body, revision: this.draft.track.revision });
    } finally {
      await this.now();
    }
  }

  #soon() {
    clearTimeout(this.#timer);
    this.#firstEdit ??= performance.now();
    const left = this.#firstEdit + LONGEST_WAIT_MS - performance.now();
    this.#timer = setTimeout(() => this.now(), Math.min(AFTER_TYPING_MS, left));
  }

  async #attempt() {
    try {
      if (this.trouble === "signedOut") await this.#requireSameAccount();
      if (this.#unanswered) await this.#save();
      while (!(await this.#exchange()));
      this.trouble = null;
    } catch (error) {
      if (!(error instanceof ApiError)) console.error(error);
      const mayPass = !error.status || error.status >= 500 || [408, 429].includes(error.status);
      this.trouble = error.status === 401 ? "signedOut" : mayPass ? "offline" : "refused";
      this.error = error;
      if (this.trouble === "refused") this.#unanswered = null;
    }
    this.dispatchEvent(new Event("status"));
  }

  /** False if a clash has held the save back, so that the rest must be sent again. */
  async #exchange() {
    const changes = this.draft.send();
    if (!changes.length && !this.sitting.isDue) {
      this.#take(await this.#news());
      return true;
    }
    const since = this.draft.track.revision;
    this.#unanswered = { changes, since, sitting: this.sitting.report() };
    this.dispatchEvent(new Event("sending"));
    return this.#save();
  }

  async #save() {
    const request = this.#unanswered;
    const keepalive = new Blob([JSON.stringify(request)]).size < KEEPALIVE_BYTES;
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      this.#take(await api("PATCH", this.path, request, { keepalive, signal }), request.changes);
      this.#unanswered = null;
      return true;
    } catch (error) {
      if (error.code !== "conflict") throw error;
      // With the news come the cues that have replaced the clashing ones.
      const news = await this.#news();
      this.#unanswered = null;
      this.#take({ ...news, cues: [...error.body.cues, ...news.cues] });
      return false;
    }
  }

  #news() {
    const since = this.draft.track.revision;
    return get(this.path, { since }, { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  #take(answer, accepted) {
    // The language was removed and made anew, or a backup was restored.
    if (answer.revision < this.draft.track.revision) throw new ApiError(409, { code: "changed" });
    this.draft.receive(answer, accepted);
    const detail = overruleMachine(this.draft);
    if (detail.length) this.dispatchEvent(new CustomEvent("overruled", { detail }));
  }

  async #requireSameAccount() {
    const { user } = await get("/session");
    if (user?.name !== this.draft.author) throw new ApiError(401, { code: "sign_in" });
  }
}
