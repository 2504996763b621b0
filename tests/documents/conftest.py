import pytest

from aulari.documents import translate_document
from tests.documents.engines import shouting


@pytest.fixture(scope="module")
def translating(tmp_path_factory):
    """Translates the text of a file with the given extension."""
    folder = tmp_path_factory.mktemp("documents")

    def translate(extension, text, engine=shouting, encoding="utf-8"):
        source, output = folder / f"in.{extension}", folder / f"out.{extension}"
        source.write_bytes(text.encode(encoding))
        translate_document(source, output, engine, ("en", "es"), force=True)
        return output.read_bytes().decode()

    return translate
