"""Takes the pictures in docs/pictures, from a server that has only the demo's own material.

The lecture is really transcribed and translated. The dashboard's figures are made up.
"""

import io
import math
import random
import shutil
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

import aulari
from aulari.corpus.files import read_corpus
from benchmarks.options import Options, parser
from tests.server.campus import Live, Person, sound, until, vtt
from tests.server.pages.figures import HOUR, add_hour, add_plays
from tests.server.pages.filming import DEMO, film
from tests.server.pages.windows import Windows

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
CORPUS = DEMO / "course.en-es.tsv"
WIDTH = 1280
NIGHT, SHADE, LIGHT, SUN, EARTH = "#0e1a2f", "#2a3956", "#f3efe0", "#f6b73c", "#4a9be0"
PHASES = ["New", "Crescent", "First quarter", "Gibbous", "Full"]
CORRECTIONS = {
    "un nuevos semana": "una nueva semana",
    "está muy brillante": "es muy brillante,",
    "Solo la refleja": "Solo refleja",
    "está oscuro": "está oscura",
    "Por eso fases": "Por eso vemos fases",
}
BOTTOM = "element => element.getBoundingClientRect().bottom"


def moon(axes: Axes, x: float, y: float, radius: float, phase: float) -> None:
    """`phase` goes from 0, new, to 1, full."""
    angles = np.linspace(-np.pi / 2, np.pi / 2, 60)
    limb = np.column_stack([np.cos(angles), np.sin(angles)])
    terminator = limb[::-1] * [math.cos(math.pi * phase), 1]
    axes.add_patch(Circle((x, y), radius, color=SHADE))
    axes.add_patch(Polygon(np.vstack([limb, terminator]) * radius + [x, y], color=LIGHT, lw=0))


@cache
def slide(shows_orbit: bool) -> NDArray[np.uint8]:
    canvas = FigureCanvasAgg(figure := Figure((12.8, 7.2), dpi=100, facecolor=NIGHT))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 16), ylim=(0, 9))
    axes.axis("off")
    title = "The Sun lights half of the Moon" if shows_orbit else "The phases of the Moon"
    axes.text(1, 7.7, title, color=LIGHT, size=38, weight="bold")
    if shows_orbit:
        axes.add_patch(Circle((16.6, 4.6), 2.6, color=SUN))
        axes.add_patch(Circle((6.5, 4.6), 2, color=SHADE, fill=False, lw=2))
        axes.add_patch(Circle((6.5, 4.6), 0.8, color=EARTH))
        for angle in np.arange(8) * np.pi / 4:
            moon(axes, 6.5 + 2 * math.cos(angle), 4.6 + 2 * math.sin(angle), 0.35, 0.5)
    else:
        for n, name in enumerate(PHASES):
            moon(axes, 2.2 + 2.9 * n, 5.1, 1.15, n / 4)
            axes.text(2.2 + 2.9 * n, 3.2, name, color=SUN, size=20, ha="center")
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].copy()


def add_moon_lecture(lecturer: Person, course: int, folder: Path) -> int:
    video = film(folder / "moon.mkv", lambda second: slide(16 <= second < 28), 58).read_bytes()
    title = "The phases of the Moon"
    lecture = lecturer.upload(course, None, video, title=title, language="en", targets="es")
    lecturer.wait_for_jobs(lecture)
    review(lecturer, lecture, "en", {})
    review(lecturer, lecture, "es", CORRECTIONS)
    return int(lecture)


def add_corpus_lecture(lecturer: Person, course: int) -> None:
    """Something more to find: the corpus's sentences about planets, as a lecture's subtitles."""
    pairs = zip(*read_corpus(CORPUS, "en", "es"), strict=True)
    english, spanish = zip(*(pair for pair in pairs if "planet" in pair[0]), strict=True)
    subtitles = {"en": vtt(*english, seconds=6), "es": vtt(*spanish, seconds=6)}
    lecture = lecturer.upload(course, subtitles, sound(6 * len(english)), title="The planets")
    for language in subtitles:
        lecturer.publish(lecture, language)


