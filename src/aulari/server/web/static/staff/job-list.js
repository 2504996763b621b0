// Jobs with their progress, and the buttons that cancel and retry them.

import texts from "../texts/jobs.js";
import { api } from "../core/api.js";
import { action } from "../core/controls.js";
import { h } from "../core/dom.js";
import { steadyList } from "../core/following.js";
import { date, percent } from "../core/format.js";
import { isUnfinished, jobBadge, jobName } from "../core/jobs.js";
import { translator } from "../core/language.js";
import { announce, inEnglish } from "../core/states.js";

const t = translator(texts);

/** Tells a screen reader, in one message, of the jobs that have ended between two looks. */
export function announceEnded(before, now) {
  const unfinished = new Set(before.filter(isUnfinished).map((job) => job.id));
  const ended = now.filter((job) => unfinished.has(job.id) && !isUnfinished(job));
  if (ended.length) announce(ended.map((job) => `${jobName(job)}: ${t(job.state)}.`).join(" "));
}

export function noWorkerNotice() {
  return h("p.notice", { hidden: true }, t("noWorker"), " ", h("code", "aulari worker"));
}

/** `changed` is called after a button has done its work. */
export function jobList(changed, { withLectures = false } = {}) {
  const element = h("ul.rows.jobs", { "aria-label": t("jobs") });
  const update = steadyList(element, (job) => job.id, draw);

  function draw(job) {
    const name = jobName(job);
    const about = withLectures ? `${name}, ${job.title}` : name;
    const button = (verb) => {
      const work = () => api("POST", `/jobs/${job.id}/${verb}`).finally(changed);
      return action(t(verb), work, { look: "small", about });
    };
    const href = `/lectures/${job.lecture_id}/manage`;
    return h(
      "li",
      h(
        ".what",
        withLectures && h("a", { href, dir: "auto" }, job.title),
        h("span", name, withLectures && h("span.hint", ` · ${date(job.updated_at)}`)),
      ),
      jobBadge(job),
      job.state !== "done" && button(isUnfinished(job) ? "cancel" : "retry"),
      job.state === "running" &&
        h(
          ".meter",
          h("progress", { "aria-label": about }),
          h("span.hint", { "aria-hidden": true }),
        ),
      job.message && h(job.state === "failed" ? "p.problem" : "p.notice", inEnglish(job.message)),
    );
  }

  function show(jobs) {
    // Progress changes in place, so that the row and its button stay as they are.
    update(jobs.map((job) => ({ ...job, progress: null }))).forEach((row, n) => {
      const bar = row.querySelector("progress");
      if (!bar || !jobs[n].progress) return;
      bar.value = jobs[n].progress;
      bar.nextSibling.textContent = percent(bar.value);
    });
  }

  return { element, show };
}
