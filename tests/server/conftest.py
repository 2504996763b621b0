import os
import secrets
from contextlib import contextmanager

import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import create_engine

from aulari.server.records import accounts
from aulari.server.site import Setup, open_site
from aulari.server.storage import tables
from aulari.server.storage.database import database_url
from aulari.server.web.rates import Rates
from tests.conftest import lacking
from tests.server.campus import InProcess

KINDS = ["sqlite", "postgresql"]


@pytest.fixture(scope="session", autouse=True)
def quick_passwords():
    """Argon2 at its least cost. A hash names its cost, so other processes check it quickly too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_HASHER", PasswordHash([Argon2Hasher(1, 8, 1)]))
        yield


@contextmanager
def new_database(kind):
    """The `--database` of an empty one; None for SQLite."""
    if kind == "sqlite":
        yield None
        return
    if not (given := os.environ.get("AULARI_TEST_POSTGRESQL")):
        lacking("needs PostgreSQL: set AULARI_TEST_POSTGRESQL to a URL that may create databases")
    url, name = database_url(given), f"aulari_test_{secrets.token_hex(6)}"
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=KINDS)
def database(request):
    with new_database(request.param) as url:
        yield url


@pytest.fixture(scope="module", params=KINDS)
def shared_campus(request, tmp_path_factory, model):
    with new_database(request.param) as url:
        site = open_site(tmp_path_factory.mktemp("data"), url)
        campus = InProcess(site, Setup((str(model),), "tiny", ("en", "es")))
        with campus.client:
            yield campus
        site.database.close()


@pytest.fixture
def campus(shared_campus):
    """An empty server in this process, on each database. It translates English to Spanish."""
    with shared_campus.site.database.write() as connection:
        for table in tables.courses, tables.users, tables.corrections, tables.credentials:
            connection.execute(table.delete())
    shared_campus.service.rates, shared_campus.meanwhile = Rates(), lambda: None
    return shared_campus
