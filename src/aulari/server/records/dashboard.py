"""The figures of the 2017 study, for this server: hours, errors, review time and use."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, func, select

from aulari.effort import FROM_SCRATCH, Fit, Timings, choose_fit, fit, published_rtf
from aulari.effort.published import POOLED
from aulari.server.records.plays import OTHER, UNKNOWN
from aulari.server.records.rights import Caller, Role
from aulari.server.records.tracks import AUTOMATIC, IN_REVIEW, STATES
from aulari.server.storage.tables import lectures, plays, tracks

FEWEST_FOR_A_FIT = 10
"""With fewer timed reviews in a group, its predictions use the study's coefficients."""
LEAST_RTF = 0.2
"""A review that took less of the lecture's length was not done in the editor, and is not timed."""
MOST_POINTS = 500
CURVE_POINTS = 40
HOUR = 3600

_SECONDS = func.coalesce(lectures.c.seconds, 0.0)
_GROUP = lectures.c.language.label("source"), tracks.c.language.label("target")

Group = tuple[str, str]


def dashboard(connection: Connection, caller: Caller, course_id: int | None) -> dict[str, Any]:
    """Of one course, or of all that the caller administers."""

    def scope(course: ColumnElement[int]) -> ColumnElement[bool]:
        return course == course_id if course_id else caller.holds(Role.ADMINISTRATOR, course)

    def of_tracks(*columns: Any) -> Select[Any]:
        return (
            select(*_GROUP, *columns).join_from(tracks, lectures).where(scope(lectures.c.course_id))
        )

    totals = of_tracks(tracks.c.state, func.count(), func.sum(_SECONDS)).group_by(
        *_GROUP, tracks.c.state
    )
    measured = of_tracks(tracks.c.measured_error, _SECONDS, tracks.c.review_seconds).where(
        tracks.c.measured_error.is_not(None),
        _SECONDS > 0,
    )
    expected = func.round(tracks.c.expected_error)
    spent = func.sum(tracks.c.review_seconds)
    waiting = of_tracks(expected, func.count(), func.sum(_SECONDS), spent)
    waiting = waiting.where(tracks.c.state.in_([AUTOMATIC, IN_REVIEW])).group_by(*_GROUP, expected)
    played = select(*plays.c["language", "subtitles", "audience"], func.sum(plays.c.total))
    played = played.where(scope(plays.c.course_id)).group_by(
        *plays.c["language", "subtitles", "audience"]
    )

    reviews = _Reviews(connection.execute(measured.order_by(tracks.c.id)).all())
    return {
        "hours": _hours(connection.execute(totals).all()),
        "reviews": reviews.by_group(),
        "plots": reviews.plots(),
        "waiting": _waiting(connection.execute(waiting).all(), reviews),
        "plays": _plays(connection.execute(played).all()),
    }


def _named(group: Group) -> dict[str, str]:
    return {"source": group[0], "target": group[1], "measure": _measure(group)}


def _measure(group: Group) -> str:
    return "wer" if group[0] == group[1] else "ter"


def _hours(rows: Sequence[Any]) -> list[dict[str, Any]]:
    counts: Counter[Group] = Counter()
    hours: dict[Group, dict[str, float]] = defaultdict(lambda: dict.fromkeys(STATES, 0.0))
    for source, target, state, count, seconds in rows:
        counts[source, target] += count
        hours[source, target][state] = seconds / HOUR
    return [
        _named(group) | {"lectures": counts[group], "hours": sum(own.values()), "by_state": own}
        for group, own in sorted(hours.items())
    ]


