// The top of the editor: which lecture and language, who is here, and the way to publishing.

import { api } from "../core/api.js";
import { oneAtATime } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { languageName } from "../core/format.js";
import { choice, confirmed } from "../core/forms.js";
import { navigate } from "../core/router.js";
import { toast } from "../core/states.js";
import { stateBadge } from "../core/tracks.js";
import { commandButton, singly } from "./buttons.js";
import { showDownloads } from "./dialogs.js";
import { showHistory } from "./history.js";
import { icon } from "./icons.js";
import { setText, t } from "./wording.js";

export function topBar(editor, saving) {
  const { lecture, draft, sync } = editor;
  const [badge, others] = [h("span", { role: "status" }), h("span.others", { role: "status" })];
  const step = h("button.primary", { type: "button", onclick: singly(() => attempt(advance)) });
  const withdraw = h(
    "button",
    { type: "button", onclick: () => attempt(unpublish) },
    t("unpublish"),
  );
  const view = h("a.button", { href: `/lectures/${lecture.id}` }, t("view"));
  let languages = languageChoice(editor);
  const attempt = oneAtATime();

  async function advance() {
    const state = nextState();
    await sync.act("PUT", "/state", draft.arrivals, { state });
    toast(t(`${state}Done`));
    if (step.hidden) view.focus();
  }

  async function unpublish() {
    if (!(await confirmed(t("unpublish"), t("unpublishAdvice"), t("unpublish"), { danger: true })))
      return;
    await api("DELETE", `${editor.path}/publication`);
    await sync.now();
    step.focus();
  }

  function nextState() {
    return draft.track.state === "reviewed" ? "published" : "reviewed";
  }

  function draw() {
    const { state, is_published, others: names } = draft.track;
    if (languages.length !== editor.lecture.tracks.length) {
      languages.replaceWith((languages = languageChoice(editor)));
    }
    if (badge.dataset.state !== state) fill(badge, stateBadge((badge.dataset.state = state)));
    setText(step, t(nextState() === "published" ? "publish" : "markReviewed"));
    [step.hidden, view.hidden, withdraw.hidden] = [
      state === "published",
      state !== "published",
      !is_published,
    ];
    badge.title = is_published && state !== "published" ? t("olderPublished") : "";
    setText(others, names.length ? t("alsoHere", { names: names.join(", ") }) : "");
  }
  sync.addEventListener("status", draw);
  draw();

  const tool = (name, onclick) =>
    h(
      "button.quiet.square",
      { type: "button", "aria-label": t(name), title: t(name), onclick },
      icon(name),
    );
  const back = {
    href: `/lectures/${lecture.id}/manage`,
    "aria-label": t("leave"),
    title: t("leave"),
  };
  return h(
    ".bar",
    h(
      ".place",
      h("a.button.quiet.square", back, icon("leave")),
      h("h1", { dir: "auto" }, lecture.title),
      languages,
      badge,
    ),
    h(".news", others, saving),
    h(
      ".steps",
      tool("history", () => showHistory(editor)),
      tool("download", () => showDownloads(editor)),
      commandButton(editor, "help"),
      withdraw,
      view,
      step,
    ),
  );
}

function languageChoice({ lecture, draft, player, list }) {
  const options = lecture.tracks.map(({ language, is_transcript }) => [
    language,
    is_transcript ? t("transcript", { language: languageName(language) }) : languageName(language),
  ]);
  function onchange({ target }) {
    const time = player.time || list.selected?.start || 0;
    navigate(`/lectures/${lecture.id}/edit/${target.value}?t=${time.toFixed(2)}`);
  }
  return choice({ value: draft.track.language, "aria-label": t("language"), onchange }, options);
}
