"""The editor beside other people, the machine, and a bad connection."""

import re

from playwright.sync_api import expect

from aulari.server.web.calls import COOKIE
from tests.server.campus import track, vtt
from tests.server.pages.editing import Editing, new_lecture, times
from tests.server.pages.windows import barriers

TRACKS = re.compile("/tracks/")


def test_two_reviewers_never_overwrite_each_other_unasked(windows, live):
    lecture, lecturer, assistant = new_lecture(live, {"en": vtt("One", "Two halves", "Three")})
    editor = Editing.open(windows, lecturer, lecture)
    page = editor.page

    page.context.set_offline(True)
    editor.append(1, " mine")
    editor.put_caret(2, 3)
    editor.press("Mod+Enter")
    editor.append(4, " free")
    editor.press("Mod+S")
    editor.expect_status("Offline · 4 unsaved changes")
    assistant.edit(lecture, "en", 0, text="One theirs")
    assistant.edit(lecture, "en", 1, text="Two whole")
    assistant.save(lecture, "en", sitting={"id": "a", "seconds": 1})
    page.context.set_offline(False)

    # The third cue is saved, but no half of the split.
    editor.expect_status("Conflict · 3 unsaved changes")
    assert lecturer.texts(lecture, "en") == ["One theirs", "Two whole", "Three free"]
    expect(page.locator(".others")).to_have_text(f"Also here: {assistant.name}")
    editor.button("Mark as reviewed").click()
    expect(page.locator(".toast.failed")).to_be_visible()
    editor.button("Compare and choose").click()
    expect(editor.dialog.locator("td .text")).to_have_text(["One theirs", "One mine"])
    assert barriers(page) == []
    editor.button("Keep mine").click()
    expect(editor.dialog.locator("td .text")).to_have_text(["Two whole", "Two", "halves"])
    editor.button("Take theirs").click()
    expect(editor.dialog).to_be_hidden()
    editor.sync()
    assert lecturer.texts(lecture, "en") == ["One mine", "Two whole", "Three free"]

    assistant.edit(lecture, "en", 2, text="Three again")
    expect(editor.cue(3)).to_have_value("Three again")
    editor.press("Mod+Z", "Mod+Z", "Mod+Z")
    assert editor.texts() == ["One", "Two whole", "Three again"]


def test_edits_outlive_a_lost_answer_a_closed_page_and_a_session(windows, live):
    lecture, lecturer, assistant = new_lecture(live, {"en": vtt("One", "Two", "Three")})
    editor = Editing.open(windows, lecturer, lecture)
    page, context, sent = editor.page, editor.page.context, []

    def lose_the_first_answer(route):
        if route.request.method == "PATCH":
            sent.append(route.request.post_data)
            if len(sent) == 1:
                route.fetch()
                return route.abort()
        return route.continue_()

    page.route(TRACKS, lose_the_first_answer)
    editor.append(1, " a")
    editor.press("Mod+S")
    editor.expect_status("Offline · 1 unsaved change")
    editor.append(1, " b")
    editor.press("Mod+S")
    editor.expect_status("Saved")
    assert sent[0] == sent[1]
    assert lecturer.texts(lecture, "en")[0] == "One a b"
    assert lecturer.get(track(lecture, "en"))["review_seconds"] > 0
    page.unroute(TRACKS)

    context.clear_cookies()
    editor.append(2, " c")
    editor.append(3, " d")
    editor.sync("Signed out · 2 unsaved changes")
    page.route(TRACKS, lambda route: route.abort())
    assistant.edit(lecture, "en", 2, text="Three theirs")

    # A second tab leaves the first one's edits alone for as long as that is open.
    context.add_cookies([{"name": COOKIE, "value": lecturer.session, "url": live.url}])
    tab = context.new_page()
    tab.goto(page.url)
    second = Editing(tab)
    assert second.texts() == ["One a b", "Two", "Three theirs"]
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    with page.expect_event("close"):
        warning.value.accept()
    tab.reload()
    second.expect_status("Conflict · 1 unsaved change")
    assert second.texts() == ["One a b", "Two c", "Three d"]
    assert lecturer.texts(lecture, "en") == ["One a b", "Two c", "Three theirs"]

    second.button("Compare and choose").click()
    second.button("Keep mine").click()
    with tab.expect_response(lambda response: response.request.method == "PATCH"):
        tab.get_by_role("link", name="Back to the lecture").click()
    assert lecturer.texts(lecture, "en")[2] == "Three d"
    tab.wait_for_function("() => !Object.keys(localStorage).join().includes('unsaved')")


