// The jobs of the courses that the user reviews.

import texts from "../texts/jobs.js";
import { address, get } from "../core/api.js";
import { pageHeading, tabs } from "../core/controls.js";
import { fill, h, useStyles } from "../core/dom.js";
import { follow, steadyList } from "../core/following.js";
import { isUnfinished } from "../core/jobs.js";
import { translator } from "../core/language.js";
import { empty } from "../core/states.js";
import { jobList, noWorkerNotice } from "./job-list.js";

const t = translator(texts);
const STATES = ["running", "failed", "waiting", "cancelled", "done"];
const [BUSY_MS, IDLE_MS] = [2000, 10_000];

export default async function ({ query, signal, setTitle }) {
  const chosen = STATES.find((state) => state === query.get("state"));
  const [limit, before] = chosen ? [50, query.get("before")] : [15, null];

  // One request for each state, or a long queue would hide the few that run or have failed.
  async function loadState(state) {
    const answer = await get("/jobs", { state, before, limit: limit + 1 }, { signal });
    const [jobs, hasMore] = [answer.jobs.slice(0, limit), answer.jobs.length > limit];
    const more = hasMore && address("/jobs", { state, before: chosen && jobs.at(-1).id });
    return { state, jobs, more, workers: answer.workers };
  }
  const load = () => Promise.all((chosen ? [chosen] : STATES).map(loadState));
  const [first] = await Promise.all([load(), useStyles("staff")]);
  setTitle(t("jobs"));

  const list = jobList(() => refresh(), { withLectures: true });
  const [count, noWorker, links] = [h("span.badge"), noWorkerNotice(), h(".row")];
  const nothing = empty(t("noJobs"), !chosen && t("noJobsAdvice"));
  const showLinks = steadyList(
    links,
    ({ state }) => state,
    ({ state, more }) => h("a.button", { href: more }, t("more", { state: t(state) })),
  );

  function draw(groups) {
    // A job that moved on between two requests is in two groups.
    const byId = new Map(groups.flatMap((group) => group.jobs).map((job) => [job.id, job]));
    const [jobs, { workers }] = [[...byId.values()], groups[0]];
    list.show(jobs);
    showLinks(groups.filter(({ more }) => more).map(({ state, more }) => ({ state, more })));
    fill(count, t("workers", { count: workers }));
    count.className = `badge ${workers ? "done" : "failed"}`;
    [noWorker.hidden, nothing.hidden] = [workers > 0, jobs.length > 0];
    return jobs.some(isUnfinished) ? BUSY_MS : IDLE_MS;
  }

  const { refresh, problem } = follow(first, load, draw, signal);
  const tab = (state) => [address("/jobs", { state }), t(state ?? "all"), state === chosen];
  return h(
    ".staff.stack.medium",
    pageHeading(t("jobs"), { lead: t("lead"), actions: count }),
    h("div", { role: "status" }, noWorker),
    problem,
    tabs(t("byState"), [undefined, ...STATES].map(tab)),
    h(".card", list.element, nothing),
    links,
  );
}
