"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_ADD = "INSERT INTO document_index (rowid, title, words) VALUES (new.id, new.title, new.words);"
_REMOVE = (
    "INSERT INTO document_index (document_index, rowid, title, words) "
    "VALUES ('delete', old.id, old.title, old.words);"
)
_FULL_TEXT = {
    "sqlite": [
        "CREATE VIRTUAL TABLE document_index USING fts5"
        "(title, words, content = document_texts, content_rowid = id, tokenize = ascii)",
        f"CREATE TRIGGER document_added AFTER INSERT ON document_texts BEGIN {_ADD} END",
        f"CREATE TRIGGER document_removed AFTER DELETE ON document_texts BEGIN {_REMOVE} END",
        f"CREATE TRIGGER document_changed AFTER UPDATE ON document_texts "
        f"BEGIN {_REMOVE} {_ADD} END",
    ],
    "postgresql": [
        "ALTER TABLE document_texts ADD vector tsvector GENERATED ALWAYS AS "
        "(setweight(to_tsvector('simple', title), 'A') || to_tsvector('simple', words)) STORED",
        "CREATE INDEX document_index ON document_texts USING gin (vector)",
    ],
}


def upgrade() -> None:
    op.create_table(
        "courses",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("is_public", sa.Boolean(), nullable=False),
        sa.Column("languages", sa.JSON(), nullable=False),
        sa.Column("norm", sa.Text(), nullable=False),
        sa.Column("knowledge_revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="courses_pk"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="settings_pk"),
    )
    op.create_table(
        "users",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("is_admin", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="users_pk"),
        sa.UniqueConstraint("name", name="users_one_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="workers_pk"),
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), autoincrement=False, nullable=True),
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="credentials_course_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name="credentials_user_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="credentials_pk"),
        sa.UniqueConstraint("digest", name="credentials_one_digest"),
        sqlite_autoincrement=True,
    )
    op.create_index("credentials_by_user_id", "credentials", ["user_id"], unique=False)
    op.create_table(
        "glossaries",
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="glossaries_course_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", name="glossaries_pk"),
    )
    op.create_table(
        "lectures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("targets", sa.JSON(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("has_video", sa.Boolean(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("media_file", sa.Text(), nullable=True),
        sa.Column("media_type", sa.Text(), nullable=True),
        sa.Column("is_published", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="lectures_course_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="lectures_pk"),
        sa.UniqueConstraint("folder", name="lectures_one_folder"),
        sqlite_autoincrement=True,
    )
    op.create_index("lectures_by_course_id_id", "lectures", ["course_id", "id"], unique=False)
    op.create_index("lectures_by_digest", "lectures", ["digest"], unique=False)
    op.create_table(
        "members",
        sa.Column("user_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="members_course_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name="members_user_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "course_id", name="members_pk"),
    )
    op.create_index("members_by_course_id", "members", ["course_id"], unique=False)
    op.create_table(
        "plays",
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("subtitles", sa.Text(), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="plays_course_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", "language", "subtitles", "audience", name="plays_pk"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("lecture_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.Column("claim", sa.Text(), nullable=True),
        sa.Column("is_wanted_again", sa.Boolean(), nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["lecture_id"], ["lectures.id"], name="jobs_lecture_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="jobs_pk"),
        sa.UniqueConstraint(
            "lecture_id", "kind", "language", name="jobs_one_lecture_id_kind_language"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_due_at", "jobs", ["due_at"], unique=False)
    op.create_index("jobs_by_state_id", "jobs", ["state", "id"], unique=False)
    op.create_table(
        "tracks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("lecture_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("is_transcript", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("published_revision", sa.Integer(), nullable=True),
        sa.Column("kept_revision", sa.Integer(), nullable=False),
        sa.Column("kept_at", sa.Double(), nullable=False),
        sa.Column("updated_by", sa.Text(), nullable=True),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.Column("is_indexed", sa.Boolean(), nullable=False),
        sa.Column("outdated", sa.Integer(), nullable=False),
        sa.Column("is_behind", sa.Boolean(), nullable=False),
        sa.Column("expected_error", sa.Double(), nullable=True),
        sa.Column("measured_error", sa.Double(), nullable=True),
        sa.Column("review_seconds", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["lecture_id"], ["lectures.id"], name="tracks_lecture_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="tracks_pk"),
        sa.UniqueConstraint("lecture_id", "language", name="tracks_one_lecture_id_language"),
        sqlite_autoincrement=True,
    )
    op.create_index("tracks_by_is_indexed", "tracks", ["is_indexed"], unique=False)
    op.create_table(
        "backgrounds",
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("frame", sa.JSON(), nullable=False),
        sa.Column("basis", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="backgrounds_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", name="backgrounds_pk"),
    )
    op.create_table(
        "corrections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), autoincrement=False, nullable=True),
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=True),
        sa.Column("source_language", sa.Text(), nullable=False),
        sa.Column("target_language", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name="corrections_course_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="corrections_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="corrections_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("corrections_by_course_id", "corrections", ["course_id"], unique=False)
    op.create_index("corrections_by_track_id", "corrections", ["track_id"], unique=False)
    op.create_table(
        "cues",
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("changed_in", sa.Integer(), nullable=False),
        sa.Column("start", sa.Double(), nullable=True),
        sa.Column("shown", sa.Text(), nullable=False),
        sa.Column("hidden", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="cues_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", "id", name="cues_pk"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("lecture_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("is_published", sa.Boolean(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="documents_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="documents_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_by_track_id", "documents", ["track_id"], unique=False)
    op.create_table(
        "sittings",
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="sittings_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", "id", name="sittings_pk"),
    )
    op.create_table(
        "versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("cue_count", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="versions_track_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="versions_pk"),
        sqlite_autoincrement=True,
    )
    op.create_index("versions_by_track_id", "versions", ["track_id"], unique=False)
    op.create_table(
        "document_texts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("lines", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["id"], ["documents.id"], name="document_texts_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="document_texts_pk"),
    )
    op.create_table(
        "publications",
        sa.Column("track_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("vtt", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["track_id"], ["tracks.id"], name="publications_track_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name="publications_version_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("track_id", name="publications_pk"),
    )
    op.create_index("publications_by_version_id", "publications", ["version_id"], unique=False)
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)
