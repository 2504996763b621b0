"""Timing the training of two neural toolkits, eole and JoeyNMT, each at its best settings.

Both train the same two models, with tied embeddings over a joint BPE vocabulary of 8,000, dropout
and label smoothing of 0.1, and Adam, on batches of about 2,000 target tokens sorted by length:

- `transformer`: pre-norm, 3 + 3 layers, width 256, feed-forward 1,024, four heads.
- `lstm`: one layer on each side, width 256 (128 each way in the encoder), general attention and
  input feeding.

A peer runs as its own command, on text that is already split into pieces, and logs every step. Its
user and system CPU time is read from Linux's /proc as each line arrives. The rate is that of the
whole steps after the first few, and the peer is stopped before it validates or saves anything.
Tokens are those of the target, with the end of sentence and without padding.
"""

import io
import json
import os
import random
import re
import shlex
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import sentencepiece

from benchmarks.corpora import Corpus, emptied, read, write
from benchmarks.options import Options
from benchmarks.report import remark

Kind = Literal["transformer", "lstm"]
Pair = tuple[list[str], list[str]]
Config = dict[str, object]

VOCABULARY = 8000
BATCH_TOKENS = 2000
WIDTH = 256
LAYERS = 3
FEED_FORWARD = 1024
HEADS = 4
DROPOUT = 0.1
SMOOTHING = 0.1
LEARNING_RATE = 0.0005

WARM_UP_STEPS = 3
CPU_SECONDS = 36  # For one measurement, with its start-up. The step under way is finished.
KEEP_MEMORY = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(1 << 32))

_NEVER = 10**6  # Steps.
_EOLE_PADDING = 1.07  # It sorts by the source, so some padding remains. Measured on Multi30k.


@dataclass(frozen=True)
class Throughput:
    tokens_a_second: float  # Target tokens for each CPU second of steady training.
    peak_bytes: int  # Resident.
    parameters: int


def eole_throughput(
    kind: Kind, corpus: Corpus, options: Options, *, tuned_allocator: bool
) -> Throughput | None:
    """With `tuned_allocator`, glibc keeps the memory that is freed, which saves page faults."""
    program = options.peer("eole")
    if not program:
        return None
    remark(f"Timing eole's {kind}" + (" with the allocator tuned" if tuned_allocator else ""))
    folder = emptied(options.folder(f"eole-{kind}"))
    vocabulary, pairs = _pieces(corpus, options)
    _write_text(folder, vocabulary, pairs)
    write(folder / "config.yaml", [json.dumps(_eole_config(kind, pairs), indent=2)])

    def tokens(line: str) -> int | None:
        step = re.search(r"Step +\d+.* bsz: +\d+/ *(\d+)/", line)  # Source, target, sentences.
        return int(step[1]) if step else None

    command = [program, "train", "-config", "config.yaml"]
    return _watch(command, folder, options.threads, tokens, KEEP_MEMORY if tuned_allocator else {})


def joeynmt_throughput(kind: Kind, corpus: Corpus, options: Options) -> Throughput | None:
    """JoeyNMT neither sorts by length nor logs a step's tokens.

    So it is given the text in the order of ready-made batches, and is told not to shuffle.
    """
    program = options.peer("joeynmt")
    if not program:
        return None
    remark(f"Timing JoeyNMT's {kind}")
    folder = emptied(options.folder(f"joeynmt-{kind}"))
    vocabulary, pairs = _pieces(corpus, options)
    size = _batch_size(pairs, _joeynmt_length)
    batches = _joeynmt_batches(pairs, size)
    _write_text(folder, vocabulary, [pair for batch in batches for pair in batch])
    write(folder / "config.yaml", [json.dumps(_joeynmt_config(kind, size), indent=2)])

    def tokens(line: str) -> int | None:
        step = re.search(r"Step: +(\d+), Batch Loss", line)
        return _target_tokens(batches[(int(step[1]) - 1) % len(batches)]) if step else None

    command = [program, "train", "config.yaml", "--skip-test"]
    return _watch(command, folder, options.threads, tokens, {})


