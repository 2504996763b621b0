import json
import shutil
import stat
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner
from sqlalchemy import inspect, select

from aulari import InputError
from aulari.cli import aulari
from aulari.server.backups import back_up, restore, restoring, writing
from aulari.server.records import credentials, jobs
from aulari.server.site import Site, open_site
from aulari.server.storage import schema, tables
from aulari.server.storage.database import put
from tests.server.campus import Campus, InProcess, Person, sound, track, vtt
from tests.server.conftest import new_database

ENGLISH = vtt("The lecture starts now.", "Water boils.", "Thank you.")


def storage(site):
    url = site.database.url.render_as_string(hide_password=False)
    return "--data", str(site.folder.root), "--database", url


def command(*arguments, code=0, **more):
    result = CliRunner().invoke(aulari, list(map(str, arguments)), catch_exceptions=False, **more)
    assert result.exit_code == code, result.output
    return result


def rows_of(site, table):
    with site.database.read() as connection:
        return connection.execute(select(table).order_by(*table.primary_key)).all()


def folders_of(site):
    return [site.folder.of_lecture(row.folder) for row in rows_of(site, tables.lectures)]


@contextmanager
def restored(path, data, database=None):
    restore(path, data, database)
    site = open_site(data, database, create=False)
    with closing(site.database):
        yield site


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of one account and one lecture."""
    from aulari.server.intake import Arrival, take_in

    folder = tmp_path_factory.mktemp("backup")
    site = open_site(folder / "data")
    campus = Campus(site, None)
    campus.course(), campus.person("administrator")
    with closing(site.database), site.folder.scratch() as scratch:
        (scratch / "original").write_bytes(sound(1))
        take_in(site, rows_of(site, tables.courses)[0], Arrival(scratch, "Talk"))
        back_up(site, folder / "backup.zip")
    return folder / "backup.zip"


def rewritten(backup, path, members=None, **stated):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        contents = {name: old.read(name) for name in old.namelist()}
        contents["manifest.json"] = json.dumps(json.loads(contents["manifest.json"]) | stated)
        for name, content in (contents | (members(contents) if members else {})).items():
            if content is not None:
                new.writestr(name, content)
    return path


def test_a_server_moves_to_the_other_kind_of_database_with_all_that_it_holds(campus, tmp_path):
    admin, course = campus.person("administrator"), campus.course("Física", ["es"])
    reviewer, media = campus.person("reviewer", course), sound()
    key = {"authorization": f"Bearer {campus.key(reviewer)}"}
    glossary = {"revision": 0, "terms": [{"en": "water", "es": "agua"}], "names": ["Núñez\\N"]}
    admin("PUT", f"/api/courses/{course}/glossary", glossary)
    lecture = admin.upload(course, {"en": ENGLISH}, media)
    campus.work()
    reviewer.edit(lecture, "es", 1, text="El agua\thierve \\ a 100 °C 🔥.")
    campus.work()
    reviewer.publish(lecture, "es")
    unfinished, gone = admin.upload(course, {"en": ENGLISH}), admin.upload(course, {"en": ENGLISH})
    admin("DELETE", f"/api/lectures/{gone}")
    with campus.site.database.write() as connection:
        job = jobs.jobs_of_lecture(connection, unfinished)[-1]
        jobs.claim_job(connection, job.id, job.run)
        put(connection, tables.workers, [{"name": "old-1", "seen_at": 1.0}])
        credentials._issue(connection, credentials.SETUP)
    paths = ["/api/users", "/api/keys", "/api/lectures", "/api/search?q=HIERVE"]
    paths += ["/api/corrections?status=learnt", f"/api/courses/{course}/glossary"]
    paths += [f"/api/courses/{course}/members", f"{track(lecture, 'es')}/versions"]
    paths += [f"/api/lectures/{lecture}/subtitles/es.vtt"]
    before = {path: admin.get(path) for path in paths}
    assert all(before.values()) and before["/api/search?q=HIERVE"]["results"]

    command("backup", tmp_path / "all.zip", *storage(campus.site))

    other = "sqlite" if campus.site.database.kind == "postgresql" else "postgresql"
    with new_database(other) as url, restored(tmp_path / "all.zip", tmp_path / "new", url) as site:
        changing = tables.workers, tables.settings, tables.credentials, tables.jobs
        for table in set(tables.metadata.sorted_tables) - set(changing):
            assert sorted(rows_of(site, table)) == sorted(rows_of(campus.site, table)), table.name
        assert not rows_of(site, tables.workers)
        assert credentials.SETUP not in {row.kind for row in rows_of(site, tables.credentials)}
        again = next(row for row in rows_of(site, tables.jobs) if row.id == job.id)
        assert (again.state, again.claim) == ("waiting", None) and again.due_at
        assert site.setup() == campus.site.setup()
        new = InProcess(site, site.setup())
        admin = Person(new.client, admin.name, admin.session)
        assert {path: admin.get(path) for path in paths} == before
        assert new.visitor.request("GET", f"/api/lectures/{lecture}/media", key).content == media
        old = admin.get(f"{track(lecture, 'es')}/versions")[-1]["id"]
        admin("POST", f"{track(lecture, 'es')}/versions/{old}/restore", {})
        admin.edit(lecture, "en", 2, text="Goodbye.")
        assert admin.texts(lecture, "en")[2] == "Goodbye."
        assert admin.upload(course, {"en": ENGLISH}) == gone + 1


def test_a_backup_is_of_one_moment_and_outlasts_lost_files(campus, tmp_path, monkeypatch):
    admin, course = campus.person("administrator"), campus.course()
    kept, deleted, lost = (admin.upload(course, {"en": ENGLISH}, sound(1)) for _ in range(3))
    (folders_of(campus.site)[2] / "original").unlink()
    add_table = writing._add_table

    def while_people_work(archive, connection, table, advance):
        if table is tables.lectures:
            admin.edit(kept, "en", 0, text="Too late.")
            admin("DELETE", f"/api/lectures/{deleted}")
        return add_table(archive, connection, table, advance)

    monkeypatch.setattr(writing, "_add_table", while_people_work)
    said = command("backup", tmp_path / "b.zip", "--quiet", *storage(campus.site), code=1).stderr
    assert said.count("\n") == 1 and f"original of lecture {lost}, 'talk'" in said

    assert said in command("restore", tmp_path / "b.zip", "--data", tmp_path / "new", code=1).stderr
    with closing((site := open_site(tmp_path / "new")).database):
        assert [row.id for row in rows_of(site, tables.lectures)] == [kept, lost]
        assert not any("Too late" in row.shown for row in rows_of(site, tables.cues))
        assert [(folder / "original").exists() for folder in folders_of(site)] == [True, False]


def test_a_backup_is_private_and_takes_the_place_of_nothing_unasked(backup, tmp_path):
    with restored(backup, tmp_path / "data") as site:
        (path := tmp_path / "old.zip").write_text("earlier")
        path.chmod(0o644)
        with pytest.raises(InputError, match="--force"):
            back_up(site, path)
        assert path.read_text() == "earlier"
        back_up(site, path, force=True)
        assert {stat.S_IMODE(one.stat().st_mode) for one in (path, backup)} == {0o600}
        (tmp_path / "link").symlink_to(site.folder.media)
        for own in tmp_path / "link" / "b.zip", site.folder.database, site.folder.marker:
            with pytest.raises(InputError, match="server's own files"):
                back_up(site, own, force=True)


def test_a_backup_goes_through_a_pipe_and_follows_links(backup, tmp_path):
    with restored(backup, tmp_path / "data") as site:
        [folder] = folders_of(site)
        (folder / "original").rename(tmp_path / "talk.wav")
        (folder / "original").symlink_to(tmp_path / "talk.wav")
        content = command("backup", "-", *storage(site)).stdout_bytes
    command("restore", "-", "--data", tmp_path / "new", input=content)
    [copy] = (tmp_path / "new").glob("media/*/*/original")
    assert not copy.is_symlink() and copy.read_bytes() == (tmp_path / "talk.wav").read_bytes()


def test_a_restore_replaces_nothing(backup, database, tmp_path):
    with restored(backup, tmp_path / "data", database) as site:
        with pytest.raises(InputError, match="new or empty folder"):
            restore(backup, tmp_path / "data", database)
        with pytest.raises(InputError, match="Give a new one with --database"):
            restore(backup, tmp_path / "other", storage(site)[-1])
        assert not (tmp_path / "other").exists()
        assert [(folder / "original").exists() for folder in folders_of(site)] == [True]


def test_a_bad_file_is_named_and_leaves_nothing_behind(backup, database, tmp_path):
    whole, path, data = backup.read_bytes(), tmp_path / "bad.zip", tmp_path / "data"
    at = whole.index(b"WAVE") + 100

    def escaping(contents):
        [name] = (name for name in contents if name.startswith("media/"))
        return {name: None, "media/../../escaped": b""}

    def straying(contents):
        return {"tables/lectures.jsonl": contents["tables/lectures.jsonl"].replace(b'"or', b'"../')}

    for cause, spoil in [
        ("cut short", lambda: path.write_bytes(whole[:-200])),
        ("not a backup", lambda: rewritten(backup, path, kind="other")),
        ("later version", lambda: rewritten(backup, path, format=2, tables=None)),
        ("later version", lambda: rewritten(backup, path, revision="999")),
        ("original' cannot be", lambda: path.write_bytes(whole[:at] + b"x" + whole[at + 1 :])),
        ("not a lecture's file", lambda: rewritten(backup, path, escaping)),
        ("outside the data folder", lambda: rewritten(backup, path, straying)),
        ("0 of 2 rows", lambda: rewritten(backup, path, lambda _: {"tables/jobs.jsonl": b""})),
    ]:
        spoil()
        with pytest.raises(InputError, match=cause):
            restore(path, data, database)
        assert list(tmp_path.iterdir()) == [path]
    if database:
        with closing(Site(data, database).database) as left, left.read() as connection:
            assert not inspect(connection).get_table_names()


KILLED = """
import os, sys
from pathlib import Path
from aulari.server.backups import restoring

