import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from aulari import InputError
from aulari.server.site import open_site
from aulari.server.storage.tables import metadata
from tests.server.conftest import new_database


def test_the_migrations_make_the_tables_that_the_code_uses(tmp_path, database):
    def is_portable(name, kind, parents):
        return not (str(name).startswith("document_index") or name == "vector")

    site = open_site(tmp_path, database)
    with site.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_portable})
        assert compare_metadata(context, metadata) == []
    site.database.close()


def test_data_of_a_later_version_is_refused(tmp_path):
    site = open_site(tmp_path)
    with site.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InputError, match="data was written by a later version"):
        open_site(tmp_path)
    site.folder.marker.write_text(
        json.dumps(json.loads(site.folder.marker.read_text()) | {"format": 2})
    )
    with pytest.raises(InputError, match="is from a later version"):
        open_site(tmp_path)


def test_a_folder_opens_only_with_its_own_database(tmp_path):
    with new_database("postgresql") as url, new_database("postgresql") as empty:
        open_site(tmp_path / "one", url).database.close()
        with pytest.raises(InputError, match="goes with a postgresql database"):
            open_site(tmp_path / "one")
        for folder, database in ("other", url), ("one", empty):
            with pytest.raises(InputError, match="not of one server"):
                open_site(tmp_path / folder, database)
        open_site(tmp_path / "one", url).database.close()


def test_a_missing_database_is_not_replaced_by_an_empty_one(tmp_path):
    site = open_site(tmp_path)
    site.database.close()
    site.folder.database.unlink()
    with pytest.raises(InputError, match=r"aulari\.sqlite is missing"):
        open_site(tmp_path)


@pytest.mark.parametrize(
    "url", ["mysql://host/name", "words", "sqlite://", "postgresql://name:secret@/x?host=/absent"]
)
def test_a_bad_database_gets_a_message_without_its_password(tmp_path, url):
    with pytest.raises(InputError, match="database") as error:
        open_site(tmp_path, url)
    assert "secret" not in str(error.value)
