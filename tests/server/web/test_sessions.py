import pytest
from sqlalchemy import select, update

from aulari.server.records.credentials import offer_setup
from aulari.server.storage.tables import credentials, users
from aulari.server.web.calls import COOKIE
from tests.server.campus import PASSWORD, Person


def sign_in(campus, name, password=PASSWORD, **more):
    return campus.visitor.request(
        "POST", "/api/session", json={"name": name, "password": password}, **more
    )


def test_the_setup_link_makes_one_administrator_once(campus):
    with campus.site.database.write() as connection:
        old, token = offer_setup(connection), offer_setup(connection)
    given = {"name": "First", "password": PASSWORD}
    campus.visitor("POST", "/api/setup", given | {"token": old}, 403)
    campus.visitor("POST", "/api/setup", given | {"token": token, "name": "no spaces"}, 400)
    made = campus.visitor("POST", "/api/setup", given | {"token": token})
    assert made["user"] == {"name": "first", "is_admin": True, "role": "administrator"}
    campus.visitor("POST", "/api/setup", given | {"token": token, "name": "second"}, 403)
    with campus.site.database.write() as connection:
        assert offer_setup(connection) is None


def test_signing_in_gives_a_guarded_cookie_that_signing_out_ends(campus):
    campus.person(name="núria-account")
    answer = sign_in(campus, " NU\u0301RIA-account ", headers={"origin": "https://testserver"})
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(answer.headers["set-cookie"].split("; "))
    person = Person(campus.client, session=answer.cookies[COOKIE])
    assert person.get("/api/session")["user"]["name"] == "núria-account"
    person("DELETE", "/api/session")
    assert person.get("/api/session")["user"] is None


def test_no_password_session_or_key_is_stored(campus):
    person = campus.person()
    key = campus.key(person)
    with campus.site.database.read() as connection:
        stored = str([connection.execute(select(table)).all() for table in (users, credentials)])
    assert "$argon2id$" in stored
    assert not [secret for secret in (PASSWORD, person.session, key) if secret in stored]


def test_a_session_expires(campus):
    person = campus.person()
    with campus.site.database.write() as connection:
        connection.execute(update(credentials).values(expires_at=1.0))
    person.get("/api/keys", status=401)


def test_guessing_stops_after_ten_tries_even_for_the_right_password(campus, monkeypatch):
    campus.person(name="guessed"), campus.person(name="other")
    assert sign_in(campus, "nobody").json() == sign_in(campus, "guessed", "wrong").json()
    monkeypatch.setattr(
        "aulari.server.records.accounts.is_password_of", lambda _, given: given == PASSWORD
    )
    assert [sign_in(campus, "Guessed", f"try {n}").status_code for n in range(10)] == [401] * 9 + [
        429
    ]
    refused = sign_in(campus, "guessed")
    assert refused.status_code == 429 and 0 < int(refused.headers["retry-after"]) <= 900
    assert sign_in(campus, "other").status_code == 200
    codes = [sign_in(campus, f"name{n}", "common").status_code for n in range(90)]
    assert codes == [401] * 89 + [429]


def test_a_new_password_ends_the_other_sessions(campus):
    person = campus.person()
    person("PUT", "/api/session/password", {"current": "wrong", "new": "another long one"}, 403)
    answer = person.request(
        "PUT", "/api/session/password", json={"current": PASSWORD, "new": "another long one"}
    )
    assert person.get("/api/session")["user"] is None
    assert Person(campus.client, session=answer.cookies[COOKIE]).get("/api/session")["user"]
    assert sign_in(campus, person.name, "another long one").status_code == 200


def test_a_key_works_until_it_is_revoked_and_cannot_make_another(campus):
    person = campus.person("administrator")
    program = {"headers": {"authorization": f"Bearer {campus.key(person)}"}}
    assert len(campus.visitor("GET", "/api/users", **program)) == 1
    campus.visitor("POST", "/api/keys", {"label": "more"}, 403, **program)
    campus.visitor("POST", "/api/users", {"name": "more", "password": PASSWORD}, 403, **program)
    [key] = person.get("/api/keys")
    assert "key" not in key
    person("DELETE", f"/api/keys/{key['id']}")
    assert campus.visitor("GET", "/api/courses", status=401, **program)["code"] == "bad_key"


@pytest.mark.parametrize(("method", "body"), [("DELETE", None), ("PATCH", {"is_admin": False})])
def test_the_last_administrator_stays(campus, method, body):
    owner = campus.person("administrator")
    [user] = owner.get("/api/users")
    assert owner(method, f"/api/users/{user['id']}", body, 409)["code"] == "last_admin"
