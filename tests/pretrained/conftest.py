"""Tiny models laid out as the public ones are, and a stand-in for the hub that serves them."""

import hashlib
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import pytest

import aulari
from tests.conftest import lacking

WORDS = {
    "en": ("the", "cat dog house", "red big old", "sleeps falls"),
    "es": ("un", "gato perro piso", "rojo grande viejo", "duerme cae"),
    "fr": ("le", "chat chien logis", "rouge grand vieux", "dort tombe"),
    "it": ("il", "gatto cane tetto", "rosso grosso vecchio", "dorme cade"),
}
SHAPE = {
    "d_model": 64,
    "dropout": 0.0,
    "attention_dropout": 0.0,
    "scale_embedding": True,
    "max_position_embeddings": 128,
    **{f"{side}_layers": 1 for side in ("encoder", "decoder")},
    **{f"{side}_layerdrop": 0.0 for side in ("encoder", "decoder")},
    **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
    **{f"{side}_ffn_dim": 64 for side in ("encoder", "decoder")},
}


def sentences(language):
    """The same 18 sentences in each language. Only English puts the adjective first."""
    article, *choices = WORDS[language]
    form = "{0} {2} {1} {3}." if language == "en" else "{0} {1} {2} {3}."
    return [form.format(article, *words) for words in product(*map(str.split, choices))]


def learn_pieces(path, languages, kind="unigram"):
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    lines = [line for language in languages for line in sentences(language)]
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, " ".join("abcdefghijklmnopqrstuvwxyz0123456789,")]),
        model_writer=model,
        model_type=kind,
        vocab_size=150,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())
    processor = SentencePieceProcessor(model_proto=model.getvalue())
    return processor.id_to_piece(list(range(3, len(processor))))


def trained(model_class, config, examples, zero_row=None, until=0.02):
    """`examples` are pairs of lists of ids, which it learns by heart."""
    import torch
    from torch.nn.utils.rnn import pad_sequence

    torch.manual_seed(1)
    torch.set_num_threads(1)
    model = model_class(config)
    sources, targets = (
        pad_sequence([torch.tensor(ids) for ids in side], batch_first=True, padding_value=padding)
        for side, padding in zip(
            zip(*examples, strict=True), (config.pad_token_id, -100), strict=True
        )
    )
    optimiser = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 4e-3)
    for _ in range(500):
        loss = model(sources, sources != config.pad_token_id, labels=targets).loss
        if loss < until:
            return model.eval()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(
            model.parameters(), 0.5
        )  # Or some processors never get there.
        optimiser.step()
        if zero_row is not None:
            model.get_input_embeddings().weight.data[zero_row] = 0
    raise AssertionError(f"The loss is still {loss}.")


def write_json(path, value):
    path.write_text(json.dumps(value))


def marian(folder, source, target, tags):
    """As on the hub: `</s>` first and a zero `<pad>` last, old settings, pickled weights."""
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    folder.mkdir(parents=True)
    pieces = learn_pieces(folder / "source.spm", [source]) + learn_pieces(
        folder / "target.spm", tags
    )
    names = dict.fromkeys(["</s>", "<unk>", *pieces, *filter(None, tags.values()), "<pad>"])
    write_json(folder / "vocab.json", {name: n for n, name in enumerate(names)})
    write_json(folder / "tokenizer_config.json", {"target_lang": target, "source_lang": source})
    pad = len(names) - 1
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0, "bos_token_id": 0}
    search = {"bad_words_ids": [[pad]], "num_beams": 4, "max_length": 512, "forced_eos_token_id": 0}
    settings = {**SHAPE, **ids, "vocab_size": len(names), "activation_function": "swish"}
    old = {"static_position_embeddings": True, "normalize_before": False, "model_type": "marian"}
    write_json(folder / "config.json", settings | search | old)
    write_json(folder / "generation_config.json", ids | search)
    tokenizer = MarianTokenizer.from_pretrained(folder)
    examples = [
        tokenizer(f"{tag} {text}".strip(), text_target=translation)
        for language, tag in tags.items()
        for text, translation in zip(sentences(source), sentences(language), strict=True)
    ]
    pairs = [(example["input_ids"], example["labels"]) for example in examples]
    model = trained(MarianMTModel, MarianConfig(**settings), pairs, zero_row=pad)
    weights = {name: value for name, value in model.state_dict().items() if "lm_head" not in name}
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "tf_model.h5").write_bytes(b"The same weights for another library.")