def _eole_config(kind: Kind, pairs: list[Pair]) -> Config:
    models: dict[Kind, Config] = {
        "transformer": {
            "architecture": "transformer",
            "layers": LAYERS,
            "heads": HEADS,
            "transformer_ff": FEED_FORWARD,
            "embeddings": {"word_vec_size": WIDTH},
        },
        "lstm": {
            "architecture": "custom",  # "rnn" would make the encoder read one way only.
            "layers": 1,
            "input_feed": 1,
            "embeddings": {"word_vec_size": WIDTH, "position_encoding_type": None},
            "encoder": {"encoder_type": "brnn", "rnn_type": "LSTM"},
            "decoder": {"decoder_type": "rnn", "rnn_type": "LSTM", "global_attention": "general"},
        },
    }
    return {
        "seed": 1,
        "report_every": 1,
        "data": {"train": {"path_src": "train.src", "path_tgt": "train.trg"}},
        "src_vocab": "vocabulary",
        "src_vocab_size": VOCABULARY,
        "share_vocab": True,
        "model": {
            **models[kind],
            "hidden_size": WIDTH,
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "generator_bias": False,
        },
        "training": {
            "compute_dtype": "bf16",
            "use_amp": False,  # The weights too, with Adam's sums compensated: a little faster.
            "self_attn_backend": "pytorch",
            "log_attention_entropy": False,
            "num_workers": 0,
            # The whole text is loaded and sorted before the first step.
            "bucket_size": len(pairs),
            "batch_type": "tokens",
            "batch_size": round(_batch_size(pairs, _eole_length) * _EOLE_PADDING),
            "normalization": "tokens",
            "optim": "adam",
            "learning_rate": LEARNING_RATE,
            "max_grad_norm": 0,
            "param_init_method": "xavier_uniform",
            "dropout": [DROPOUT],
            "attention_dropout": [0.0],
            "label_smoothing": SMOOTHING,
            **dict.fromkeys(["train_steps", "valid_steps", "save_checkpoint_steps"], _NEVER),
        },
    }


def _joeynmt_config(kind: Kind, batch_size: int) -> Config:
    """JoeyNMT has only float32 on a CPU, and one rate of dropout for attention and the rest."""
    if kind == "transformer":
        encoder = decoder = {
            "type": "transformer",
            "num_layers": LAYERS,
            "num_heads": HEADS,
            "hidden_size": WIDTH,
            "ff_size": FEED_FORWARD,
            "layer_norm": "pre",
        }
    else:
        lstm = {"type": "recurrent", "rnn_type": "lstm", "num_layers": 1}
        encoder = {**lstm, "hidden_size": WIDTH // 2, "bidirectional": True}
        decoder = {
            **lstm,
            "hidden_size": WIDTH,
            "attention": "luong",
            "input_feeding": True,
            "init_hidden": "last",
            "hidden_dropout": DROPOUT,
        }
    embeddings = {"embedding_dim": WIDTH, "scale": kind == "transformer"}
    text = {"level": "word", "voc_file": "vocabulary"}
    return {
        "name": kind,
        "model_dir": "model",
        "use_cuda": False,
        "random_seed": 1,
        "data": {
            "train": "train",
            "dev": "train",  # Required, but never reached.
            "src": {"lang": "src", **text},
            "trg": {"lang": "trg", **text},
        },
        "model": {
            "initializer": "xavier_uniform",
            "embed_initializer": "xavier_uniform",
            "tied_embeddings": True,
            "tied_softmax": True,
            "encoder": {**encoder, "embeddings": embeddings, "dropout": DROPOUT},
            "decoder": {**decoder, "embeddings": embeddings, "dropout": DROPOUT},
        },
        "training": {
            "shuffle": False,
            "batch_type": "token",
            "batch_size": batch_size,
            "normalization": "tokens",
            "optimizer": "adam",
            "learning_rate": LEARNING_RATE,
            "scheduling": "exponential",  # One must be named, and this one can stand still.
            "decrease_factor": 1.0,
            "label_smoothing": SMOOTHING,
            "logging_freq": 1,
            **dict.fromkeys(["epochs", "validation_freq"], _NEVER),
        },
        "testing": {},
    }


def _eole_length(pair: Pair) -> int:
    return max(len(pair[0]), len(pair[1]) + 2)


def _joeynmt_length(pair: Pair) -> int:
    return max(map(len, pair)) + 1


def _target_tokens(pairs: list[Pair]) -> int:
    return sum(len(target) + 1 for _, target in pairs)


def _batch_size(pairs: list[Pair], length: Callable[[Pair], int]) -> int:
    """The peers measure a batch by its longer side, so BATCH_TOKENS is scaled to their measure."""
    return round(BATCH_TOKENS * sum(map(length, pairs)) / _target_tokens(pairs))


def _joeynmt_batches(pairs: list[Pair], size: int) -> list[list[Pair]]:
    """Sorted by length, cut where JoeyNMT will cut them again, and shuffled."""
    batches, batch = [], []
    for pair in sorted(pairs, key=lambda pair: (_joeynmt_length(pair), len(pair[1]))):
        batch.append(pair)
        if len(batch) * _joeynmt_length(pair) >= size:
            batches.append(batch)
            batch = []
    random.Random(1).shuffle(batches)
    return [*batches, batch] if batch else batches


def _pieces(corpus: Corpus, options: Options) -> tuple[list[str], list[Pair]]:
    """The vocabulary, less the four special symbols that a peer adds, and the training pairs."""
    source, target = (read(corpus.file("train", side)) for side in (corpus.source, corpus.target))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(source + target),
        model_writer=model,
        model_type="bpe",
        vocab_size=VOCABULARY,
        hard_vocab_limit=False,
        character_coverage=1.0,
        pad_id=3,
        num_threads=options.threads,
        minloglevel=2,
    )
    bpe = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    sides = (bpe.encode(side, out_type=str, num_threads=1) for side in (source, target))
    vocabulary = [bpe.id_to_piece(index) for index in range(4, len(bpe))]
    return vocabulary, [pair for pair in zip(*sides, strict=True) if all(pair)]


