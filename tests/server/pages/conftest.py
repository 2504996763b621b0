import pytest

from tests.server.campus import Live
from tests.server.pages.windows import Windows


@pytest.fixture(scope="session")
def live(tmp_path_factory, model):
    """`aulari serve` with its worker. Tests share it, so each makes its own course and accounts."""
    with Live(
        tmp_path_factory.mktemp("live"), "-m", model, "--asr", "tiny", "--threads", 1
    ) as server:
        yield server


@pytest.fixture
def windows(browser, live):
    with Windows(browser, live.url) as opened:
        yield opened
