// One recording on its way to the server, and its row in the list.

import texts from "../texts/staff-upload.js";
import { answerOf } from "../core/api.js";
import { action } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { languageName } from "../core/format.js";
import { locales, translator } from "../core/language.js";
import { session } from "../core/session.js";
import { messageOf } from "../core/states.js";
import { extension, stem } from "./pairing.js";

const t = translator(texts);

export function size(bytes) {
  const [unit, scale] =
    bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return (bytes / scale).toLocaleString(locales, {
    style: "unit",
    unit,
    maximumFractionDigits: 1,
  });
}

export class Sending {
  /** ready, waiting, sending, checking, done, duplicate, failed or cancelled. */
  state = "ready";
  lectureId = null;
  error = null;
  #request = null;
  #bar;
  #sent = h("span.hint", { "aria-hidden": true });
  #details = h(".details");

  /** `remove(...files)` takes files out of the choice. */
  constructor(media, remove) {
    this.name = media.file.name;
    this.remove = remove;
    const label = t("titleOf", { name: this.name });
    this.title = h("input", {
      value: stem(this.name),
      maxlength: 300,
      dir: "auto",
      "aria-label": label,
    });
    this.#bar = h("progress", { "aria-label": this.name });
    this.element = h("li", { tabindex: -1 }, this.title, this.#details);
  }

  get isOpen() {
    return ["ready", "failed", "cancelled"].includes(this.state);
  }

  get isTooLarge() {
    return this.#files.reduce((sum, { file }) => sum + file.size, 0) > session.max_upload;
  }

  get #files() {
    const { media, slides, subtitles } = this.parts;
    return [media, slides, ...subtitles].filter(Boolean);
  }

  /** `parts` is a lecture of `paired`. */
  setParts(parts) {
    this.parts = parts;
    this.setState(this.state, this.error);
  }

  setState(state, error = null) {
    [this.state, this.error] = [state, error];
    const hadFocus = this.#details.contains(document.activeElement);
    this.title.readOnly = !this.isOpen;
    this.#draw();
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  /** Once all of it is sent, the server takes it in whatever the browser does. */
  cancel() {
    if (this.state === "waiting") this.setState("cancelled");
    if (this.state === "sending") this.#request.abort();
  }

  async send(course, fields) {
    const request = (this.#request = new XMLHttpRequest());
    let isCancelled = false;
    request.onabort = () => (isCancelled = true);
    request.upload.onload = () => this.setState("checking");
    request.upload.onprogress = ({ loaded, total }) => {
      this.#bar.value = loaded / total;
      this.#sent.textContent = `${size(loaded)} / ${size(total)}`;
    };
    this.#bar.value = 0;
    this.#sent.textContent = "";
    this.setState("sending");
    request.open("POST", `/api/courses/${course}/lectures`);
    await new Promise((done) => {
      request.onloadend = done;
      request.send(this.#form(fields));
    });
    if (isCancelled) return this.setState("cancelled");
    try {
      this.lectureId = answerOf(request.status, request.responseText).id;
      this.setState("done");
    } catch (error) {
      this.lectureId = error.body.lecture_id ?? null;
      this.setState(error.code === "duplicate" ? "duplicate" : "failed", error);
    }
  }

  #form(fields) {
    const { media, slides, subtitles } = this.parts;
    const data = new FormData();
    for (const pair of Object.entries({ ...fields, title: this.title.value })) data.append(...pair);
    // The server reads the language from the name, so the name says the one that was shown.
    for (const { file, language: code } of subtitles) {
      const name = [stem(this.name), code, extension(file.name)].filter(Boolean).join(".");
      data.append("subtitles", file, name);
    }
    if (slides) data.append("slides", slides.file, slides.file.name);
    data.append("media", media.file, this.name);
    return data;
  }

  #draw() {
    const { state, name: about, parts } = this;
    const look = "small";
    const href = `/lectures/${this.lectureId}/manage`;
    const opening = t(state === "done" ? "open" : "openExisting");
    const subtitlesIn = (code) =>
      code ? `${t("subtitles")} · ${languageName(code)}` : t("subtitles");
    fill(
      this.#details,
      h(
        ".row",
        state !== "ready" && h(`span.badge.${state}`, t(state)),
        (this.isOpen || state === "duplicate") &&
          action(t("remove"), () => this.remove(...this.#files), { look: "quiet.small", about }),
        ["waiting", "sending"].includes(state) &&
          action(t("cancel"), () => this.cancel(), { look, about }),
        this.lectureId &&
          h("a.button.small", { href, "aria-label": `${opening}: ${about}` }, opening),
      ),
      h(
        "ul.chips",
        h("li", h("b", size(parts.media.file.size)), h("span", parts.media.path)),
        parts.slides && this.#chip(t("slides"), parts.slides),
        parts.subtitles.map((one) => this.#chip(subtitlesIn(one.language), one)),
      ),
      state === "sending" && h(".meter", this.#bar, this.#sent),
      this.isTooLarge && h("p.problem", t("tooLarge", { limit: size(session.max_upload) })),
      state === "failed" && h("p.problem", messageOf(this.error)),
    );
  }

  #chip(kind, one) {
    const label = `${t("remove")}: ${one.file.name}`;
    const attributes = { type: "button", "aria-label": label, onclick: () => this.remove(one) };
    return h(
      "li",
      h("b", kind),
      h("span", one.file.name),
      this.isOpen && h("button.quiet", attributes, "×"),
    );
  }
}
