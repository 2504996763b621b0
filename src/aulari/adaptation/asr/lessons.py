"""Hearing recordings once: what the encoder made of each window, and what is said in it.

The encoder is most of Whisper's work, so its states are kept on disk, and training reads them.
"""

import json
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aulari.adaptation.asr.language import quiet_listener, spoken_scripts, text_of
from aulari.adaptation.asr.passages import share_out
from aulari.adaptation.asr.scripts import Recordings, Script, check_agreement, language_of
from aulari.lecture.outputs import hash_of_file
from aulari.lecture.sidecars import Sidecar
from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark, task, warn
from aulari.speech import Recogniser, RecogniserError, Recording
from aulari.speech.whisper import MAX_TOKENS, Encoded, Tokens
from aulari.store.atomic import new_folder
from aulari.store.stages import Stages

FEWEST_WINDOWS = 3
"""That are heard however short the time: to learn from, to measure on, and one for the cut."""
WORDS_THAT_IDENTIFY = 200

_NOTES = "lesson.json"


class Passage(NamedTuple):
    """A window whose text is known."""

    window: int
    seconds: float
    text: str
    heard: str
    tokens: Tokens
    """Whisper's prompt, the text, and the token that ends it."""


class Excerpt(NamedTuple):
    media: Path
    passage: Passage
    states: Path
    """Holds what the encoder made of the window."""


class Lesson(NamedTuple):
    """What a recording has to teach."""

    language: str
    passages: Sequence[Passage]
    windows: int
    """How many were heard."""
    seconds: float
    """That hearing them took."""
    is_cut: bool
    """Whether the time or the room ran out first."""