def _write_text(folder: Path, vocabulary: list[str], pairs: list[Pair]) -> None:
    write(folder / "vocabulary", vocabulary)
    write(folder / "train.src", (" ".join(source) for source, _ in pairs))
    write(folder / "train.trg", (" ".join(target) for _, target in pairs))


def _watch(
    command: Sequence[object],
    folder: Path,
    threads: int,
    tokens: Callable[[str], int | None],
    variables: Mapping[str, str],
) -> Throughput:
    """Runs a trainer for CPU_SECONDS. `tokens` reads a line of its log that ends a step.

    The command must be the trainer's process, or replace itself with it. Its log stays in `folder`.
    """
    words = list(map(str, command))
    dropped = {"PYTHONDONTWRITEBYTECODE", *KEEP_MEMORY}
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    limits = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS"], str(threads))
    log, counts, clock, peak = [], [], [], 0
    with subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env={**kept, **limits, **variables, "CUDA_VISIBLE_DEVICES": "", "PYTHONUTF8": "1"},
        encoding="utf-8",
        errors="replace",
    ) as trainer:
        try:
            for line in trainer.stdout:
                log.append(line.rstrip("\n"))
                if (count := tokens(line)) is None:
                    continue
                clock.append(_cpu_seconds(trainer.pid))
                counts.append(count)
                if clock[-1] >= CPU_SECONDS and len(counts) > WARM_UP_STEPS:
                    peak = _peak_bytes(trainer.pid)
                    break
        finally:
            trainer.kill()
    text = "\n".join(log)
    write(folder / "log", log)
    parameters = re.search(r"(?:number of parameters|Total params): (\d+)", text)
    if not peak or not parameters:
        raise SystemExit(f"{text[-3000:]}\nThis failed: {shlex.join(words)}")
    timed, seconds = counts[WARM_UP_STEPS:], clock[-1] - clock[WARM_UP_STEPS - 1]
    remark(f"{len(timed)} steps of {sum(timed) / len(timed):,.0f} tokens in {seconds:.1f} s")
    return Throughput(sum(timed) / seconds, peak, int(parameters[1]))


def _cpu_seconds(process: int) -> float:
    """User and system, of all its threads."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _peak_bytes(process: int) -> int:
    """Zero if it has ended."""
    peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return int(peak[1]) * 1024 if peak else 0
