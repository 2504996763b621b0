// The player alone, for a frame in another site.

import texts from "../texts/watching.js";
import { get } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { translator } from "../core/language.js";
import { Player } from "./player.js";
import { momentAddress } from "./sharing.js";

const t = translator(texts);

export default async function ({ params, query, signal, setTitle }) {
  const [found] = await Promise.all([
    get(`/lectures/${params.lecture}`, {}, { signal }),
    useStyles("watching"),
  ]);
  setTitle(found.title);
  // A reviewer who tries the frame sees what learners will.
  const lecture = { ...found, tracks: found.tracks.filter((track) => track.is_published) };
  const player = new Player(lecture, query, signal);
  const link = h("a", { target: "_blank", onclick: () => player.media.pause() }, t("openInAulari"));
  const page = h(".embedded", h("h1.unseen", lecture.title), player.element, link);
  function update() {
    link.href = momentAddress(lecture, player);
    page.classList.toggle("playing", !player.media.paused);
  }
  for (const name of ["timeupdate", "play", "pause"]) player.media.addEventListener(name, update);
  player.addEventListener("subtitles", update);
  update();
  return page;
}