class _Reviews:
    """The finished reviews of automatic text: each one's error, length and time."""

    def __init__(self, rows: Sequence[Any]) -> None:
        members = defaultdict(list)
        for source, target, *figures in rows:
            members[source, target].append(figures)
        self.all = {group: np.array(own, float).T for group, own in sorted(members.items())}
        self.timed = {
            group: own[:, own[2] >= LEAST_RTF * own[1]] for group, own in self.all.items()
        }
        self.fits = {group: self._fit([group]) for group in self.all}

    def mean_error(self, group: Group) -> float | None:
        """Longer lectures count for more."""
        own = self.all.get(group)
        return None if own is None else float(np.average(own[0], weights=own[1]))

    def by_group(self) -> list[dict[str, Any]]:
        return [_named(group) | self._figures(group) for group in self.all]

    def plots(self) -> list[dict[str, Any]]:
        plots = []
        for measure in FROM_SCRATCH:
            groups = [group for group in self.all if _measure(group) == measure]
            if not (pooled := self._fit(groups)):
                continue
            errors = np.linspace(0, max(pooled.error_range[1], 1), CURVE_POINTS).tolist()
            curve = [] if pooled.beta is None else [[x, pooled.curve.rtf(x)] for x in errors]
            points = [
                _named(group) | {"error": error, "rtf": spent / seconds}
                for group in groups
                for error, seconds, spent in self.timed[group]
                .T[-(MOST_POINTS // len(groups)) :]
                .tolist()
            ]
            plots.append(
                {"measure": measure, "fit": _shown(pooled), "curve": curve, "points": points}
            )
        return plots

    def _figures(self, group: Group) -> dict[str, Any]:
        _, seconds, spent = self.timed[group].sum(axis=1).tolist()
        found = self.fits[group]
        return {
            "lectures": self.all[group].shape[1],
            "error": self.mean_error(group),
            "timed": self.timed[group].shape[1],
            "rtf": spent / seconds if seconds else None,
            "review_hours": spent / HOUR,
            "hours_saved": (FROM_SCRATCH[_measure(group)] * seconds - spent) / HOUR,
            "fit": found and _shown(found),
        }

    def _fit(self, groups: list[Group]) -> Fit | None:
        errors, seconds, spent = np.hstack([np.empty((3, 0)), *map(self.timed.get, groups)])  # type: ignore[list-item]
        if not len(errors):
            return None
        return choose_fit(fit(Timings(_measure(groups[0]), errors, spent / seconds)), POOLED, "log")


def _shown(found: Fit) -> dict[str, Any]:
    return {name: getattr(found, name) for name in ("beta", "r2", "p", "n")}


def _waiting(rows: Sequence[Any], reviews: _Reviews) -> list[dict[str, Any]]:
    """A lecture with no expected error of its own goes by the reviewed ones of its languages."""
    totals: dict[Group, Counter[str]] = defaultdict(Counter)
    for source, target, expected, count, seconds, spent in rows:
        group = source, target
        error = reviews.mean_error(group) if expected is None else float(expected)
        own = {
            "lectures": count,
            "hours": seconds / HOUR,
            "review_hours": 0.0,
            "unpredicted_hours": 0.0,
        }
        if error is None:
            own["unpredicted_hours"] = own["hours"]
        else:
            found = _trusted(reviews.fits.get(group))
            rtf = found.curve.rtf(error) if found else published_rtf(_measure(group), error, *group)
            own["review_hours"] = max(rtf * seconds - spent, 0) / HOUR
        totals[group].update(own)
    return [
        _named(group)
        | dict(own)
        | {"coefficients": "fit" if _trusted(reviews.fits.get(group)) else "published"}
        for group, own in sorted(totals.items())
    ]


def _trusted(found: Fit | None) -> Fit | None:
    return found if found and found.n >= FEWEST_FOR_A_FIT and found.beta is not None else None


def _plays(rows: Sequence[Any]) -> list[dict[str, Any]]:
    shown: dict[str, Counter[str]] = defaultdict(Counter)
    audiences: dict[str, Counter[str]] = defaultdict(Counter)
    for language, subtitles, audience, total in rows:
        shown[language][subtitles] += int(total)
        audiences[language][audience] += int(total)
    figures = []
    for language, own in sorted(audiences.items()):
        known = own.total() - own[UNKNOWN]
        figures.append(
            {
                "language": language,
                "plays": own.total(),
                "subtitles": {
                    code: total for code, total in sorted(shown[language].items()) if code
                },
                "other_language_share": own[OTHER] / known if known else None,
            }
        )
    return figures
