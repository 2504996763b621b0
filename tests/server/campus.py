"""A server to test against: in this process, or as the installed command in another."""

import io
import os
import re
import signal
import subprocess
import sys
import time
import wave
from contextlib import suppress
from functools import cache
from itertools import count

import httpx2
from fastapi.testclient import TestClient
from sqlalchemy import select

from aulari.runtime import progress
from aulari.server.records import accounts, courses, credentials, jobs
from aulari.server.records.lectures import find_lecture
from aulari.server.records.rights import Role
from aulari.server.site import open_site
from aulari.server.storage import tables
from aulari.server.web.app import make_app
from aulari.server.web.calls import COOKIE, Service
from aulari.server.work.chores import index_edits
from aulari.server.work.execution import Execution
from aulari.server.work.lane import Answer
from aulari.server.work.machine import Machine
from aulari.server.work.steps import STEPS
from aulari.subtitles import Cue, Subtitles

PASSWORD = "a long password"

_numbers = count(1)


def sound(seconds=12.0):
    """A silent WAV file, unlike any other."""
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, 8000, 0, "NONE", ""))
        out.writeframes(next(_numbers).to_bytes(4, "little") + bytes(int(16000 * seconds) - 4))
    return file.getvalue()


def vtt(*texts, seconds=3.0):
    cues = [Cue(n * seconds, (n + 1) * seconds - 0.2, text) for n, text in enumerate(texts)]
    return Subtitles(cues).render("vtt").encode()


