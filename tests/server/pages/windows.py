"""Browser windows on a server, watched for what no page may do."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from aulari.server.web.calls import COOKIE

PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
# Only the findings leave the page: axe's whole answer is slow to carry over.
BARRIERS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact == "serious" || impact == "critical")
    .map(({ id, nodes }) => [id, nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))])"""

expect.set_options(timeout=30_000)  # The default of five seconds fails on a busy machine.


class Windows:
    """Fails, on leaving, if a script threw, broke the content policy or called another site."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.faults = [], []
        self.allowed = [url, "data:", "blob:"]

    def open(self, path, person=None, **options):
        """A page in a browser of its own, signed in as `person`."""
        options = {"viewport": {"width": 1360, "height": 820}, "locale": "en-GB"} | options
        context = self.browser.new_context(base_url=self.url, **options)
        context.set_default_timeout(30_000)
        self.contexts.append(context)
        if person and person.session:
            context.add_cookies([{"name": COOKIE, "value": person.session, "url": self.url}])
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", self._note_message)
        context.on("request", self._note_request)
        page = context.new_page()
        page.goto(path)
        return page

    def _note_message(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(tuple(self.allowed)):
            self.faults.append(f"asked for {request.url}")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for context in self.contexts:
            context.close()
        assert not self.faults


def barriers(page):
    """What axe finds serious or critical."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {Axe().axe_script} }}")
    return page.evaluate(BARRIERS)


def fits(page):
    """Whether nothing scrolls sideways. A phone widens its window to fit, so ask the screen."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
