"""Signing in, accounts, API keys and the reference of the API."""

from playwright.sync_api import expect

from tests.server.campus import PASSWORD
from tests.server.pages.buttons import answer, button
from tests.server.pages.windows import barriers

NEW = "another long password"


def test_signing_in_stays_on_this_site_and_a_key_works_until_it_is_revoked(windows, live):
    course = live.course()
    person = live.person("viewer", course)
    clipboard = ["clipboard-read", "clipboard-write"]
    page = windows.open(r"/sign-in?next=/\elsewhere.invalid/courses", permissions=clipboard)

    def sign_in():
        page.get_by_label("Name").fill(person.name)
        page.get_by_label("Password").fill(PASSWORD)
        button(page, "Sign in").click()

    expect(button(page, "Sign in")).to_be_visible()
    assert barriers(page) == []
    sign_in()
    expect(page).to_have_url("/")
    page.get_by_role("link", name=person.name).click()
    expect(page.get_by_label("Label")).to_be_visible()
    page.context.clear_cookies()
    page.get_by_role("link", name=person.name).click()
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    sign_in()
    expect(page).to_have_url("/account")

    page.get_by_label("Label").fill("Moodle")
    page.get_by_label("Course").select_option(str(course))
    button(page, "Create a key").click()
    button(page, "Copy").click()
    expect(page.get_by_text("Copied", exact=True)).to_be_visible()
    key = {"authorization": f"Bearer {page.evaluate('navigator.clipboard.readText()')}"}
    live.visitor("GET", f"/api/courses/{course}", headers=key)
    assert barriers(page) == []
    button(page, "Revoke: Moodle").click()
    answer(page, "Revoke")
    expect(page.get_by_label("Your new key")).to_have_count(0)
    live.visitor("GET", f"/api/courses/{course}", headers=key, status=401)

    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill(NEW)
    page.get_by_label("Repeat the password").fill(NEW)
    button(page, "Change password").click()
    expect(page.get_by_text("The password is changed")).to_be_visible()
    live.visitor("POST", "/api/session", {"name": person.name, "password": NEW})


def test_an_administrator_manages_accounts_and_reads_the_reference(windows, live):
    admin = live.person("administrator")
    page = windows.open("/accounts", admin)
    button(page, "Add an account").click()
    page.get_by_label("Name", exact=True).fill("técnica")
    page.get_by_label("Password", exact=True).fill(NEW)
    page.get_by_label("Repeat the password").fill(NEW)
    answer(page, "Create the account")
    page.get_by_label("Filter the accounts").fill("TECNICA")
    expect(page.get_by_role("rowheader")).to_have_count(1)
    button(page, "Make administrator: técnica").click()
    answer(page, "Make administrator")
    expect(button(page, "Withdraw administrator: técnica")).to_be_focused()
    session = live.visitor("POST", "/api/session", {"name": "técnica", "password": NEW})
    assert session["user"]["is_admin"]
    assert barriers(page) == []
    button(page, "Remove: técnica").click()
    answer(page, "Remove")
    expect(page.get_by_text("No account matches the filter.")).to_be_visible()

    page.get_by_role("link", name="API", exact=True).click()
    operations = sum(map(len, admin.get("/openapi.json")["paths"].values()))
    expect(page.locator("[lang=en] details")).to_have_count(operations)
    upload = page.locator("details", has_text="Upload Lecture")
    upload.locator("summary").click()
    expect(upload).to_contain_text("The video or sound.")
    expect(upload).to_contain_text("expected_error")
    assert barriers(page) == []
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    expect(page.locator("details:has(h3)")).to_have_count(operations)
