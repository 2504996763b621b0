"""Which transcript a recording goes by: a person's before Aulari's, and recognition last."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aulari.lecture.outputs import Making, Outputs, hash_of_cues, hash_of_text
from aulari.lecture.sidecars import SLIDES, TEXT, Sidecar
from aulari.lecture.subtitling import Subtitler, read_transcript
from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.runtime.progress import remark, warn
from aulari.subtitles import READABLE, Subtitles
from aulari.text.files import read_text

CHARACTERS_FOR_LANGUAGE = 20_000


class Transcript(NamedTuple):
    origin: str
    """As in `Making`."""
    load: Callable[[], Subtitles]
    """Gives the cues, which may take a model."""
    path: Path | None = None


class Found(NamedTuple):
    """A file that is named after the recording, and what Aulari has to do with it."""

    file: Sidecar
    making: Making | None
    is_untouched: bool


@dataclass
class Search:
    """`worker` takes the steps that need a model; it may be on another machine."""

    outputs: Outputs
    language: str
    found: list[Found]
    subtitler: Subtitler
    worker: Subtitler

    def transcript(self) -> Transcript:
        return (
            self._given()
            or self._corrected()
            or self._from_text()
            or self._own()
            or _ready(self._recognised())
        )

    def _given(self) -> Transcript | None:
        if not (path := self.subtitler.settings.transcript):
            return None
        timed = self.subtitler.given_subtitles(self.language)
        origin = hash_of_cues(timed) if timed else _hash_of_words(self.subtitler.text)
        output = self.outputs.path(self.language)
        for file, making, is_untouched in self.found:
            if file.path != output or is_untouched or Path(path).resolve() == output.resolve():
                continue
            if not making or making.origin != origin:
                raise InputError(
                    f"{output} holds somebody's work, which {path} would replace. "
                    "Leave out --transcript to go by it, or use --force."
                )
            return None  # It was made from this transcript, and has been corrected since.
        if timed:
            return _ready(timed, Path(path))
        from aulari.speech import WrongTextError

        try:
            return self._own(origin) or self._timed(Path(path), self.subtitler.text)
        except WrongTextError as error:
            raise InputError(f"Cannot use {path} as the transcript. {error}") from error

    def _corrected(self) -> Transcript | None:
        """The newest of those that name their language, or else of those that do not."""
        files = [file for file in self._by_people() if file.format in READABLE]
        files.sort(key=lambda file: (not file.language, -file.path.stat().st_mtime))
        for file in files:
            if (subtitles := self._read(file)) is None:
                continue
            remark(f"Using the transcript {file.path}.")
            if others := [str(one.path) for one in files if one.language and one != file]:
                remark(f"Leaving aside {', '.join(others)}.")
            return _ready(subtitles, file.path)
        return None

    def _read(self, file: Sidecar) -> Subtitles | None:
        """None for a file that is no transcript after all."""
        is_output = file.path == self.outputs.path(self.language)
        try:
            subtitles = read_transcript(file.path, self.language)
        except InputError as error:
            # Most JSON beside a video is some other program's.
            if is_output or file.format != "json":
                raise
            remark(f"{file.path} is not taken for subtitles. {error}")
            return None
        if not subtitles.cues and not is_output:
            return None
        if not file.language and not same_language(
            seeming := language_of(subtitles), self.language
        ):
            warn(
                f"{file.path} seems to be in {seeming}, so it is not taken for the transcript. If "
                f"it is one, name it {self.outputs.name}.{self.language}.{file.format}."
            )
            return None
        return subtitles

    def _from_text(self) -> Transcript | None:
        from aulari.speech import WrongTextError

        for file in self._by_people():
            if file.format != TEXT or not file.language:
                continue
            text = read_text(file.path)
            origin = _hash_of_words(text)
            if not text.strip() or origin in self.outputs.wrong_texts:
                continue
            warn(f"Using the text of {file.path} in place of recognition.")
            try:
                return self._own(origin) or self._timed(file.path, text)
            except WrongTextError as error:
                if file.path == self.outputs.path(self.language):
                    raise InputError(
                        f"Cannot use {file.path} as the transcript. {error}"
                    ) from error
                warn(f"{file.path} is not what is said, so it is left aside after all.")
                self.outputs.wrong_texts.append(origin)
        return None

    def _own(self, origin: str | None = None) -> Transcript | None:
        """One that an earlier run wrote in the output folder, if need be from that `origin`."""
        output = self.outputs.path(self.language)
        own = [
            (file, making)
            for file, making, is_untouched in self._in_the_language()
            if making and is_untouched and file.path.parent == self.outputs.folder
            if origin in (None, making.origin)
        ]
        if not own:
            return None
        file, making = min(own, key=lambda one: one[0].path != output)
        return Transcript(making.origin, cache(lambda: self._read_back(file)), file.path)

    def _read_back(self, file: Sidecar) -> Subtitles:
        from aulari.speech import WrongTextError

        remark(f"Using the transcript {file.path}. --force would make it again.")
        if file.format in READABLE:
            return read_transcript(file.path, self.language)
        if not (text := read_text(file.path)).strip():
            return Subtitles([], self.language)
        try:
            return self.worker.time_text(self.outputs.media, self.language, text)
        except WrongTextError:
            return self._recognised()

    def _timed(self, path: Path, text: str) -> Transcript:
        subtitles = self.worker.time_text(self.outputs.media, self.language, text)
        return Transcript(_hash_of_words(text), lambda: subtitles, path)

    def _recognised(self) -> Subtitles:
        slides = self.subtitler.slides if self.subtitler.settings.slides else self._found_slides()
        return self.worker.transcribe(self.outputs.media, self.language, slides)

    def _found_slides(self) -> str:
        from aulari.documents import read_slides

        texts = []
        for path in (one.file.path for one in self.found if one.file.format in SLIDES):
            try:
                texts.append(read_slides(path))
                remark(f"Using the slides {path}.")
            except InputError as error:
                remark(f"Going on without the slides {path}. {error}")
        return "\n".join(texts)

    def _by_people(self) -> Iterator[Sidecar]:
        return (one.file for one in self._in_the_language() if not one.is_untouched)

    def _in_the_language(self) -> Iterator[Found]:
        """Or in none that is named. What began as a translation stays one, however it is edited."""
        for one in self.found:
            if one.file.language and not same_language(one.file.language, self.language):
                continue
            if not (one.making and one.making.is_translation):
                yield one
            elif one.file.path == self.outputs.path(self.language):
                raise InputError(
                    f"{one.file.path} is a translation from {self.outputs.language}, not a "
                    f"transcript. If the recording is really in {self.language}, use --force."
                )


def _ready(subtitles: Subtitles, path: Path | None = None) -> Transcript:
    return Transcript(hash_of_cues(subtitles), lambda: subtitles, path)


def _hash_of_words(text: str) -> str:
    return hash_of_text(" ".join(text.split()))


def language_of(subtitles: Subtitles) -> str:
    import py3langid

    text = " ".join(cue.text for cue in subtitles.cues)
    return str(py3langid.classify(text[:CHARACTERS_FOR_LANGUAGE])[0])
