// The lectures whose subtitles are still being made, or whose making has failed.

import texts from "../texts/learners.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { follow, steadyList } from "../core/following.js";
import { percent } from "../core/format.js";
import { jobBadge, jobName } from "../core/jobs.js";
import { translator } from "../core/language.js";

const t = translator(texts);
const KINDS = ["prepare", "transcribe", "translate"];
const MOST_SHOWN = 5;
const MS_BETWEEN_LOOKS = 3000;

/** A section that keeps itself up to date, and calls `onended` when a job has ended. */
export async function processing(signal, onended) {
  const list = h("ul.processing");
  const show = steadyList(list, (job) => job.id, row);
  const noWorker = h("p.notice", t("noWorker"));
  const heading = h(".heading", h("h2", t("processing")), h("a", { href: "/jobs" }, t("allJobs")));
  const section = h("section.stack", heading, noWorker, list);
  let known = [];

  async function load() {
    // Apart, since a long queue would push the running and the failed ones off the page.
    const asking = [["waiting", "running"], "running", "failed"];
    const [unfinished, running, failed] = await Promise.all(
      asking.map((state) => get("/jobs", { state }, { signal })),
    );
    const jobs = [...running.jobs, ...unfinished.jobs].filter((job) => KINDS.includes(job.kind));
    if (known.some((id) => !jobs.some((job) => job.id === id))) await onended();
    known = jobs.map((job) => job.id);
    return { jobs, failed: failed.jobs, workers: running.workers };
  }

  function draw({ jobs, failed, workers }) {
    const others = jobs.filter((job) => !failed.some((one) => one.id === job.id));
    show([...oneForEachLecture(failed), ...oneForEachLecture(others)]);
    noWorker.hidden = workers > 0 || !jobs.length;
    section.hidden = !jobs.length && !failed.length;
    return jobs.length && MS_BETWEEN_LOOKS;
  }

  section.append(follow(await load(), load, draw, signal).problem);
  return section;
}

function oneForEachLecture(jobs) {
  const isFirst = (job) => job === jobs.find((one) => one.lecture_id === job.lecture_id);
  return jobs.filter(isFirst).slice(0, MOST_SHOWN);
}

function row(job) {
  const progress = job.state === "running" && ` · ${percent(job.progress)}`;
  return h(
    "li",
    h("a", { href: `/lectures/${job.lecture_id}/manage`, dir: "auto" }, job.title),
    h("span.row", h("span.hint", jobName(job), progress), jobBadge(job)),
  );
}
