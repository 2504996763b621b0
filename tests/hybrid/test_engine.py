"""One file for all that needs the trained hybrid, so that only one process trains it."""

import json
import shutil

import pytest

import aulari
from aulari.corpus.files import ParallelText

SOURCES = ["The red planet is small.", "Look at the old lens.", "The room holds 73 people."]
WANTED = ["El planeta rojo es pequeño.", "Mira la lente vieja.", "La sala acoge a 73 personas."]


@pytest.fixture(scope="module")
def hybrid(hybrid_model):
    return aulari.load(hybrid_model, threads=1)


def test_it_translates_and_keeps_what_must_be_copied(hybrid):
    assert hybrid.translate(SOURCES) == WANTED
    assert hybrid.translate("Look at <b>notes_2.txt</b>.\t") == "Mira <b>notes_2.txt</b>.\t"


def test_a_score_is_the_weighted_sum_of_the_features(hybrid):
    weights, [listed] = hybrid.describe()["weights"], hybrid.nbest(SOURCES[:1], 5)
    assert len({each.text for each in listed}) == 5
    assert [each.score for each in listed] == sorted((each.score for each in listed), reverse=True)
    for each in listed:
        total = sum(weights[name] * value for name, [value] in each.features.items())
        assert each.score == pytest.approx(total, abs=1e-3)
    [forced] = hybrid.score(SOURCES[:1], [listed[0].text])
    assert listed[0].features["Forward"] == pytest.approx(
        forced.features["LogProbability0"], abs=0.2
    )


def test_a_corrected_term_carries_over_and_can_be_taken_back(hybrid):
    course = hybrid.with_memory()
    course.learn("The cold room is old.", "La aula fría es vieja.")
    assert course.translate(SOURCES[2]) == "La aula acoge a 73 personas."
    assert hybrid.translate(SOURCES[2]) == WANTED[2]
    assert course.forget("The cold room is old.")
    assert course.translate(SOURCES[2]) == WANTED[2]


def test_a_glossary_is_kept_to(hybrid, tmp_path):
    (tmp_path / "terms.csv").write_text("en,es\nlens,lupa\n")
    assert "lupa" in hybrid.with_glossary(tmp_path / "terms.csv").translate(SOURCES[1])


def test_adapting_teaches_every_part(hybrid_model, toy, tmp_path):
    course = ParallelText(
        toy.source[:250], [line.replace("sala", "aula") for line in toy.target[:250]]
    )
    new = aulari.adapt(hybrid_model, course, output=tmp_path / "new", minutes=5, threads=1)
    assert new.translate(SOURCES) == [line.replace("sala", "aula") for line in WANTED]
    old = aulari.load(hybrid_model).describe()
    for part in "phrase", "forward", "backward":
        assert new.describe()[part] != old[part]


def test_info_describes_its_parts(run, hybrid_model):
    said = run("info", hybrid_model).stdout
    assert all(part in said for part in ["hybrid system", "Phrase pairs", "backward part"])


def test_damage_is_named_and_force_replaces_only_a_model(hybrid, hybrid_model, tmp_path):
    folder = shutil.copytree(hybrid_model, tmp_path / "copy")
    hybrid.save(folder, force=True)
    (folder / "forward/notes.txt").write_text("mine")
    with pytest.raises(aulari.InputError, match=r"notes\.txt, which is not a model's"):
        hybrid.save(folder, force=True)
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["weights"]["Backward"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(aulari.InputError, match="damaged"):
        aulari.load(folder)
