"""Each family, held to transformers."""

import json
import os
import shutil

import pytest

import aulari
from aulari import InputError
from aulari.pretrained import PretrainedModel
from aulari.text.tokens import tokenize

SPANISH = ["un gato rojo duerme.", "un piso viejo cae."]
ENGLISH = ["the red cat sleeps.", "the old house falls."]
FRENCH = ["le chat rouge dort.", "le logis vieux tombe."]
ITALIAN = ["il gatto rosso dorme.", "il tetto vecchio cade."]
REAL = ["The house is wonderful.", "Hello, how are you?"]
GERMAN = ["Das Haus ist wunderbar.", "Hallo, wie sind Sie?"]

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

FAMILIES = [
    ("es_en", None, None, SPANISH, ENGLISH, "", {}),
    ("en_itc", None, "fr", ENGLISH, FRENCH, ">>fra<< ", {}),
    ("en_itc", "ENG", "it-IT", ENGLISH, ITALIAN, ">>ita<< ", {}),
    ("m2m100", "es", "fr", SPANISH, FRENCH, "", {"src_lang": "es", "tgt_lang": "fr"}),
    ("nllb", "es", "en", SPANISH, ENGLISH, "", {"src_lang": "spa_Latn", "tgt_lang": "eng_Latn"}),
    ("t5", None, "de", REAL, GERMAN, "translate English to German: ", {}),
]


@pytest.mark.parametrize(
    ("family", "source", "target", "texts", "expected", "prompt", "languages"), FAMILIES
)
def test_pieces_translations_and_scores_are_those_of_transformers(
    request, family, source, target, texts, expected, prompt, languages
):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = original = request.getfixturevalue(family)
    if family == "t5":
        from aulari.pretrained.model import _download

        original = _download(name)
    else:
        request.getfixturevalue("cache")
        request.getfixturevalue("in_floats")
    translator = aulari.load(name, source=source, target=target, threads=1)
    tokenizer = AutoTokenizer.from_pretrained(original, **languages)
    model = AutoModelForSeq2SeqLM.from_pretrained(original)

    for text in [*texts, "quizzical, 1,250 cats"]:
        pieces = translator.engine._source(tokenize(text)).pieces
        assert pieces == tokenizer.convert_ids_to_tokens(tokenizer(prompt + text)["input_ids"])

    tags = 1 if languages else 0

    def log_probability(text, translation):
        batch = tokenizer(prompt + text, text_target=translation, return_tensors="pt")
        every = model(**batch).logits[0].log_softmax(-1).gather(1, batch["labels"].T)
        return every[tags:].sum().item(), len(every) - tags

    for text, right, found in zip(
        texts, expected, translator.translate_aligned(texts), strict=True
    ):
        batch = tokenizer(prompt + text, text_target=right, return_tensors="pt")
        labels = batch.pop("labels")
        first = labels[0, 0].item() if tags else None
        generated = model.generate(**batch, num_beams=4, max_length=30, forced_bos_token_id=first)
        written = generated[0, 1 + tags :]
        assert found.text == right == tokenizer.decode(written, skip_special_tokens=True)
        total, length = log_probability(text, right)
        assert found.features["Length0"] == [length]
        assert found.score == pytest.approx(total / length, abs=0.05)

    for text, scored in zip(texts, translator.score(texts, expected[::-1]), strict=True):
        total, length = log_probability(text, scored.text)
        assert scored.score == pytest.approx(total / length, rel=0.05)


def test_attention_links_far_better_than_position(t5, shared):
    from aulari.align.gold import read_gold, score_links
    from aulari.neural.links import links_by_position

    folder = shared / "alignment/hansards"
    english, french = (
        (folder / f"dev.original.{side}").read_text("utf-8").splitlines() for side in ("en", "fr")
    )
    lengths = [(len(a.split()), len(b.split())) for a, b in zip(english, french, strict=True)]
    gold = read_gold(folder / "dev.gold", lengths)
    scored = aulari.load(t5, target="fr", threads=1).score(english, french)
    assert score_links([pair.links for pair in scored], gold).aer < 30
    assert score_links([links_by_position(*pair) for pair in lengths], gold).aer > 55


def test_a_model_whose_attention_follows_nothing_links_by_position(es_en, cache):
    [found] = aulari.load(es_en).translate_aligned(SPANISH[:1])
    assert found.links == [(0, 0), (1, 1), (2, 2), (3, 3)]


def test_characters_that_the_vocabulary_lacks_come_through(t5):
    translation = aulari.load(t5, target="de", threads=1).translate(
        "Mr. Muñoz went to Москва yesterday 😀 and bought 5 m² of land, {free} of </s>."
    )
    assert all(part in translation for part in ["Muñoz", "Москва", "😀", "m²", "{", "}", "</s>"])
    assert "gestern" in translation


@pytest.mark.parametrize(
    ("family", "languages", "message"),
    [
        ("es_en", {"target": "eu"}, "does not translate to eu, only to en"),
        ("es_en", {"source": "ca"}, "does not translate from ca, only from es"),
        ("en_itc", {}, "Give --to. It knows fr, it"),
        ("m2m100", {"target": "en"}, "Give --from"),
        ("m2m100", {"source": "es", "target": "eu"}, "not translate to eu, only to af, .* 70 more"),
    ],
)
def test_a_missing_or_unknown_language_is_named(request, cache, family, languages, message):
    with pytest.raises(InputError, match=message):
        aulari.load(request.getfixturevalue(family), **languages)


@pytest.mark.parametrize(
    ("language", "tag"),
    [
        ("eu", "eus_Latn"),
        ("ar", "arb_Arab"),
        ("fa", "pes_Arab"),
        ("no", "nob_Latn"),
        ("pt-BR", "por_Latn"),
        ("tl", "tgl_Latn"),
        ("zh", "zho_Hans"),
        ("zh-TW", "zho_Hant"),
    ],
)
def test_a_language_finds_its_tag(nllb, cache, language, tag):
    assert PretrainedModel.open(nllb).direction("es", language).prefix == (tag,)


def test_a_model_for_the_pair_goes_before_one_of_many_languages(es_en, nllb, cache):
    names = {
        target: aulari.load([nllb, es_en], source="es", target=target).describe()["name"]
        for target in ("en", "fr")
    }
    assert names == {"en": str(es_en), "fr": str(nllb)}


def test_long_input_is_cut_to_fit_and_is_too_long_to_score(es_en, cache):
    translator, long = aulari.load(es_en), " ".join(["un gato rojo duerme, un piso viejo cae"] * 20)
    assert len(translator.translate(long).split()) > 80
    with pytest.raises(InputError, match=r"more than .* can read"):
        translator.score([long], ["the"])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_model_runs_no_code_and_a_failure_leaves_nothing_behind(es_en, tmp_path, monkeypatch):
    import torch

    monkeypatch.setenv("AULARI_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(es_en, tmp_path / "model")
    weights = torch.load(folder / "pytorch_model.bin")
    torch.save(weights | {"extra": Trap(tmp_path / "ran")}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="hold more than tensors"):
        aulari.load(folder)
    torch.save({k: v for k, v in weights.items() if "fc1" not in k}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"weights lack .*fc1"):
        aulari.load(folder)
    assert not list(tmp_path.glob("cache/translators/*"))

    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "own.py").write_text(f"import os; os.mkdir({str(tmp_path / 'ran')!r})")
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config))
    assert aulari.load(folder).translate(SPANISH) == ENGLISH
    assert not (tmp_path / "ran").exists()
