import json
import os
from pathlib import Path

import pytest

from aulari import InputError
from aulari.lecture.outputs import Making, Outputs, hash_of_cues
from aulari.server.records import jobs
from aulari.server.storage import tables
from aulari.speech import Recogniser
from aulari.subtitles import read_subtitles
from tests.server.campus import sound, track, vtt
from tests.server.test_backups import command, folders_of, rows_of, storage

ENGLISH = "The lecture starts now.", "We talk about the water.", "Thank you for your attention."
SPANISH = "La clase empieza ahora mismo.", "Hoy hablamos del agua.", "Gracias por su atención."
LECTURE = Path(__file__).parents[2] / "src/aulari/demo/data/lecture.opus"

on_sqlite = pytest.mark.parametrize("shared_campus", ["sqlite"], indirect=True)


def fill(folder, files):
    """None stands for a recording, and a tuple for subtitles."""
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(vtt(*content) if type(content) is tuple else content or sound())


def ingest(campus, folder, *options, code=0):
    """Each recording's outcome by its name, and the remarks."""
    result = command("ingest", folder, "--json", *options, *storage(campus.site), code=code)
    recordings = json.loads(result.stdout)["recordings"]
    return {Path(one["media"]).name: one for one in recordings}, result.stderr


def states(person, lecture):
    found = person.get(f"/api/lectures/{lecture}")["tracks"]
    return {one["language"]: one["state"] for one in found}


def subtitled(folder):
    """As `aulari subtitle` leaves talk.wav."""
    fill(folder, {"talk.wav": None, "talk.en.vtt": ENGLISH, "talk.es.vtt": SPANISH})
    outputs = Outputs(folder / "talk.wav", folder, "talk", "vtt")
    outputs.language, origin = "en", hash_of_cues(read_subtitles(outputs.path("en")))
    for code in "en", "es":
        subtitles = read_subtitles(path := outputs.path(code))
        path.unlink()
        outputs.write(subtitles, path, Making(origin, code == "es"), force=False)


def test_a_folder_comes_in_with_its_subtitles_and_bad_recordings_are_skipped(campus, tmp_path):
    old = os.fsdecode("Lección 2.wav".encode("cp1252"))
    files = {"one.wav": None, "one.en.vtt": ENGLISH, "one.SPA.srt": ("Viejo.",), "one.pdf": b"%PDF"}
    files |= {"one.es-ES.vtt": SPANISH, "one.json": b'{"id": 1}', "one_final.srt": SPANISH}
    files |= {old: None, "cut.mp4": b"no video", "odd.wav": None, "odd.en.srt": b"no times"}
    fill(tmp_path, {f"Física/{name}": content for name, content in files.items()})
    os.utime(tmp_path / "Física/one.SPA.srt", (0, 0))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    found, remarks = ingest(campus, tmp_path, "--from", "EN", code=1)

    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before
    assert "odd.en.srt" in found["odd.wav"]["error"] and "cut.mp4" in found["cut.mp4"]["error"]
    assert "one.SPA.srt" in remarks and "one_final.srt is named after no recording" in remarks
    admin, one = campus.person("administrator"), found["one.wav"]["lecture_id"]
    listed = {
        (lecture["title"], lecture["course"]["title"], lecture["is_public"])
        for lecture in admin.get("/api/lectures")
    }
    assert listed == {("one", "Física", False), ("Lección 2", "Física", False)}
    assert states(admin, one) == {"en": "reviewed", "es": "reviewed"}
    assert admin.texts(one, "es") == list(SPANISH)
    assert list(admin.jobs(one)) == [("prepare", None)]
    assert {job.priority for job in rows_of(campus.site, tables.jobs)} == {jobs.IN_BULK}
    assert (folders_of(campus.site)[1] / "slides.pdf").read_bytes() == b"%PDF"


def test_running_it_again_adds_only_what_is_missing(campus, tmp_path):
    admin, options = campus.person("administrator"), ("--course", "Physics", "--from", "en")
    fill(tmp_path, {"a.wav": None, "a.en.vtt": ENGLISH, "b.wav": None})
    a, b = (one["lecture_id"] for one in ingest(campus, tmp_path, *options)[0].values())
    assert ("translate", "es") in admin.jobs(a) and ("transcribe", None) in admin.jobs(b)
    admin.edit(a, "en", 0, text="Corrected here.")
    copy = folders_of(campus.site)[0] / "original"
    before = copy.stat()
    fill(tmp_path, {"a.en.vtt": ("Other.",), "a.es.vtt": SPANISH, "b.en.vtt": ENGLISH})

    found, _ = ingest(campus, tmp_path, *options, "--state", "published")

    assert [one["subtitles"] for one in found.values()] == [
        {"es": "published"},
        {"en": "published"},
    ]
    assert states(admin, a) == {"en": "in_review", "es": "published"}
    assert admin.texts(a, "en")[0] == "Corrected here."
    assert set(admin.jobs(b)) == {("prepare", None), ("translate", "es")}
    found, _ = ingest(campus, tmp_path, *options)
    assert {one["outcome"] for one in found.values()} == {"up to date"}
    assert len(folders_of(campus.site)) == 2 and copy.stat().st_ctime_ns == before.st_ctime_ns