name_site = restoring.name_site
restoring.name_site = lambda *arguments: (name_site(*arguments), os._exit(9))
restoring.restore(Path(sys.argv[1]), sys.argv[2])
"""


def test_a_killed_restore_leaves_no_server_and_can_be_run_again(backup, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, backup, tmp_path]).returncode == 9
    with pytest.raises(InputError, match="not of one server"):
        open_site(tmp_path)
    with restored(backup, tmp_path) as site:
        assert [(folder / "original").exists() for folder in folders_of(site)] == [True]
    assert not (tmp_path / ".restoring").exists()


def test_a_restore_that_stopped_after_its_transaction_is_finished(
    backup, database, tmp_path, monkeypatch
):
    restore_database = restoring._restore_database

    def and_stop(*arguments):
        restore_database(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(restoring, "_restore_database", and_stop)
        restore(backup, tmp_path, database)
    with restored(backup, tmp_path, database) as site:
        assert [(folder / "original").exists() for folder in folders_of(site)] == [True]


LATER = """
from alembic import op

revision, down_revision = "later", {!r}

def upgrade():
    op.execute("ALTER TABLE users RENAME COLUMN name TO login")
"""


def test_a_backup_restores_after_the_schema_has_changed(backup, tmp_path, monkeypatch):
    migrations = shutil.copytree(schema._MIGRATIONS, tmp_path / "migrations")
    with zipfile.ZipFile(backup) as archive:
        revision = json.loads(archive.read("manifest.json"))["revision"]
    (migrations / "versions" / "later.py").write_text(LATER.format(revision))
    monkeypatch.setattr(schema, "_MIGRATIONS", migrations)
    with restored(backup, tmp_path / "data") as site, site.database.read() as connection:
        login = connection.exec_driver_sql("SELECT login FROM users").scalar_one()
    assert login.startswith("administrator")
