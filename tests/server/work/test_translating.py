import pytest

from tests.server.campus import track, vtt

SPOKEN = "Open the book.", "The moon is very bright.", "We will see an example."
CORRECTED = "La luna brilla muchísimo."


@pytest.fixture
def desk(campus):
    course = campus.course(languages=["es"])
    reviewer = campus.person("reviewer", course)
    lecture = reviewer.upload(course, {"en": vtt(*SPOKEN)})
    campus.work()
    return reviewer, course, lecture


def translated(campus, reviewer, course, *texts):
    lecture = reviewer.upload(course, {"en": vtt(*texts)})
    campus.work("translate")
    return reviewer.texts(lecture, "es")


def test_a_transcript_is_translated_as_the_model_translates_it(desk, trained):
    reviewer, _, lecture = desk
    assert reviewer.texts(lecture, "es") == trained.translate(SPOKEN)
    assert reviewer.get(track(lecture, "es"))["state"] == "automatic"


def test_a_corrected_sentence_alone_is_translated_again(campus, desk, trained):
    reviewer, _, lecture = desk
    before = reviewer.cues(lecture, "es")
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    campus.work()
    after = reviewer.cues(lecture, "es")
    assert after[::2] == before[::2]
    assert after[1]["text"] == trained.translate("The sun is a star.")


def test_an_edited_translation_is_flagged_and_must_be_looked_at(campus, desk, trained):
    reviewer, _, lecture = desk
    reviewer.edit(lecture, "es", 1, text=CORRECTED)
    reviewer.publish(lecture, "es")
    seen = reviewer.get(track(lecture, "es"))["revision"]
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    reviewer.edit(lecture, "en", 2, text="Close the door.")
    campus.work()
    draft = reviewer.get(track(lecture, "es"))
    _, kept, remade = draft["cues"]
    assert (kept["text"], kept["flag"], remade["flag"]) == (CORRECTED, "outdated", "retranslated")
    assert kept["suggestion"] == trained.translate("The sun is a star.")
    assert (draft["state"], draft["outdated"], draft["is_published"]) == ("in_review", 1, True)
    assert reviewer.set_state(lecture, "es", "reviewed", status=409)["code"] == "outdated"

    tick = {"id": kept["id"], "base": kept["revision"], "checked": True}
    assert reviewer.save(lecture, "es", tick, since=seen)["outdated"] == 1  # It was not seen yet.
    assert reviewer.save(lecture, "es", tick, since=draft["revision"])["outdated"] == 0
    campus.work()
    reviewer.set_state(lecture, "es", "reviewed")
    assert not [cue for cue in reviewer.cues(lecture, "es") if "flag" in cue]


def test_an_imported_translation_counts_as_a_persons(campus, desk):
    reviewer, course, _ = desk
    lecture = reviewer.upload(course, {"en": vtt(*SPOKEN), "es": vtt("Uno.", "Dos.", "Tres.")})
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    campus.work()
    assert [(cue["text"], cue.get("flag")) for cue in reviewer.cues(lecture, "es")] == [
        ("Uno.", None),
        ("Dos.", "outdated"),
        ("Tres.", None),
    ]


def test_outdated_words_stay_flagged_through_undoing_splitting_and_merging(campus, desk):
    reviewer, _, lecture = desk
    reviewer.edit(lecture, "es", 1, text=CORRECTED)
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    campus.work()

    def change(*changes):
        cues = reviewer.cues(lecture, "es")
        named = (
            {"id": cues[n]["id"], "base": cues[n]["revision"]} | one if n is not None else one
            for n, one in changes
        )
        return reviewer.save(lecture, "es", *named)["outdated"]

    assert change((1, {"text": "El sol.", "checked": True})) == 0
    assert change((1, {"text": CORRECTED})) == 1
    half = {"id": "half", "start": 4, "end": 5.8, "text": "brilla muchísimo."}
    assert change((1, {"end": 4, "text": "La luna"}), (None, half)) == 2
    assert change((1, {"end": 5.8, "text": CORRECTED}), (2, {"deleted": True})) == 1
    assert change((0, {"end": 5.8, "text": f"Abre. {CORRECTED}"}), (1, {"deleted": True})) == 1
    campus.work()
    assert reviewer("GET", "/api/corrections?status=learnt") == []


def test_a_translation_that_has_not_followed_the_transcript_is_not_published(campus, desk):
    reviewer, _, lecture = desk
    reviewer.set_state(lecture, "es", "reviewed")
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    reviewer("POST", f"/api/jobs/{reviewer.jobs(lecture)['translate', 'es']['id']}/cancel")
    assert reviewer.set_state(lecture, "es", "published", status=409)["code"] == "translating"


def test_with_no_model_an_imported_translation_is_still_flagged(campus, desk):
    reviewer, course, _ = desk
    lecture = reviewer.upload(
        course, {"en": vtt(*SPOKEN), "fr": vtt("Un.", "Deux.", "Trois.")}, targets=""
    )
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    reviewer.save(lecture, "en", {"id": "new", "start": 10, "end": 11, "text": "Goodbye."})
    campus.work()
    assert [cue.get("flag") for cue in reviewer.cues(lecture, "fr")] == [None, "outdated", None]
    assert "does not translate fr" in reviewer.jobs(lecture)["translate", "fr"]["message"]
    reviewer.edit(lecture, "fr", 1, text="Le soleil.")
    reviewer.publish(lecture, "fr")