@on_sqlite
def test_a_linked_recording_is_served_follows_its_archive_and_outlasts_its_lecture(
    campus, tmp_path
):
    admin, options = campus.person("administrator"), ("--course", "Physics", "--link")
    fill(tmp_path, {"old/talk.wav": (media := sound())})
    ingest(campus, tmp_path, *options)
    (tmp_path / "old").rename(tmp_path / "new")
    lecture = ingest(campus, tmp_path, *options)[0]["talk.wav"]["lecture_id"]
    assert (folders_of(campus.site)[0] / "original").readlink() == tmp_path / "new/talk.wav"
    assert admin.request("GET", f"/api/lectures/{lecture}/media").content == media
    admin("DELETE", f"/api/lectures/{lecture}")
    assert (tmp_path / "new/talk.wav").read_bytes() == media


@on_sqlite
def test_a_files_name_does_not_decide_what_is_spoken(campus, tmp_path, monkeypatch):
    fill(tmp_path, {"a.wav": None, "a.srt": SPANISH, "b.wav": None, "b.en.srt": ENGLISH})
    monkeypatch.setattr(Recogniser, "weigh_languages", lambda *_: ({"en": 0.6, "es": 0.4}, []))
    found, _ = ingest(campus, tmp_path, code=1)
    assert (found["a.wav"]["language"], found["a.wav"]["subtitles"]) == ("es", {"es": "reviewed"})
    assert "--from" in found["b.wav"]["error"]


@on_sqlite
def test_a_translation_waits_for_its_transcript_and_is_never_doubled(campus, tmp_path, whisper):
    admin = campus.person("administrator")
    fill(tmp_path, {"talk.opus": LECTURE.read_bytes(), "talk.es.vtt": SPANISH})
    found = ingest(campus, tmp_path)[0]["talk.opus"]
    lecture = found["lecture_id"]
    assert found["language"] == "en" and ("transcribe", None) in admin.jobs(lecture)
    fill(tmp_path, {"talk.en.vtt": ENGLISH})
    ingest(campus, tmp_path)
    first = admin.get(f"{track(lecture, 'es')}/versions")[-1]["id"]
    admin("POST", f"{track(lecture, 'es')}/versions/{first}/restore", {})
    admin.edit(lecture, "en", 1, text="We talk about the sun.")
    campus.work("translate")
    assert admin.texts(lecture, "es") == list(SPANISH)
    assert [cue.get("flag") for cue in admin.cues(lecture, "es")] == [None, "outdated", None]


@on_sqlite
def test_what_aulari_wrote_stays_automatic_and_follows_corrections(campus, tmp_path):
    admin = campus.person("administrator")
    subtitled(tmp_path)
    lecture = ingest(campus, tmp_path, "--state", "published")[0]["talk.wav"]["lecture_id"]
    assert states(admin, lecture) == {"en": "automatic", "es": "automatic"}
    admin.edit(lecture, "en", 1, text="We talk about the sun.")
    admin.set_state(lecture, "en", "reviewed")
    campus.work("translate", "measure")
    assert admin.texts(lecture, "es") == list(SPANISH)
    assert [cue.get("flag") for cue in admin.cues(lecture, "es")] == [None, "outdated", None]
    transcript = admin.get(f"/api/lectures/{lecture}")["tracks"][0]
    assert transcript["measured_error"] == pytest.approx(100 / 14, abs=0.01)  # One word of 14.


@on_sqlite
def test_a_translation_of_a_transcript_since_corrected_is_made_again(campus, tmp_path):
    admin, corrected = campus.person("administrator"), (ENGLISH[0], "Good morning.", ENGLISH[2])
    subtitled(tmp_path)
    fill(tmp_path, {"talk.en.srt": corrected})
    os.utime(tmp_path / "talk.en.srt", (0, 0))
    lecture = ingest(campus, tmp_path)[0]["talk.wav"]["lecture_id"]
    fresh = admin.upload(campus.course(languages=["es"]), {"en": vtt(*corrected)})
    campus.work("translate")
    assert states(admin, lecture) == {"en": "reviewed", "es": "automatic"}
    assert admin.texts(lecture, "en") == list(corrected)
    assert admin.texts(lecture, "es") == admin.texts(fresh, "es")


@on_sqlite
def test_a_wrong_call_imports_nothing(campus, tmp_path):
    fill(tmp_path, {"talk.wav": None})
    for cause, *options in [
        ("does not translate fr", "--to", "es,fr"),
        ("--course is empty", "--course", " "),
        ("does not exist", tmp_path / "absent"),
    ]:
        with pytest.raises(InputError, match=cause):
            ingest(campus, tmp_path, *options)
    assert not rows_of(campus.site, tables.courses)
