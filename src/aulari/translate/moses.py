"""Translators from and to Moses' files."""

from pathlib import Path

from aulari.phrase import PhraseEngine
from aulari.phrase.moses import EXPORTED, INI, export_moses, import_moses
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag
from aulari.store.atomic import new_folder
from aulari.store.folder import check_output
from aulari.translate.translator import Translator


def from_moses(ini: Path, source: str, target: str) -> Translator:
    """The model of a `moses.ini`. Like Moses, it takes and gives tokenised text."""
    languages = language_tag(source), language_tag(target)
    model = import_moses(ini / INI if ini.is_dir() else ini)
    return Translator(PhraseEngine(model), *languages, training={"imported_from": "Moses"})


def to_moses(translator: Translator, folder: Path, *, force: bool = False) -> None:
    if not isinstance(translator.engine, PhraseEngine):
        raise InputError(
            "Only a phrase-based model can be exported to Moses. Use --format ctranslate2."
        )
    model = translator.engine.model
    if model.factors or model.morphology or model.reranker:
        raise InputError(
            "Moses' files cannot hold this model's morphs, reranker or language models of tags, "
            "lemmas, classes or endings. Train one without them, or adapt with --set endings=0."
        )
    if model.search.unknown_in_order:
        raise InputError("Moses has no search.unknown_in_order. Train a model without it.")
    check_output(folder, force, own=EXPORTED)
    with new_folder(folder) as draft:
        export_moses(model, draft)
