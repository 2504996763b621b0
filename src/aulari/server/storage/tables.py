"""The schema. A change here needs a migration; a test holds the two equal.

Times are seconds since 1970. Long values have tables of their own, so that listing stays quick.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "ix": "%(table_name)s_by_%(column_0_N_name)s",
        "uq": "%(table_name)s_one_%(column_0_N_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "pk": "%(table_name)s_pk",
    }
)


def _numbered(name: str, *parts: Any) -> Table:
    """An id is never given out twice, so an old link cannot lead to something else."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _column(name: str, kind: Any, default: Any = None, **more: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default, **more)


def _owner(name: str, table: str, nullable: bool = False, **more: Any) -> Column[int]:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, key, nullable=nullable, autoincrement=False, **more)


settings = Table(
    "settings", metadata, Column("name", Text, primary_key=True), _column("value", JSON)
)

users = _numbered(
    "users",
    _column("name", Text, unique=True),
    _column("password_hash", Text),
    _column("is_admin", Boolean),
    _column("created_at", Double),
)

courses = _numbered(
    "courses",
    _column("title", Text),
    _column("is_public", Boolean),
    _column("languages", JSON),
    _column("norm", Text),
    _column("knowledge_revision", Integer, 0),  # Counts changes of its glossary and corrections.
)

members = Table(
    "members",
    metadata,
    _owner("user_id", "users", primary_key=True),
    _owner("course_id", "courses", primary_key=True, index=True),
    _column("role", Text),
)

credentials = _numbered(
    "credentials",
    _column("digest", Text, unique=True),
    _column("kind", Text),
    _owner("user_id", "users", nullable=True, index=True),
    _owner("course_id", "courses", nullable=True),
    _column("label", Text, ""),
    _column("created_at", Double),
    Column("expires_at", Double),
)

glossaries = Table(
    "glossaries",
    metadata,
    _owner("course_id", "courses", primary_key=True),
    _column("revision", Integer),
    _column("terms", JSON),
    _column("names", JSON),
)

lectures = _numbered(
    "lectures",
    _owner("course_id", "courses"),
    _column("title", Text),
    Column("language", Text),
    _column("targets", JSON),
    Column("seconds", Double),
    _column("has_video", Boolean),
    _column("folder", Text, unique=True),
    _column("digest", Text, index=True),
    Column("media_file", Text),  # Which of its files browsers get, once there is one.
    Column("media_type", Text),
    _column("is_published", Boolean, False),  # In any language.
    _column("created_at", Double),
    Index(None, "course_id", "id"),
)

tracks = _numbered(
    "tracks",
    _owner("lecture_id", "lectures"),
    _column("language", Text),
    _column("is_transcript", Boolean),
    _column("state", Text),
    _column("revision", Integer, 0),
    Column("published_revision", Integer),
    _column("kept_revision", Integer, 0),  # That of the latest version.
    _column("kept_at", Double, 0.0),
    Column("updated_by", Text),
    _column("updated_at", Double),
    _column("is_indexed", Boolean, True, index=True),
    _column("outdated", Integer, 0),  # How many of its cues have that flag.
    _column("is_behind", Boolean, False),  # The transcript has changes that it has not followed.
    Column("expected_error", Double),
    Column("measured_error", Double),
    _column("review_seconds", Double, 0.0),
    UniqueConstraint("lecture_id", "language"),
)

backgrounds = Table(
    "backgrounds",
    metadata,
    _owner("track_id", "tracks", primary_key=True),
    _column("frame", JSON),  # What an imported file held besides its cues.
    _column("basis", LargeBinary),  # The transcript's sentences as they were last translated.
)

cues = Table(
    "cues",
    metadata,
    _owner("track_id", "tracks", primary_key=True),
    Column("id", Text, primary_key=True),
    _column("changed_in", Integer),
    Column("start", Double),  # None once it is deleted.
    _column("shown", Text),  # JSON, as the API gives it.
    _column("hidden", Text),
    sqlite_with_rowid=False,
)

versions = _numbered(
    "versions",
    _owner("track_id", "tracks", index=True),
    _column("revision", Integer),
    _column("reason", Text),
    Column("author", Text),
    _column("created_at", Double),
    _column("cue_count", Integer),
    _column("content", LargeBinary),
)

publications = Table(
    "publications",
    metadata,
    _owner("track_id", "tracks", primary_key=True),
    _owner("version_id", "versions", index=True),
    _column("vtt", Text),
)

sittings = Table(
    "sittings",
    metadata,
    _owner("track_id", "tracks", primary_key=True),
    Column("id", Text, primary_key=True),
    _column("author", Text),
    _column("seconds", Double),
    _column("seen_at", Double),
)

corrections = _numbered(
    "corrections",
    _owner("course_id", "courses", nullable=True, index=True),
    _owner("track_id", "tracks", nullable=True, index=True),  # None for a suggestion.
    _column("source_language", Text),
    _column("target_language", Text),
    _column("source", Text),
    _column("target", Text),
    _column("status", Text),
    Column("author", Text),
    _column("created_at", Double),
)

jobs = _numbered(
    "jobs",
    _owner("lecture_id", "lectures"),
    _column("kind", Text),
    _column("language", Text),
    _column("state", Text),
    _column("priority", Integer),
    _column("run", Text),  # Its name on the queue.
    Column("due_at", Double, index=True),  # None once it is on the queue.
    Column("claim", Text),  # Only the execution that holds this may store a result.
    _column("is_wanted_again", Boolean, False),
    _column("progress", Double, 0.0),
    _column("message", Text, ""),
    _column("updated_at", Double),
    UniqueConstraint("lecture_id", "kind", "language"),
    Index(None, "state", "id"),
)

workers = Table(
    "workers", metadata, Column("name", Text, primary_key=True), _column("seen_at", Double)
)

plays = Table(
    "plays",
    metadata,
    _owner("course_id", "courses", primary_key=True),
    Column("language", Text, primary_key=True),
    Column("subtitles", Text, primary_key=True),  # Empty for none.
    Column("audience", Text, primary_key=True),
    _column("total", BigInteger),
)

documents = _numbered(
    "documents",
    _owner("track_id", "tracks", index=True),
    _column("lecture_id", Integer),
    _column("course_id", Integer),
    _column("language", Text),
    _column("is_published", Boolean),
    _column("is_current", Boolean),
)

# Each kind of database has its own full-text index over `words`: see the first migration.
document_texts = Table(
    "document_texts",
    metadata,
    _owner("id", "documents", primary_key=True),
    _column("title", Text),
    _column("words", Text),
    _column("lines", Text),
)