class Hearing:
    """Hears recordings in one language: `source`, or else that of the first that is of use."""

    def __init__(
        self, recogniser: Recogniser, source: str | None, stages: Stages, inputs: object
    ) -> None:
        """`inputs` is all that a lesson depends on besides its own files."""
        self._recogniser, self._source = recogniser, source
        self._stages, self._inputs = stages, inputs
        self._openings: dict[str, Path] = {}
        self._folders: list[Path] = []
        self._windows = 0
        self.language, self.seconds, self.is_cut = "", 0.0, False

    @property
    def pace(self) -> float:
        """The seconds that a window takes."""
        return self.seconds / self._windows

    def excerpts(self, recordings: Recordings, seconds: float, most: int) -> list[Excerpt]:
        """Those of each recording in turn, until `seconds` have passed or there are `most`.

        A lesson that an interrupted run left counts for the time that it took then, so that the
        same ones are chosen, and the checkpoint still fits.
        """
        found: list[Excerpt] = []
        until, self.is_cut = self.seconds + seconds, False
        for number, (media, files) in enumerate(recordings.items(), 1):
            started = time.monotonic()
            try:
                found += self._excerpts_of(media, files, until - self.seconds, most - len(found))
            except RecogniserError:
                raise
            except InputError as error:
                if len(recordings) == 1:
                    self.forget()
                    raise InputError(f"Cannot learn from {media}. {error}") from error
                warn(f"Skipping {media}. {error}")
                self.seconds += time.monotonic() - started
            is_over = self.seconds >= until or len(found) >= most
            if self.is_cut or (is_over and number < len(recordings)):
                limit = "--set hours" if self.seconds < until else "--minutes"
                warn(f"Hearing stops with {media}, recording {number} of {len(recordings)}. "
                     f"More would be heard with higher {limit}.")  # fmt: skip
                self.is_cut = True
                break
        if not found:
            self.forget()
            raise InputError("None of these recordings can be used, for the reasons above.")
        return found

    def forget(self) -> None:
        """Clears the disk, where there is nothing to resume."""
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # An earlier run's lessons may be there too.
                folder.parent.rmdir()

    def _excerpts_of(
        self, media: Path, files: list[Sidecar], seconds: float, most: int
    ) -> list[Excerpt]:
        recording = Recording(media)
        stamp = str(media.resolve()), media.stat().st_size, media.stat().st_mtime_ns
        texts = [(file.path.name, hash_of_file(file.path)) for file in files]
        folder = self._stages.place("lesson", (self._inputs, stamp, texts, self.language, most))
        assert folder
        self._folders.append(folder)
        if folder.is_dir():
            remark(f"Resuming: {media} has been heard already.")
        else:
            with new_folder(folder) as draft:
                notes = json.dumps(self._hear(recording, files, draft, seconds, most))
                (draft / _NOTES).write_text(notes, encoding="utf-8")
        lesson = Lesson(*json.loads((folder / _NOTES).read_bytes()))
        passages = [Passage(*one) for one in lesson.passages]
        self.language, self.is_cut = lesson.language, lesson.is_cut
        self.seconds, self._windows = self.seconds + lesson.seconds, self._windows + lesson.windows

        # A lecture in two files must not be both learnt from and held out.
        opening = " ".join(" ".join(one.text for one in passages).split()[:WORDS_THAT_IDENTIFY])
        if first := self._openings.get(opening):
            raise InputError(f"It says the same as {first}. Give each lecture once.")
        self._openings[opening] = media
        say = remark if 2 * len(passages) > lesson.windows else warn
        say(f"{media}: the text fits {len(passages)} of {lesson.windows} windows of speech.")
        return [Excerpt(media, one, folder / f"{one.window}.npy") for one in passages]

    def _hear(
        self, recording: Recording, files: list[Sidecar], folder: Path, seconds: float, most: int
    ) -> Lesson:
        started, is_cut = time.monotonic(), False
        language, scripts = spoken_scripts(self._recogniser, recording, files, self._source)
        if language != (wanted := self.language or language):
            raise InputError(
                f"It is in {language}, and this run adapts {wanted}. For both, adapt the result "
                f"again with --from {language}."
            )
        check_agreement(scripts)
        listener = quiet_listener(self._recogniser, recording, language)

        def windows() -> Iterator[Encoded]:
            nonlocal is_cut
            for number, encoded in enumerate(self._recogniser.windows(recording)):
                is_over = number >= most or time.monotonic() >= started + seconds
                if is_cut := is_over and number >= FEWEST_WINDOWS:
                    return
                yield encoded

        heard, lengths, done = [], [], 0.0
        with task(f"Hearing {recording.path.name}", recording.seconds) as advance:
            for number, (encoded, parts) in enumerate(listener.hear_all(windows())):
                np.save(folder / f"{number}.npy", encoded.states.astype(np.float16))
                heard.append(text_of(parts))
                lengths.append(encoded.window.seconds)
                advance(encoded.window.end - done)
                done = encoded.window.end

        voice, texts = listener.voice, _texts(scripts, heard, language, done if is_cut else None)
        prompt = [*voice.sot_sequence, voice.no_timestamps]
        passages = [
            Passage(number, lengths[number], text, heard[number], [*prompt, *tokens, voice.eot])
            for number, text in enumerate(texts)
            if text and len(tokens := voice.encode(f" {text}")) < MAX_TOKENS
        ]
        if not passages:
            raise InputError(
                f"What is said in it does not match {' or '.join(s.path.name for s in scripts)}. "
                "Check that the text is this recording's, word for word."
            )
        return Lesson(language, passages, len(heard), time.monotonic() - started, is_cut)


def _texts(
    scripts: Sequence[Script], heard: Sequence[str], language: str, until: float | None
) -> list[str]:
    """Each window's, from the first script that fits. Hearing may have stopped at `until`."""
    misnamed = None
    for script in scripts:
        # A translation may be misnamed. Alike languages are confused, but then in both texts.
        if (seeming := language_of(script.text())) not in (language, language_of(" ".join(heard))):
            misnamed = f"{script.path.name} seems to be in {seeming}, and the speech in {language}."
        elif any(texts := share_out(script.text(until), heard, language)):
            remark(f"Using the transcript {script.path}.")
            return texts
    if misnamed:
        raise InputError(f"{misnamed} Give subtitles in the spoken language.")
    return []
