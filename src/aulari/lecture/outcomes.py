"""What became of each recording of a batch, as a table and as figures."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aulari.lecture.outputs import Forecast
from aulari.subtitles.formats.times import clock
from aulari.text.tables import Table

STATUSES = DONE, UP_TO_DATE, SILENT, FAILED, NOT_DONE = (
    "done",
    "up to date",
    "silent",
    "failed",
    "not done",
)


@dataclass
class Outcome:
    media: Path
    status: str = NOT_DONE
    error: str | None = None
    language: str | None = None
    seconds: float | None = None
    """The recording's length."""
    work_seconds: float = 0.0
    faults: dict[str, int] = field(default_factory=dict)
    """For each language, the cues that break the norm."""
    forecasts: dict[str, Forecast] = field(default_factory=dict)
    """For each translation by a calibrated model that nobody has edited."""
    written: list[Path] = field(default_factory=list)


def outcome_figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    recordings = [
        {
            "media": _shown(one.media),
            "outcome": one.status,
            "error": one.error and _shown(one.error),
            "language": one.language,
            **_measures([one]),
            "faulty_cues_by_language": one.faults,
            "review_by_language": one.forecasts,
            "written": list(map(_shown, one.written)),
        }
        for one in outcomes
    ]
    counts = Counter(one.status for one in outcomes)
    total = {status.replace(" ", "_"): counts[status] for status in STATUSES}
    return {"recordings": recordings, "total": total | _measures(outcomes)}


def outcome_table(outcomes: Sequence[Outcome]) -> Table:
    """The outcome comes last, since the reason for a failure is long."""
    rows = [
        [_shown(one.media), one.language or "", *_cells([one]), _verdict(one)] for one in outcomes
    ]
    if len(outcomes) > 1:
        counts = Counter(one.status for one in outcomes)
        verdict = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
        rows.append(["total", "", *_cells(outcomes), verdict])
    headings = "recording", "language", "length", "RTF", "faulty cues", "review min", "outcome"
    return Table(headings, rows, text_columns=(0, 1, 6))


def _measures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The real-time factor is of the recordings that took work, and were finished."""
    lengths = [one.seconds for one in outcomes if one.seconds]
    faults = [count for one in outcomes for count in one.faults.values()]
    minutes = [each["review_minutes"] for one in outcomes for each in one.forecasts.values()]
    worked = [one for one in outcomes if one.status in (DONE, SILENT) and one.seconds]
    heard = sum(one.seconds or 0 for one in worked)
    return {
        "seconds": round(sum(lengths), 3) if lengths else None,
        "rtf": round(sum(one.work_seconds for one in worked) / heard, 5) if heard else None,
        "faulty_cues": sum(faults) if faults else None,
        "review_minutes": round(sum(minutes), 1) if minutes else None,
    }


def _cells(outcomes: Sequence[Outcome]) -> list[str]:
    seconds, rtf, faults, minutes = _measures(outcomes).values()
    return [
        "" if seconds is None else clock(round(seconds)).partition(".")[0],
        "" if rtf is None else f"{rtf:.3f}",
        "" if faults is None else f"{faults:,}",
        "" if minutes is None else f"{minutes:,.0f}",
    ]


def _verdict(outcome: Outcome) -> str:
    return f"{outcome.status}: {_shown(outcome.error)}" if outcome.error else outcome.status


def _shown(name: str | Path) -> str:
    """An old archive has names that are not valid UTF-8."""
    return os.fspath(name).encode(errors="backslashreplace").decode()
