// Which slides and subtitles belong to which recording, by the rules of `lecture/sidecars.py`.
//
// A file is `{ path, file }`, where `path` has the folders that it was chosen with.

import { LANGUAGES } from "../core/language.js";

const VIDEO =
  "3gp asf avi dv f4v flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv rm rmvb ts vob webm wmv";
const AUDIO =
  "aac ac3 aif aiff amr au caf flac m4a m4b mka mp2 mp3 oga ogg opus spx w64 wav weba wma";

export const RECORDINGS = `${VIDEO} ${AUDIO}`.split(" ");
/** Of two files that could fill one place, the earlier kind does. */
export const SUBTITLES = ["vtt", "srt", "ttml", "json", "sbv", "ass", "dfxp", "ssa"];
export const SLIDES = ["pdf", "pptx", "docx", "md", "html", "txt"];

const KINDS = [...SUBTITLES, ...SLIDES];
const known = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
let codesByName;

export function stem(path) {
  return path.replace(/\.[^./]*$/, "");
}

export function extension(path) {
  return path.slice(stem(path).length + 1).toLowerCase();
}

export function isRecording({ path }) {
  return RECORDINGS.includes(extension(path));
}

/** `lectures` are `{ media, slides, subtitles }`. Subtitles get the `language` that they name. */
export function paired(files) {
  const lectures = files
    .filter(isRecording)
    .sort((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true }))
    .map((media) => ({ media, slides: null, subtitles: [] }));
  const exact = Map.groupBy(lectures, ({ media }) => stem(media.path));
  const loose = Map.groupBy(lectures, ({ media }) => loosely(stem(media.path)));
  const rank = ({ path }) => KINDS.indexOf(extension(path));
  const sidecars = files.filter((one) => rank(one) >= 0).sort((a, b) => rank(a) - rank(b));
  const used = new Set(lectures.map(({ media }) => media));

  for (const sidecar of sidecars) {
    for (const { name, language } of readingsOf(sidecar.path, exact, loose)) {
      const owners = exact.get(name) ?? loose.get(loosely(name));
      for (const lecture of owners) if (attach(lecture, sidecar, language)) used.add(sidecar);
    }
  }
  if (lectures.length === 1) {
    // Many a JSON file is not subtitles, so one has to be named after the recording.
    for (const sidecar of sidecars.filter(
      (one) => !used.has(one) && extension(one.path) !== "json",
    )) {
      if (attach(lectures[0], sidecar, labelOf(sidecar.path)?.language)) used.add(sidecar);
    }
  }
  return { lectures, leftOut: files.filter((one) => !used.has(one)) };
}

/** `talk.en.vtt` belongs to talk.mp4 if there is one, and otherwise to talk.en.mp4. */
function readingsOf(path, exact, loose) {
  const readings = [labelOf(path), { name: stem(path) }].filter(Boolean);
  const found = readings.find(({ name }) => exact.has(name));
  return found ? [found] : readings.filter(({ name }) => loose.has(loosely(name)));
}

function labelOf(path) {
  const label = extension(stem(path));
  const language = label && SUBTITLES.includes(extension(path)) && languageNamed(label);
  return language ? { name: stem(stem(path)), language } : null;
}

function attach(lecture, sidecar, language = null) {
  if (SLIDES.includes(extension(sidecar.path))) return (lecture.slides ??= sidecar) === sidecar;
  if (lecture.subtitles.some((one) => one.language === language)) return false;
  lecture.subtitles.push({ ...sidecar, language });
  return true;
}

/** The language that `es`, `spa`, `es_ES` or `spanish` stands for. */
function languageNamed(label) {
  try {
    const { language } = new Intl.Locale(label.replaceAll("_", "-"));
    if (known.of(language)) return language;
  } catch {
    // It is not a code, but it may be a name.
  }
  codesByName ??= namesOfLanguages();
  return codesByName.get(loosely(label));
}

function namesOfLanguages() {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const codes = letters.flatMap((a) => letters.map((b) => a + b)).filter((code) => known.of(code));
  const pairs = Object.keys(LANGUAGES).flatMap((locale) => {
    const names = new Intl.DisplayNames(locale, { type: "language" });
    return codes.map((code) => [loosely(names.of(code)), new Intl.Locale(code).language]);
  });
  const own = Object.entries(LANGUAGES).map(([code, name]) => [loosely(name), code]);
  return new Map([...pairs, ...own]);
}

function loosely(name) {
  return name.normalize("NFC").toLowerCase();
}