def review(lecturer: Person, lecture: int, language: str, corrections: dict[str, str]) -> None:
    for old, new in corrections.items():
        for number, cue in enumerate(lecturer.cues(lecture, language)):
            if old in cue["text"]:
                lecturer.edit(lecture, language, number, text=cue["text"].replace(old, new))
    lecturer.publish(lecture, language)
    lecturer.wait_for_jobs(lecture)


def make_up_figures(live: Live) -> int:
    course, chance = live.course("Made-up figures"), random.Random(1)

    def track(state: str, usual_error: float, beta: float) -> dict[str, str | float]:
        error = usual_error * chance.lognormvariate(0, 0.45)
        if state in ("automatic", "in_review"):
            return {"state": state, "expected_error": error}
        spent = HOUR * beta * math.log(error) * chance.gauss(1, 0.09)
        return {"state": state, "measured_error": error, "review_seconds": spent}

    states = ["published"] * 6 + ["reviewed", "in_review", "automatic", "automatic"]
    with live.site.database.write() as connection:
        for spoken, other, count in ("es", "en", 70), ("en", "es", 40):
            for state in chance.choices(states, k=count):
                later = chance.choice([state, state, "automatic"])
                tracks = {spoken: track(state, 11, 1.2), other: track(later, 24, 2.6)}
                add_hour(connection, course, **tracks)
            plays = ("", "same", 83), (spoken, "same", 31), (other, "other", 47)
            add_plays(connection, course, spoken, *((*kind, n * count) for *kind, n in plays))
    return int(course)


def take(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": WIDTH, "height": height})
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    few = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    few.save(PICTURES / f"{name}.png", optimize=True)


def show_frame(page: Page, seconds: float) -> None:
    page.wait_for_function("() => document.querySelector('video')?.readyState")
    page.locator("video").evaluate(
        "(v, to) => new Promise((done) => { v.pause(); v.onseeked = done; v.currentTime = to; })",
        seconds,
    )
    page.wait_for_timeout(1000)  # The browser's own spinner fades.


def take_all(live: Live, windows: Windows, folder: Path) -> None:
    course = live.course("Introduction to Astronomy", is_public=True)
    lecturer = live.person("administrator", name="lecturer")
    lecture = add_moon_lecture(lecturer, course, folder)
    add_corpus_lecture(lecturer, course)

    page = windows.open(f"/lectures/{lecture}?lang=es")
    show_frame(page, lecturer.cues(lecture, "es")[3]["start"] + 0.5)
    take(page, "player", 715)

    until(lambda: len(live.visitor.get("/api/search", q="orbitas")["results"]) > 1)
    page.goto("/search?q=orbitas")
    expect(page.locator("mark").first).to_be_visible()
    take(page, "search", 700)

    # One change is under a corrected translation. The other is translated again.
    review(lecturer, lecture, "en", {"very bright": "bright", "this image": "this photograph"})
    page = windows.open(f"/lectures/{lecture}/manage", lecturer)
    expect(page.locator(".track")).to_have_count(2)
    take(page, "lecture", 860)

    page.goto(f"/dashboard?course={make_up_figures(live)}")
    expect(page.locator(".plot")).to_have_count(2)
    take(page, "dashboard", math.ceil(page.locator("section:has(.plots)").evaluate(BOTTOM)) + 8)

    outdated = next(cue for cue in lecturer.cues(lecture, "es") if cue.get("flag") == "outdated")
    page.set_viewport_size({"width": WIDTH, "height": 800})
    page.goto(f"/lectures/{lecture}/edit/es?t={outdated['start']}")
    show_frame(page, outdated["start"] + 1)
    take(page, "editor", 800)


def main() -> None:
    options = parser(__doc__).parse_args(namespace=Options())
    folder = options.folder("screenshots")
    shutil.rmtree(folder / "data", ignore_errors=True)
    PICTURES.mkdir(exist_ok=True)
    aulari.train(CORPUS, source="en", target="es", output=folder / "en-es", force=True)
    with (
        redirect_stdout(sys.stderr),
        Live(folder, "-m", folder / "en-es", "--asr", "base", "--threads", options.threads) as live,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with Windows(browser, live.url) as windows:
            take_all(live, windows, folder)


if __name__ == "__main__":
    main()