def many_to_many(folder, tokenizer, codes, size):
    from transformers import M2M100Config, M2M100ForConditionalGeneration

    pairs = []
    for target in "en", "fr":
        tokenizer.src_lang, tokenizer.tgt_lang = codes["es"], codes[target]
        batch = tokenizer(sentences("es"), text_target=sentences(target))
        pairs += zip(batch["input_ids"], batch["labels"], strict=True)
    config = M2M100Config(vocab_size=size, **SHAPE)
    # Nothing tells it which tag comes first, which costs log 2 in every 7 pieces.
    trained(M2M100ForConditionalGeneration, config, pairs, until=0.115).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The folders of the stand-in hub, under their names."""
    root = tmp_path_factory.mktemp("hub")
    marian(root / "Helsinki-NLP/opus-mt-es-en", "es", "en", {"en": ""})
    group = {"fr": ">>fra<<", "it": ">>ita<<"}
    marian(root / "Helsinki-NLP/opus-mt-tc-big-en-itc", "en", "itc", group)
    (root / "someone/bert").mkdir(parents=True)
    write_json(root / "someone/bert/config.json", {"model_type": "bert"})
    (root / "someone/bert/model.safetensors").write_bytes(b"Gigabytes.")
    return root


@pytest.fixture(scope="session")
def es_en(published):
    return published / "Helsinki-NLP/opus-mt-es-en"


@pytest.fixture(scope="session")
def en_itc(published):
    return published / "Helsinki-NLP/opus-mt-tc-big-en-itc"


@pytest.fixture(scope="session")
def m2m100(tmp_path_factory):
    from transformers import M2M100Tokenizer

    parts = tmp_path_factory.mktemp("parts")
    names = ["<s>", "<pad>", "</s>", "<unk>", *learn_pieces(parts / "spm", WORDS, "bpe")]
    write_json(parts / "vocab.json", {name: n for n, name in enumerate(names)})
    tokenizer = M2M100Tokenizer(str(parts / "vocab.json"), str(parts / "spm"))
    codes = {language: language for language in WORDS}
    # After the pieces come 100 languages and 8 words that only fill the table.
    return many_to_many(tmp_path_factory.mktemp("m2m100"), tokenizer, codes, len(names) + 108)


@pytest.fixture(scope="session")
def nllb(tmp_path_factory):
    from transformers import NllbTokenizer

    parts = tmp_path_factory.mktemp("parts")
    names = ["<s>", "<pad>", "</s>", "<unk>", *learn_pieces(parts / "spm", WORDS, "bpe")]
    cuts = [(name[:at], name[at:]) for name in names[4:] for at in range(1, len(name))]
    merges = [cut for cut in cuts if set(cut) <= set(names)]
    tokenizer = NllbTokenizer({name: n for n, name in enumerate(names)}, merges)
    codes = {"es": "spa_Latn", "en": "eng_Latn", "fr": "fra_Latn"}
    return many_to_many(tmp_path_factory.mktemp("nllb"), tokenizer, codes, len(tokenizer) + 2)


@pytest.fixture(scope="session")
def t5():
    """The name of a real model, converted and ready."""
    name = "google-t5/t5-small"
    try:
        aulari.load(name, target="de")
    except aulari.InputError as error:
        if "Hugging Face:" not in str(error):
            raise
        lacking(f"needs T5: {error}")
    return name


@pytest.fixture(scope="session")
def own_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def cache(own_cache, monkeypatch):
    """Keeps the tiny models out of the user's cache."""
    monkeypatch.setenv("AULARI_CACHE", str(own_cache))
    return own_cache


@pytest.fixture
def in_floats(monkeypatch):
    """Without VNNI, a processor's 8-bit sums saturate, which moves a tiny model's scores a lot."""
    import ctranslate2

    usual = ctranslate2.Translator
    monkeypatch.setattr(
        ctranslate2, "Translator", lambda *a, **k: usual(*a, **k | {"compute_type": "float32"})
    )


class Hub(BaseHTTPRequestHandler):
    COMMIT = "1" * 40
    ROUTE = re.compile(r"(/api/models)?/([^/]+/[^/?]+)(?:/(tree|revision|resolve)/\w+)?/?([^?]*)")

    def do_HEAD(self):
        self.server.requests.append(self.path)
        route = self.ROUTE.match(self.path)
        folder = self.server.root / route[2]
        body, found = b"", folder.is_dir()
        if found and route[3] == "resolve":
            body = (folder / route[4]).read_bytes()
        elif found:
            files = [
                {"type": "file", "path": path.name, "size": path.stat().st_size, "oid": "0" * 40}
                for path in folder.iterdir()
            ]
            names = [{"rfilename": file["path"]} for file in files]
            about = {"id": route[2], "sha": self.COMMIT, "siblings": names}
            body = json.dumps(files if route[3] == "tree" else about).encode()
        self.send_response(200 if found else 401)
        self.send_header(
            *("X-Repo-Commit", self.COMMIT) if found else ("X-Error-Code", "RepoNotFound")
        )
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(published, cache, monkeypatch):
    """Points the commands that a test runs at the stand-in, and lists what they ask of it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.root, server.requests = published, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(cache / "huggingface"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN":
            monkeypatch.delenv(name, raising=False)
        yield server.requests
        server.shutdown()
