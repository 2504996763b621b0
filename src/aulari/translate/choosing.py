"""From the models that a user names, or from none, to the translator for a pair of languages."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from aulari.corpus.files import ParallelText
from aulari.corpus.glossary import Glossary, read_glossary
from aulari.pretrained import (
    SEARCH,
    LanguageError,
    PretrainedEngine,
    PretrainedModel,
    opus_mt_route,
)
from aulari.runtime.devices import choose_device
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag, same_language
from aulari.runtime.progress import remark
from aulari.translate.loading import Trained, open_model, with_ensembles, with_settings
from aulari.translate.pivot import PivotEngine
from aulari.translate.translator import Translator

Model = str | Path | Translator


def load(
    model: str | Path | Sequence[str | Path] = (),
    *,
    source: str | None = None,
    target: str | None = None,
    glossary: Glossary | str | Path | None = None,
    memory: str | Path | ParallelText | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Translator:
    """Opens a model folder, or a pretrained model by its Hugging Face name or folder.

    `source` and `target` choose among several models, or among a model's languages. With no model,
    they choose a public one. Neural models of one pair form an ensemble. `settings` changes the
    search, as in `{"beam": 8}`. `glossary` is a file of terms and names to keep to.
    `memory` is a corpus of corrections to learn from first.
    """
    if isinstance(glossary, str | Path):
        glossary = read_glossary(glossary)
    names = [model] if isinstance(model, str | Path) else model or ()
    models = Models(names, settings=settings, device=device, threads=threads)
    if names:
        translator = models.choose(source, target)
    elif source and target:
        translator = models.public(source, target)
    else:
        raise InputError(
            "Name a model with -m, or give both --from and --to to use a public one. "
            "`aulari train` makes a model of your own."
        )
    if memory is not None:
        translator = translator.with_memory(memory)
    if glossary is None:
        return translator
    pair = translator.source, translator.target
    if not (glossary.serves(*pair) or glossary.pairs(*pair)):
        raise InputError(f"{glossary.lacking(*pair)} Add a column, or correct its header.")
    return translator.with_glossary(glossary)


class Models:
    """Some models, each serving its own languages."""

    def __init__(
        self,
        models: Sequence[Model],
        *,
        settings: Mapping[str, Any] | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        choose_device(device, lambda: 1)  # Only the name: GPUs are counted by whoever needs one.
        self._device, self._threads = device, threads
        names = dict.fromkeys(model for model in models if isinstance(model, str | Path))
        opened = list(map(open_model, names))
        self._pretrained = [model for model in opened if isinstance(model, PretrainedModel)]
        trained = with_ensembles([model for model in opened if isinstance(model, Trained)])
        searches = [one.model.search for one in trained]
        searches += [SEARCH] if self._pretrained or not trained else []
        searches = with_settings(searches, settings or {})
        self._search = searches[len(trained)] if searches[len(trained) :] else SEARCH
        self._fixed = [model for model in models if not isinstance(model, str | Path)] + [
            Translator(one.engine(search, device), one.source, one.target, one.training, threads)
            for one, search in zip(trained, searches, strict=False)
        ]
        self._public: dict[tuple[str, str], Translator] = {}

    def __bool__(self) -> bool:
        return bool(self._fixed or self._pretrained)

    @property
    def sources(self) -> list[str]:
        """Of the models that have only one."""
        known = (model.card.sources.default for model in self._pretrained)
        return [one.source for one in self._fixed] + list(filter(None, known))

    def targets(self, source: str) -> list[str]:
        """Those that the models give from `source` without being told."""
        return list(dict.fromkeys(one.target for one in self._fitting(source, None)[0]))

    def check_told(self) -> None:
        """Stops at a model that has to be told its target, for when none is given."""
        for model in self._pretrained:
            model.card.targets.choose(None, model.name, "to")

    def choose(
        self, source: str | None, target: str | None, *, or_public: bool = False
    ) -> Translator:
        """The one translator between these languages, either of which may be left open.

        A model that is made for the pair goes before one of many languages.
        """
        fitting, refusals = self._fitting(source, target)
        if source and target:
            fitting = [one for one in fitting if not _has_many_languages(one)] or fitting
        if len(fitting) == 1:
            return fitting[0]
        pair = (f" from {source}" if source else "") + (f" to {target}" if target else "")
        given = ", ".join(f"{one.source} to {one.target}" for one in fitting or self._fixed)
        if fitting:
            raise InputError(
                f"Several models translate{pair}: {given}. Choose with --from and --to, or give "
                "one -m. Only neural models that `aulari train` wrote form an ensemble."
            )
        if or_public and source and target:
            return self.public(source, target)
        if self._fixed:
            refusals.append(
                f"No model translates{pair} (those given translate {given}). Make one with "
                "`aulari train`, or give --from and --to and no -m to use a public one."
            )
        raise InputError(" ".join(refusals))

    def public(self, source: str, target: str) -> Translator:
        """OPUS-MT's model for the pair, or two of them through English."""
        pair = language_tag(source), language_tag(target)
        if pair not in self._public:
            route = opus_mt_route(*pair)
            names = " and then ".join(model.name for model, _ in route)
            through = ", through English," if route[1:] else ""
            remark(f"Translating {pair[0]} to {pair[1]}{through} with {names}.")
            engines = [PretrainedEngine(*leg, self._search, self._device) for leg in route]
            engine = PivotEngine(*engines) if engines[1:] else engines[0]
            self._public[pair] = Translator(engine, *pair, {"pretrained": names}, self._threads)
        return self._public[pair]

    def _fitting(
        self, source: str | None, target: str | None
    ) -> tuple[list[Translator], list[str]]:
        """The translators that fit, and why each pretrained model that does not fit does not."""
        fitting = [
            one
            for one in self._fixed
            if (not source or same_language(one.source, source))
            and (not target or same_language(one.target, target))
        ]
        refusals = []
        for model in self._pretrained:
            try:
                direction = model.direction(source, target)
            except LanguageError as error:
                refusals.append(str(error))
                continue
            engine = PretrainedEngine(model, direction, self._search, self._device)
            training = {**model.card.training, "pretrained": model.name}
            fitting.append(Translator(engine, *direction[:2], training, self._threads))
        return fitting, refusals


def _has_many_languages(translator: Translator) -> bool:
    engine = getattr(translator, "engine", None)
    card = engine.model.card if isinstance(engine, PretrainedEngine) else None
    return card is not None and not (card.sources.default and card.targets.default)
