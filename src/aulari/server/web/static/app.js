// Which module draws which address. Each exports `default async function (context)`: see core/router.js.

import { start } from "./core/router.js";

start([
  ["/", "learners/home"],
  ["/courses", "learners/courses"],
  ["/courses/:course", "learners/course"],
  ["/lectures/:lecture", "learners/watch"],
  ["/embed/:lecture", "learners/embed", { frame: "none" }],
  ["/search", "learners/search"],
  ["/sign-in", "accounts/sign-in"],
  ["/setup", "accounts/setup"],
  ["/account", "accounts/own"],
  ["/accounts", "accounts/all"],
  ["/upload", "staff/upload"],
  ["/lectures/:lecture/manage", "staff/lecture"],
  ["/courses/:course/glossary", "staff/glossary"],
  ["/courses/:course/settings", "staff/course"],
  ["/corrections", "staff/corrections"],
  ["/jobs", "staff/jobs"],
  ["/dashboard", "dashboard/page"],
  ["/developers", "developers/page"],
  // It saves the edits that this browser has kept for the account, so it must be sure which.
  ["/lectures/:lecture/edit/:language", "editor/page", { frame: "none", waitsForSession: true }],
]);
