"""A synthetic archive in a server's database: real sentences, dealt out to lectures with no sound.

Each lecture has runs of consecutive sentences from en-es-course, in English and in Spanish, in cues
of about eight words. Two thirds are published. The other transcripts have word times, as from a
recogniser. One lecture in 2,000 has 3,000 cues in each language.
"""

import json
import random
import secrets
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import insert

from aulari.lecture.revising import basis_of
from aulari.server.records import accounts, courses, credentials, reviewing, tracks
from aulari.server.records.cues import Kept
from aulari.server.records.lectures import find_lecture
from aulari.server.records.rights import Role
from aulari.server.site import Site
from aulari.server.storage import tables
from aulari.subtitles import Subtitles
from benchmarks.report import remark

LECTURES_IN_A_COURSE = 40
CUES = 88
"""In each language of the mean lecture, which makes 3 million in 17,000 lectures."""
SECONDS_A_CUE = 3.5
ACCOUNTS = 200


class Account(NamedTuple):
    session: str
    reviews: list[int]
    watches: list[int]


def accounts_of(site: Site, sentences: list[tuple[str, str]], lectures: int) -> list[Account]:
    """Builds the archive unless it is there. The first account is an administrator's."""
    record = site.folder.root / "benchmark.json"
    if not record.exists():
        record.write_text(json.dumps(_build(site, sentences, lectures)))
    return [Account(*one) for one in json.loads(record.read_text())]


def _build(site: Site, sentences: list[tuple[str, str]], total: int) -> list[Account]:
    chance = random.Random(1)
    own: dict[int, list[int]] = {}
    published: dict[int, list[int]] = {}
    public = []
    for first in range(0, total, LECTURES_IN_A_COURSE):
        with site.database.write() as connection:
            is_public = chance.random() < 0.5
            course = courses.add_course(connection, f"Course {first}", ["es"], is_public).id
            public += [course] * is_public
            own[course], published[course] = [], []
            for number in range(first, min(first + LECTURES_IN_A_COURSE, total)):
                size = 3000 if number % 2000 == 1000 else chance.randint(CUES // 2, 3 * CUES // 2)
                is_published = number % 3 > 0
                lecture = _add(
                    connection, course, _passage(sentences, chance), size, is_published, chance
                )
                own[course].append(lecture)
                published[course] += [lecture] * is_published
        if first % 2000 == 0:
            remark(f"Made {first:,} of {total:,} lectures.")
    made, password = [], accounts.hashed(secrets.token_hex())
    with site.database.write() as connection:
        for number in range(ACCOUNTS):
            user = accounts.add_user(connection, f"account{number}", password, not number)
            taught, *followed = chance.sample(list(own), min(6, len(own)))
            for course in followed:
                courses.set_role(connection, course, user.id, Role.VIEWER)
            courses.set_role(connection, taught, user.id, Role.REVIEWER)
            seen = [one for course in followed + public[::20] for one in published[course]]
            made.append(
                Account(
                    credentials.start_session(connection, user.id),
                    own[taught],
                    seen or published[taught],
                )
            )
    return made


def _passage(sentences: list[tuple[str, str]], chance: random.Random) -> Iterator[tuple[str, str]]:
    while True:
        first = chance.randrange(len(sentences))
        yield from sentences[first : first + 12]


def _add(connection, course, passage, size, is_published, chance) -> int:
    title = " ".join(next(passage)[0].split()[:5])
    values = {"course_id": course, "title": title, "language": "en", "targets": ["es"]}
    values |= {"seconds": size * SECONDS_A_CUE, "has_video": False, "created_at": time.time()}
    values |= {"folder": secrets.token_hex(16), "digest": secrets.token_hex(32)}
    number = connection.scalar(insert(tables.lectures).returning(tables.lectures.c.id), values)
    lecture, texts = find_lecture(connection, number), list(islice(_cue_texts(passage), size))
    source = [_cue(n, pair[0], has_words=not is_published) for n, pair in enumerate(texts)]
    target = [_cue(n, pair[1], has_words=False) for n, pair in enumerate(texts)]
    basis = basis_of(Subtitles([cue.as_cue() for cue in source], "en"))
    for language, cues, known in ("en", source, []), ("es", target, basis):
        error = chance.uniform(5, 60)
        track = tracks.add_track(
            connection, lecture, language, cues, basis=known, expected_error=error
        )
        if is_published:
            spent = size * SECONDS_A_CUE * chance.uniform(2, 12)
            track = tracks.change_track(
                connection, track.id, state="reviewed", measured_error=error, review_seconds=spent
            )
            reviewing.set_state(connection, lecture, track, "published", None)
    return number


def _cue_texts(passage: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for pair in passage:
        sides = [side.split() for side in pair]
        parts = max(min(round(len(sides[0]) / 8), len(sides[1])), 1)
        for n in range(parts):
            yield tuple(
                " ".join(s[n * len(s) // parts : (n + 1) * len(s) // parts])[:200] for s in sides
            )


def _cue(number: int, text: str, has_words: bool) -> Kept:
    start, words = number * SECONDS_A_CUE, text.split() if has_words else []
    step = (SECONDS_A_CUE - 0.2) / max(len(words), 1)
    heard = [
        (word, round(start + n * step, 2), round(start + (n + 1) * step, 2), 0.9)
        for n, word in enumerate(words)
    ]
    return Kept(f"c{number}", start, start + SECONDS_A_CUE - 0.2, text, words=heard)


def read_sentences(data: Path) -> list[tuple[str, str]]:
    from benchmarks.corpora import read

    folder = data / "en-es-course"
    names = [f"{name}.{{}}" for name in ("train", "lecture-train")]
    sides = (
        [line for name in names for line in read(folder / name.format(code), None)]
        for code in ("en", "es")
    )
    return [pair for pair in zip(*sides, strict=True) if all(map(str.strip, pair))]
