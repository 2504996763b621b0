"""The demo's steps. Each leaves its files in one folder, for the user to try the commands on."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path

from aulari.corpus.cleaning import hold_out
from aulari.corpus.files import read_corpus
from aulari.evaluate import Scores, score_files
from aulari.lecture import Batch, Settings
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_file
from aulari.store.folder import MANIFEST
from aulari.subtitles import Cue, read_subtitles
from aulari.systems import train
from aulari.text.files import open_output
from aulari.translate import Translator, load, translate_lines

HELD_OUT = 100
_DATA = Path(str(files("aulari.demo") / "data"))


class Demo:
    """Files that an earlier run left are used as they are, unless `force` is given."""

    def __init__(
        self, folder: Path, *, force: bool, threads: int | None, device: str, seed: int
    ) -> None:
        self.folder, self.model = folder, folder / "en-es"
        self._force, self._threads, self._device, self._seed = force, threads, device, seed

    def unpack(self) -> None:
        parts = hold_out(read_corpus(_DATA / "course.en-es.tsv", "en", "es"), HELD_OUT, seed=0)
        for name, part in zip(("train", "test"), parts, strict=True):
            for language, lines in zip(("en", "es"), part, strict=True):
                if self._is_due(path := self.folder / f"{name}.{language}"):
                    with open_output(path) as file:
                        file.writelines(f"{line}\n" for line in lines)
        if self._is_due(path := self.folder / "lecture.opus"):
            with new_file(path) as draft:
                draft.write_bytes((_DATA / path.name).read_bytes())

    def train(self) -> Translator:
        if not self._is_due(self.model / MANIFEST):
            progress.remark(f"Using {self.model}, from an earlier run. --force trains it again.")
            return load(self.model, threads=self._threads)
        return train(
            self.folder / "train",
            source="en",
            target="es",
            output=self.model,
            force=self._force,
            threads=self._threads,
            seed=self._seed,
        )

    def score(self, translator: Translator) -> Scores:
        output = self.folder / "test.aulari.es"
        translate_lines(self.folder / "test.en", output, translator)
        [scores] = score_files([output], [self.folder / "test.es"])
        return scores

    def subtitle(self, translator: Translator) -> tuple[Path, Path]:
        settings = Settings(
            "en", [translator], ["es"], asr="base", device=self._device, threads=self._threads
        )
        batch = Batch([self.folder / "lecture.opus"], settings, force=self._force)
        list(batch.run())
        if error := batch.outcomes[0].error:
            raise InputError(error)
        return self.folder / "lecture.en.vtt", self.folder / "lecture.es.vtt"

    @staticmethod
    def side_by_side(
        transcript: Path, translation: Path, count: int
    ) -> Iterator[tuple[Cue, list[Cue]]]:
        """The first cues, each with those of the translation that start while it is shown."""
        translated = read_subtitles(translation).cues
        for cue in islice(read_subtitles(transcript).cues, count):
            yield cue, [other for other in translated if cue.start <= other.start < cue.end]

    def _is_due(self, path: Path) -> bool:
        return self._force or not path.exists()
