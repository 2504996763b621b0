import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from aulari.server.records import saving
from aulari.server.records.lectures import find_lecture
from aulari.server.records.tracks import get_track
from tests.server.campus import track, vtt


@pytest.fixture
def desk(campus):
    """Two reviewers, a lecture, and its three cues as both have loaded them."""
    course = campus.course()
    one, other = campus.person("reviewer", course), campus.person("reviewer", course)
    lecture = one.upload(course, {"en": vtt("One.", "Two.", "Three.")})
    return (
        one,
        other,
        lecture,
        [{"id": cue["id"], "base": cue["revision"]} for cue in one.cues(lecture, "en")],
    )


def test_reviewers_of_different_cues_do_not_get_in_each_others_way(desk):
    one, other, lecture, cues = desk
    seen = other.get(track(lecture, "en"))["revision"]
    one.save(lecture, "en", cues[0] | {"text": "First."}, sitting={"id": "a", "seconds": 1})
    answer = other.save(lecture, "en", cues[2] | {"deleted": True}, since=seen)
    assert one.texts(lecture, "en") == ["First.", "Two."]
    news = {cue["id"]: (cue.get("text"), cue["author"]) for cue in answer["cues"]}
    assert news == {cues[0]["id"]: ("First.", one.name), cues[2]["id"]: (None, other.name)}
    assert (answer["others"], answer["state"]) == ([one.name], "in_review")


@pytest.mark.parametrize("first", [{"text": "Mine."}, {"end": 1.5}, {"deleted": True}])
@pytest.mark.parametrize(
    "second", [{"text": "Yours."}, {"start": 0.5}, {"start": 0, "end": 1, "text": "New."}]
)
def test_a_save_over_an_unseen_change_is_refused_whole(desk, first, second):
    one, other, lecture, cues = desk
    one.save(lecture, "en", cues[0] | first)
    before = one.cues(lecture, "en")
    clash = other.save(lecture, "en", cues[1] | {"text": "Also."}, cues[0] | second, status=409)
    assert [(cue["id"], cue["author"]) for cue in clash["cues"]] == [(cues[0]["id"], one.name)]
    assert one.cues(lecture, "en") == before


def test_two_people_who_split_a_cue_alike_do_not_double_its_second_half(desk):
    one, other, lecture, cues = desk
    first, second = cues[0] | {"end": 1, "text": "O"}, {"start": 1, "end": 2, "text": "ne."}
    one.save(lecture, "en", first, second | {"id": "a"})
    other.save(lecture, "en", first, second | {"id": "b"}, status=409)


def test_a_deleted_cue_comes_back_with_the_revision_of_its_deletion(desk):
    one, _, lecture, cues = desk
    [gone] = one.save(lecture, "en", cues[0] | {"deleted": True})["cues"]
    one.save(
        lecture,
        "en",
        {"id": gone["id"], "base": gone["revision"], "start": 0, "end": 1, "text": "Back."},
    )
    assert one.texts(lecture, "en") == ["Back.", "Two.", "Three."]


def test_a_save_that_is_sent_twice_takes_effect_once(desk):
    one, _, lecture, cues = desk
    changes = (
        cues[0] | {"text": "A"},
        cues[1] | {"deleted": True},
        {"id": "new", "start": 20, "end": 21, "text": "B"},
    )
    first, again = (
        one.save(lecture, "en", *changes, since=1, sitting={"id": "s", "seconds": 12}) for _ in "12"
    )
    assert first == again and again["review_seconds"] == 12
    assert one.texts(lecture, "en") == ["A", "Three.", "B"]


def test_review_time_adds_up_sittings_but_no_more_than_can_have_passed(desk):
    one, other, lecture, _ = desk
    one.save(
        lecture, "en", sitting={"id": "early", "seconds": 500}
    )  # It is reviewed, so this is none.
    one.set_state(lecture, "en", "in_review")
    one.save(lecture, "en", sitting={"id": "a", "seconds": 30})
    other.save(lecture, "en", sitting={"id": "b", "seconds": 5})
    assert one.save(lecture, "en", sitting={"id": "a", "seconds": 40})["review_seconds"] == 45
    assert one.save(lecture, "en", sitting={"id": "a", "seconds": 90_000})["review_seconds"] < 200


def test_ticking_a_cue_off_blocks_nobody_and_unpublishes_nothing(desk):
    one, other, lecture, cues = desk
    one.publish(lecture, "en")
    assert one.save(lecture, "en", cues[0] | {"checked": True})["state"] == "published"
    other.save(lecture, "en", cues[0] | {"text": "Changed."})


def test_of_simultaneous_saves_to_one_cue_exactly_one_wins(campus, desk):
    one, _, lecture, cues = desk

    def save(number):
        try:
            with campus.site.database.write() as connection:
                find_lecture(connection, lecture, hold=True)
                change = saving.Change(**cues[0], text=f"Writer {number}")
                return (
                    saving.save(connection, get_track(connection, lecture, "en"), "a", [change])
                    and change.text
                )
        except saving.Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        [winner] = filter(None, pool.map(save, range(8)))
    assert one.texts(lecture, "en")[0] == winner


def test_following_the_changes_gives_what_loading_again_does(desk):
    one, other, lecture, _ = desk
    chance, draft = random.Random(1), other.get(track(lecture, "en"))
    known, seen = {cue["id"]: cue for cue in draft["cues"]}, draft["revision"]
    for step in range(30):
        cue = chance.choice(one.cues(lecture, "en"))
        old, new = (
            {"id": cue["id"], "base": cue["revision"]},
            {"id": f"n{step}", "start": step, "end": step + 1, "text": "x"},
        )
        changes = [
            [new],
            [old | {"deleted": True}, new],
            [old | {"text": str(step)}],
            [old | {"checked": True}],
        ]
        one.save(lecture, "en", *chance.choice(changes))
        if chance.random() < 0.4 or step == 29:
            news = other.get(track(lecture, "en"), since=seen)
            known, seen = known | {cue["id"]: cue for cue in news["cues"]}, news["revision"]
    assert {id: cue for id, cue in known.items() if "deleted" not in cue} == {
        cue["id"]: cue for cue in one.cues(lecture, "en")
    }


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("if x < 3 && y > 2", "if x &lt; 3 &amp;&amp; y &gt; 2"),
        ("the <i>red</i> one", "the <i>red</i> one"),
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
        ("&lt;b&gt; is bold", "&lt;b&gt; is bold"),
        ("a\n\n00:09.000 --> 00:10.000\nb", "a\n00:09.000 --&gt; 00:10.000\nb"),
    ],
)
def test_what_is_typed_comes_back_as_typed_and_stays_text_in_a_file(campus, desk, typed, written):
    one, _, lecture, cues = desk
    one.save(lecture, "en", cues[0] | {"text": typed})
    assert one.cues(lecture, "en")[0]["text"] == typed
    file = one.get(f"/api/lectures/{lecture}/subtitles/en.vtt", draft=True)
    assert f"00:00:02.800\n{written}\n\n" in file
    again = one.upload(one.get("/api/courses")[0]["id"], {"en": file.encode()})
    assert one.texts(again, "en")[0] == " ".join(typed.split())
