// How every page names a job and its state.

import texts from "../texts/jobs.js";
import { h } from "./dom.js";
import { languageName } from "./format.js";
import { translator } from "./language.js";

const t = translator(texts);

export function isUnfinished(job) {
  return job.state === "waiting" || job.state === "running";
}

export function jobName(job) {
  return job.language ? `${t(job.kind)} · ${languageName(job.language)}` : t(job.kind);
}

export function jobBadge(job) {
  return h(`span.badge.${job.state}`, t(job.state));
}