def test_a_translation_follows_its_transcript_and_keeps_what_a_person_wrote(windows, live):
    source = vtt("The house is big.", "The dog is small.", "The book is red.")
    lecture, lecturer, assistant = new_lecture(live, {"en": source}, targets="es")
    lecturer.wait_for_jobs(lecture)
    lecturer.edit(lecture, "es", 0, text="La casa es enorme.")
    editor = Editing.open(windows, lecturer, lecture, "es")
    page, before = editor.page, times(lecturer, lecture, "es")
    expect(editor.row(2).locator(".source")).to_have_text("The dog is small.")

    page.context.set_offline(True)
    editor.cue(2).fill("El perrito.")
    texts = ["The house is small.", "The dog is big.", "The book is small."]
    cues = zip(assistant.cues(lecture, "en"), texts, strict=True)
    assistant.save(lecture, "en", *({"id": c["id"], "base": 1, "text": text} for c, text in cues))
    assistant.wait_for_jobs(lecture)
    assert [cue["flag"] for cue in lecturer.cues(lecture, "es")][1:] == ["retranslated"] * 2
    page.context.set_offline(False)

    editor.expect_status("Saved")
    expect(editor.cue(2)).to_be_focused()
    assert lecturer.texts(lecture, "es")[:2] == ["La casa es enorme.", "El perrito."]
    assert times(lecturer, lecture, "es") == before
    expect(page.locator(".cue .source")).to_have_text(texts)
    expect(editor.row(3)).to_contain_text("Translated again")
    expect(editor.row(1)).to_contain_text("The transcript has changed")
    assert barriers(page) == []

    suggestion = lecturer.cues(lecture, "es")[0]["suggestion"]
    editor.press("Mod+Shift+D", "Alt+Enter", "Mod+D", "Enter")
    editor.sync()
    assert lecturer.texts(lecture, "es")[0] == " ".join(suggestion.split())
    assert not any("flag" in cue for cue in lecturer.cues(lecture, "es"))


SCRAMBLE = """async (path) => {
  const names = ["draft", "sync", "undo", "sitting", "operations"];
  const modules = await Promise.all(names.map((name) => import(`/static/editor/model/${name}.js`)));
  const { Draft, Sync, Undo, Sitting, split, merge } = Object.assign({}, ...modules);
  let seed = 1;
  const chance = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const track = await (await fetch(`/api${path}`)).json();
  const people = [0.001, 0.002].map((hair) => {
    const draft = new Draft(track, "reviewer");
    return { hair, draft, undo: new Undo(draft), sync: new Sync(path, draft, new Sitting()) };
  });
  const [reliable, typed, givenUp] = [fetch, [], []];
  window.fetch = async (...request) => {
    const luck = chance();
    const answer = luck > 0.1 && (await reliable(...request));
    return luck > 0.3 ? answer : Promise.reject(new TypeError());
  };
  const giveWay = ({ draft }) => draft.clashes().forEach((edits) => {
    givenUp.push(...edits.map(({ id }) => draft.get(id)?.text ?? ""));
    draft.discard(edits);
  });
  for (let step = 0; step < 200; step++) {
    const person = people[Math.floor(2 * chance())];
    const { draft, undo, sync, hair } = person;
    const [cue, deed] = [draft.cues[Math.floor(chance() * draft.cues.length)], chance()];
    const next = draft.beside(cue.id, 1);
    const halves = split(cue, Math.max(cue.text.indexOf(" "), 0), track.norm);
    if (deed < 0.4) undo.apply([{ id: cue.id, text: `${cue.text} t${typed.push(step)}` }]);
    else if (deed < 0.5 && halves) {
      halves[0].end -= hair; // Two people's splits are never quite the same.
      undo.apply(halves, { tied: true });
    } else if (deed < 0.57 && next) undo.apply(merge(cue, next, track.norm), { tied: true });
    else if (deed < 0.8) sync.now();
    else await sync.now().then(() => giveWay(person));
  }
  window.fetch = reliable;
  for (const person of [...people, ...people, ...people]) {
    await person.sync.now();
    giveWay(person);
  }
  return [typed.length, givenUp, people.map(({ draft }) => draft.cues.map((cue) => cue.text))];
}"""


def test_random_edits_on_a_bad_line_lose_and_double_no_word(windows, live):
    texts = [f"a{n} b{n} c{n}" for n in range(8)]
    lecture, lecturer, _ = new_lecture(live, {"en": vtt(*texts)})
    page = windows.open("/static/index.html", lecturer)
    count, given_up, shown = page.evaluate(SCRAMBLE, track(lecture, "en").removeprefix("/api"))

    stored = [cue["text"] for cue in lecturer.cues(lecture, "en")]
    words, typed = " ".join(stored).split(), {f"t{n + 1}" for n in range(count)}
    assert shown == [stored, stored]
    assert sorted(set(words) - typed) == sorted(" ".join(texts).split())
    assert len(words) == len(set(words))
    assert set() < typed - set(words) <= set(" ".join(given_up).split())
