"""The steps of a Whisper model: encoding a window, writing its text, and timing given text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aulari.runtime.devices import allow_avx512_in_ctranslate2
from aulari.runtime.languages import base_language
from aulari.runtime.onnx import cpu_session
from aulari.speech.adapted import decoder_folder, read_adapted
from aulari.speech.audio import RATE, Samples
from aulari.speech.windows import WINDOW_SECONDS, Window

CPU_ENCODER = "cpu/encoder.onnx"
"""In a converted model. The folder that it is in holds the decoder."""
MAX_TOKENS = 224
"""What Whisper can write for one window. It can read as many before them."""
MAX_WORKERS = 4
"""Batches decoded at once on a CPU, where one batch makes poor use of a second thread."""

# Whisper's own thresholds for a window that holds no speech (Radford et al. 2022, section 4.5).
NO_SPEECH_PROBABILITY = 0.6
LOW_LOG_PROBABILITY = -1.0

_CODES = {"fil": "tl", "jv": "jw", "nb": "no"}

Tokens = list[int]


class Encoded(NamedTuple):
    window: Window
    states: NDArray[Any]
    """(1500, width)."""


@dataclass(frozen=True)
class Piece:
    """Tokens that make a word or a mark, with times counted from the start of their window."""

    text: str
    tokens: Tokens
    start: float
    end: float
    log_probability: float = 0.0


class Whisper:
    """`voice` is always what `voice()` gave: a tokeniser that knows the language and the task."""

    def __init__(self, folder: Path, device: str, threads: int) -> None:
        import ctranslate2
        from faster_whisper import WhisperModel

        allow_avx512_in_ctranslate2()
        is_split = device == "cpu" and (folder / CPU_ENCODER).is_file()
        self.workers = min(threads, MAX_WORKERS) if is_split else 1
        self.batch = 4 if device == "cpu" else 16
        self._encoder = cpu_session(folder / CPU_ENCODER, threads) if is_split else None
        precision = "int8" if device == "cpu" else "float16"
        self._model = WhisperModel(
            str((folder / CPU_ENCODER).parent if is_split else folder),
            device,
            compute_type=precision,
            cpu_threads=threads // self.workers,
            num_workers=self.workers,
        )
        self._adapted = {
            code: ctranslate2.models.Whisper(
                str(decoder_folder(folder, code)),
                device,
                compute_type=precision,
                intra_threads=threads // self.workers,
                inter_threads=self.workers,
            )
            for code in read_adapted(folder).languages
        }
        self.is_multilingual: bool = self._model.model.is_multilingual
        if device == "cuda":  # Its libraries are looked for only on first use.
            self._states(np.zeros(RATE, np.float32))

    def voice(self, language: str, into_english: bool = False) -> Any:
        """None for a language that the model does not know."""
        from faster_whisper.tokenizer import Tokenizer

        code, pieces = whisper_code(language), self._model.hf_tokenizer
        if code not in self._model.supported_languages or not pieces.token_to_id(f"<|{code}|>"):
            return None
        task = "translate" if into_english else "transcribe"
        return Tokenizer(pieces, self.is_multilingual, task, code)

    def encode(self, window: Window) -> Encoded:
        return Encoded(window, self._states(window.samples()))

    def languages(self, encoded: Encoded) -> dict[str, float]:
        """The probability of each."""
        [ranking] = self._model.model.detect_language(_stacked([encoded]))
        return {token.strip("<|>"): probability for token, probability in ranking}

    def write(
        self, batch: Sequence[Encoded], voice: Any, beam: int = 1, before: str = ""
    ) -> list[Tokens]:
        """The text of each window, as if it followed `before`; none if it holds no speech."""
        original, decoder = self._model.model, self._decoder(voice)
        prompt = [*self._prompt(voice, before), voice.no_timestamps]
        if decoder is original:
            return [_text(one, voice) for one in _generate(original, batch, prompt, beam)]
        # An adapted decoder has heard nothing but speech, so the original takes what may be none.
        firsts = _generate(original, batch, prompt, length=len(prompt) + 1)
        return [
            [token for token in result.sequences_ids[0] if token < voice.eot]
            if first.no_speech_prob < NO_SPEECH_PROBABILITY
            else _text(_generate(original, [encoded], prompt, beam)[0], voice)
            for encoded, first, result in zip(
                batch, firsts, _generate(decoder, batch, prompt, beam), strict=True
            )
        ]

    def log_probabilities(
        self, encoded: Encoded, tokens: Tokens, voice: Any, before: str
    ) -> list[float]:
        """Of each token, if the window's text were `tokens` and followed `before`."""
        return _logs(self._forced(encoded, tokens, voice, before, frames=2))

    def align(self, encoded: Encoded, tokens: Tokens, voice: Any) -> list[Piece]:
        """When each word of `tokens` is said in the window, and how probable it is there."""
        if not tokens:
            return []
        frames = round(min(encoded.window.seconds, WINDOW_SECONDS) * self._model.frames_per_second)
        result = self._forced(encoded, tokens, voice, "", max(frames, 2))
        # The alignment is a path of (token, step) through the attention. It ends in an extra token.
        path = np.array(result.alignments)
        times = path[np.searchsorted(path[:, 0], range(len(tokens) + 1)), 1]
        times = (times / self._model.tokens_per_second).tolist()
        logs, pieces, first = _logs(result), [], 0
        for text, own in zip(*voice.split_to_word_tokens(tokens), strict=True):
            last = first + len(own)
            pieces.append(Piece(text, own, times[first], times[last], sum(logs[first:last])))
            first = last
        return pieces

    def _forced(
        self, encoded: Encoded, tokens: Tokens, voice: Any, before: str, frames: int
    ) -> Any:
        prompt = self._prompt(voice, before, room=2 * MAX_TOKENS - len(tokens) - 2)
        return self._decoder(voice).align(_stacked([encoded]), prompt, [tokens], frames)[0]

    def _decoder(self, voice: Any) -> Any:
        if self.is_multilingual and voice.task == voice.translate:
            return self._model.model
        return self._adapted.get(voice.language_code, self._model.model)

    def _prompt(self, voice: Any, before: str, room: int = MAX_TOKENS) -> Tokens:
        start: Tokens = voice.sot_sequence
        earlier = voice.encode(f" {before}")[: max(min(room, MAX_TOKENS) - len(start) - 2, 0)]
        return [voice.sot_prev, *earlier, *start] if before and earlier else start

    def _states(self, samples: Samples) -> NDArray[Any]:
        from ctranslate2 import StorageView
        from faster_whisper.audio import pad_or_trim

        features = pad_or_trim(self._model.feature_extractor(samples)[:, :-1])[None]
        features = np.ascontiguousarray(features)
        if self._encoder:
            [states] = self._encoder.run(None, {"features": features})
        else:
            states = self._model.model.encode(StorageView.from_array(features), to_cpu=True)
        return np.array(states).reshape(states.shape[1:])


def whisper_code(language: str) -> str:
    return _CODES.get(base_language(language), base_language(language))


def _generate(
    decoder: Any,
    batch: Sequence[Encoded],
    prompt: Tokens,
    beam: int = 1,
    length: int = 2 * MAX_TOKENS,
) -> Any:
    return decoder.generate(
        _stacked(batch),
        [prompt] * len(batch),
        beam_size=beam,
        max_length=length,
        return_scores=True,
        return_no_speech_prob=True,
    )


def _text(result: Any, voice: Any) -> Tokens:
    is_speech = (
        result.no_speech_prob < NO_SPEECH_PROBABILITY or result.scores[0] > LOW_LOG_PROBABILITY
    )
    return [token for token in result.sequences_ids[0] if token < voice.eot] if is_speech else []


def _logs(forced: Any) -> list[float]:
    return [math.log(max(probability, 1e-12)) for probability in forced.text_token_probs]


def _stacked(batch: Sequence[Encoded]) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.stack([encoded.states for encoded in batch]))
