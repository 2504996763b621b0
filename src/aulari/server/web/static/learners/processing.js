// The lectures whose subtitles are still being made.

import texts from "../texts/learners.js";
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { translator } from "../core/language.js";
import { poll } from "./polling.js";

const t = translator(texts);
const KINDS = ["prepare", "transcribe", "translate"];
const MOST_SHOWN = 5;

/** A section that keeps itself up to date, and calls `onprogress` when a job has ended. */
export async function processing(signal, onprogress) {
  const list = h("ul.processing");
  const noWorker = h("p.notice", t("noWorker"));
  const heading = h(".heading", h("h2", t("processing")), h("a", { href: "/jobs" }, t("allJobs")));
  const section = h("section.stack", heading, noWorker, list);
  let known = [];

  async function update() {
    const ask = (state) => get("/jobs", { state }, { signal });
    // Apart, since a long queue would push the running ones off the page.
    const waiting = await ask("waiting");
    const running = await ask("running");
    const jobs = [...running.jobs, ...waiting.jobs].filter((job) => KINDS.includes(job.kind));
    if (known.some((id) => !jobs.some((job) => job.id === id))) await onprogress();
    known = jobs.map((job) => job.id);
    const isFirstOfLecture = (job) => job === jobs.find((one) => one.lecture_id === job.lecture_id);
    if (!list.contains(document.activeElement)) {
      fill(list, jobs.filter(isFirstOfLecture).slice(0, MOST_SHOWN).map(row));
    }
    noWorker.hidden = running.workers > 0;
    section.hidden = !jobs.length;
    return section.hidden;
  }

  if (!(await update())) poll(signal, update);
  return section;
}

function row(job) {
  const isRunning = job.state === "running";
  return h(
    "li",
    h("a", { href: `/lectures/${job.lecture_id}/manage`, dir: "auto" }, job.title),
    h("span.hint", isRunning ? `${t(job.kind)} · ${percent(job.progress)}` : t("queued")),
  );
}
