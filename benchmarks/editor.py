"""How quickly the subtitle editor answers in Chromium, with --lines cues (default: 3,000).

The lecture's transcript has recognised words, one in ten of them doubtful, and its text is that of
the bundled lecture. The translation is the same cues, beside that source. An action's latency runs
from its key going down to the first task after the next frame, so it includes waiting for that
frame, up to 17 ms. Opening runs from the request for the page to the first frame with cues. CPU is
that of the page's main thread, and includes the saves that fall between the actions.
"""

import random
import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

import aulari.demo
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table
from tests.server.campus import Live, Person, vtt
from tests.server.pages.windows import Windows

TEXT = Path(aulari.demo.__file__).parent / "data" / "lecture.en.txt"
WORDS_IN_A_CUE = 9
OPEN = "open"
TIMER = """
const afterFrame = (since) => new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - since))));
for (const name of ["keydown", "click", "wheel"])
  addEventListener(name, (event) => (window.latency = afterFrame(event.timeStamp)), true);
addEventListener("focusin", () => (window.latency ??= afterFrame(0)));
"""


def make_lecture(person: Person, course: int, count: int) -> int:
    words = cycle(TEXT.read_text("utf-8").split())
    texts = [" ".join(islice(words, WORDS_IN_A_CUE)) for _ in range(count)]
    lecture = person.upload(course, {"en": vtt(*texts), "es": vtt(*texts)}, state="in_review")
    chance = random.Random(1)

    def heard(cue: dict[str, Any]) -> dict[str, Any]:
        timed = [
            (word, cue["start"] + 0.3 * at, cue["start"] + 0.3 * (at + 1), chance.random() ** 0.22)
            for at, word in enumerate(cue["text"].split())
        ]
        return {"id": cue["id"], "words": timed}

    person.save(lecture, "en", *map(heard, person.cues(lecture, "en")))

    return int(lecture)


class Stopwatch:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.tools = page.context.new_cdp_session(page)
        self.tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds(self) -> float:
        metrics = self.tools.send("Performance.getMetrics")["metrics"]
        return float(next(one["value"] for one in metrics if one["name"] == "ThreadTime"))

    def measure(self, name: str, times: int, act: Callable[[], object]) -> Row:
        latencies, seconds = [], 0.0
        for _ in range(times):
            self.page.evaluate("window.latency = undefined")
            before = 0 if name == OPEN else self.cpu_seconds()  # A new page counts from 0.
            act()
            self.page.wait_for_function("() => window.latency && true", polling=50)
            latencies.append(self.page.evaluate("window.latency"))
            seconds += self.cpu_seconds() - before
        return {
            "action": name,
            "times": str(times),
            "median ms": f"{statistics.median(latencies):.0f}",
            "slowest ms": f"{max(latencies):.0f}",
            "CPU ms": f"{1000 * seconds / times:.0f}",
        }


def actions(page: Page) -> Iterator[Row]:
    measure, keys = Stopwatch(page).measure, page.keyboard

    def press(key: str) -> Callable[[], None]:
        return lambda: keys.press(key.replace("Mod", "ControlOrMeta"))

    def split() -> None:
        page.evaluate("document.activeElement.setSelectionRange(12, 12)")
        press("Mod+Enter")()

    yield measure(OPEN, 5, page.reload)
    yield measure("type a letter", 40, press("a"))
    yield measure("tick off, and next cue", 20, press("Enter"))
    yield measure("split", 2, split)
    page.locator(".scroller").hover()
    yield measure("scroll a screen", 20, lambda: page.mouse.wheel(0, 600))
    press("Mod+F")()
    keys.insert_text("e")
    page.get_by_label("Replace with").fill("E")
    page.get_by_role("button", name="Replace all").focus()
    yield measure("replace in every cue", 1, press("Enter"))
    yield measure("undo that", 1, press("Mod+Z"))


def main() -> None:
    options = parser(__doc__).parse_args(namespace=Options())
    count, rows = options.lines or 3000, []
    with (
        redirect_stdout(sys.stderr),
        Live(options.folder("editor"), "--no-worker") as live,
        sync_playwright() as playwright,
    ):
        course = live.course()
        person = live.person("reviewer", course)
        lecture = make_lecture(person, course, count)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, language in ("translation", "es"), ("transcript", "en"):
            with Windows(browser, live.url) as windows:
                page = windows.open(f"/lectures/{lecture}/edit/{language}?t={1.5 * count}", person)
                page.add_init_script(TIMER)
                page.wait_for_selector(".cue")
                rows += [{"editing": name} | row for row in actions(page)]
    print_table(rows, f"{count:,} cues.")


if __name__ == "__main__":
    main()