def until(condition, seconds=120):
    """The first true value of `condition()`."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return value


@cache
def _password_hash():
    return accounts.hashed(PASSWORD)


class Person:
    """Calls the API, checks the status, and returns the JSON."""

    def __init__(self, client, name="", session=None):
        self.client, self.name, self.session = client, name, session
        self.headers = {"cookie": f"{COOKIE}={session}"} if session else {}

    def request(self, method, path, headers=None, **more):
        self.client.cookies.clear()
        return self.client.request(method, path, headers=self.headers | (headers or {}), **more)

    def __call__(self, method, path, body=None, status=None, **more):
        response = self.request(method, path, json=body, **more)
        assert response.status_code == status if status else response.is_success, response.text
        is_json = response.headers.get("content-type") == "application/json"
        return response.json() if is_json else response.text

    def get(self, path, status=None, **params):
        return self("GET", path, status=status, params=params or None)

    def upload(self, course, subtitles=None, media=None, status=201, name="talk.wav", **fields):
        """`subtitles` holds the bytes of a file for each language; the first is spoken."""
        files = [("media", (name, media or sound()))]
        files += [
            ("subtitles", (f"talk.{code}.vtt", data)) for code, data in (subtitles or {}).items()
        ]
        fields = ({"language": next(iter(subtitles))} if subtitles else {}) | fields
        path = f"/api/courses/{course}/lectures"
        answer = self("POST", path, status=status, files=files, data=fields)
        return answer["id"] if status == 201 else answer

    def cues(self, lecture, language):
        return self.get(track(lecture, language))["cues"]

    def texts(self, lecture, language):
        return [" ".join(cue["text"].split()) for cue in self.cues(lecture, language)]

    def save(self, lecture, language, *changes, status=None, **more):
        return self("PATCH", track(lecture, language), {"changes": changes, **more}, status)

    def edit(self, lecture, language, number, **fields):
        cue = self.cues(lecture, language)[number]
        return self.save(lecture, language, {"id": cue["id"], "base": cue["revision"], **fields})

    def set_state(self, lecture, language, *states, status=None):
        for state in states:
            answer = self("PUT", f"{track(lecture, language)}/state", {"state": state}, status)
        return answer

    def publish(self, lecture, language):
        return self.set_state(lecture, language, "reviewed", "published")

    def jobs(self, lecture):
        return {
            (job["kind"], job["language"]): job
            for job in self.get(f"/api/lectures/{lecture}")["jobs"]
        }

    def wait_for_jobs(self, lecture):
        until(
            lambda: (
                not {job["state"] for job in self.jobs(lecture).values()} & {"waiting", "running"}
            )
        )
        return self.jobs(lecture)


def track(lecture, language):
    return f"/api/lectures/{lecture}/tracks/{language}"


class Campus:
    """Makes accounts and courses straight in the database, which is quick."""

    def __init__(self, site, client):
        self.site, self.client = site, client
        self.visitor = Person(client)

    def course(self, title=None, languages=(), is_public=False):
        with self.site.database.write() as connection:
            return courses.add_course(
                connection, title or f"Course {next(_numbers)}", languages, is_public
            ).id

    def person(self, role=None, course=None, name=None):
        """With no course, the role `administrator` is that of the whole server."""
        with self.site.database.write() as connection:
            name = name or f"{role or 'account'}{next(_numbers)}"
            user = accounts.add_user(connection, name, _password_hash(), bool(role and not course))
            if course:
                courses.set_role(connection, course, user.id, Role[role.upper()])
            return Person(self.client, name, credentials.start_session(connection, user.id))

    def key(self, person, course=None):
        return person("POST", "/api/keys", {"label": "test", "course_id": course})["key"]


class InProcess(Campus):
    """Jobs wait until `work` is called."""

    def __init__(self, site, setup, **options):
        site.store_setup(setup)
        self.service = Service(site, setup, threads=1, **options)
        self.app = make_app(self.service)
        self.machine = Machine(site, setup, "cpu", 1)
        self.meanwhile = lambda: None
        """Is called between a job's computing and its storing."""
        super().__init__(site, TestClient(self.app))

    def work(self, *kinds):
        """Does the waiting jobs of these kinds, or of all, and those that follow from them."""
        waiting = select(tables.jobs).where(tables.jobs.c.state == jobs.WAITING)
        waiting = waiting.where(tables.jobs.c.kind.in_(kinds or STEPS)).order_by(tables.jobs.c.id)
        while True:
            with self.site.database.write() as connection:
                if not (job := connection.execute(waiting).first()):
                    break
                job = jobs.claim_job(connection, job.id, job.run)
                lecture = find_lecture(connection, job.lecture_id)
            Execution(self.site, self.service.setup, self, job, lecture).run(STEPS[job.kind][1])
        index_edits(self.site, pause=0)

    def call(self, setup, report, method, *arguments):
        """As a `Lane` does, but here."""
        with progress.held_back() as said:
            result = method(self.machine, *arguments)
        self.meanwhile()
        return Answer(result, [text for level, text in said if level > 20])


class Command:
    """`aulari …` in the background, with its children in a process group of their own."""

    def __init__(self, *arguments, log):
        self.log = log
        with log.open("a") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "aulari", *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
                start_new_session=True,
            )

    def kill(self):
        """`kill -9` of that one process."""
        self.process.kill()
        self.process.wait()

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process.stdout.close()


class Live(Campus):
    """`aulari serve` on a free port. Use it in a `with` block."""

    def __init__(self, folder, *options, database=None):
        self.storage = ["--data", folder / "data", *(["--database", database] if database else [])]
        self.options, self.log, self.port = options, folder / "log", 0
        self.commands = []
        self.start()
        super().__init__(
            open_site(folder / "data", database), httpx2.Client(base_url=self.url, timeout=120)
        )

    def start(self):
        """Again on the same port, after `server.kill()`."""
        self.server = self.run("serve", "--port", self.port, *self.options)
        first = self.server.process.stdout.readline()
        assert first, self.log.read_text()
        self.url, self.port = re.search(r"(http://.*:(\d+))", first).groups()

    def setup_link(self):
        return self.server.process.stdout.readline().split()[-1]

    def run(self, command, *options):
        self.commands.append(Command(command, *self.storage, *options, log=self.log))
        return self.commands[-1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.close()
        for command in self.commands:
            command.close()
        self.site.database.close()
        print(self.log.read_text())
