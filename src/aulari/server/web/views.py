"""Records as the shapes that several routes answer with."""

from typing import Any

from sqlalchemy import Row

from aulari.server.web.shapes import Track

_FOR_REVIEWERS = [name for name, field in Track.model_fields.items() if not field.is_required()]


def fields_of(row: Row[*tuple[Any, ...]], *names: str) -> dict[str, Any]:
    values = row._mapping
    return {name: values[name] for name in names}


def track_view(track: Row[Any], is_reviewer: bool = True) -> dict[str, Any]:
    shown = fields_of(track, "language", "is_transcript", *(_FOR_REVIEWERS if is_reviewer else ()))
    return shown | {"is_published": track.published_revision is not None}


def job_view(job: Row[Any]) -> dict[str, Any]:
    names = "id", "lecture_id", "title", "kind", "state", "progress", "message", "updated_at"
    return fields_of(job, *names) | {"language": job.language or None}
