"""Opening what `-m` names: model folders of any kind, and pretrained models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from aulari.neural import KINDS, NeuralEngine, NeuralModel
from aulari.pretrained import PretrainedModel, is_pretrained
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.runtime.settings import changed, flatten
from aulari.store.folder import reading_manifest
from aulari.translate.engine import Engine

_PHRASE, _HYBRID = "phrase", "hybrid"
TRAINED_KINDS = _PHRASE, _HYBRID, *KINDS


class Trained(NamedTuple):
    """The contents of a folder that `aulari train` wrote."""

    name: str
    model: Any
    """Of any kind. The phrase-based and hybrid packages are imported only if they are needed."""
    source: str
    target: str
    training: Mapping[str, Any]

    def engine(self, search: Any, device: str) -> Engine:
        model = replace(self.model, search=search)
        if isinstance(model, NeuralModel):
            return NeuralEngine(model, device)
        from aulari.phrase import PhraseEngine, PhraseModel

        if isinstance(model, PhraseModel):
            return PhraseEngine(model)
        from aulari.hybrid import HybridEngine

        return HybridEngine(model, device)


def open_model(name: str | Path) -> Trained | PretrainedModel:
    folder = Path(name)
    if is_pretrained(name):
        return PretrainedModel.open(name)
    if not folder.exists():
        raise InputError(
            f"{name} is not a model: there is no folder of that name. Check the path, make one "
            "with `aulari train`, or give a whole Hugging Face name, such as "
            "Helsinki-NLP/opus-mt-es-en."
        )
    with reading_manifest(folder, *TRAINED_KINDS) as manifest:
        model: Any
        if manifest["kind"] == _PHRASE:
            from aulari.phrase import PhraseModel

            model = PhraseModel.open(folder, manifest)
        elif manifest["kind"] == _HYBRID:
            from aulari.hybrid import HybridModel

            model = HybridModel.open(folder, manifest)
        else:
            model = NeuralModel.open(folder, manifest)
        return Trained(str(name), model, *(manifest[key] for key in Trained._fields[2:]))


def with_ensembles(models: Sequence[Trained]) -> list[Trained]:
    """The neural models of each pair become one."""
    groups: dict[object, list[Trained]] = {}
    for n, one in enumerate(models):
        pair = base_language(one.source), base_language(one.target)
        groups.setdefault(pair if isinstance(one.model, NeuralModel) else n, []).append(one)
    return [_ensemble(group) if group[1:] else group[0] for group in groups.values()]


def _ensemble(members: list[Trained]) -> Trained:
    first = members[0]
    for other in members[1:]:
        if not first.model.shares_vocabulary(other.model):
            raise InputError(
                f"{first.name} and {other.name} both translate {first.source} to {first.target}, "
                "but cannot form an ensemble, since their vocabularies differ. Give one of them, "
                "or train them on the same corpus with the same vocabulary settings."
            )
    return first._replace(
        name=" + ".join(member.name for member in members),
        model=NeuralModel.ensemble([member.model for member in members]),
        training={"ensemble": [member.training for member in members]},
    )


def with_settings(searches: Sequence[Any], settings: Mapping[str, Any]) -> list[Any]:
    """Each setting changes the searches that have it. One that none of them takes is an error."""
    searches = list(searches)
    for key, value in flatten(settings):
        refusals = []
        for n, search in enumerate(searches):
            try:
                searches[n] = changed(search, {key: value}, section="search")
            except InputError as error:
                refusals.append(str(error))
        if len(refusals) == len(searches):
            raise InputError(" For another of the models: ".join(dict.fromkeys(refusals)))
    return searches