def test_a_translation_corrected_in_a_file_counts_as_edits(campus, desk):
    reviewer, _, lecture = desk
    before = reviewer.cues(lecture, "es")
    file = reviewer.get(f"/api/lectures/{lecture}/subtitles/es.srt", draft=True)
    reviewer(
        "PUT",
        track(lecture, "es") + "/file",
        files={"file": ("a.srt", file.replace(before[1]["text"], CORRECTED))},
    )
    campus.work()
    assert reviewer.cues(lecture, "es")[::2] == before[::2]
    [learnt] = reviewer("GET", "/api/corrections?status=learnt")
    assert (learnt["source"], learnt["target"]) == (SPOKEN[1], CORRECTED)


def test_a_silent_lecture_can_be_given_a_language_and_typed_by_hand(campus, desk, trained):
    reviewer, course, _ = desk
    lecture = reviewer.upload(course)
    campus.work()
    assert reviewer("PATCH", f"/api/lectures/{lecture}", {"language": "en-GB"})["tracks"] == []
    campus.work()
    reviewer.save(lecture, "en", {"id": "a", "start": 0, "end": 3, "text": SPOKEN[0]})
    campus.work()
    assert reviewer.texts(lecture, "es") == [trained.translate(SPOKEN[0])]
    reviewer("PATCH", f"/api/lectures/{lecture}", {"language": "es"}, 409)


def once(campus, action):
    def meanwhile():
        campus.meanwhile = lambda: None
        action()

    campus.meanwhile = meanwhile


def test_an_edit_made_while_the_model_works_is_not_replaced(campus, desk):
    reviewer, _, lecture = desk
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    once(campus, lambda: reviewer.edit(lecture, "es", 1, text=CORRECTED))
    campus.work()
    cues = reviewer.cues(lecture, "es")
    assert (len(cues), cues[1]["text"], cues[1]["flag"]) == (3, CORRECTED, "outdated")


def test_a_transcript_corrected_during_its_first_translation_is_followed(campus, desk, trained):
    reviewer, course, _ = desk
    lecture = reviewer.upload(course, {"en": vtt(*SPOKEN)})
    once(campus, lambda: reviewer.edit(lecture, "en", 0, text="Close the door."))
    campus.work("translate")
    assert reviewer.texts(lecture, "es")[0] == trained.translate("Close the door.")


def test_going_back_to_an_old_translation_keeps_up_with_the_transcript(campus, desk, trained):
    reviewer, _, lecture = desk
    reviewer.edit(lecture, "en", 1, text="The sun is a star.")
    campus.work()
    history = track(lecture, "es") + "/versions"
    reviewer("POST", f"{history}/{reviewer.get(history)[-1]['id']}/restore", {})
    assert reviewer.set_state(lecture, "es", "reviewed", status=409)["code"] == "translating"
    campus.work()
    assert reviewer.texts(lecture, "es") == trained.translate(reviewer.texts(lecture, "en"))


def test_a_correction_teaches_its_course_and_no_other(campus, desk, trained):
    reviewer, course, lecture = desk
    reviewer.edit(lecture, "es", 1, text=CORRECTED)
    campus.work()
    owner, plain = campus.person("administrator"), [trained.translate(SPOKEN[1])]
    assert translated(campus, owner, course, SPOKEN[1]) == [CORRECTED]
    assert translated(campus, owner, campus.course(languages=["es"]), SPOKEN[1]) == plain

    [learnt] = reviewer("GET", "/api/corrections?status=learnt")
    reviewer("PATCH", f"/api/corrections/{learnt['id']}", {"status": "rejected"})
    for text in "Otra cosa.", CORRECTED:
        reviewer.edit(lecture, "es", 1, text=text)
        campus.work()
    assert translated(campus, owner, course, SPOKEN[1]) == plain


def test_the_glossary_holds_in_its_course_and_is_never_overwritten_unseen(campus, desk):
    reviewer, course, _ = desk
    path = f"/api/courses/{course}/glossary"
    file = "Glosario\r\n\r\nInglés;Español\r\nmoon;satélite\r\n".encode("utf-16")
    assert reviewer("POST", path, files={"file": ("terms.csv", file)})["terms"] == [
        {"en": "moon", "es": "satélite"}
    ]
    assert "satélite" in translated(campus, reviewer, course, SPOKEN[1])[0]
    reviewer("PUT", path, {"revision": 0, "terms": [], "names": []}, 409)
    error = reviewer(
        "POST", path, status=400, files={"file": ("terms.csv", b"sun,sol\nsea,mar\n")}
    )["error"]
    assert error.startswith("terms.csv does not say which languages")
    reviewer("PUT", path, {"revision": 1, "terms": [], "names": []})
    assert "satélite" not in translated(campus, reviewer, course, SPOKEN[1])[0]


def test_a_review_is_measured_against_the_machines_latest_text(campus, desk):
    reviewer, _, lecture = desk
    reviewer.edit(lecture, "en", 0, text="Close the door.")
    campus.work()
    texts = reviewer.texts(lecture, "es")
    reviewer.edit(lecture, "es", 1, text=f"Uy uy {texts[1]}")
    reviewer.set_state(lecture, "es", "reviewed"), reviewer.set_state(lecture, "en", "reviewed")
    campus.work()
    words = len(" ".join(texts).split()) + 2
    assert reviewer.get(track(lecture, "es"))["measured_error"] == pytest.approx(100 * 2 / words)
    assert reviewer.get(track(lecture, "en"))["measured_error"] is None  # It was imported.
