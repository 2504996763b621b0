"""Predicting the review of a translated lecture, and reporting it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aulari.lecture.clauses import Translated
from aulari.subtitles.formats.times import clock
from aulari.subtitles.markup import plain
from aulari.subtitles.review import Doubt, Review
from aulari.text.files import open_output
from aulari.text.tables import Table

if TYPE_CHECKING:
    from aulari.translate import Translator

VERSION = 1


def predict_review(translations: Sequence[Translated], translator: Translator) -> Review:
    """The lecture counts from its first word to its last."""
    from aulari.effort import published_rtf
    from aulari.translate.confidence import overall_ter

    doubts = list(map(_doubt, translations))
    ter = overall_ter((doubt.translation, doubt.expected_ter) for doubt in doubts)
    seconds = max((d.end for d in doubts), default=0) - min((d.start for d in doubts), default=0)
    minutes = published_rtf("ter", ter, translator.source, translator.target) * seconds / 60
    doubts.sort(key=lambda doubt: (-doubt.expected_ter, doubt.start))
    return Review(round(ter, 1), round(minutes, 1), doubts)


def _doubt(translated: Translated) -> Doubt:
    sentence, words = translated.sentence, translated.sentence.words
    source = plain(sentence.prefix) + " ".join(word.text for word in words) + plain(sentence.suffix)
    times = round(words[0].start, 3), round(words[-1].end, 3)
    return Doubt(round(translated.expected_ter, 1), *times, source, translated.text)


def review_figures(review: Review) -> dict[str, Any]:
    return {
        "version": VERSION,
        "expected_ter": review.expected_ter,
        "review_minutes": review.minutes,
        "sentences": [doubt._asdict() for doubt in review.sentences],
    }


def review_table(review: Review) -> Table:
    rows = [
        [f"{one.expected_ter:.0f}", clock(one.start).partition(".")[0], one.translation]
        for one in review.sentences
    ]
    return Table(("expected TER", "time", "translation"), rows, text_columns=(1, 2))


def report_path(translation: Path) -> Path:
    """`talk.es.vtt` has `talk.es.vtt.review.json`."""
    return translation.with_name(f"{translation.name}.review.json")


def save_report(review: Review, translation: Path) -> None:
    with open_output(report_path(translation)) as file:
        print(json.dumps(review_figures(review), ensure_ascii=False, indent=2), file=file)
