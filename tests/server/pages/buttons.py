"""Finding a button by its name, and answering a dialog with one."""

from playwright.sync_api import expect


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def answer(page, name):
    button(page.get_by_role("dialog"), name).click()
    expect(page.locator("dialog")).to_have_count(0)
