"""From a recording to its subtitles, in the spoken language and in others."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.lecture.translation import translate_subtitles
from aulari.runtime.languages import language_tag, same_language
from aulari.runtime.progress import remark, warn
from aulari.subtitles import Subtitles, cut_into_cues

if TYPE_CHECKING:
    from aulari.speech import Recogniser, Recording
    from aulari.translate import Model, Models, Translator

UNDETERMINED = "und"


def subtitle(
    media: str | Path,
    source: str | None = None,
    translators: Sequence[Model] = (),
    *,
    targets: Sequence[str] = (),
    asr: str | Path | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> dict[str, Subtitles]:
    """The subtitles of `media` by language: the spoken one first, then each of `targets`.

    `translators` are loaded ones, or names as for `aulari.load`. The targets are by default theirs;
    one that none of them gives is translated by a public model.
    `source`, the spoken language, is detected if not given. `asr` is a Whisper size, a Hugging
    Face name or a folder. Nothing is written until `Subtitles.save` is called.
    """
    from aulari.speech import Recogniser, Recording
    from aulari.translate import Models

    recording, recogniser = Recording(media), Recogniser(asr, device, threads)
    models = Models(translators, device=device, threads=threads)
    targets = [
        language_tag(target) for target in ([targets] if isinstance(targets, str) else targets)
    ]
    check_targets(models, source, targets)
    language = language_tag(source) if source else detect(recording, recogniser, models)
    chosen = translators_by_target(models, language, targets)
    transcript = transcribe(recording, recogniser, language)
    translations = {tag: translate_subtitles(transcript, chosen[tag]) for tag in chosen}
    return {language: transcript, **translations}


def detect(recording: Recording, recogniser: Recogniser, models: Models) -> str:
    """The spoken language. If nobody speaks, it is the one that the first translator takes."""
    if language := recogniser.detect_language(recording):
        remark(f"The language of {recording.path} seems to be {language}.")
        return language
    return next(iter(models.sources), UNDETERMINED)


def transcribe(recording: Recording, recogniser: Recogniser, language: str) -> Subtitles:
    cues = cut_into_cues(recogniser.transcribe(recording, language), language)
    if not cues:
        warn(f"No speech was found in {recording.path}, so its subtitles have no cues.")
    return Subtitles(cues, language)


def translators_by_target(
    models: Models, source: str, targets: Sequence[str]
) -> dict[str, Translator]:
    """The translator from `source` into each of `targets`; by default, into all that there are."""
    if source == UNDETERMINED:
        return {}
    if not targets:
        targets = models.targets(source)
        if models and not targets:
            warn(f"No model translates from {source}, so there will only be a transcript.")
    return {
        target: models.choose(source, target, or_public=True)
        for target in targets
        if not same_language(target, source)
    }


def check_targets(models: Models, source: str | None, targets: Sequence[str]) -> None:
    """Stops at what can be known to fail before any recording is heard."""
    if not targets:
        models.check_told()
    elif source:
        translators_by_target(models, source, targets)
