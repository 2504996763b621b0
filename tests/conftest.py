import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.toy import toy_corpus

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
COURSE = Path(__file__).resolve().parents[1] / "src/aulari/demo/data/course.en-es.tsv"


def lacking(reason):
    """Skips the test, except in CI, where nothing may be missing."""
    if os.environ.get("AULARI_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def remarks_as_they_were():
    """A command run in this process turns remarks on, and later tests may come in any order."""
    from aulari.runtime import progress

    logger = logging.getLogger("aulari")
    handlers, level, propagates = logger.handlers[:], logger.level, logger.propagate
    display = progress._display
    yield
    progress._display = display
    logger.handlers[:], logger.propagate = handlers, propagates
    logger.setLevel(level)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    if not SHARED.is_dir():
        lacking("needs the real data in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def kenlm():
    try:
        import kenlm
    except ImportError:
        lacking("needs KenLM's Python module, which is compiled: pip install kenlm")
    return kenlm


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright runs an event loop, so it ends with the module."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("needs Playwright: pip install playwright")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        lacking("needs chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def run():
    """Runs the `aulari` command, checks its exit code, and returns the finished process."""

    def run(*arguments, stdin="", code=0, cwd=None):
        command = [sys.executable, "-m", "aulari", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def torchrun():
    """Runs a program in two processes, and returns the finished launcher."""

    def run(*arguments):
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        command = [*launcher, "--local-addr=127.0.0.1", "--nproc-per-node=2", *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def course():
    """The bundled English and Spanish corpus."""
    from aulari.corpus.files import read_corpus

    return read_corpus(COURSE, "en", "es")


@pytest.fixture(scope="session")
def course_file():
    return COURSE


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A model folder, trained on the bundled corpus."""
    import aulari

    folder = tmp_path_factory.mktemp("trained") / "en-es"
    aulari.train(COURSE, source="en", target="es", output=folder)
    return folder


@pytest.fixture(scope="session")
def trained(model):
    import aulari

    return aulari.load(model)


@pytest.fixture(scope="session")
def toy():
    return toy_corpus()


def neural_model(tmp_path_factory, corpus, system, part="", more=None):
    import aulari

    folder = tmp_path_factory.mktemp("trained") / system
    settings = {"network.width": 64, "vocabulary.size": 400, "learning.epochs": 8}
    settings |= {"learning.validations": 2, "learning.batch": 400, "learning.dropout": 0.05}
    settings = {part + key: value for key, value in settings.items()} | (more or {})
    aulari.train(
        corpus, source="en", target="es", system=system, settings=settings, output=folder, threads=1
    )
    return folder


@pytest.fixture(scope="session")
def transformer_model(tmp_path_factory, toy):
    """The folder of a tiny Transformer that knows the toy corpus."""
    return neural_model(tmp_path_factory, toy, "transformer")


@pytest.fixture(scope="session")
def lstm_model(tmp_path_factory, toy):
    return neural_model(tmp_path_factory, toy, "lstm")


@pytest.fixture(scope="session")
def hybrid_model(tmp_path_factory, toy):
    more = {"joining.tuning.rounds": 1, "dev_pairs": 55, "neural.learning.epochs": 5}
    return neural_model(tmp_path_factory, toy, "hybrid", "neural.", more)


def converted_whisper(size):
    from aulari.speech import RecogniserError
    from aulari.speech.models import whisper_folder

    try:
        whisper_folder(size)
    except RecogniserError as error:
        if "Cannot download" not in str(error):
            raise
        lacking(f"needs Whisper: {error}")
    return size


@pytest.fixture(scope="session")
def whisper():
    """The name of the smallest Whisper, converted and ready."""
    return converted_whisper("tiny")


@pytest.fixture(scope="session")
def whisper_base():
    return converted_whisper("base")
