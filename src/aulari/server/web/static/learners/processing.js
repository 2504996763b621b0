// The lectures whose subtitles are still being made.

import texts from "../texts/learners.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { translator } from "../core/language.js";
import { follow, steadyList } from "../staff/following.js";

const t = translator(texts);
const KINDS = ["prepare", "transcribe", "translate"];
const MOST_SHOWN = 5;
const MS_BETWEEN_LOOKS = 3000;

/** A section that keeps itself up to date, and calls `onended` when a job has ended. */
export async function processing(signal, onended) {
  const list = h("ul.processing");
  const show = steadyList(list, (job) => job.lecture_id, row);
  const noWorker = h("p.notice", t("noWorker"));
  const heading = h(".heading", h("h2", t("processing")), h("a", { href: "/jobs" }, t("allJobs")));
  const section = h("section.stack", heading, noWorker, list);
  let known = [];

  async function load() {
    // Apart, since a long queue would push the running ones off the page.
    const waiting = await get("/jobs", { state: "waiting" }, { signal });
    const running = await get("/jobs", { state: "running" }, { signal });
    const jobs = [...running.jobs, ...waiting.jobs].filter((job) => KINDS.includes(job.kind));
    if (known.some((id) => !jobs.some((job) => job.id === id))) await onended();
    known = jobs.map((job) => job.id);
    return { jobs, workers: running.workers };
  }

  function draw({ jobs, workers }) {
    const isFirstOfLecture = (job) => job === jobs.find((one) => one.lecture_id === job.lecture_id);
    show(jobs.filter(isFirstOfLecture).slice(0, MOST_SHOWN));
    noWorker.hidden = workers > 0;
    section.hidden = !jobs.length;
    return jobs.length && MS_BETWEEN_LOOKS;
  }

  section.append(follow(await load(), load, draw, signal).problem);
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
